"""An analysis chosen from menus, as a fit and as the code that makes the same fit."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ..errors import LecturekitError
from ..formula.syntax import quote
from ..models.fit import Fit
from ..models.fitting import gls, ols, wls
from ..models.resistant import resistant

SCALES = {"as it is": "{}", "√y": "sqrt({})", "log y": "log({})", "1/√y": "1/sqrt({})"}
SCALES |= {"1/y": "1/{}", "y²": "{}^2"}
TERMS = {"as it is": "{}", "log": "log({})", "√": "sqrt({})", "1/x": "I(1/{})"}
TERMS |= {"quadratic": "{0} + I({0}^2)", "factor": "factor({})"}
WEIGHTS = {"equal": "", "1/x": "1/{}", "1/x²": "1/{}^2", "x (a count)": "{}"}
PLAIN = "least squares"
CLUSTERED = "groups: clustered errors"
RANDOM_INTERCEPT = "groups: random intercept"
AR1 = "time: AR(1) errors"
NEWEY_WEST = "time: Newey–West errors"
RESISTANT = "outliers: resistant fit"
# Each method, and the menus that it heeds.
METHODS = {
    PLAIN: {"errors", "weights"},
    CLUSTERED: {"errors", "weights", "unit"},
    RANDOM_INTERCEPT: {"unit"},
    AR1: {"errors", "unit"},
    NEWEY_WEST: {"weights", "unit"},
    RESISTANT: set(),
}


@dataclass(frozen=True)
class Recipe:
    response: str
    terms: dict[str, str]  # each predictor, and its key in TERMS
    scale: str
    weights: str
    by: str
    errors: str
    against: str  # a column to plot the residuals against; empty for the fitted values
    method: str
    unit: str  # the column of groups or of times; empty for none

    def fit(self, data: pd.DataFrame) -> Fit:
        function, options = self.fitting()
        sandwich = self.sandwich()
        fit = function(self.formula(), data, **options)
        return fit.robust(**sandwich) if sandwich else fit

    def for_box_cox(self) -> "Recipe":
        """The same model of the response as it is, with nothing that Box–Cox has no use for."""
        method = self.method if self.fitting()[0] is gls else PLAIN
        weights = self.weights if "weights" in METHODS[self.method] else "equal"
        return replace(self, scale="as it is", errors="classical", method=method, weights=weights)

    def code(self, reading: str, profiled: bool) -> str:
        lines = ["import lecturekit as lk", "", f"data = {reading}", f"fit = {self.call()}"]
        lines += ["lk.plot.diagnostics(fit)", "lk.plot.fit(fit)"]
        if self.against:
            lines.append(f"lk.plot.residuals(fit, against={self.against!r})")
        if 1 < len(self.terms) <= 9:
            lines.append("lk.plot.partial_residuals(fit)")
        if self.method in (AR1, NEWEY_WEST):
            lines.append("lk.plot.autocorrelation(fit)")
        if profiled:
            plain = self.for_box_cox().call()
            lines.append(f"lk.plot.profile({'fit' if self.call().startswith(plain) else plain})")
        return "\n".join([*lines, "fit"])

    def call(self) -> str:
        """Names go in through repr, so that whatever they hold stays inside its quotes."""
        function, options = self.fitting()
        sandwich = self.sandwich()
        call = f"lk.{function.__name__}({self.formula()!r}, data{keywords(options)})"
        if sandwich:
            call += f".robust({sandwich.pop('kind')!r}{keywords(sandwich)})"
        return call

    def fitting(self) -> tuple[Callable[..., Fit], dict[str, Any]]:
        if self.method == RESISTANT:
            return resistant, {}
        if self.method == RANDOM_INTERCEPT:
            return gls, {"groups": self.groups()}
        if self.method == AR1:
            return gls, {"ar": 1, **self.order()}
        rule = WEIGHTS[self.weights].format(quote(self.by))
        return (wls, {"weights": rule}) if rule else (ols, {})

    def sandwich(self) -> dict[str, Any]:
        """What to pass to fit.robust, if anything."""
        kind = self.errors if "errors" in METHODS[self.method] else "classical"
        if self.method == CLUSTERED:
            return {"kind": "HC3" if kind == "classical" else kind, "cluster": self.groups()}
        if self.method == NEWEY_WEST:
            return {"kind": "HAC", **self.order()}
        return {} if kind == "classical" else {"kind": kind}

    def groups(self) -> str:
        if not self.unit:
            raise LecturekitError("Choose the groups' column, in the menu “groups or time in”.")
        return self.unit

    def order(self) -> dict[str, str]:
        return {"order": self.unit} if self.unit else {}

    def formula(self) -> str:
        if self.response is None:
            raise LecturekitError("The table has no column of numbers to be the response.")
        terms = [TERMS[form].format(quote(name)) for name, form in self.terms.items()]
        return f"{SCALES[self.scale].format(quote(self.response))} ~ {' + '.join(terms) or 1}"


def keywords(options: dict[str, Any]) -> str:
    return "".join(f", {name}={value!r}" for name, value in options.items())
