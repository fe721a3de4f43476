"""One predictor among several: what it adds, and how much the others hide it (lesson 14)."""

import numpy as np


def added_variable(
    X: np.ndarray, r: np.ndarray, beta: np.ndarray, R_inverse: np.ndarray, j: int
) -> tuple[np.ndarray, np.ndarray]:
    """What is left of column j, and of y, after regressing each on the other columns.

    By Frisch, Waugh and Lovell, the slope of one on the other is β̂ⱼ and its residuals are r. Since
    β̂ⱼ = cᵀy, where c is column j of X(XᵀX)⁻¹, what is left of the column must be c/cᵀc.
    """
    row = R_inverse[j]
    x_left = X @ (R_inverse @ row) / (row @ row)
    return x_left, beta[j] * x_left + r


def variance_inflation(R: np.ndarray, R_inverse: np.ndarray, own: np.ndarray) -> float:
    """1/(1 − R²) of a column on the others, where R is from the QR of the centred predictors.

    That is its entry of XᵀX times its entry of (XᵀX)⁻¹. For a term with several columns `own`, it
    is the product of the two blocks' determinants, which is Fox and Monette's ratio.
    """
    return float(np.exp(log_volume(R[:, own]) + log_volume(R_inverse[own].T)))


def log_volume(A: np.ndarray) -> float:
    """log|AᵀA|, without forming AᵀA."""
    return float(2 * np.log(np.abs(np.linalg.qr(A).R.diagonal())).sum())
