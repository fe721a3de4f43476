"""What it does to the response, on its own scale, to take one predictor from here to there."""

from dataclasses import dataclass
from html import escape
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..display import plain_html, style_for
from ..errors import LecturekitError, check_level, listing, unknown
from ..estimators.prediction import interval, slope_of
from ..estimators.sandwich import variances
from ..formula.columns import spell
from ..formula.dates import days, origins
from ..formula.transforms import Scale
from .fit import Fit, check_fit
from .predictors import averaged_rows, middle_of, partners_of, predictor_named, subsets, values_of

ROWS = ["difference", "ratio"]
COLUMNS = ["estimate", "lower", "upper"]


@dataclass(frozen=True, eq=False, repr=False)
class Effect:
    """What lk.effect returns."""

    numbers: pd.DataFrame
    sentences: list[str]

    def tidy(self) -> pd.DataFrame:
        """Rows `difference` and `ratio`, under each level of `by` if there is one."""
        return self.numbers.copy()

    def __repr__(self) -> str:
        return "\n".join(self.sentences)

    def _repr_html_(self) -> str:
        return plain_html("".join(f"<p>{escape(sentence)}</p>" for sentence in self.sentences))


def effect(
    fit: Fit, predictor: str, start: Any, end: Any, by: str | None = None, level: float = 0.95
) -> Effect:
    """Compare the response at two values of one predictor, on the response's own scale.

    These are two points on the curve of lk.plot.effect: the fit is averaged over the other
    predictors as they are in the data, and is then transformed back. So for a transformed response
    they are medians. The intervals are the delta method's, and for the ratio it works on the log.

    Parameters
    ----------
    fit : Fit
        The intervals use its own covariance, classical or robust.
    predictor : str
        A column that the model uses, in whatever form.
    start, end : number, level or date
        As they would stand in that column.
    by : str, optional
        Another predictor, to give the effect at each of its levels or quartiles.
    level : float
        The confidence level, between 0 and 1.

    Returns
    -------
    Effect
        Which shows as a sentence. Its `tidy()` has the `difference` and the `ratio`, each with its
        `estimate`, `lower` and `upper`.

    References
    ----------
    Lesson 18. In R, `emmeans`, with `regrid` and `contrast`.

    Examples
    --------
    >>> fit = lk.ols("log(food) ~ log(income)", lk.load("engel"))
    >>> lk.effect(fit, "income", 500, 1000).tidy().loc["ratio"].round(2).tolist()
    [1.81, 1.76, 1.86]
    """
    check_fit(fit)
    check_level(level)
    name = predictor_named(fit, predictor)
    by = None if by is None else predictor_named(fit, by)
    x = values_of(fit, name)
    pair = [read_value(fit, name, x, value) for value in (start, end)]
    said = [written(start), written(end)]
    if pair[0] == pair[1]:
        raise LecturekitError(f"Both values of {name} are {said[0]}. Give two that differ.")
    scale = fit.scale
    middle = middle_of(fit)
    tables = {}
    sentences = []
    for label, setting, _ in subsets(fit, name, by):
        A = np.vstack([averaged_rows(fit, name, [value], setting, fit.n) for value in pair])
        y = scale.back(A @ fit.beta)
        if np.isnan(y).any():
            raise LecturekitError(
                f"Where {name} is {said[np.isnan(y).argmax()]}, no one {scale.name} has the fitted "
                f"value of {fit.y.name}. Choose values within the data, or another scale."
            )
        tables[label] = pd.DataFrame(compared(fit, scale, A, level), ROWS, COLUMNS)
        where = [f"where {fit.design.label(by)} is {label}"] if by else []
        if first_day := origins(fit.design.memory).get(by or ""):
            where[0] += f" days after {first_day}"
        if set(fit.design.formula.predictors) - {name, by}:
            where.append("with the other predictors averaged")
        where.append(f"the {middle} {fit.design.label(scale.name)}")
        words = f"{', '.join(where)} {finding(fit, name, said, y, tables[label], level)}"
        there = [(values_of(fit, other), value) for other, value in setting.items()]
        if outside := [said[j] for j in (0, 1) if not is_reached([(x, pair[j]), *there])]:
            words += f"; but the data{' there' if by else ''} don't reach {' or '.join(outside)}"
        sentences.append(f"{words[0].upper()}{words[1:]}.")
    if partners := sorted(partners_of(fit, name) - {by}):
        sentences.append(f"The effect varies with {listing(partners)}: see by={partners[0]!r}.")
    return Effect(pd.concat(tables, names=[by]) if by else tables[None], sentences)


