"""Standard errors and intervals from resamples of the rows, their groups or their residuals."""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..display import Table, table
from ..errors import (
    MAX_NUMBERS,
    LecturekitError,
    check_choice,
    check_level,
    check_seed,
    check_size,
    check_whole,
    listing,
)
from ..estimators import bootstrap as estimator
from ..estimators.clustered import effective_groups
from ..waiting import in_blocks, with_progress
from .fit import Fit, check_fit
from .resampling import ByResiduals, ByRows, Scheme
from .units import Groups, read_groups

FEWEST = 5  # units
MOST_LOST = 0.25  # of the resamples. Any one unit is missing from at least this share.
Draws = tuple[np.ndarray, np.ndarray]  # coefficients and statistics, with a row for each resample


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap:
    """What lk.bootstrap returns."""

    fit: Fit
    estimate: pd.Series  # from the data as they are
    draws: pd.DataFrame  # a row for each resample, with NaN where it has no value
    units: int
    unit: str
    counted: np.ndarray  # for each statistic, the units that it effectively rests on

    @property
    def se(self) -> pd.Series:
        """The standard deviation of the draws."""
        se = np.full(len(self.estimate), np.nan)
        se[self._is_known] = np.nanstd(self.draws.to_numpy()[:, self._is_known], axis=0, ddof=1)
        return pd.Series(se, self.estimate.index, name="se")

    def interval(self, level: float = 0.95) -> pd.DataFrame:
        """`lower` and `upper`: percentiles of the draws, further apart if the units are few."""
        check_level(level)
        draws = self.draws.to_numpy()
        ends = np.full((len(self.estimate), 2), np.nan)
        for j in np.flatnonzero(self._is_known):
            z = estimator.widened_multiplier(level, max(self.counted[j], 2))
            if self.counted[j] >= FEWEST:
                ends[j] = np.nanquantile(draws[:, j], special.ndtr([-z, z]))
            else:  # no draw is so far out
                ends[j] = self.estimate.iloc[j] + np.array([-z, z]) * self.se.iloc[j]
        return pd.DataFrame(ends, self.estimate.index, ["lower", "upper"])

    @property
    def _is_known(self) -> np.ndarray:
        return np.isnan(self.draws.to_numpy()).mean(axis=0) < MOST_LOST

    def tidy(self, level: float = 0.95) -> pd.DataFrame:
        """A row for each statistic: estimate, se, lower, upper."""
        return pd.concat([self.estimate, self.se, self.interval(level)], axis=1)

    def _summary(self) -> Table:
        found = self.tidy()
        notes = ["lower, upper: 95% widened percentile interval."]
        if not self._is_known.all():
            notes.append(
                f"No error for {listing(found.index[~self._is_known])}: too many resamples give "
                f"no value, as happens to whatever rests on a single {self.unit}."
            )
        elif lost := self.draws.isna().any(axis=1).sum():
            notes.append(f"{lost} resamples miss a level, or give no value, and are left out.")
        if (few := self._is_known & (self.counted < FEWEST)).any():
            notes.append(
                f"Fewer than {FEWEST} groups count in {listing(found.index[few])}, and their draws "
                "vary too little. So that interval is the estimate ± a widened multiple of se."
            )
        title = f"Bootstrap: {len(self.draws):,} resamples of {self.units:,} units, by {self.unit}"
        return table(found, title, notes, digits=4)

    def __repr__(self) -> str:
        return repr(self._summary())

    def _repr_html_(self) -> str:
        return self._summary()._repr_html_()


