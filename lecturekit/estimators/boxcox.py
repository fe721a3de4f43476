"""The Box–Cox profile likelihood for the power λ of the response (lesson 8).

ẏ is the geometric mean of y. All of this works with u = log(y/ẏ), because powers of y/ẏ stay near
1 whatever y's unit, and because for y/ẏ the Jacobian is 1.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import optimize, special

GRID = np.sinh(np.linspace(-6, 6, 11)) / np.sinh(6)  # from −1 to 1, densest near 0
TINY = 1e-100
SumOfSquares = Callable[[Any], Any]  # of one λ, or of a column of them


def box_cox(u: np.ndarray, lam: Any) -> np.ndarray:
    """((y/ẏ)^λ − 1)/λ, from u = log(y/ẏ). Times ẏ it is the scaled response, plus a constant."""
    lam = away_from_zero(lam)
    return np.expm1(lam * u) / lam


def scaled_response(y: np.ndarray, lam: float) -> np.ndarray:
    """box_cox from y itself. A value that has no such power is put far below all the others."""
    is_positive = y > 0
    log_y = np.log(y[is_positive])
    if lam == 1:
        return y / np.exp(log_y.mean())
    known = box_cox(log_y - log_y.mean(), lam)
    scaled = np.full(len(y), known.min() - np.ptp(known))
    scaled[is_positive] = known
    return scaled


def profile_loglik(ss_res: Any, n: int) -> Any:
    """ℓ(λ) = −(n/2) log(SS_Res(λ) / n), where SS_Res(λ) is that of the scaled response on X."""
    return -n / 2 * np.log(ss_res / n)


def best_power(ss: SumOfSquares, reach: float) -> float | None:
    """λ̂, where SS_Res(λ) is least and so ℓ(λ) is greatest. None if it lies beyond ±reach."""
    bracket = around_the_least(ss, reach)  # a coarse look first, in case there are two peaks
    if bracket is None:
        return None
    found = optimize.minimize_scalar(lambda lam: math.log(ss(lam)), bracket, tol=1e-7)
    return float(found.x)


def around_the_least(ss: SumOfSquares, reach: float) -> tuple[float, ...] | None:
    """The best power on a grid, between its two neighbours. None if SS_Res falls on to the edge."""
    grid = reach * GRID
    heights = ss(grid[:, None])
    best = int(heights.argmin())
    if best in (0, len(grid) - 1) or heights[best] == heights[best + 1]:
        return None
    return tuple(grid[best - 1 : best + 2])


def interval_end(
    ss: SumOfSquares, n: int, best: float, level: float, step: float, reach: float
) -> float:
    """The λ where 2{ℓ(λ̂) − ℓ(λ)} reaches the χ²₁ quantile, on the side of λ̂ that `step` is."""
    least = ss(best)
    z = special.ndtri((1 + level) / 2)  # that quantile is z²

    def excess(lam: float) -> float:  # the root makes it nearly linear, and so quick to solve
        return math.sqrt(max(n * math.log(ss(lam) / least), 0)) - z

    while abs(best + step) < reach:
        if excess(best + step) > 0:
            return float(optimize.brentq(excess, best, best + step, xtol=1e-8))
        step *= 2
    return math.copysign(math.inf, step)


def largest_power(u: np.ndarray) -> float:
    """The largest |λ| whose sums of squares can't overflow."""
    return float(250 / np.abs(u).max())


def away_from_zero(lam: Any) -> Any:
    """So near to 0 that the formula gives its limit to every digit."""
    return lam + TINY * (abs(lam) < TINY)
