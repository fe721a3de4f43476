"""What each column of the table could be, going by what it holds: groups, a factor or a time."""

import numpy as np
import pandas as pd

from ..display import quoted
from ..errors import attempt
from ..estimators.patterns import are_bands, are_in_turn, fixes_some, is_sorted, is_trend
from ..models.fit import Fit
from ..models.predictors import numeric_predictors
from ..models.timeline import Timeline, is_clock, read_timeline, row_order
from ..models.units import Groups

BY_ROWS = "range(len(data))"  # as order=
FEWEST = 5  # groups. Fewer can't show how groups vary, and are better as a factor's levels
MOST_LABELS = 0.75  # for each row. With more, few rows have any company


class Columns:
    """The columns that the search may use, by their part.

    levels: factors that are in the model already.
    groups: columns whose rows may be alike within each label.
    factors: unused columns with few labels, which could be added to the model.
    times: each possible order of the rows, with the code to pass as order=.
    """

    def __init__(self, fit: Fit, groups: str | None, order: str | None) -> None:
        self.fit = fit
        self.sample = fit.spec.sample
        formula = fit.design.formula
        columns = {n: c for n, c in self.sample.columns() if n not in formula.response.columns}
        # A column that the user names is the only one tried, both here and for the time.
        names = [groups] if groups else [n for n in columns if n not in numeric_predictors(fit)]
        self.trusted = {groups, *formula.predictors}
        found = [g for name in names if (g := self.as_groups(name))]
        self.levels = [g for g in found if g.name in formula.predictors]
        # A factor can't be added if a treatment goes by its levels, so those are groups too.
        self.groups = [g for g in found if g.count >= FEWEST or fixes_some(fit.design.X, g.codes)]
        taken = self.groups + self.levels
        self.factors = [g for g in found if g not in taken and g.name in fit.design.data]
        clocks = [order] if order else [name for name in columns if is_clock(columns[name])]
        times = dict(filter(None, map(self.as_time, clocks)))  # with what to pass as order=
        # Groups that are listed in turn would pass for a series in the order of the rows.
        if not times and not any(are_in_turn(g.codes) for g in self.groups):
            times[row_order(self.sample)] = BY_ROWS
        y = fit.design.y
        fitted = fit.fitted.to_numpy()
        # An order that only sorts the rows by y is no time.
        self.times = {
            t: times[t] for t in times if not is_sorted(y[t.in_order], fitted[t.in_order])
        }
        if own := fit.groups:  # only larger groups could still be a fault
            larger = [g for g in self.groups if own.splits(g)]
            self.groups = [own, *larger]
            self.times = {}
        elif fit.timeline or fit.method == "GLS":  # the user has said how the errors are related
            self.groups = []
            self.times = {fit.timeline: "None"} if fit.timeline else {}

    def as_groups(self, name: str) -> Groups | None:
        """Its groups, or None if it can't mark any. Rows that lack a label make one more group."""
        column = self.sample.column(name, "groups")
        r = self.fit.r
        codes, labels = pd.factorize(column, use_na_sentinel=False)
        if not 1 < len(labels) <= MOST_LABELS * len(r):
            return None
        if name not in self.trusted:
            if are_bands(self.fit.design.y, codes):
                return None  # they were cut from y itself
            if column.dtype.kind in "iuf" and is_trend(
                r, codes, column.to_numpy(float, na_value=np.nan)
            ):
                return None  # a measurement that the model leaves out
        return Groups(name, codes)

    def as_time(self, name: str) -> tuple[Timeline, str] | None:
        """As it stands or, if it is a code or is unevenly spaced, by its ranks."""
        for way in [name, f"rank({name})"]:
            if timeline := attempt(read_timeline, way, self.sample):
                return timeline, quoted(way)
        return None