def bootstrap(
    fit: Fit,
    statistic: Callable[[Fit], Any] | None = None,
    cluster: Any = None,
    seed: int = 0,
    resamples: int = 2000,
    resample: str = "rows",
) -> Bootstrap:
    """Draw the rows with replacement, fit again, and see how much a statistic varies.

    Parameters
    ----------
    fit : Fit
        Each resample is fitted in the same way. A row keeps its weight, and what the formula
        learns from the rows, as scale(x) does, is learnt again.
    statistic : function, optional
        Takes a fit, and gives a number or several. By default, the coefficients.
    cluster : str, array or Series, optional
        Draw these groups whole. By default, the fit's own groups or clusters, if it has any.
    seed : int
        Of the random draws.
    resamples : int
        How many to draw.
    resample : str
        "rows"; or "residuals", to keep the predictors and add drawn residuals to the fitted
        values. That trusts the model's mean and variances, and needs independent rows.

    Returns
    -------
    Bootstrap
        With `estimate`, `se`, `interval(level)`, `tidy(level)` and `draws`.

    References
    ----------
    Lesson 17. In R, `car::Boot`, or `sandwich::vcovBS` for groups.

    Examples
    --------
    >>> fit = lk.ols("dc_output ~ I(1/wind_speed)", lk.load("windmill"))
    >>> cut_in = lk.bootstrap(fit, lambda f: -f.coef.iloc[1] / f.coef.iloc[0])
    >>> cut_in.interval().round(1).to_numpy().tolist()
    [[2.3, 2.4]]
    """
    check_fit(fit)
    check_seed(seed)
    check_whole("resamples", resamples, 2)
    if statistic is not None and not callable(statistic):
        raise LecturekitError(
            "statistic must be a function of a fit, such as lambda f: f.coef['x'] / f.coef['z']. "
            "To resample groups, write cluster='school'."
        )
    check_choice("thing to resample", resample, ["rows", "residuals"])
    groups = units_of(fit, cluster)
    if resample == "residuals" and groups:
        raise LecturekitError(
            f"Residuals drawn one by one would lose what each {groups.name} has in common. "
            "Leave resample= out, to draw the groups whole."
        )
    scheme = ByRows(fit, groups) if resample == "rows" else ByResiduals(fit)
    units = scheme.units
    if units < FEWEST:
        raise LecturekitError(
            f"Resampling {units} units can't show how much a statistic varies; it takes at least "
            f"{FEWEST}. Use the fit's own intervals, with fit.robust(cluster=...) for groups."
        )
    estimate = as_series(statistic(fit)) if statistic else fit.coef
    check_size(resamples, len(estimate), "The draws", "Use fewer resamples.")
    found = None
    # Counts can stand in for resamples only if the fit learns nothing from the rows but β.
    learns_more = fit.spec.lasting.keys() != fit.design.memory.keys()
    if fit.method in ("OLS", "WLS") and not learns_more and units * fit.p**2 < MAX_NUMBERS:
        found = all_at_once(scheme, statistic, seed, resamples)
    if found is None:
        found = one_by_one(scheme, statistic, seed, resamples, len(estimate))
    betas, values = found
    draws = pd.DataFrame(np.where(np.isfinite(values), values, np.nan), columns=estimate.index)
    counted = np.full(len(estimate), units)
    if groups:
        counted = groups_that_count(fit, groups, betas, draws if statistic else None).round()
    return Bootstrap(fit, estimate, draws, units, scheme.unit, counted)


def units_of(fit: Fit, cluster: Any) -> Groups | None:
    """The groups to draw whole, or None for single rows."""
    own = fit.whiten.groups
    if fit.timeline or (fit.method == "GLS" and not own):
        raise LecturekitError(
            "This fit has errors that are correlated from row to row, and drawing rows at random "
            "would lose that. Use the fit's own intervals. Or, for stretches of a series that are "
            "nearly independent, bootstrap the lk.ols fit with cluster= naming the stretches."
        )
    groups = fit.groups if cluster is None else read_groups(cluster, fit.spec.sample, "cluster")
    if own and groups and not own.lies_within(groups):
        raise LecturekitError(
            f"Drawing by {groups.name} would split the fit's own groups, {own.name}. Leave "
            "cluster= out, to draw those whole."
        )
    return groups


