"""The bootstrap: draw rows, or whole groups, with replacement, and fit again (lesson 17).

A unit that is drawn twice counts twice, so each resample is least squares with counts as weights.
"""

import numpy as np
from scipy import special

from .clustered import group_sums
from .least_squares import QR


def draw_counts(rng: np.random.Generator, resamples: int, units: int) -> np.ndarray:
    """A row for each resample: how often it drew each unit."""
    counts = np.empty((resamples, units))
    few = 1 + 20_000 // units  # as many resamples at once as stay in the processor's cache
    for start in range(0, resamples, few):
        block = counts[start : start + few]
        block[:] = count_in_each_row(rng.integers(units, size=block.shape))
    return counts


def count_in_each_row(drawn: np.ndarray) -> np.ndarray:
    """np.bincount of every row in one call, by giving each row a range of numbers of its own."""
    rows, units = drawn.shape
    shifted = drawn + units * np.arange(rows)[:, None]
    return np.bincount(shifted.ravel(), minlength=drawn.size).reshape(drawn.shape)


def unit_products(Q: np.ndarray, r: np.ndarray, group: np.ndarray | None) -> np.ndarray:
    """A row for each unit: its share of QᵀQ, on and above the diagonal, and then of Qᵀr."""
    pairs = [(Q[:, j], Q[:, j:]) for j in range(Q.shape[1])]
    pairs.append((r, Q))
    blocks = []
    for left, right in pairs:
        products = right * left[:, None]
        blocks.append(products if group is None else group_sums(products, group))
    return np.hstack(blocks)


def resampled_shifts(qr: QR, sums: np.ndarray) -> np.ndarray:
    """β̂* − β̂ = R⁻¹(QᵀWQ)⁻¹QᵀWr for each resample, from its counts times `unit_products`."""
    p = len(qr.R)
    i, j = np.triu_indices(p)
    QtWQ = np.empty((len(sums), p, p))
    QtWr = sums[:, -p:, None]
    QtWQ[:, i, j] = QtWQ[:, j, i] = sums[:, :-p]
    shifts = np.empty((len(sums), p))
    is_full = np.linalg.det(QtWQ) > 1e-7
    shifts[is_full] = np.linalg.solve(QtWQ[is_full], QtWr[is_full])[..., 0] @ qr.R_inverse.T
    if not is_full.all():
        shifts[~is_full] = shifts_where_known(qr, QtWQ[~is_full], QtWr[~is_full])
    return shifts


def shifts_where_known(qr: QR, QtWQ: np.ndarray, QtWr: np.ndarray) -> np.ndarray:
    """A resample may miss a level of a factor. What depends on that level is then NaN."""
    sizes, V = np.linalg.eigh(QtWQ)
    is_lost = sizes < 1e-10
    along = qr.R_inverse @ V
    shifts = along @ (V.mT @ QtWr / np.where(is_lost, np.inf, sizes)[..., None])
    lost_share = np.sum(along**2 * is_lost[:, None, :], axis=2) / np.sum(qr.R_inverse**2, axis=1)
    return np.where(lost_share > 1e-12, np.nan, shifts[..., 0])


def draw_errors(rng: np.random.Generator, resamples: int, r: np.ndarray, p: int) -> np.ndarray:
    """A row for each resample: residuals drawn with replacement, stretched to the variance s²."""
    n = len(r)
    return rng.choice((r - r.mean()) * np.sqrt(n / (n - p)), size=(resamples, n))


def direction_followed(effects: np.ndarray, draws: np.ndarray) -> tuple[np.ndarray, float]:
    """The u for which the resamples' uᵀQᵀy best predicts a statistic's draws, and that R²."""
    standardized = (draws - draws.mean()) / draws.std()
    u = np.linalg.lstsq(effects - effects.mean(axis=0), standardized)[0]
    return u, float(np.var(effects @ u))


def widened_multiplier(level: float, units: float) -> float:
    """How many standard deviations of a normal curve an interval should take in, on each side.

    With many units it is 1.96, for 95%. With few it is more, for the reasons that t is wider than
    the normal, and that s divides by n − 1: Hesterberg's (2015) expanded percentile interval.
    """
    return float(special.stdtrit(units - 1, (1 + level) / 2) * np.sqrt(units / (units - 1)))
