"""Restricted maximum likelihood, for the few numbers that shape V (lesson 11).

It is the likelihood of the residuals, and not of y. So it knows that fitting β has soaked up part
of every long swing, which is what makes the residuals' own correlation too small.
"""

from collections.abc import Callable

import numpy as np
from scipy import optimize
from scipy.linalg import lapack

NUDGE = 1e-4  # of a parameter, to find a slope
ALIASED = 1e-6  # a column with less of its length left than this is a combination of the others


def restricted_loglik(white: np.ndarray, log_det_V: float, n: int) -> float:
    """ℓ_R = −½{(n − p) log SS_Res + log|V| + log|XᵀV⁻¹X|}, from the whitened columns of X and y.

    The Cholesky factor of their cross-products has both on its diagonal: the product of the first
    p entries is √|XᵀV⁻¹X|, and the last is √SS_Res.
    """
    logs = np.log(np.linalg.cholesky(white.T @ white).diagonal())
    p = len(logs) - 1
    return float(-(n - p) * logs[p] - log_det_V / 2 - logs[:p].sum())


def peak(loglik: Callable[[float], float], grid: np.ndarray) -> float:
    """Where `loglik` is highest, within the grid. A coarse look first, in case of two peaks."""
    heights = [loglik(at) for at in grid]
    best = int(np.argmax(heights))
    around = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    if best in (0, len(grid) - 1) and loglik(0.999 * grid[best]) <= heights[best]:
        return float(grid[best])  # still rising at the edge
    found = optimize.minimize_scalar(lambda at: -loglik(at), bounds=around, options={"xatol": 2e-4})
    return float(found.x)


def satterthwaite_df(growth: np.ndarray, information: np.ndarray) -> np.ndarray:
    """2 / var(log v̂): the degrees of freedom of a variance v that rests on an estimate of V.

    `growth` has a row for each parameter of V, with how fast each log v grows with it.
    `information` is about log σ² and those parameters.
    """
    gradient = np.vstack([np.ones(growth.shape[1]), growth])
    return 2 / np.sum(gradient * np.linalg.solve(information, gradient), axis=0)


def from_products(
    products: np.ndarray, X: list[int], Y: slice
) -> tuple[np.ndarray, np.ndarray, float]:
    """β̂, SS_Res and log|XᵀV⁻¹X|, from the cross-products of many whitened columns.

    X picks some, of length about 1, and each of those in Y is a response. This loses more digits
    than QR, but needn't go through the rows again. If X is aliased, SS_Res is infinite.
    """
    rows = products.take(X, axis=0)
    total = products.diagonal()[Y]
    L, failed = lapack.dpotrf(rows.take(X, axis=1), lower=True)
    if failed or L.diagonal().min() < ALIASED:
        return np.zeros_like(rows[:, Y]), total + np.inf, 0
    beta = lapack.dpotrs(L, rows[:, Y], lower=True)[0]
    ss_res = np.maximum(total - (beta * rows[:, Y]).sum(axis=0), ALIASED**2 * total)
    return beta, ss_res, 2 * np.log(L.diagonal()).sum()
