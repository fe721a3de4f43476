"""Predictions for when it isn't known which of several models is right."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..display import Table, table
from ..errors import attempt, rows
from ..estimators.diagnostics import normal_scores
from ..estimators.patterns import log_sd_along
from ..estimators.prediction import model_average
from ..formula.arithmetic import Rows
from ..formula.columns import check_table, complete_rows
from .fit import Fit
from .predictors import numeric_predictors
from .whitening import Weights

COLUMNS = ["median", "lower", "upper"]
# With the likelihood's own 2, intervals fall short when the truth is none of the analyses.
GAP_PER_FOLD = 3  # a score this far behind has 1/e of the weight


def averaged(best: Fit, rivals: dict[Fit | None, float], new: Any, level: float) -> Table:
    """The median response. Each rival has how far its score, on the scale of −2ℓ, is behind."""
    own = weighted(best).predict(new, "confidence", level, "original")
    new = check_table(new, ())
    found = [own[COLUMNS].to_numpy()]
    gaps = [0.0]
    for rival, gap in rivals.items():
        if rival and can_stand_in(rival, best):
            found.append(where_possible(weighted(rival), new, level))
            gaps.append(gap)
    average = model_average(np.array(found), np.exp(-np.array(gaps) / GAP_PER_FOLD), level)
    notes = [f"lower, upper: {100 * level:g}% confidence interval. Analyses pooled: {len(found)}."]
    if len(beyond := beyond_the_data(best, new)):
        notes.append(f"Don't trust {rows(beyond)}, beyond the rows that the check-up's fit uses.")
    if len(missing := own.index[np.isnan(average).any(axis=1)]):
        notes.append(
            f"Missing in {rows(missing)}. For the reason, see "
            "report.mended.predict(new, 'confidence', scale='original')."
        )
    return table(pd.DataFrame(average, own.index, COLUMNS), f"Median {best.scale.name}", notes)


def can_stand_in(rival: Fit, best: Fit) -> bool:
    """With another predictor it answers another question, and a random walk has no level."""
    needed = set(rival.design.formula.predictors)
    return needed <= set(best.design.formula.predictors) and not rival.whiten.wanders


def where_possible(fit: Fit, new: pd.DataFrame, level: float) -> np.ndarray:
    """NaN in just the rows that it can't predict, such as those with an x that has no logarithm."""
    found = attempt(fit.predict, new, "confidence", level, "original")
    if found is not None:
        return found[COLUMNS].to_numpy()
    if len(new) == 1:
        return np.full((1, len(COLUMNS)), np.nan)
    halves = new.iloc[: len(new) // 2], new.iloc[len(new) // 2 :]
    return np.vstack([where_possible(fit, half, level) for half in halves])


def beyond_the_data(fit: Fit, new: pd.DataFrame) -> pd.Index:
    """The new rows that take a numeric predictor outside the range that it has in the fit."""
    new = new[complete_rows(new, fit.design.formula.predictors)]
    memory = fit.design.memory
    is_outside = np.zeros(len(new), dtype=bool)
    for name in numeric_predictors(fit) if len(new) else []:
        known = Rows(fit.design.data, memory).column(name, labels=False)  # with dates in days
        asked = Rows(new, memory, new=True).column(name, labels=False)
        is_outside |= (asked < known.min()) | (asked > known.max())
    return new.index[is_outside]


def weighted(fit: Fit) -> Fit:
    """Where the spread varies, weights add precision. The sandwich stays, in case they're wrong."""
    if fit.method != "OLS" or fit.cov_type != "HC3":
        return fit
    spread = fit.design.X @ fit.qr.solve(np.abs(fit.r))  # from regressing |r| on X
    log_sd = log_sd_along(fit.r, normal_scores(spread))
    return fit.refit(replace(fit.spec, whiten=Weights(np.exp(-2 * log_sd))))
