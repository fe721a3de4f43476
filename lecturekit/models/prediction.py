"""Predictions and their intervals, on the model's scale or the response's own."""

from typing import Any

import numpy as np
import pandas as pd

from ..display import Table, table
from ..errors import LecturekitError, check_choice, check_level, listing, rows
from ..estimators import prediction as estimator
from ..formula.arithmetic import Rows
from ..formula.columns import check_table, complete_rows
from ..formula.syntax import parse
from ..formula.transforms import Scale
from ..waiting import in_blocks
from .estimates import Estimates
from .inputs import as_floats, check_weights, read_weights

NEED_WEIGHTS = (
    "a new row's error has variance σ²/w, and its weight w isn't known. "
    "Pass weights= to predict, or fit with an expression such as weights='1/x'."
)


def predict(
    fit: Estimates,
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
    check_level(level)
    if new is None and weights is None:
        weights = np.ones(fit.n) / fit.whiten.sd**2  # which a resistant fit's `weights` aren't
    predictors = fit.design.formula.predictors
    new = fit.design.data if new is None else with_predictors(new, fit)
    keep = complete_rows(new, predictors)
    X = np.full((len(new), fit.p), np.nan)  # an incomplete row stays, and its NaN carries through
    if keep.any():
        X[keep] = fit.design.matrix(new[keep])
    inverse = fit.scale if scale == "original" else None
    sd = None
    if interval == "prediction" or (inverse and inverse.bends):
        sd = error_sd(fit, new, keep, weights)
    eta = X @ fit.beta
    found = pd.DataFrame({"mean": eta}, new.index)
    notes = []

    if interval:
        variance = fit.variance(X)
        notes += describe_interval(fit, interval, level, scale)
        if (unknown := keep & np.isnan(variance)).any():
            notes.append(f"No interval in {rows(new.index[unknown])}: {fit.errors.why_unknown}")
        if interval == "prediction":
            if sd is None:
                raise LecturekitError(f"There is no prediction interval, because {NEED_WEIGHTS}")
            variance += (fit.sigma * sd) ** 2
        df = fit.df(X, new_error=float(interval == "prediction"))
        found["lower"], found["upper"] = estimator.interval(eta, variance, df, level)

    name = fit.design.formula.response.text
    if inverse:
        found = transformed_back(found, fit, inverse, sd, mean, notes)
        name = inverse.name
    if not keep.all():
        notes.append(
            f"Missing in {rows(new.index[~keep])}: a predictor or the weight has no value."
        )
    return table(found, f"Predicted {name}", notes)


def with_predictors(new: Any, fit: Estimates) -> pd.DataFrame:
    predictors = fit.design.formula.predictors
    new = check_table(new, ())
    if lacking := [name for name in predictors if name not in new]:
        raise LecturekitError(
            f"The fit is {fit.formula}, so the new rows need {listing(map(repr, lacking))}. "
            f"Their columns are: {listing(new.columns)}."
        )
    return check_table(new, predictors)


def transformed_back(
    found: pd.DataFrame,
    fit: Estimates,
    inverse: Scale,
    sd: np.ndarray | None,
    kind: str,
    notes: list[str],
) -> pd.DataFrame:
    """The predictions on the response's own scale. What needs saying is added to `notes`."""
    response = fit.design.formula.response.text
    eta = found["mean"].to_numpy()
    if "lost" in inverse.bends:
        raise LecturekitError(
            f"{response} can't be undone over the range of {inverse.name} in these data. "
            "Predict on the model's scale, or transform a positive response."
        )
    if kind == "lognormal" and inverse.bends != ["log"]:
        raise LecturekitError(
            f"A lognormal mean needs a logged response, and this one is {response}. "
            "Use mean='smearing'."
        )
    median = inverse.back(eta)
    back = pd.DataFrame({"median": median, "mean": median}, found.index)
    if "lower" in found:
        ends = inverse.back_interval(found["lower"].to_numpy(), found["upper"].to_numpy())
        back["lower"], back["upper"] = ends
    if not inverse.bends:
        return back

    how = "by smearing the residuals" if kind == "smearing" else "if it is lognormal"
    notes.insert(0, f"median: the fit, transformed back. mean: {how}.")
    has_mean = inverse.has_mean and sd is not None
    if not inverse.has_mean:
        back["mean"] = np.nan
        notes.append(
            f"There is no mean: an error that takes {response} near the edge of its range makes "
            f"{inverse.name} as large as you like. Use the median, or model the mean itself."
        )
    elif sd is None:
        back["mean"] = np.nan
        notes.append(f"The mean is missing, because {NEED_WEIGHTS}")
    elif kind == "lognormal":
        variance = (fit.sigma * sd) ** 2
        back["mean"] = estimator.lognormal_mean(inverse.back, eta, variance, inverse.log_rate)
    else:
        back["mean"] = np.where(np.isnan(median), np.nan, smear(fit, inverse, eta, sd))
    known = found.notna().all(axis=1).to_numpy() & (sd is None or ~np.isnan(sd))
    promised = back if has_mean else back.drop(columns="mean")
    if (outside := known & promised.isna().any(axis=1).to_numpy()).any():
        notes.append(
            f"Missing in {rows(found.index[outside])}: the fit, or the fit plus an error, is a "
            f"value that {response} can't take, so no {inverse.name} corresponds to it."
        )
    return back


def describe_interval(fit: Estimates, interval: str, level: float, scale: str) -> list[str]:
    is_prediction = interval == "prediction"
    target = "the median" if scale == "original" else "the mean"
    if is_prediction:
        target = "one new observation"
    notes = [f"lower, upper: {100 * level:g}% {interval} interval for {target}."]
    if fit.errors.is_sandwich:
        notes.append(f"The uncertainty of the coefficients is {fit.cov_type}.")
        if is_prediction:
            notes.append("The new error is still given the variance that the model assumes.")
    if is_prediction and fit.method == "GLS":
        notes.append("The new error is taken to be uncorrelated with those of the data.")
    return notes


def error_sd(
    fit: Estimates, new: pd.DataFrame, keep: np.ndarray, weights: Any
) -> np.ndarray | None:
    """1/√w for each new row, or None if their weights aren't known."""
    rule = parse(weights) if isinstance(weights, str) else None
    if weights is None:
        rule = fit.spec.weight_rule
        if not fit.whiten.has_weights:
            return np.ones(len(new))
        if rule is None or not set(rule.columns) <= set(new.columns):
            return None
    w = np.full(len(new), np.nan)
    if rule:
        known = keep & complete_rows(check_table(new, rule.columns), rule.columns)
        if known.any():
            w[known] = Rows(new[known], dict(fit.design.memory), new=True).numbers(rule)
    else:
        if isinstance(weights, pd.Series):
            check_rows_of(weights, new, fit)
            if weights.index.is_unique:
                weights = weights[weights.index.isin(new.index)]
        elif np.ndim(weights) == 0:
            weights = [weights] * len(new)
        w[keep] = read_weights(weights, new.index, keep)
    keep &= ~np.isnan(w)  # tells the caller that a row with no weight is incomplete too
    check_weights(w[keep], new.index[keep], zero_allowed=False)
    return 1 / np.sqrt(np.where(keep, w, np.nan))


def check_rows_of(weights: pd.Series, new: pd.DataFrame, fit: Estimates) -> None:
    """The data's weights go by label, and a new row may have a label of the data by chance."""
    data = fit.design.data
    predictors = fit.design.formula.predictors
    own = weights.reindex(data.index) if weights.index.is_unique else weights
    are_the_fits = len(own) == fit.n and np.allclose(as_floats(own, "weights"), fit.weights, atol=0)
    if new is data or (len(weights) == len(new) and not are_the_fits):
        return
    if data.index.is_unique:
        shared = new.loc[new.index.isin(data.index), predictors].dropna()
        same = (shared.to_numpy() == data.loc[shared.index, predictors].to_numpy()).all()
    else:
        same = new[predictors].equals(data[predictors])
    is_unlabelled = len(weights) != len(new) and new.index.equals(pd.RangeIndex(len(new)))
    if not same or (is_unlabelled and not new.index.isin(data.index).all()):
        raise LecturekitError(
            "These weights belong to the rows of the data, and the new rows are others that only "
            "share their labels. Give the new rows' own weights, as numbers or as an expression "
            "such as weights='1/x'."
        )


def smear(fit: Estimates, inverse: Scale, eta: np.ndarray, sd: np.ndarray) -> np.ndarray:
    errors, share = estimator.thin(fit.residuals.to_numpy() / fit.whiten.sd)
    means = [
        estimator.smearing_mean(inverse.folded_back, eta[b, None], sd[b, None] * errors, share)
        for b in in_blocks(np.arange(len(eta)), 64)  # so that memory stays small
    ]
    return np.concatenate(means)
