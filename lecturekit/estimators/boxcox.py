"""The Box–Cox profile likelihood for the power λ of the response."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import optimize, special

from ..errors import LecturekitError, check_between, listing, rows
from .display import significant
from .fit import Fit, check_fit
from .weights import as_floats

SIMPLE_POWERS = (-2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0)
GRID = np.sinh(np.linspace(-6, 6, 11)) / np.sinh(6)  # from −1 to 1, densest near 0
USABLE = 3  # beyond ±3 a power is fitting a few extreme rows, not finding a scale


@dataclass(frozen=True, eq=False, repr=False)
class Profile:
    """What lk.boxcox returns."""

    fit: Fit
    shift: float
    level: float
    geometric_mean: float  # ẏ, of the shifted response
    u: np.ndarray  # log(y / ẏ). Powers of y/ẏ stay near 1 whatever y's unit.

    def transformed(self, power: Any) -> np.ndarray:
        """The Box–Cox transform of y/ẏ. Times ẏ, plus a constant, it is the scaled response."""
        power = power + 1e-100 * (abs(power) < 1e-100)  # gives the limit at zero, to every digit
        return np.expm1(power * self.u) / power

    def ss_res(self, lambdas: Any) -> Any:
        """SS_Res(λ), from regressing (y^λ − 1) / (λ ẏ^(λ−1)) on X."""
        powers = as_floats(lambdas, "powers")
        if not np.all(np.abs(powers) <= self.reach):
            raise LecturekitError(f"Powers must lie within ±{self.reach:.0f} for this response.")
        ss, size = powers.reshape(-1, 1).copy(), max(1, 10_000 // self.fit.n)
        for i in range(0, len(ss), size):  # as many powers at once as stay in the processor's cache
            ss[i : i + size, 0] = self._ss(ss[i : i + size])
        return self.geometric_mean**2 * ss.reshape(powers.shape)[()]

    def loglik(self, lambdas: Any) -> Any:
        """ℓ(λ) = −(n/2) log σ̂²_λ + (λ − 1) Σ log yᵢ, which equals −(n/2) log(SS_Res(λ) / n)."""
        return -self.fit.n / 2 * np.log(self.ss_res(lambdas) / self.fit.n)

    @cached_property
    def lambda_hat(self) -> float:
        """The λ with the highest likelihood."""
        # A coarse look first, in case there are two peaks. The grid widens as y's spread narrows.
        grid = self.reach * GRID
        ss = self._ss(grid[:, None])
        best = int(ss.argmin())
        if best in (0, len(grid) - 1) or ss[best] == ss[best + 1]:
            raise LecturekitError(
                "The likelihood keeps rising however extreme the power, so there is no best λ. "
                "The response has too few distinct values, or the model too few rows to spare."
            )
        bracket = tuple(grid[best - 1 : best + 2])
        peak = optimize.minimize_scalar(lambda power: math.log(self._ss(power)), bracket, tol=1e-7)
        return float(peak.x)

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The powers that a likelihood-ratio test doesn't reject. An end may be infinite."""
        least, z = self._ss(self.lambda_hat), special.ndtri((1 + self.level) / 2)

        def excess(power: float) -> float:  # nearly linear in λ, so its root is quickly found
            return max(self.fit.n * math.log(self._ss(power) / least), 0) ** 0.5 - z

        def end(direction: int) -> float:
            step = 3 / math.sqrt(self.u @ self.u)  # a rough half-width
            while abs(far := self.lambda_hat + direction * step) < self.reach:
                if excess(far) > 0:
                    return float(optimize.brentq(excess, self.lambda_hat, far, xtol=1e-8))
                step *= 2
            return direction * np.inf

        return end(-1), end(+1)

    @property
    def suggested(self) -> float | None:
        """Of the simple powers in the interval: 1, else 0, else the likeliest. None if none is."""
        low, high = self.interval
        inside = [power for power in SIMPLE_POWERS if low <= power <= high]
        easiest = [power for power in (1.0, 0.0) if power in inside]
        return easiest[0] if easiest else min(inside, key=self._ss, default=None)

    @cached_property
    def reach(self) -> float:
        """The largest |λ| whose sums of squares can't overflow."""
        return float(250 / np.abs(self.u).max())

    def _ss(self, power: Any) -> Any:
        """SS_Res(λ) / ẏ², for one power or a column of them."""
        r = self.fit.qr.residuals(self.fit.whiten(self.transformed(power).T)).T
        return np.vecdot(r, r) + 1e-100  # some power may fit exactly

    def __repr__(self) -> str:
        low, high = self.interval
        if self.suggested is not None:
            advice = f"Suggested power: {self.suggested:g}"
        elif abs(self.lambda_hat) > USABLE:
            advice = "That is beyond any usable power: transforming y won't mend this model."
        else:
            advice = "No simple power lies inside the interval."
        if self.suggested is not None and abs(self.lambda_hat) > USABLE:
            advice += " (the best λ is beyond any usable power, so the data say little)"
        shift = f", shifted by {significant(self.shift)}" if self.shift else ""
        interval = f"{100 * self.level:g}% interval ({low:.3f}, {high:.3f})"
        best = f"Best λ = {self.lambda_hat:.3f}, {interval}"
        return f"Box–Cox: {self.fit.formula}{shift}\n{best}\n{advice}"


def boxcox(fit: Fit, shift: float = 0.0, level: float = 0.95) -> Profile:
    """Profile the power λ in (y^λ − 1)/λ, for a fit to the untransformed y, with its weights.

    `shift` is added to y first. The result has lambda_hat, interval, suggested, loglik and ss_res.

    >>> profile = lk.boxcox(lk.ols("demand ~ usage", lk.load("electric")))
    >>> round(profile.lambda_hat, 3), profile.suggested
    (0.552, 0.5)
    """
    check_fit(fit)
    check_between("level", level, 0, 1, "0.95")
    check_between("shift", shift, -np.inf, np.inf, "1")
    name, scale = fit.design.formula.response.text, fit.scale
    if scale.bends:
        raise LecturekitError(
            f"Box–Cox chooses the transformation, and {name} is transformed already. "
            f"Fit the model to {scale.name} itself and pass that fit."
        )
    y = fit.design.y + shift
    if (bad := y <= 0).any():
        raise LecturekitError(
            f"Box–Cox needs a positive response, and {name}{f' + {shift:g}' if shift else ''} is "
            f"{listing((f'{v:g}' for v in y[bad]), 6)} in {rows(fit.design.data.index[bad])}. "
            f"Correct or drop such rows, or pass a shift= above {0 - fit.design.y.min():g}; "
            "the best λ will depend on the shift."
        )
    if not (fit.design.formula.intercept or fit.qr.spans(fit.whiten(np.ones(fit.n)))):
        raise LecturekitError(
            "Box–Cox needs a model that spans a constant, or the best λ would change with the "
            f"unit of {name}. Put the intercept back."
        )
    log_y = np.log(y)
    middle = log_y.mean()
    if fit.exact and fit.qr.spans(fit.whiten(log_y - middle)):
        raise LecturekitError(
            f"The model fits {name} exactly on every scale, so there is no best λ. "
            "Check that no predictor was computed from the response."
        )
    return Profile(fit, float(shift), level, math.exp(middle), log_y - middle)
