"""The sandwich, var(β̂) = (XᵀX)⁻¹ XᵀΣX (XᵀX)⁻¹, with Σ estimated from the residuals (lesson 5).

With X = QR it reads R⁻¹ (QᵀΣQ) R⁻ᵀ. For a weighted or generalized fit, X and the residuals are
the whitened ones.
"""

import numpy as np

from .least_squares import QR, residual_variance

HC_KINDS = ("HC0", "HC1", "HC2", "HC3")
KINDS = ("classical", *HC_KINDS)


def sandwich(R_inverse: np.ndarray, QtSQ: np.ndarray) -> np.ndarray:
    """var(β̂) = (XᵀX)⁻¹ XᵀΣX (XᵀX)⁻¹ = R⁻¹ (QᵀΣQ) R⁻ᵀ: bread, meat, bread."""
    return R_inverse @ QtSQ @ R_inverse.T


def meat(qr: QR, r: np.ndarray, kind: str) -> np.ndarray:
    """QᵀΣQ, where Σ is diagonal."""
    p = len(qr.R)
    if kind == "classical":  # Σ = s²I, and QᵀQ = I
        return residual_variance(r, p) * np.eye(p)
    diagonal = error_variances(r, qr.leverage, p, kind)
    return times_diagonal(qr.Q.T, diagonal) @ qr.Q


def error_variances(r: np.ndarray, h: np.ndarray, p: int, kind: str) -> np.ndarray:
    """The diagonal of Σ, as each kind estimates it."""
    n = len(h)
    match kind:
        case "HC0":
            return r**2
        case "HC1":
            return r**2 * n / (n - p)
        case "HC2":
            return r**2 / (1 - h)
        case "HC3":
            return r**2 / (1 - h) ** 2
    return np.full(n, residual_variance(r, p))  # classical


def times_diagonal(A: np.ndarray, diagonal: np.ndarray) -> np.ndarray:
    """A @ np.diag(diagonal), without forming that n × n matrix."""
    return A * diagonal


def variances(U: np.ndarray, QtSQ: np.ndarray) -> np.ndarray:
    """The diagonal of sandwich(U, QtSQ). With U = AR⁻¹ it is var(aᵀβ̂), for each row a of A."""
    return np.maximum(np.sum(U @ QtSQ * U, axis=1), 0)


def lone_rows(qr: QR) -> np.ndarray:
    """The rows of Q whose leverage is 1."""
    return qr.Q[qr.leverage == 1]


def rests_on(U: np.ndarray, lone: np.ndarray) -> np.ndarray:
    """For each row of U = AR⁻¹, whether aᵀβ̂ depends on a part of the fit that one unit decides.

    Its residual there is zero whatever its variance, so a sandwich would leave its share out.
    """
    return np.sum((U @ lone.T) ** 2, axis=1) > 1e-14 * np.sum(U**2, axis=1)
