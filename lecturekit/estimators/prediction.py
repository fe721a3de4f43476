"""Intervals (lesson 1), and the mean of a response that was transformed (lesson 12)."""

from collections.abc import Callable

import numpy as np
from scipy import special

Inverse = Callable[[np.ndarray], np.ndarray]  # g⁻¹, from the model's scale back to y's own


def interval(
    estimate: np.ndarray, variance: np.ndarray, df: np.ndarray | float, level: float
) -> tuple[np.ndarray, np.ndarray]:
    """estimate ± t √variance. For a new observation, the variance includes that of its error."""
    margin = special.stdtrit(df, (1 + level) / 2) * np.sqrt(variance)
    return estimate - margin, estimate + margin


def lognormal_mean(inverse: Inverse, eta: np.ndarray, variance: np.ndarray, k: float) -> np.ndarray:
    """g⁻¹(η + kσ²/2). After a natural log, k = 1 and this is exp(η + σ²/2)."""
    return inverse(eta + k * variance / 2)


def smearing_mean(
    inverse: Inverse, eta: np.ndarray, r: np.ndarray, share: np.ndarray
) -> np.ndarray:
    """Duan's estimate: the average of g⁻¹(η + rᵢ). Each share is 1/n, unless r was thinned."""
    return inverse(eta + r) @ share


def slope_of(inverse: Inverse, eta: np.ndarray, step: float) -> np.ndarray:
    """The derivative of g⁻¹ at η, for the delta method (lesson 18)."""
    above = eta + step
    below = eta - step
    return (inverse(above) - inverse(below)) / (above - below)


# The rest is beyond the lessons.


def model_average(found: np.ndarray, weights: np.ndarray, level: float) -> np.ndarray:
    """Buckland's average of several models, whose variance includes how far they disagree.

    found[k, i] is model k's estimate, lower end and upper end for row i, and the result has the
    same three for each row. The first model always counts, and another wherever it is finite.
    """
    counts = np.isfinite(found).all(axis=2, keepdims=True)
    counts[0] = True
    w = weights[:, None, None] * counts
    w = w / w.sum(axis=0)
    found = np.where(counts, found, 0)
    estimates = found[:, :, :1]
    average = np.sum(w * estimates, axis=0)
    z = special.ndtri((1 + level) / 2)
    # Each side has a margin of its own, since an interval that was transformed back is lopsided.
    squares = (found - estimates) ** 2 + (z * (estimates - average)) ** 2
    return average + [0, -1, 1] * np.sqrt(np.sum(w * squares, axis=0))


def thin(errors: np.ndarray, bins: int = 1000) -> tuple[np.ndarray, np.ndarray]:
    """Errors and their shares. Many thousands would make smearing take n² steps, so those in
    each narrow bin give way to two points with the same mean and variance."""
    n = len(errors)
    if n <= 5 * bins:
        return errors, np.full(n, 1 / n)
    place = np.digitize(errors, np.linspace(errors.min(), errors.max(), bins + 1)[1:-1])
    _, group, count = np.unique(place, return_inverse=True, return_counts=True)
    middle = np.bincount(group, errors) / count
    spread = np.sqrt(np.bincount(group, (errors - middle[group]) ** 2) / count)
    # The extremes stay, with no share, so that leaving the domain is still noticed.
    points = np.r_[middle - spread, middle + spread, errors.min(), errors.max()]
    return points.clip(errors.min(), errors.max()), np.r_[count, count, 0, 0] / (2 * n)
