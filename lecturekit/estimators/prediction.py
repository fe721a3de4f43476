"""Intervals (lesson 1), and the mean of a response that was transformed (lesson 12)."""

from collections.abc import Callable

import numpy as np
from scipy import special
from scipy.optimize.elementwise import find_root

Inverse = Callable[[np.ndarray], np.ndarray]  # g⁻¹, from the model's scale back to y's own


def interval(
    estimate: np.ndarray, variance: np.ndarray, df: np.ndarray | float, level: float
) -> tuple[np.ndarray, np.ndarray]:
    """estimate ± t √variance. For a new observation, the variance includes that of its error."""
    margin = special.stdtrit(df, (1 + level) / 2) * np.sqrt(variance)
    return estimate - margin, estimate + margin


def lognormal_mean(inverse: Inverse, eta: np.ndarray, variance: np.ndarray, k: float) -> np.ndarray:
    """g⁻¹(η + kσ²/2). After a natural log, k = 1 and this is exp(η + σ²/2)."""
    return inverse(eta + k * variance / 2)


def smearing_mean(
    inverse: Inverse, eta: np.ndarray, r: np.ndarray, share: np.ndarray
) -> np.ndarray:
    """Duan's estimate: the average of g⁻¹(η + rᵢ). Each share is 1/n, unless r was thinned."""
    return inverse(eta + r) @ share


def slope_of(inverse: Inverse, eta: np.ndarray, step: float) -> np.ndarray:
    """The derivative of g⁻¹ at η, for the delta method (lesson 18)."""
    above = eta + step
    below = eta - step
    return (inverse(above) - inverse(below)) / (above - below)


# The rest is beyond the lessons.


def model_average(found: np.ndarray, weights: np.ndarray, level: float) -> np.ndarray:
    """The median and the interval of a mixture, in which each model has a share of the chance.

    found[k, i] is model k's estimate, lower end and upper end for row i, and the result has the
    same three for each row. A model counts in the rows where it is finite. Where the first isn't,
    its own answer stands. Unlike a mean, no quantile can be dragged off by one unlikely model.
    """
    counts = np.isfinite(found).all(axis=2)
    counts[0] = True
    shares = weights[:, None] * counts / (weights @ counts)
    estimate, lower, upper = np.where(counts[:, :, None], found, found[0]).transpose(2, 0, 1)
    tail = (1 - level) / 2

    def excess(y: np.ndarray, i: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """The chance that row i's truth is below y, less the chance that is wanted."""
        above = y - estimate[:, i]
        # Each side has a margin of its own, since an interval that is transformed back is lopsided.
        margin = np.where(above > 0, upper[:, i] - estimate[:, i], estimate[:, i] - lower[:, i])
        chances = special.ndtr(special.ndtri(1 - tail) * above / margin)
        return np.sum(shares[:, i] * chances, axis=0) - wanted

    average = found[0].copy()
    i = np.flatnonzero(np.isfinite(average).all(axis=1))[:, None]
    with np.errstate(all="ignore"):  # a margin may be 0, at the edge of a scale's range
        ends = (2 * lower - upper).min(axis=0)[i], (2 * upper - lower).max(axis=0)[i]
        average[i[:, 0]] = find_root(excess, ends, args=(i, np.array([0.5, tail, 1 - tail]))).x
    return average


def thin(errors: np.ndarray, bins: int = 1000) -> tuple[np.ndarray, np.ndarray]:
    """Errors and their shares. Many thousands would make smearing take n² steps, so those in
    each narrow bin give way to two points with the same mean and variance."""
    n = len(errors)
    if n <= 5 * bins:
        return errors, np.full(n, 1 / n)
    place = np.digitize(errors, np.linspace(errors.min(), errors.max(), bins + 1)[1:-1])
    _, group, count = np.unique(place, return_inverse=True, return_counts=True)
    middle = np.bincount(group, errors) / count
    spread = np.sqrt(np.bincount(group, (errors - middle[group]) ** 2) / count)
    # The extremes stay, with no share, so that leaving the domain is still noticed.
    points = np.r_[middle - spread, middle + spread, errors.min(), errors.max()]
    return points.clip(errors.min(), errors.max()), np.r_[count, count, 0, 0] / (2 * n)
