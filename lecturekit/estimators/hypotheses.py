"""Test statistics: F and Wald's (lesson 1), lack of fit (lesson 2), Breusch–Pagan (lesson 5)."""

import numpy as np

from .least_squares import least_squares, r_squared
from .rounding import is_constant
from .sandwich import error_variances
from .weighted import weighted_least_squares


def f_statistic(ss_small: float, ss_large: float, q: int, df: int) -> float:
    """F = ((SS_small − SS_large) / q) / s², where s² = SS_large / df is the larger model's."""
    s2 = ss_large / df
    return max(ss_small - ss_large, 0) / q / s2


def wald_statistic(b: np.ndarray, V: np.ndarray) -> float:
    """F = bᵀV⁻¹b / q, for q estimates b whose covariance is V."""
    return float(b @ np.linalg.solve(V, b)) / len(b)


def hotelling_factor(q: int, df: float) -> float:
    """What brings Wald's F back to an F law, on q and df − q + 1, if V itself is a noisy sandwich.

    Among q directions, some will have a variance that is far too small by chance.
    """
    return (df - (q - 1)) / df


def gaussian_loglik(ss_res: float, log_det_V: float, n: int) -> float:
    """ℓ at its maximum over β and σ², for normal errors with var(ε) = σ²V."""
    return float(-n / 2 * (np.log(2 * np.pi * ss_res / n) + 1) - log_det_V / 2)


def leverage_in_means(w: np.ndarray, setting: np.ndarray) -> np.ndarray:
    """hᵢ in the model with a free mean for each setting: row i's share of its setting's weight."""
    return w / np.bincount(setting, w)[setting]


def setting_means(
    y: np.ndarray, w: np.ndarray, setting: np.ndarray, kind: str
) -> tuple[np.ndarray, np.ndarray]:
    """That model's fit, which needs no matrix: each weighted mean, and its standard error."""
    total = np.bincount(setting, w)
    means = np.bincount(setting, w * y) / total
    r = np.sqrt(w) * (y - means[setting])
    variances = error_variances(r, leverage_in_means(w, setting), len(means), kind)
    return means, np.sqrt(np.bincount(setting, w * variances)) / total


def lack_of_fit_statistic(X: np.ndarray, means: np.ndarray, variances: np.ndarray) -> float:
    """F = (SS_lack of fit / (m − p)) / s²_pure error, from the m settings' rows of X and means.

    SS_lack of fit = Σⱼ nⱼ(ȳⱼ − ŷⱼ)², which WLS leaves when it fits the means with weights nⱼ.
    `variances` are the means' own, s²_pure error / nⱼ, so weights of 1/variance also divide by s².
    """
    m, p = X.shape
    _, _, gaps = weighted_least_squares(X, means, 1 / variances)
    return float(gaps @ gaps) / (m - p)


def breusch_pagan_statistic(predictors: np.ndarray, r: np.ndarray) -> float:
    """nR², from regressing the squared residuals on a constant and the predictors."""
    n = len(r)
    squares = r**2
    if is_constant(squares):
        return 0.0
    X = np.column_stack([np.ones(n), predictors])
    _, _, left_over = least_squares(X, squares)
    return n * r_squared(squares, left_over)
