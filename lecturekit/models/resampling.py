"""What the bootstrap can draw. Each scheme gives a whole resample, or many β̂* − β̂ at once."""

from functools import cached_property

import numpy as np

from ..errors import LecturekitError
from ..estimators import bootstrap as estimator
from .fit import Fit
from .specification import Specification
from .units import Groups


class ByRows:
    """Single rows, or whole groups of them."""

    advice = "A resample lacks about a third of the units, so merge levels that rest on only one."

    def __init__(self, fit: Fit, groups: Groups | None) -> None:
        self.fit = fit
        self.codes = groups.codes if groups else None
        self.units = groups.count if groups else fit.n
        self.unit = groups.name if groups else "row"

    def drawn(self, rng: np.random.Generator) -> Specification:
        counts = estimator.draw_counts(rng, 1, self.units)[0].astype(int)
        if self.codes is not None:
            counts = counts[self.codes]
        return self.fit.spec.resampled(np.repeat(np.arange(self.fit.n), counts))

    def shifts(self, rng: np.random.Generator, resamples: int) -> np.ndarray:
        counts = estimator.draw_counts(rng, resamples, self.units)
        return estimator.resampled_shifts(self.fit.qr, counts @ self.products)

    @cached_property
    def products(self) -> np.ndarray:
        return estimator.unit_products(self.fit.qr.Q, self.fit.r, self.codes)


class ByResiduals:
    """New responses for the same predictors: y* = Xβ̂ + r*, with each r* sized for its weight."""

    advice = "Resample the rows instead."
    unit = "residual"

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self.units = fit.n
        self.scale = fit.scale

    def drawn(self, rng: np.random.Generator) -> Specification:
        """With y* in the table too, since a statistic may look there, as lk.boxcox does."""
        fit = self.fit
        errors = fit.whiten.sd * estimator.draw_errors(rng, 1, fit.r, fit.p)[0]
        y = self.scale.back(fit.design.X @ fit.beta + errors)
        if np.isnan(y).any() or self.scale.name not in fit.design.data:
            raise LecturekitError(f"No values in the table would give that {fit.y.name}.")
        return fit.spec.with_column(self.scale.name, y)

    def shifts(self, rng: np.random.Generator, resamples: int) -> np.ndarray:
        fit = self.fit
        errors = estimator.draw_errors(rng, resamples, fit.r, fit.p)
        return errors @ fit.qr.Q @ fit.qr.R_inverse.T


Scheme = ByRows | ByResiduals
