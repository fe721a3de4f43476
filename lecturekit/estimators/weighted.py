"""Weighted least squares, for errors with var(εᵢ) = σ²/wᵢ (lesson 9)."""

import numpy as np

from .least_squares import Solution, least_squares


def weighted_least_squares(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> Solution:
    """β̂ = (XᵀWX)⁻¹XᵀWy, which is least squares on the whitened rows."""
    return least_squares(whiten_by_weights(X, w), whiten_by_weights(y, w))


def whiten_by_weights(a: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Multiply row i by √wᵢ."""
    if a.ndim == 1:  # y
        return np.sqrt(w) * a
    return np.sqrt(w)[:, None] * a  # X, whose columns are all multiplied alike
