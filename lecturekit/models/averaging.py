"""Predictions for when it isn't known which of several models is right."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..display import Table, table
from ..errors import attempt
from ..estimators.diagnostics import normal_scores
from ..estimators.patterns import log_sd_along
from ..estimators.prediction import model_average
from .fit import Fit
from .whitening import Weights

COLUMNS = ["median", "lower", "upper"]


def averaged(best: Fit, rivals: dict[Fit | None, float], new: Any, level: float) -> Table:
    """The median response. Each rival has how far its score, on the scale of −2ℓ, is behind."""
    asked = (new, "confidence", level, "original")
    own = weighted(best).predict(*asked)
    found = [own[COLUMNS]]
    gaps = [0.0]
    for rival, gap in rivals.items():
        if not rival or rival.whiten.wanders:  # it was refused, or it has no level to predict
            continue
        other = attempt(weighted(rival).predict, *asked)
        if other is not None:  # it may need the logarithm of a new x that is negative
            found.append(other[COLUMNS])
            gaps.append(gap)
    average = model_average(np.array(found), np.exp(-np.array(gaps) / 2), level)
    note = f"lower, upper: {100 * level:g}% confidence interval. Analyses averaged: {len(found)}."
    return table(pd.DataFrame(average, own.index, COLUMNS), f"Median {best.scale.name}", [note])


def weighted(fit: Fit) -> Fit:
    """Where the spread varies, weights add precision. The sandwich stays, in case they're wrong."""
    if fit.method != "OLS" or fit.cov_type != "HC3":
        return fit
    spread = fit.design.X @ fit.qr.solve(np.abs(fit.r))  # from regressing |r| on X
    log_sd = log_sd_along(fit.r, normal_scores(spread))
    return fit.refit(replace(fit.spec, whiten=Weights(np.exp(-2 * log_sd))))