def groups_that_count(
    fit: Fit, groups: Groups, betas: np.ndarray, draws: pd.DataFrame | None
) -> np.ndarray:
    """For each coefficient; or for other statistics, as far as their draws follow the betas'."""
    if draws is None:
        return effective_groups(fit.qr.Q, groups.codes, fit.qr.R_inverse)
    counts = np.full(draws.shape[1], float(groups.count))
    for j, values in enumerate(draws.to_numpy().T):
        known = ~np.isnan(values)
        if known.sum() > fit.p + 1 and np.ptp(values[known]) > 0:
            effects = np.nan_to_num(betas[known] - fit.beta) @ fit.qr.R.T
            ranks = pd.Series(values[known]).rank().to_numpy()  # which a wild draw can't sway
            u, explained = estimator.direction_followed(effects, ranks)
            if explained > 1 / 2:
                counts[j] = effective_groups(fit.qr.Q, groups.codes, u[None])[0]
    return counts


def all_at_once(
    scheme: Scheme, statistic: Callable | None, seed: int, resamples: int
) -> Draws | None:
    """Far quicker, but it finds only the coefficients. None if the statistic needs more."""
    fit = scheme.fit
    names = fit.coef.index if statistic else None

    def values_of(betas: np.ndarray) -> np.ndarray | None:
        if statistic is None:
            return betas
        try:
            values = [statistic(SimpleNamespace(coef=pd.Series(b, names))) for b in betas]
            return np.array(values, dtype=float).reshape(len(betas), -1)
        except (AttributeError, TypeError, ValueError):
            return None

    if values_of(fit.beta[None].copy()) is None:
        return None
    rng = np.random.default_rng(seed)
    at_once = max(16, 200_000 // (scheme.units + fit.p**2))  # to save memory
    blocks = in_blocks(range(resamples), at_once)
    shown = with_progress(blocks, "Resampling", len(blocks))
    betas = fit.beta + np.vstack([scheme.shifts(rng, len(block)) for block in shown])
    values = values_of(betas)
    return None if values is None else (betas, values)


def one_by_one(
    scheme: Scheme, statistic: Callable | None, seed: int, resamples: int, width: int
) -> Draws:
    fit = scheme.fit
    betas = np.full((resamples, fit.p), np.nan)
    values = np.full((resamples, width), np.nan)
    rng = np.random.default_rng(seed)
    refusals = []
    for k in with_progress(range(resamples), "Resampling", resamples):
        try:
            again = fit.refit(scheme.drawn(rng), quickly=True)
            value = np.asarray(statistic(again) if statistic else again.beta, dtype=float).ravel()
        except LecturekitError as error:
            refusals.append(error)
            if len(refusals) > max(50, MOST_LOST * k):
                raise LecturekitError(
                    f"Too many resamples can't be used. For one of them: {refusals[0]} "
                    + scheme.advice
                ) from None
            continue
        if len(value) != width:
            raise LecturekitError(
                f"The statistic gives {width} numbers for the data, and {len(value)} for a "
                "resample. It must give the same quantities each time."
            )
        betas[k] = again.beta
        values[k] = value
    return betas, values


def as_series(value: Any) -> pd.Series:
    """What a statistic gave, as labelled numbers."""
    labels: Any = None
    if isinstance(value, pd.Series):
        labels = value.index
    elif isinstance(value, pd.DataFrame):
        labels = value.columns if len(value) == 1 else pd.MultiIndex.from_product(value.axes)
    try:
        numbers = np.asarray(value, dtype=float).ravel()
    except (TypeError, ValueError):
        numbers = np.empty(0)
    if not np.isfinite(numbers).any():
        raise LecturekitError(
            f"The statistic must give a number, or an array, Series or table of them. For the fit "
            f"itself it gives {value!r}."
        )
    if labels is None and len(numbers) == 1:
        labels = ["statistic"]
    return pd.Series(numbers, labels, name="estimate")
