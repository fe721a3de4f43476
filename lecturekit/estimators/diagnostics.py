"""What the residual plots show (lesson 2). The leverages h come with the QR decomposition."""

import numpy as np
from scipy import special

from .least_squares import QR, residual_variance


def standardized_residuals(r: np.ndarray, h: np.ndarray, p: int) -> np.ndarray:
    """r̃ᵢ = rᵢ / (s √(1 − hᵢ))."""
    s = np.sqrt(residual_variance(r, p))
    return r / (s * np.sqrt(1 - below_one(h)))


def cooks_distance(r_tilde: np.ndarray, h: np.ndarray, p: int) -> np.ndarray:
    """cᵢ = r̃ᵢ² hᵢ / (p (1 − hᵢ))."""
    return r_tilde**2 * h / (p * (1 - below_one(h)))


def studentized_residuals(r_tilde: np.ndarray, p: int) -> np.ndarray:
    """tᵢ = rᵢ / (s₍₋ᵢ₎ √(1 − hᵢ)), where s₍₋ᵢ₎ comes from the fit without row i."""
    df = len(r_tilde) - p
    return r_tilde * np.sqrt((df - 1) / np.maximum(df - r_tilde**2, 0))


def dfbetas(qr: QR, t: np.ndarray) -> np.ndarray:
    """(β̂ⱼ − β̂ⱼ₍₋ᵢ₎) / (s₍₋ᵢ₎ √(XᵀX)⁻¹ⱼⱼ), from β̂ − β̂₍₋ᵢ₎ = (XᵀX)⁻¹xᵢrᵢ / (1 − hᵢ)."""
    pull = qr.Q @ qr.R_inverse.T / np.linalg.norm(qr.R_inverse, axis=1)
    return pull * (t / np.sqrt(1 - below_one(qr.leverage)))[:, None]


def press(r: np.ndarray, h: np.ndarray) -> float:
    """Σ (rᵢ / (1 − hᵢ))²: the squared errors of predicting each row from all the others."""
    return float(np.sum((r / (1 - below_one(h))) ** 2))


def below_one(h: np.ndarray) -> np.ndarray:
    """A row of leverage 1 has a residual of zero whatever its error, so it gets no number."""
    return np.where(h < 1, h, np.nan)


def normal_quantiles(n: int) -> np.ndarray:
    """Φ⁻¹((i − ½)/n), for i = 1, …, n: the horizontal axis of a Q–Q plot."""
    return special.ndtri((np.arange(1, n + 1) - 0.5) / n)


def normal_scores(x: np.ndarray) -> np.ndarray:
    """Those quantiles in the order of x. Values that differ only by rounding error share one."""
    rounded = np.round(x / (np.abs(x).max() or 1), 10)
    _, place, counts = np.unique(rounded, return_inverse=True, return_counts=True)
    return special.ndtri((np.cumsum(counts) - counts / 2) / len(x))[place]


# The rest draws the plots' guides for the eye, whose formulas are beyond the lessons.


def qq_band(rank: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Where the value of this rank among n normal ones falls 95% of the time.

    Φ of that value is the same rank among n uniform values, which is Beta(rank, n + 1 − rank).
    """
    low, high = (special.betaincinv(rank, n + 1 - rank, share) for share in (0.025, 0.975))
    return special.ndtri(low), special.ndtri(high)


def local_line(x: np.ndarray, y: np.ndarray, at: float) -> float:
    """The height at `at` of a line fitted by weighted least squares, with most weight nearby."""
    gap = x - at
    reach = 0.45 * np.sqrt(np.mean(gap**2))  # wider towards the ends, where points are few
    w = np.exp(-((gap / reach) ** 2) / 2)
    middle = np.average(gap, weights=w)
    level = np.average(y, weights=w)
    spread = w @ (gap - middle) ** 2 + 1e-9 * reach**2  # never quite zero, even if one x has all
    slope = w * (gap - middle) @ y / spread
    return float(level - slope * middle)
