"""Errors with the same correlation ρ between any two rows of a group, and none otherwise.

That is what a random intercept for each group gives. Group g has m_g rows, and its block of V is
(1 − ρ)I + ρ11ᵀ, which is never formed (lesson 15).
"""

import numpy as np
from scipy import special

from .clustered import group_sums
from .least_squares import QR
from .reml import peak, restricted_loglik

LOG_ODDS = np.array([-14.0, -6, -3, -1, 1, 4, 14])  # of ρ, where the search first looks


def design_effect(m: np.ndarray, rho: float) -> np.ndarray:
    """1 + (m − 1)ρ: how many times the variance of a group's mean is what independence gives."""
    return 1 + (m - 1) * rho


def whiten_within_groups(a: np.ndarray, group: np.ndarray, rho: float) -> np.ndarray:
    """Split each row into its group's mean and the rest, and divide each part by its own SD."""
    m = np.bincount(group)
    means = group_sums(a, group).T / m
    within = np.sqrt(1 - rho)
    between = np.sqrt(design_effect(m, rho))
    return (a.T / within - (means * (1 / within - 1 / between))[..., group]).T


def group_log_determinant(m: np.ndarray, rho: float) -> float:
    """log|V|. A block has the eigenvalue 1 − ρ, m − 1 times, and the design effect once."""
    return float((m.sum() - len(m)) * np.log(1 - rho) + np.log(design_effect(m, rho)).sum())


def estimate_correlation(Xy: np.ndarray, group: np.ndarray) -> float:
    """The ρ from 0 to 1 that maximizes ℓ_R, where Xy has orthonormal columns for X and then y."""
    m = np.bincount(group)
    size = m[:, None]
    means = group_sums(Xy, group) / np.sqrt(size)
    # A few rows with the cross-products of all the deviations from the groups' means.
    sizes, directions = np.linalg.eigh(np.eye(Xy.shape[1]) - means.T @ means)
    within = (directions * np.sqrt(sizes.clip(0))).T

    def loglik(log_odds: float) -> float:
        rho = special.expit(log_odds)
        white = np.concatenate(
            [within / np.sqrt(1 - rho), means / np.sqrt(design_effect(size, rho))]
        )
        return restricted_loglik(white, group_log_determinant(m, rho), len(Xy))

    best = peak(loglik, LOG_ODDS)
    return 0.0 if best == LOG_ODDS[0] else float(special.expit(best))


# The rest is beyond the lessons. It asks what a small rise in the groups' variance would do.


def sensitivities(qr: QR, group: np.ndarray, rho: float) -> tuple[np.ndarray, np.ndarray]:
    """C, by which var(Qᵀy) then grows, and REML's information on log σ² and on that variance."""
    n, p = qr.Q.shape
    m = np.bincount(group)
    B = group_sums(qr.Q, group) / np.sqrt(design_effect(m, rho))[:, None]
    C = B.T @ B
    d = m / design_effect(m, rho)
    fitted = np.sum(B**2, axis=1)
    trace = d.sum() - fitted.sum()
    square = d @ d - 2 * d @ fitted + np.sum(C**2)
    return C, np.array([[n - p, trace], [trace, square]]) / 2
