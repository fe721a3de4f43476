"""Predictions for when it isn't known which of several models is right."""

from typing import Any

import numpy as np
import pandas as pd

from ..display import Table, table
from ..errors import attempt
from ..estimators.prediction import model_average
from .fit import Fit

COLUMNS = ["median", "lower", "upper"]


def averaged(best: Fit, rivals: dict[Fit | None, float], new: Any, level: float) -> Table:
    """The median response. Each rival has how far its score, on the scale of −2ℓ, is behind."""
    asked = (new, "confidence", level, "original")
    own = best.predict(*asked)
    found = [own[COLUMNS]]
    gaps = [0.0]
    for rival, gap in rivals.items():
        # One may have been refused, or may need the logarithm of a new x that is negative.
        if rival and (other := attempt(rival.predict, *asked)) is not None:
            found.append(other[COLUMNS])
            gaps.append(gap)
    average = model_average(np.array(found), np.exp(-np.array(gaps) / 2), level)
    note = f"lower, upper: {100 * level:g}% confidence interval. Analyses averaged: {len(found)}."
    return table(pd.DataFrame(average, own.index, COLUMNS), f"Median {best.scale.name}", [note])
