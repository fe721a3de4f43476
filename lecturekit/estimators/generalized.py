"""Generalized least squares, for errors with var(ε) = σ²V (lesson 11)."""

import numpy as np
from scipy import linalg

from .least_squares import Solution, least_squares


def generalized_least_squares(X: np.ndarray, y: np.ndarray, L: np.ndarray) -> Solution:
    """β̂ = (XᵀV⁻¹X)⁻¹XᵀV⁻¹y with V = LLᵀ, which is least squares on the whitened rows."""
    return least_squares(whiten_by_cholesky(X, L), whiten_by_cholesky(y, L))


def whiten_by_cholesky(a: np.ndarray, L: np.ndarray) -> np.ndarray:
    """L⁻¹a, found without inverting L."""
    return solve_lower_triangular(L, a)


def ar1_correlation(n: int, rho: float) -> np.ndarray:
    """Vᵢⱼ = ρ^|i−j|."""
    return linalg.toeplitz(rho ** np.arange(n))


def solve_lower_triangular(L: np.ndarray, a: np.ndarray) -> np.ndarray:
    """Without SciPy's search of L for missing values, which takes as long as the solving."""
    return linalg.solve_triangular(L, a, lower=True, check_finite=False)
