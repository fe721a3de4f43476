"""Rows in time order: autocorrelations, and the Newey–West sandwich (lesson 11).

`times` counts the steps from the first row in time, so a gap in the series stays a gap.
"""

import math

import numpy as np
from scipy import linalg

from .least_squares import QR
from .reml import NUDGE


def autocorrelations(r: np.ndarray, times: np.ndarray, lags: int) -> np.ndarray:
    """ρ̂ₖ = Σ rᵢrᵢ₋ₖ / Σ rᵢ², for k = 1, …, lags."""
    series = laid_out(r, times)
    return np.array([series[k:] @ series[:-k] for k in range(1, lags + 1)]) / (r @ r)


def partial_autocorrelations(r: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The first two: ρ̂₁, and what is left of ρ̂₂ once AR(1) has explained ρ̂₁² of it."""
    first, second = autocorrelations(r, times, 2)
    return np.array([first, (second - first**2) / (1 - first**2)])


def newey_west_meat(qr: QR, r: np.ndarray, times: np.ndarray, lags: int) -> np.ndarray:
    """QᵀΣQ, with Σᵢⱼ = wₖrᵢrⱼ n/(n − p) for rows k steps apart, and wₖ = 1 − k/(lags + 1)."""
    n, p = qr.Q.shape
    return tapered_products(qr.Q * r[:, None], times, lags) * n / (n - p)


def prewhitened_meat(qr: QR, r: np.ndarray, times: np.ndarray, lags: int, rho: float) -> np.ndarray:
    """The same from the shocks uᵢ = rᵢ − ρrᵢ₋₁, which leaves the lags far less to do.

    The rows are in time order. The residuals are first enlarged, as HC3 enlarges them.
    """
    shocks = r.copy()
    shocks[1:] -= rho ** np.diff(times) * r[:-1]
    shocks /= np.where(qr.leverage < 1, 1 - qr.leverage, 1)
    return tapered_products(carried(qr.Q, times, rho) * shocks[:, None], times, lags)


def carried(Q: np.ndarray, times: np.ndarray, rho: float) -> np.ndarray:
    """Bᵢ = Qᵢ + ρQᵢ₊₁ + ρ²Qᵢ₊₂ + …: the pull of a shock, which lives on in the later errors."""
    bands = np.ones((2, len(Q)))
    bands[0, 1:] = -(rho ** np.diff(times))
    return linalg.solve_banded((0, 1), bands, Q)


def carried_products(Q: np.ndarray, times: np.ndarray, rho: float) -> tuple[np.ndarray, np.ndarray]:
    """var(Qᵀy)/σ² under AR(1), and how fast it grows with tanh⁻¹ ρ if the shocks stay the same."""
    B = carried(Q, times, rho)
    nudged = carried(Q, times, np.tanh(np.arctanh(rho) + NUDGE))
    share = 1 - rho**2  # of σ², that is a shock's
    return share * (B.T @ B), share * (nudged.T @ nudged - B.T @ B) / NUDGE


def tapered_products(scores: np.ndarray, times: np.ndarray, lags: int) -> np.ndarray:
    """Σᵢⱼ wₖsᵢsⱼᵀ. Take every window of lags + 1 steps as a group.

    Two rows k steps apart share lags + 1 − k windows, which gives them just that weight.
    """
    width = lags + 1
    running = np.pad(laid_out(scores, times), [(width, lags), (0, 0)]).cumsum(axis=0)
    windows = running[width:] - running[:-width]
    return windows.T @ windows / width


def newey_west_df(df: int, lags: int) -> float:
    """(n − p) / Σwₖ², over k from −lags to lags. Each further lag makes the meat less certain."""
    return df / (1 + lags * (2 * lags + 1) / (3 * (lags + 1)))


def usual_lags(n: int) -> int:
    """1.3√n, rounded down: the rule of Lazarus, Lewis, Stock and Watson (2018)."""
    return min(math.floor(1.3 * math.sqrt(n)), n - 1)


def laid_out(a: np.ndarray, times: np.ndarray) -> np.ndarray:
    """A row for each step of time, in order, with zeros where there is no observation."""
    series = np.zeros((times.max() + 1, *a.shape[1:]))
    series[times] = a
    return series
