"""Predictions and their intervals, on the model's scale or the response's own."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import LecturekitError, check_choice, rows
from .arithmetic import Rows
from .columns import check_table, complete_rows
from .display import Table, table
from .syntax import parse
from .transforms import Scale
from .weights import align, check_weights

if TYPE_CHECKING:
    from .fit import Fit

NEED_WEIGHTS = (
    "a new row's error has variance σ²/w, and its weight w isn't known. "
    "Pass weights= to predict, or fit with an expression such as weights='1/x'."
)


def predict(
    fit: "Fit",
    new: pd.DataFrame | None,
    interval: str | None,
    level: float,
    scale: str,
    mean: str,
    weights: Any,
) -> Table:
    check_choice("interval", interval, [None, "confidence", "prediction"])
    check_choice("scale", scale, ["model", "original"])
    check_choice("kind of mean", mean, ["smearing", "lognormal"])
    t = fit.t_quantile(level)
    if new is None and weights is None:
        weights = fit.weights
    predictors = fit.design.formula.predictors
    new = fit.design.data if new is None else check_table(new, predictors)
    keep = complete_rows(new, predictors)
    X = np.full((len(new), fit.p), np.nan)  # an incomplete row stays, and its NaN carries through
    if keep.any():
        X[keep] = fit.design.matrix(new[keep])
    center = X @ fit.beta
    columns, notes = {"mean": center}, []

    if interval:
        variance = fit.variance(X)
        if interval == "prediction":
            sd = error_sd(fit, new, keep, weights)
            if sd is None:
                raise LecturekitError(f"There is no prediction interval, because {NEED_WEIGHTS}")
            variance += (fit.sigma * sd) ** 2
        margin = t * np.sqrt(variance)
        columns |= {"lower": center - margin, "upper": center + margin}
        notes += describe_interval(fit, interval, level, scale)

    name = fit.design.formula.response.text
    if scale == "original":
        way = fit.scale
        if "lost" in way.bends:
            raise LecturekitError(
                f"{name} can't be undone over the range of {way.name} in these data. "
                "Predict on the model's scale, or transform a positive response."
            )
        sd = error_sd(fit, new, keep, weights) if way.bends else np.ones(len(new))
        columns = {"median": way.back(center)} | columns
        columns["mean"] = original_mean(fit, way, center, sd, mean)
        if interval:
            columns["lower"], columns["upper"] = way.back_interval(center - margin, center + margin)
        if way.bends:
            how = "by smearing the residuals" if mean == "smearing" else "if it is lognormal"
            notes.insert(0, f"median: the fit, transformed back. mean: {how}.")
        if sd is None:
            notes.append(f"The mean is missing, because {NEED_WEIGHTS}")
        computed = [values for key, values in columns.items() if key != "mean" or sd is not None]
        if (outside := keep & np.isnan(computed).any(axis=0)).any():
            notes.append(
                f"Missing in {rows(new.index[outside])}: the fit, or the fit plus an error, is a "
                f"value that {name} can't take, so no {way.name} corresponds to it."
            )
        name = way.name
    if not keep.all():
        notes.append(
            f"Missing in {rows(new.index[~keep])}: a predictor or the weight has no value."
        )
    return table(pd.DataFrame(columns, new.index), f"Predicted {name}", notes)


def describe_interval(fit: "Fit", interval: str, level: float, scale: str) -> list[str]:
    target = "the median" if scale == "original" else "the mean"
    target = "one new observation" if interval == "prediction" else target
    notes = [f"lower, upper: {100 * level:g}% {interval} interval for {target}."]
    if fit.cov_type != "classical":
        notes.append(f"The uncertainty of the coefficients is {fit.cov_type}.")
    if interval == "prediction" and fit.cov_type != "classical":
        notes.append("The new error is still given the variance that the model assumes.")
    if interval == "prediction" and fit.whiten.method == "GLS":
        notes.append("The new error is taken to be uncorrelated with those of the data.")
    return notes


def error_sd(fit: "Fit", new: pd.DataFrame, keep: np.ndarray, weights: Any) -> np.ndarray | None:
    """1/√w for each new row, or None if their weights aren't known."""
    rule = parse(weights) if isinstance(weights, str) else None
    if weights is None:
        rule = fit.weight_rule
        if fit.whiten.method == "OLS":
            return np.ones(len(new))
        if rule is None or not set(rule.columns) <= set(new.columns):
            return None
    if rule:
        known = keep & complete_rows(check_table(new, rule.columns), rule.columns)
        w = np.full(len(new), np.nan)
        if known.any():
            w[known] = Rows(new[known], dict(fit.design.memory), new=True).numbers(rule)
    else:
        w = align([weights] * len(new) if np.ndim(weights) == 0 else weights, new.index, keep)
    keep &= ~np.isnan(w)  # tells the caller that a row with no weight is incomplete too
    check_weights(w[keep], new.index[keep], zero_allowed=False)
    return 1 / np.sqrt(np.where(keep, w, np.nan))


def original_mean(
    fit: "Fit", way: Scale, center: np.ndarray, sd: np.ndarray | None, mean: str
) -> np.ndarray:
    if mean == "lognormal" and way.bends != ["log"]:
        raise LecturekitError(
            f"A lognormal mean needs a logged response, and this one is "
            f"{fit.design.formula.response.text}. Use mean='smearing'."
        )
    if not way.bends:
        return way.back(center)
    if sd is None:
        return np.full(len(center), np.nan)
    if mean == "lognormal":
        # The way back is exp(kz), and E exp(kz) = exp(k (μ + kσ²/2)). For log(y), k = 1.
        return way.back(center + way.log_rate * (fit.sigma * sd) ** 2 / 2)
    errors = fit.residuals.to_numpy() / fit.whiten.sd
    return smear(way, center, sd, errors)


def smear(way: Scale, center: np.ndarray, sd: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """Duan's estimate: the average of g⁻¹(xᵀβ̂ + error) over the errors that the fit left."""
    errors, share = thin(errors)
    means = np.empty(len(center))
    for start in range(0, len(center), 64):  # in blocks, so that memory stays small
        block = slice(start, start + 64)
        means[block] = way.back(center[block, None] + sd[block, None] * errors) @ share
    return means


def thin(errors: np.ndarray, bins: int = 1000) -> tuple[np.ndarray, np.ndarray]:
    """Errors and their shares. Many thousands would make smearing take n² steps, so those in
    each narrow bin give way to two points with the same mean and variance."""
    n = len(errors)
    if n <= 5 * bins:
        return errors, np.full(n, 1 / n)
    groups = pd.Series(errors).groupby(pd.cut(errors, bins, labels=False))
    middle, spread, share = groups.mean(), groups.std(ddof=0), groups.size() / (2 * n)
    # The extremes stay, with no share, so that leaving the domain is still noticed.
    points = np.r_[middle - spread, middle + spread, errors.min(), errors.max()]
    return points.clip(errors.min(), errors.max()), np.r_[share, share, 0, 0]
