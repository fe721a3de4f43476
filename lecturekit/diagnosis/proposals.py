"""The models of the errors that the residuals r suggest. The score then judges them."""

from collections.abc import Iterator

import numpy as np

from ..estimators.outlying import from_the_bulk, furthest_rows
from ..estimators.patterns import (
    differ_too,
    log_sd_along,
    log_sd_by_group,
    rough_correlation,
)
from ..estimators.serial import partial_autocorrelations
from ..models.correlated import Autoregression, RandomIntercept
from ..models.timeline import Timeline
from ..models.units import Groups
from .analysis import Change
from .charges import BY_DESIGN, CHANGE, COMMON, MORE_ROWS, ONE_ROW, SORTING, UNUSED, charge
from .columns import BY_ROWS, Columns

HIGHEST = 0.99  # correlation to try, since at 1 there is no likelihood


def outliers(
    X: np.ndarray, r: np.ndarray, sd: np.ndarray | float, Q: np.ndarray
) -> Iterator[Change]:
    """The rows furthest from this fit, and from a resistant one that they can't have pulled."""
    bulk = from_the_bulk(X, r)
    for misses in [r / sd, bulk / sd, bulk]:  # the last, in case outliers have misled sd
        rows, log_ways = furthest_rows(misses, Q)
        cost = 2 * log_ways + (ONE_ROW if len(rows) == 1 else MORE_ROWS)
        yield Change("outliers", (), max(cost, COMMON * len(r)), rows)


def variances(r: np.ndarray, along: dict, levels: list[Groups]) -> Iterator[Change]:
    """The log of the SD may rise along some normal scores, or differ by a factor's levels."""
    found = [(name, log_sd_along(r, z), 1) for name, z in along.items()]
    found += [(g.name, log_sd_by_group(r, g.codes), g.count) for g in levels]
    for name, log_sd, parameters in found:
        cost = charge(len(r), len(found) / 2, parameters)  # the directions overlap, so count half
        cost += UNUSED * len(r) * log_sd.var()
        yield Change("variance", (name,), cost, np.exp(log_sd - log_sd.mean()))


def correlations(r: np.ndarray, columns: Columns) -> Iterator[Change]:
    """Rows may be alike along a time, or in groups. With a dummy each, groups may still drift."""
    n = len(r)
    groups = columns.groups
    for timeline, code in columns.times.items():
        alpha = partial_autocorrelations(r, timeline.times).clip(-HIGHEST, HIGHEST)
        for order in [1] if timeline.skipped or code == BY_ROWS else [1, 2]:
            model = Autoregression(timeline=timeline, order=order, alpha=alpha[:order])
            cost = charge(n, len(columns.times), order)
            urgency: float = BY_DESIGN
            if code == BY_ROWS:  # mere sorting can mimic it, and it is only a guess at the time
                cost = charge(n, trifle=SORTING) + CHANGE
                urgency = 1 / BY_DESIGN
            yield Change("serial", (timeline.name,), cost, model, urgency=urgency)
    for g in groups:
        if g in columns.levels:  # each has its own mean already, so look for a drift within it
            # Each row's place, once the rows are sorted by group.
            places = np.argsort(np.argsort(g.codes, kind="stable"))
            alpha = partial_autocorrelations(r, places)[:1].clip(0, HIGHEST)
            # A gap of over n steps between the groups leaves them all but independent.
            model = Autoregression(timeline=Timeline(g.name, places + n * g.codes), alpha=alpha)
            yield Change("groups", (g.name,), charge(n, len(groups), 2), model)
        # Of groups within groups, take only the larger if those differ too.
        elif not any(g.splits(big) and differ_too(r, big.codes, g.codes) for big in groups):
            rho = np.clip(rough_correlation(r, g.codes, columns.fit.p), 0, HIGHEST)
            cost = charge(n, len(groups) / 2)  # since by chance, ρ is zero half the time
            # The more alike their sizes, the likelier it is that the groups were planned.
            urgency = max(1, BY_DESIGN * np.median(g.sizes) / g.sizes.max())
            intercept = RandomIntercept(groups=g, rho=rho)
            yield Change("groups", (g.name,), cost, intercept, urgency=urgency)
