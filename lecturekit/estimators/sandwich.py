"""The sandwich, var(β̂) = (XᵀX)⁻¹ XᵀΣX (XᵀX)⁻¹, with Σ estimated from the residuals.

With X = QR it reads R⁻¹ (QᵀΣQ) R⁻ᵀ: bread, meat, bread. For a weighted or generalized fit,
X and the residuals are the whitened ones.
"""

from collections.abc import Sequence

import numpy as np

from ..errors import LecturekitError, check_choice, rows
from .least_squares import QR

KINDS = ("classical", "HC0", "HC1", "HC2", "HC3")


def error_variances(r: np.ndarray, h: np.ndarray, p: int, kind: str) -> np.ndarray:
    """The diagonal of Σ as each kind estimates it."""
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
    return np.full(n, r @ r / (n - p))


def meat(qr: QR, r: np.ndarray, kind: str) -> np.ndarray:
    """QᵀΣQ, which is the covariance of Qᵀy = Rβ̂."""
    n, p = qr.Q.shape
    if kind == "classical":
        return np.eye(p) * (r @ r) / (n - p)
    return (qr.Q.T * error_variances(r, qr.leverage, p, kind)) @ qr.Q


def check_kind(kind: str, h: np.ndarray, labels: Sequence[object]) -> None:
    check_choice("kind of standard error", kind, KINDS)
    if kind in ("HC2", "HC3") and (h == 1).any():
        alone = [labels[i] for i in np.flatnonzero(h == 1).tolist()]
        raise LecturekitError(
            f"{kind} divides by 1 − h, and the leverage h is 1 in {rows(alone)}. The model has a "
            "coefficient for such a row alone, so its residual is zero and says nothing of its "
            "variance. Drop the row and its term, or merge its level with another."
        )
