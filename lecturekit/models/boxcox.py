"""The Box–Cox profile likelihood for the power λ of the response."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..display import significant, table
from ..errors import LecturekitError, check_between, check_level, listing, rows
from ..estimators import boxcox as estimator
from ..estimators.rounding import spans
from ..formula.advice import ZEROS
from ..waiting import in_blocks
from .fit import Fit
from .inputs import as_floats
from .resistant import check_independent, check_least_squares

SIMPLE_POWERS = (-2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0)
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
        return estimator.box_cox(self.u, power)

    def ss_res(self, lambdas: Any) -> Any:
        """SS_Res(λ), from regressing (y^λ − 1) / (λ ẏ^(λ−1)) on X."""
        powers = as_floats(lambdas, "powers")
        if not np.all(np.abs(powers) <= self.reach):
            raise LecturekitError(f"Powers must lie within ±{self.reach:.0f} for this response.")
        # As many powers at once as stay in the processor's cache.
        blocks = in_blocks(powers.reshape(-1, 1), max(1, 10_000 // self.fit.n))
        ss = np.concatenate([self._ss(block) for block in blocks])
        return self.geometric_mean**2 * ss.reshape(powers.shape)

    def loglik(self, lambdas: Any) -> Any:
        """ℓ(λ) = −(n/2) log σ̂²_λ + (λ − 1) Σ log yᵢ, which equals −(n/2) log(SS_Res(λ) / n)."""
        return estimator.profile_loglik(self.ss_res(lambdas), self.fit.n)

    @cached_property
    def lambda_hat(self) -> float:
        """The λ with the highest likelihood."""
        if (best := estimator.best_power(self._ss, self.reach)) is None:
            raise LecturekitError(
                "The likelihood keeps rising however extreme the power, so there is no best λ. "
                "The response has too few distinct values, or the model too few rows to spare."
            )
        return best

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The powers that a likelihood-ratio test doesn't reject. An end may be infinite."""
        step = 3 / math.sqrt(self.u @ self.u)  # a rough half-width
        low, high = (
            estimator.interval_end(self._ss, self.fit.n, self.lambda_hat, self.level, s, self.reach)
            for s in (-step, step)
        )
        return low, high

    @property
    def suggested(self) -> float | None:
        """Of the simple powers in the interval: 1, else 0, else the likeliest. None if none is."""
        low, high = self.interval
        inside = [power for power in SIMPLE_POWERS if low <= power <= high]
        for easiest in (1.0, 0.0):
            if easiest in inside:
                return easiest
        return min(inside, key=self._ss, default=None)

    @cached_property
    def reach(self) -> float:
        """The largest |λ| whose sums of squares can't overflow."""
        return estimator.largest_power(self.u)

    def _ss(self, power: Any) -> Any:
        """SS_Res(λ) / ẏ², for one power or a column of them."""
        r = self.fit.qr.residuals(self.fit.whiten(self.transformed(power).T)).T
        return np.vecdot(r, r) + estimator.TINY  # some power may fit exactly

    def __repr__(self) -> str:
        low, high = self.interval
        interval = f"{100 * self.level:g}% interval ({low:.3f}, {high:.3f})"
        return f"{self._title()}\nBest λ = {self.lambda_hat:.3f}, {interval}\n{self._advice()}"

    def _repr_html_(self) -> str:
        heads = ["best", f"{100 * self.level:g}% interval: from", "to"]
        values = [f"{value:.3f}" for value in (self.lambda_hat, *self.interval)]
        found = pd.DataFrame([values], ["power λ"], heads)
        return table(found, self._title(), [self._advice().replace("-", "−")])._repr_html_()

    def _title(self) -> str:
        shift = f", shifted by {significant(self.shift)}" if self.shift else ""
        return f"Box–Cox: {self.fit.formula}{shift}"

    def _advice(self) -> str:
        is_extreme = abs(self.lambda_hat) > USABLE
        if self.suggested is None and is_extreme:
            return "That is beyond any usable power: transforming y won't mend this model."
        if self.suggested is None:
            return "No simple power lies inside the interval."
        advice = f"Suggested power: {self.suggested:g}"
        if is_extreme:
            advice += " (the best λ is beyond any usable power, so the data say little)"
        return advice


def boxcox(fit: Fit, shift: float = 0.0, level: float = 0.95) -> Profile:
    """Profile the power λ in (y^λ − 1)/λ, for a fit to the untransformed y, with its weights.

    Parameters
    ----------
    fit : Fit
        Of the untransformed response, which must be positive.
    shift : float
        Added to y first.
    level : float
        The confidence level, between 0 and 1.

    Returns
    -------
    Profile
        With `lambda_hat`, `interval`, `suggested`, `loglik(lambdas)` and `ss_res(lambdas)`.

    References
    ----------
    Lesson 8. In R, `MASS::boxcox`.

    Examples
    --------
    >>> profile = lk.boxcox(lk.ols("demand ~ usage", lk.load("electric")))
    >>> round(profile.lambda_hat, 3), profile.suggested
    (0.552, 0.5)
    """
    check_least_squares(fit, "Box–Cox", "Pass lk.ols, with and without the doubtful rows.")
    check_independent(fit, "Box–Cox")
    check_level(level)
    check_between("shift", shift, -np.inf, np.inf, "1")
    name = fit.design.formula.response.text
    scale = fit.scale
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
            f"{ZEROS} Otherwise pass a shift= above {-fit.design.y.min():zg}, and try several: "
            "the best λ depends on the shift."
        )
    if not (fit.design.formula.intercept or spans(fit.qr.Q, fit.whiten(np.ones(fit.n)))):
        raise LecturekitError(
            "Box–Cox needs a model that spans a constant, or the best λ would change with the "
            f"unit of {name}. Put the intercept back."
        )
    log_y = np.log(y)
    middle = log_y.mean()
    if fit.exact and spans(fit.qr.Q, fit.whiten(log_y - middle)):
        raise LecturekitError(
            f"The model fits {name} exactly on every scale, so there is no best λ. "
            "Check that no predictor was computed from the response."
        )
    return Profile(fit, float(shift), level, math.exp(middle), log_y - middle)
