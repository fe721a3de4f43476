"""All that is needed to make a fit, and so to make it again with another formula or other rows."""

import ast
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import LecturekitError, within_memory
from ..errors import rows as row_words
from ..formula.columns import check_table, complete_rows, without_attrs
from ..formula.design import Design, build
from ..formula.syntax import Expression
from ..formula.terms import Formula, read_formula
from .covariance import Covariance
from .inputs import Sample
from .whitening import Whitening

SHARES_EDITS = pd.__version__.startswith("2.")  # whether a shallow copy sees later edits


@dataclass(frozen=True, eq=False)
class Specification:
    sample: Sample
    design: Design
    whiten: Whitening = Whitening()
    errors: Covariance = Covariance()
    weight_rule: Expression | None = None
    n_zero_weight: int = 0
    n_dropped: int = 0  # by lk.update

    def changed(
        self, formula: str | None = None, gone: np.ndarray | None = None
    ) -> "Specification":
        """With another formula, or without the rows of the fit that `gone` marks."""
        spec = self
        model = self.design.formula
        if gone is not None and gone.any():
            kept = self.sample.kept.copy()
            kept[kept] = ~gone
            spec = self._of_rows(np.flatnonzero(~gone), Sample.of(self.sample.table, kept))
            spec = replace(spec, n_dropped=self.n_dropped + int(gone.sum()))
        if formula is not None:
            model, data, keep = read(formula, spec.sample.used)
            if not keep.all():
                raise LecturekitError(
                    "The new formula uses a column that is missing in "
                    f"{row_words(data.index[~keep])}, so it can't be fitted to the same rows. Fit "
                    "it from the table, as you did the first."
                )
        return replace(spec, design=design_of(model, spec.sample, self.lasting))

    def resampled(self, rows: np.ndarray) -> "Specification":
        """For these rows of the fit, which are in order and may repeat."""
        sample = Sample.of(self.design.data.take(rows))
        design = design_of(self.design.formula, sample, self.lasting)
        if design.names != self.design.names:
            raise LecturekitError("It lacks a level of a factor.")
        return replace(self._of_rows(rows, sample), design=design, n_zero_weight=0, n_dropped=0)

    def with_column(self, name: str, values: np.ndarray) -> "Specification":
        """For the same rows, with other values in one column."""
        sample = Sample.of(self.design.data.assign(**{name: values}))
        design = design_of(self.design.formula, sample, self.design.memory)
        return replace(self, sample=sample, design=design, n_zero_weight=0, n_dropped=0)

    @property
    def lasting(self) -> dict:
        """What other rows don't change: the day that dates count from, and the weights' rule.

        What the formula learnt, such as the mean in scale(x), is learnt again.
        """
        rule = set(ast.walk(self.weight_rule.tree)) if self.weight_rule else set()
        memory = self.design.memory
        return {key: memory[key] for key in memory if isinstance(key, str) or key in rule}

    def _of_rows(self, rows: np.ndarray, sample: Sample) -> "Specification":
        if len(rows) < 2:
            raise LecturekitError(f"Only {len(rows)} rows would be left. Keep more of them.")
        whiten = self.whiten.of_rows(rows)
        errors = self.errors.of_rows(rows)
        return replace(self, sample=sample, whiten=whiten, errors=errors)


def specify(
    model: Formula, data: pd.DataFrame, keep: np.ndarray, memory: dict | None = None
) -> Specification:
    """For least squares. `memory` has what the weights' expression learnt, such as a mean."""
    sample = Sample.of(data.copy(SHARES_EDITS), keep)
    return Specification(sample, design_of(model, sample, memory or {}))


def design_of(model: Formula, sample: Sample, memory: dict) -> Design:
    with within_memory("The design matrix", "Use fewer rows or terms."):
        return build(model, sample.used, memory)


def read(
    formula: str, data: pd.DataFrame, extra: tuple[str, ...] = ()
) -> tuple[Formula, pd.DataFrame, np.ndarray]:
    """The formula, the table, and which of its rows are complete."""
    if not isinstance(formula, str):
        raise LecturekitError("The formula comes first, in quotes: lk.ols('y ~ x', data).")
    data = check_table(data, ())
    model = read_formula(formula, tuple(map(str, data.columns)))
    used = list(dict.fromkeys([*model.response.columns, *model.predictors, *extra]))
    keep = complete_rows(without_attrs(check_table(data, used)), used)
    if not keep.any():
        counts = ", ".join(f"{name} has {data[name].count()}" for name in used)
        raise LecturekitError(
            f"No row has a value in every column used ({counts}). Check the filter that made "
            "the table, or leave out the emptiest column."
        )
    return model, data, keep
