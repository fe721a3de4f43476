"""Rough tests and estimates of a pattern in the residuals r, which the check-up starts from.

`group` numbers each row's group, from 0 to G − 1.
"""

import numpy as np
from scipy import special

RARE = 0.01  # the p-value below which a pattern isn't put down to chance
MUCH = 0.25  # of the groups' differences. Codes given in order of recruiting can explain a little
NARROW = 1.5  # over a range of less than this factor, every power is nearly a line
FEW = 20  # as a count. For larger ones, a root or a logarithm serves well enough
NEAR = 4  # a count whose least value is over a quarter of its median never feels the floor at zero
PILE = 0.1  # of the rows, at zero
LEANS = 1.1  # the mean over the median, if the values trail away from that pile
IN_TURN = 0.4  # of the rows. Even among pairs, half follow one of their own group
SORTED = 0.8  # rises less falls, as a share of the steps, in a column that was sorted
ROWS_PER_SLIP = 60  # bands that were cut by hand may have a row in the wrong one this often


def between(r: np.ndarray, group: np.ndarray) -> float:
    """The sum of squares that the groups' means explain."""
    return float(np.sum(np.bincount(group, r) ** 2 / np.bincount(group)))


def is_beyond_chance(share: float, q: int, df: int) -> bool:
    """The F test that q parameters explain this share of a sum of squares, leaving df."""
    # Under the null hypothesis the share has a beta distribution, and betaincc is its upper tail.
    return df > 0 and bool(special.betaincc(q / 2, df / 2, min(share, 1)) < RARE)


def differ_too(r: np.ndarray, large: np.ndarray, small: np.ndarray) -> bool:
    """Whether large groups, such as schools, differ by more than their classes would make them."""
    ss = between(r, small)
    df = small.max() - large.max()  # how many more small groups there are than large ones
    return ss > 0 and is_beyond_chance(between(r, large) / ss, large.max(), df)


def rough_correlation(r: np.ndarray, group: np.ndarray, p: int) -> float:
    """1 − (the variance within groups)/s²."""
    n = len(r)
    G = group.max() + 1
    return 1 - (1 - between(r, group) / (r @ r)) * (n - p) / (n - G)


def is_trend(r: np.ndarray, group: np.ndarray, value: np.ndarray) -> bool:
    """Whether the groups' means follow their values, as they wouldn't follow mere codes.

    Groups of one size were planned, whatever the order in which they were then numbered.
    """
    known = np.isfinite(value)
    if not known.any():
        return False
    sizes = np.bincount(group)
    x = np.where(known, value - value[known].mean(), 0)
    # A line goes through any two means, so it takes three to show a trend.
    if len(sizes) < 3 or np.median(sizes) == sizes.max() or not x.any():
        return False
    ss_line = (x @ r) ** 2 / (x @ x)  # what a line in x explains
    share = ss_line / between(r, group)
    return share > MUCH and is_beyond_chance(share, 1, len(sizes) - 2)


def are_bands(y: np.ndarray, group: np.ndarray) -> bool:
    """Whether no two groups overlap in y, but for a slip in about one row in sixty."""
    in_order = group[np.lexsort([group, y])]  # by y, and by group where y is tied
    runs = 1 + np.count_nonzero(np.diff(in_order))
    G = group.max() + 1
    slips = len(y) // ROWS_PER_SLIP
    return runs <= G + 2 * slips  # a run for each band, and two more for each slip that splits one


def are_in_turn(group: np.ndarray) -> bool:
    """Whether a row is far more often beside one of its own group than shuffling would put it."""
    by_chance = np.sum((np.bincount(group) / len(group)) ** 2)
    return np.mean(np.diff(group) == 0) > by_chance + IN_TURN


def is_sorted(y: np.ndarray, fitted: np.ndarray) -> bool:
    """Whether the rows were sorted by y, which makes neighbouring residuals alike.

    A true series may rise steadily too, but then so do its fitted values.
    """
    steps, fitted_steps = np.sign(np.diff([y, fitted]))  # 1 for a rise, and −1 for a fall
    return abs(steps.sum()) > SORTED * np.abs(steps).sum() and abs(fitted_steps.mean()) < SORTED


def log_sd_along(r: np.ndarray, z: np.ndarray) -> np.ndarray:
    """γz, for normal scores z. If the SD goes as exp(γz), the mean of z weighted by |r| is γ."""
    return z * np.average(z, weights=np.abs(r))


def log_sd_by_group(r: np.ndarray, group: np.ndarray) -> np.ndarray:
    """With one ordinary row added to each group, so that none has an SD of zero."""
    size = np.abs(r) / np.abs(r).mean()
    return np.log((np.bincount(group, size) + 1) / (np.bincount(group) + 1))[group]


def piles_up(y: np.ndarray) -> bool:
    """Whether y is often zero, is never less, and trails away upwards."""
    return y.min() == 0 and np.mean(y == 0) >= PILE and y.mean() > LEANS * np.median(y)


def in_steps(y: np.ndarray) -> np.ndarray:
    """y in units of the smallest gap between its values: 0, 0.5 and 1.5 become 0, 1 and 3."""
    return y / np.diff(np.unique(y)).min()


def is_small_count(y: np.ndarray) -> bool:
    """Whether y is a whole number of steps above zero, whatever its unit, and mostly a few."""
    steps = in_steps(y)
    is_near_zero = 0 <= steps.min() <= np.median(steps) / NEAR
    return is_near_zero and np.median(steps) <= FEW and np.allclose(steps, steps.round())


def gain_from_root(y: np.ndarray, Q: np.ndarray) -> float:
    """In twice the log-likelihood, by Anscombe's root, which steadies the spread of a count."""
    steps = in_steps(y)
    root = np.sqrt(steps + 3 / 8)
    scaled = 2 * root * np.exp(np.log(root).mean())  # which allows for the Jacobian
    return len(y) * np.log(ss_residual(steps, Q) / ss_residual(scaled, Q))


def ss_residual(y: np.ndarray, Q: np.ndarray) -> float:
    """What is left of y's sum of squares after a fit on X = QR."""
    return y @ y - np.sum((Q.T @ y) ** 2)


def is_wide(x: np.ndarray) -> bool:
    """Whether x is positive, and varies enough for a power of it to differ from a line."""
    return 0 < NARROW * x.min() < x.max()


def fixes_some(X: np.ndarray, group: np.ndarray) -> bool:
    """Whether the groups fix a predictor's value, and are still more than its values.

    Four tanks do, if two have one diet and two have another.
    """
    _, first_rows = np.unique(group, return_index=True)
    firsts = X[first_rows]  # one row for each group
    is_fixed = np.all(firsts[group] == X, axis=0)  # the columns that never vary within a group
    treatments = np.unique(firsts[:, is_fixed], axis=0)
    return 1 < len(treatments) < len(firsts)
