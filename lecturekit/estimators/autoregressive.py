"""AR(p) errors, εᵢ = φ₁εᵢ₋₁ + … + φₚεᵢ₋ₚ + uᵢ, whitened without forming V (lesson 11).

The rows are in time order. The process is given by its partial autocorrelations α, which may be any
numbers between −1 and 1; for AR(1), α₁ = φ₁ = ρ. `steps` is the time from each row to the next.
"""

import numpy as np
from scipy import optimize

from .reml import peak, restricted_loglik

EDGE = 5.0  # of tanh⁻¹ α, where α is 0.9999


def whiten_ar1(a: np.ndarray, rho: float, steps: np.ndarray | int = 1) -> np.ndarray:
    """L⁻¹a keeps what is new in each row, (aᵢ − ρaᵢ₋₁)/√(1 − ρ²). Across k steps, ρ is ρᵏ."""
    kept = rho**steps
    white = a.T.copy()  # with time last, so that one line serves for y and for the columns of X
    white[..., 1:] = (a[1:].T - kept * a[:-1].T) / np.sqrt(1 - kept**2)
    return white.T


def whiten_autoregression(a: np.ndarray, alpha: np.ndarray, steps: np.ndarray | int) -> np.ndarray:
    """The same for any order: each row less its best prediction, over that error's SD."""
    n = len(a)
    order = len(alpha)
    if order == 1:
        return whiten_ar1(a, alpha[0], steps)
    white = np.empty_like(a)
    sd = np.sqrt(np.cumprod([1, *(1 - alpha**2)]))
    for i in range(order):  # the first rows have fewer before them
        white[i] = (a[i] - ar_coefficients(alpha[:i]) @ a[:i][::-1]) / sd[i]
    phi = ar_coefficients(alpha)
    predicted = sum(phi[k - 1] * a[order - k : n - k] for k in range(1, order + 1))
    white[order:] = (a[order:] - predicted) / sd[order]
    return white


def ar_coefficients(alpha: np.ndarray) -> np.ndarray:
    """φ from α, by Durbin and Levinson's recursion."""
    phi = np.empty(0)
    for last in alpha:
        phi = np.append(phi - last * phi[::-1], last)
    return phi


def ar_log_determinant(alpha: np.ndarray, steps: np.ndarray | int, n: int) -> float:
    """log|V|, the sum of the logs of the variances of what is new in each row."""
    if np.ndim(steps):
        return float(np.log(1 - alpha[0] ** (2 * steps)).sum())
    return float((n - 1 - np.arange(len(alpha))) @ np.log(1 - alpha**2))


def ar_loglik(Xy: np.ndarray, alpha: np.ndarray, steps: np.ndarray | int) -> float:
    """ℓ_R(α), where Xy has the columns of X and then y."""
    white = whiten_autoregression(Xy, alpha, steps)
    return restricted_loglik(white, ar_log_determinant(alpha, steps, len(Xy)), len(Xy))


def estimate_autoregression(Xy: np.ndarray, order: int, steps: np.ndarray | int) -> np.ndarray:
    """The α that maximizes ℓ_R. The search is over z = tanh⁻¹ α, which keeps α inside ±1."""

    def loglik(z: np.ndarray | float) -> float:
        return ar_loglik(Xy, np.tanh(np.atleast_1d(z)), steps)

    z = np.zeros(order)
    z[0] = peak(loglik, np.array([-EDGE, -1.5, -0.5, 0.2, 0.9, 1.7, 2.8, EDGE]))
    if order > 1:
        z[0] = np.clip(z[0], -1.5, 1.5)  # at the edge ℓ_R is too flat to lead anywhere
        bounds = [(-EDGE, EDGE)] * order
        options = {"ftol": 1e-13, "gtol": 1e-7}
        z = optimize.minimize(lambda z: -loglik(z) / len(Xy), z, bounds=bounds, options=options).x
    return np.tanh(z)


def ar_information(Xy: np.ndarray, alpha: np.ndarray, steps: np.ndarray | int) -> np.ndarray:
    """How sharply ℓ_R falls away from its peak along each z = tanh⁻¹ α, which is 1/var(ẑ)."""
    z = np.arctanh(alpha)
    top = ar_loglik(Xy, alpha, steps)
    step = 0.05
    falls = [
        2 * top - ar_loglik(Xy, np.tanh(z + move), steps) - ar_loglik(Xy, np.tanh(z - move), steps)
        for move in step * np.eye(len(z))
    ]
    # At the edge there is no peak, so never go below a quarter of what a long series would give.
    return np.maximum(np.array(falls) / step**2, (1 - alpha**2) * len(Xy) / 4)