def compared(fit: Fit, scale: Scale, A: np.ndarray, level: float) -> list[list[float]]:
    """The difference and the ratio of the two g⁻¹(aᵀβ̂), each with the ends of its interval."""

    def by_delta_method(estimate: float, gradient: np.ndarray, is_safe: bool) -> list[float]:
        a = gradient[None]
        if not (is_safe and is_known):
            return [estimate, np.nan, np.nan]
        if not a.any():  # the model treats the two values alike
            return [estimate] * 3
        variance = variances(a @ fit.qr.R_inverse, fit.meat)
        return [estimate, *np.ravel(interval(np.array(estimate), variance, fit.df(a), level))]

    # A sandwich must be able to judge the change, though not each group's own dummy.
    is_known = not np.isnan(fit.variance(np.diff(A, axis=0))).any()
    eta = A @ fit.beta
    y = scale.back(eta)
    slopes = slope_of(scale.back, eta, 1e-5 * fit.design.y.std())
    gradients = slopes[:, None] * A  # of each y, with respect to β
    # A tangent is no guide if either y may be infinite, or for a ratio if either may be zero.
    lowest, highest = scale.back_interval(*interval(eta, fit.variance(A), fit.df(A), level))
    is_bounded = not np.isinf([lowest, highest]).any()
    difference = by_delta_method(y[1] - y[0], gradients[1] - gradients[0], is_bounded)
    if (y <= 0).any():
        return [difference, [np.nan] * 3]
    of_logs = gradients / y[:, None]
    is_positive = is_bounded and not (lowest <= 0).any()
    log_ratio = by_delta_method(np.log(y[1] / y[0]), of_logs[1] - of_logs[0], is_positive)
    return [difference, list(np.exp(log_ratio))]


def read_value(fit: Fit, name: str, x: np.ndarray | pd.Categorical, value: Any) -> Any:
    """As `x` has it."""
    if isinstance(x, pd.Categorical):
        for level in x.categories:
            if spell(level) == spell(value):
                return level
        raise unknown(f"level of {name}", value, map(spell, x.categories))
    if name in origins(fit.design.memory) and not isinstance(value, Real):
        return days(pd.Series([value], name=name), dict(fit.design.memory))[0]
    if not (isinstance(value, Real) and np.isfinite(float(value))):
        raise LecturekitError(
            f"{name} holds numbers, and {value!r} isn't one. Give two, as in "
            f"lk.effect(fit, {name!r}, {x.min():g}, {x.max():g})."
        )
    return float(value)


def is_reached(asked: list[tuple[Any, Any]]) -> bool:
    """For pairs of a column and a value: whether the rows with those levels span those numbers."""
    rows = np.ones(len(asked[0][0]), dtype=bool)
    for column, at in asked:
        if isinstance(column, pd.Categorical):
            rows &= column == at
    numbers = [(column[rows], at) for column, at in asked if isinstance(column, np.ndarray)]
    return bool(rows.any()) and all(column.min() <= at <= column.max() for column, at in numbers)


def written(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}".replace("-", "−")
    return str(value).removesuffix(" 00:00:00")


def finding(
    fit: Fit, name: str, said: list[str], y: np.ndarray, found: pd.DataFrame, level: float
) -> str:
    """The two values and the gap between them, to the digits that the interval can tell."""
    way = -1 if y[1] < y[0] else 1
    ways = ["lower", "higher"][::way]
    difference = way * found.loc["difference"].to_numpy()
    per_cent = way * 100 * (found.loc["ratio"].to_numpy() - 1)
    first, second = (rounded(v, min(precision(difference), abs(v) or 1)) for v in y)
    gap, ends = gap_and_ends(difference, ways)
    words = f"is {first} when {fit.design.label(name)} is {said[0]}, and {second} when it is "
    words += f"{said[1]}: {ways[1]} by {gap} "
    if np.isnan(difference[1]):
        words += "(for which these data give no interval)"
    else:
        kind = f", by {fit.cov_type}" if fit.errors.is_sandwich else ""
        words += f"({100 * level:.6g}% interval {ends}{kind})"
    if not np.isnan(per_cent).any():
        words += ", or by {} ({})".format(*gap_and_ends(per_cent, ways, "%"))
    return words


def gap_and_ends(numbers: np.ndarray, ways: list[str], unit: str = "") -> tuple[str, str]:
    """If the interval holds zero, each end says which way it goes."""
    estimate, low, high = numbers[0], *np.sort(numbers[1:])
    gap, a, b = (rounded(abs(v), precision(numbers)) + unit for v in (estimate, low, high))
    return gap, f"{a} {ways[0]} to {b} {ways[1]}" if low < 0 else f"{a} to {b}"


def precision(numbers: np.ndarray) -> float:
    """The interval's margin, or failing that a tenth of the estimate."""
    estimate, a, b = numbers
    return abs(b - a) / 2 if abs(b - a) > 1e-9 * abs(a) else abs(estimate) / 10 or 1


def rounded(value: float, margin: float) -> str:
    """To two digits of the margin."""
    value = round(value, 1 - int(np.floor(np.log10(margin))))
    return format(value, style_for(margin, 2).replace(".", ",.")).replace("-", "−")
