"""The MM-estimate: weighted least squares, with weights that fall to zero far from the fit.

First comes the fit with the smallest resistant scale s, which up to half the rows can't mislead.
Reweighting from there, with s held fixed, wins back 95% of the efficiency of least squares
(Yohai, 1987). All of it works with Q in place of X, so a fit is b = Rβ, or a stack of them.
"""

from typing import Any

import numpy as np

# How many s from the fit a row's weight reaches zero, in each stage.
STRICT = 1.548
LENIENT = 4.685
SAMPLE = 1500  # rows are enough to find a start


def mm_estimate(Q: np.ndarray, y: np.ndarray, seed: int, tries: int) -> tuple[np.ndarray, float]:
    """The fit b, whose fitted values are Qb, and the resistant scale s."""
    start = best_start(Q, y, np.random.default_rng(seed), tries)
    b, s = reweight(Q, y, start, STRICT, tolerance=1e-4)  # first, the smallest resistant s
    b, s = reweight(Q, y, b, LENIENT, tolerance=1e-8, scale=s)  # then, with that s held fixed
    return b, s


def bisquare_weights(u: np.ndarray, c: float) -> np.ndarray:
    """Tukey's w(u) = (1 − (u/c)²)², and zero beyond ±c. Here u = r/s."""
    return np.maximum(1 - (u / c) ** 2, 0) ** 2


def huber_estimate(Q: np.ndarray, y: np.ndarray, c: float = 1.345) -> np.ndarray:
    """b by Huber's weights, min(1, c/|u|), for comparison. A row of high leverage defeats them."""
    b = Q.T @ y
    for _ in range(100):
        size = np.abs(y - Q @ b)
        s = np.median(size) / 0.6745 + smallest_scale(y)
        weighted = Q.T * (c / np.maximum(size / s, c))
        before = b
        b = np.linalg.solve(weighted @ Q, weighted @ y)
        if np.abs(b - before).max() < 1e-4 * s:
            break
    return b


def resistant_scale(r: np.ndarray, p: int, s: np.ndarray) -> np.ndarray:
    """One step towards the s at which Σ loss(rᵢ/s) = (n − p)/2. No row's loss is more than 1."""
    near = np.maximum(1 - (r / (STRICT * s)) ** 2, 0)
    loss = np.sum(1 - near * near * near, axis=1, keepdims=True)  # far quicker than near**3
    return s * np.sqrt(loss / ((r.shape[1] - p) / 2))


def reweight(
    Q: np.ndarray,
    y: np.ndarray,
    b: np.ndarray,
    c: float,
    tolerance: float,
    scale: float | None = None,
) -> tuple[np.ndarray, float]:
    """`settle`, for a single fit."""
    fits, scales = settle(Q, y, b[None], c, tolerance, scale)
    return fits[0], scales.item()


def settle(
    Q: np.ndarray,
    y: np.ndarray,
    b: np.ndarray,
    c: float,
    tolerance: float,
    scale: float | None = None,
    most: int = 300,
) -> tuple[np.ndarray, np.ndarray]:
    """Weight, refit, and repeat until nothing moves. Unless it is given, s is found on the way.

    Each row of b is a fit. They go side by side, since the search for a start has many.
    """
    r = y - b @ Q.T
    least = smallest_scale(y)
    s: Any = scale
    if scale is None:
        s = np.median(np.abs(r), axis=1, keepdims=True) / 0.6745 + least
    for _ in range(most):
        before = r
        s_before = s
        if scale is None:
            s = np.maximum(resistant_scale(r, Q.shape[1], s), least)
        weighted = Q.T * never_zero(bisquare_weights(r / s, c), r / s)[:, None, :]
        b = b + solve_gently(weighted @ Q, weighted @ r[..., None])
        r = y - b @ Q.T
        if np.all(np.abs(r - before) + np.abs(s - s_before) <= tolerance * s + least):
            break
    # With half the rows on the fit, s tends to zero, though it may take many steps to get there.
    is_tied = np.sum(np.abs(r) > 1e-6 * s, axis=1, keepdims=True) <= (len(y) - Q.shape[1]) / 2
    return b, np.where(is_tied, least, s)


def best_start(Q: np.ndarray, y: np.ndarray, rng: np.random.Generator, tries: int) -> np.ndarray:
    """Fit many random sets of p rows exactly, since some set will have no outlier in it."""
    n, p = Q.shape
    b = Q.T @ y
    if n > max(SAMPLE, 10 * p):
        sample = rng.choice(n, max(SAMPLE, 10 * p), replace=False)
        Q = Q[sample]
        y = y[sample]
    rows = rng.integers(len(y), size=(tries, p))
    starts = b + solve_gently(Q[rows].mT @ Q[rows], Q[rows].mT @ (y - Q @ b)[rows, None])
    # The fit through any p rows has p residuals of zero, so look past those.
    middle = (len(y) + p) // 2
    sizes = np.partition(np.abs(y - starts @ Q.T), middle, axis=1)[:, middle]
    b = np.vstack([b, starts[np.argsort(sizes)[: tries // 20 + 1]]])
    for keep, most in [(5, 4), (1, 40)]:  # a few steps for many, and then many for a few
        b, s = settle(Q, y, b, STRICT, tolerance=1e-3, most=most)
        b = b[np.argsort(s[:, 0])[:keep]]
    return b[0]


def variance_factor(u: np.ndarray, p: int) -> float:
    """k in var(β̂) = k s²(XᵀWX)⁻¹, with Huber's correction for a small sample."""
    n = len(u)
    w = bisquare_weights(u, LENIENT)
    pull = u * w  # ψ(u)
    slope = np.sqrt(w) * (1 - 5 * (u / LENIENT) ** 2)  # its derivative
    correction = 1 + p / n * slope.var(ddof=1) / slope.mean() ** 2
    return float(correction**2 * (pull @ pull) / (n - p) * w.mean() / slope.mean() ** 2)


# The rest guards against rows that leave a part of the fit undecided, as a factor's levels can.


def never_zero(w: np.ndarray, u: np.ndarray) -> np.ndarray:
    """If all the rows of a level are rejected, these slight weights lead to their median."""
    return w + 1e-10 / (1 + np.abs(u))


def solve_gently(A: np.ndarray, b: np.ndarray) -> np.ndarray:
    """A⁻¹b for a stack of them, and no step along a direction that the rows don't decide."""
    slight = 1e-14 * np.trace(A, axis1=1, axis2=2)[:, None, None] + 1e-200
    return np.linalg.solve(A + slight * np.eye(A.shape[1]), b)[..., 0]


def smallest_scale(y: np.ndarray) -> float:
    """What stands for s = 0, when half the rows lie on the fit: rounding error, and a margin."""
    return float(1e-11 * np.median(np.abs(y[y != 0])))
