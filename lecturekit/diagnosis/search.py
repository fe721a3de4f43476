"""Start from the user's fit, take the move that gains most, and stop when none gains.

Read analysis.py first, for `Analysis`, `Change` and `Errors`. Scores are lower for better analyses.
`run` calls `descend`, which repeats `step`. That tries each of the `moves` among the errors, and
for each looks for the best terms. A step returns nothing: `score` adds whatever it scores to
`seen`, and `descend` goes on from the best that is there.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain
from operator import attrgetter
from typing import TypeGuard

import numpy as np

from ..estimators.diagnostics import normal_scores
from ..estimators.outlying import are_far
from ..models.predictors import numeric_predictors, values_of
from . import proposals
from .analysis import Analysis, Change, Errors, Likelihood
from .charges import ALONG, CHOSEN, PROVED, UNUSUAL, charge
from .columns import Columns
from .means import LOG, POWERS, Means

SETTLED = 1.0  # a gain below this is only an estimate being polished
MOST_STEPS = 8  # each makes one change to the errors, which have only three parts
SIDE_STEPS = 2  # are enough to find two faults that, between them, pass for another
score_of = attrgetter("score")
best_of = partial(min, key=score_of)


class Search:
    """It goes from `first` to `last`, and `seen` has every analysis that it scored on the way."""

    def __init__(self, columns: Columns) -> None:
        fit = columns.fit
        means = Means(fit, columns.factors)
        self.fit = fit
        self.means = means
        self.columns = columns
        self.seen: list[Analysis] = []
        # The directions along which the spread might rise.
        self.along = {name: normal_scores(values_of(fit, name)) for name in numeric_predictors(fit)}
        self.Q = np.linalg.qr(means.pool[:, : fit.p]).Q  # without a resistant fit's weights
        self.likelihood = cache(lambda errors: Likelihood(means.pool, errors, fit.p))
        # log|XᵀX| for these terms, with plain errors.
        self.log_det = cache(lambda terms: self.likelihood(Errors()).of(means.X(terms), means.Y)[1])
        cost = charge(fit.n) * (CHOSEN if fit.scale.bends else 1)
        # One for each power. The user's own is free, and others cost more if they are unusual.
        self.scale_charges = [0, *(cost + UNUSUAL * POWERS[power][1] for power in means.powers[1:])]
        self.score = cache(self._score)  # so that nothing is done twice
        self.step = cache(self._step)
        self.first = self.score(Errors(), frozenset())[0]  # no changes, and the user's own power

    def run(self) -> None:
        """A wrong scale and a fault in the errors can pass for each other, so each gets a turn."""
        rows = self.means.barred
        if len(rows):  # no other scale can show until those rows go
            cost = len(rows) * charge(self.fit.n, ways=self.fit.n)
            self.score(Errors(Change("outliers", (), cost, rows)), frozenset())
        self.descend(lambda one: one.power == self.first.power, SIDE_STEPS)  # on the user's scale
        self.descend(lambda one: not any(one.errors), SIDE_STEPS)  # with plain errors
        self.descend()
        rival = self.descend(lambda one: one.errors.outliers, SIDE_STEPS)  # with rows set aside
        best = self.descend()  # again, as the rival may have led to something better
        # The one exception to the score: a bend that rests on a few far rows is put down to them.
        clump = rival.errors.outliers
        is_clump = clump and not best.errors.outliers and are_far(clump.model, self.Q)
        self.finalists = self.seen
        if is_clump and rival.terms < best.terms:  # as sets: the rival needs only some of the terms
            best = rival
            self.finalists = [one for one in self.seen if one.errors.outliers]
        # It is now settled which predictors bend, so choose their shapes at a lower charge.
        alike = (one for one in self.seen if outline(one) == outline(best))
        self.last = min(alike, key=after_refund)

    def descend(self, is_allowed: Callable = bool, steps: int = MOST_STEPS) -> Analysis:
        """Step from the best analysis so far of those allowed, up to so many times.

        By default all are allowed, since `bool` is true of any analysis.
        """
        best = best_of(filter(is_allowed, self.seen), default=self.first)
        if not steps:
            return best
        self.step(best)  # which costs nothing if it has been taken before
        return self.descend(is_allowed, steps - 1)

    def _step(self, now: Analysis) -> None:
        """For each move among the errors, the same search among the means that go with them."""
        for errors in self.moves(now):
            best = best_of(self.score(errors, now.terms))
            before = np.inf
            while best.score < before:
                near = (self.score(errors, terms) for terms in self.means.neighbours(best.terms))
                before = best.score
                best = best_of(chain(*near))

    def moves(self, now: Analysis) -> Iterator[Errors]:
        """For each part of the errors: without it, and with the new one that gains most."""
        errors = now.errors
        means = self.means
        X = means.X(now.terms)
        # Only the columns of this analysis: its X, and then its response.
        pool = means.pool[:, [*X, means.Y.start + means.powers.index(now.power)]]

        @cache  # since taking out a part that isn't there leaves the same errors
        def at_this_mean(errors: Errors) -> tuple[float, np.ndarray]:
            """A score that compares errors, with the terms and the power held fixed; and β̂."""
            likelihood = Likelihood(pool, errors, self.fit.p)
            deviance, log_det, beta = likelihood.of(list(range(len(X))), Y=slice(-1, None))
            return deviance[0] + log_det + self.charge_for(errors), beta[:, 0]

        score, beta = at_this_mean(errors)
        fitted = pool[:, :-1] @ beta
        r = pool[:, -1] - fitted
        sd = errors.variance.model if errors.variance else 1
        r_kept = r.copy()
        if errors.outliers:  # they mustn't pass for an uneven spread, or hide a correlation
            r_kept[errors.outliers.model] = 0
        along = self.along | {"": normal_scores(fitted)}  # the fitted values have no column's name
        found = {
            "outliers": proposals.outliers(pool[:, :-1], r, sd, self.Q),
            "variance": proposals.variances(r_kept, along, self.columns.levels),
            "correlation": proposals.correlations(r_kept / sd, self.columns),
        }
        for field, parts in found.items():  # of Errors
            without = errors._replace(**{field: None})
            yield without
            tried = [without, *(errors._replace(**{field: part}) for part in parts)]
            scores = {one: at_this_mean(one)[0] for one in tried}
            best = min(tried, key=scores.__getitem__)
            if abs(scores[best] - score) > SETTLED:
                yield best

    def _score(self, errors: Errors, terms: frozenset[Change]) -> list[Analysis]:
        """An analysis for each power of the response, with the user's own first."""
        deviance, log_det, _ = self.likelihood(errors).of(self.means.X(terms), self.means.Y)
        log_det -= self.log_det(terms)  # which leaves only what V does to it
        charges = self.charge_for(errors) + sum(term.charge for term in terms)
        scores = deviance + log_det + self.scale_charges + charges
        # With any power but the user's, a predictor's logarithm costs only ALONG.
        scores[1:] -= sum(term.charge - ALONG for term in terms if term.model == LOG)
        found = [
            Analysis(scores[j], power, terms, errors) for j, power in enumerate(self.means.powers)
        ]
        self.seen += found
        return found

    def charge_for(self, errors: Errors) -> float:
        outliers, _, correlation = errors
        if outliers and correlation and "phi2" in correlation.model.correlation:
            return np.inf  # AR(2) can't bridge a gap
        return sum(part.charge for part in errors if self.is_new(part))

    def is_new(self, part: Change | None) -> TypeGuard[Change]:
        """What the user's fit allows for already costs nothing, and isn't reported."""
        fit = self.fit
        match part:
            case Change("variance"):
                return not fit.errors.is_sandwich
            case Change("groups", (name,)):
                return not (fit.groups and fit.groups.name == name)
            case Change("serial", model=model):
                return not fit.errors.timeline and model.order > len(fit.whiten.correlation)
        return bool(part)

    def changes(self, analysis: Analysis) -> dict[str, list[Change]]:
        """How it differs from the user's fit, by kind.

        If the response changes scale, a predictor's new scale is part of that same finding.
        """
        found: dict = {"scale": []} if analysis.power != self.first.power else {}
        for change in [*analysis.terms, *filter(self.is_new, analysis.errors)]:
            goes_along = "scale" in found and change.replaces
            found.setdefault("scale" if goes_along else change.kind, []).append(change)
        if self.fit.method == "MM" and list(found) == ["outliers"]:
            return {}  # a resistant fit allows for them already
        return found


def outline(analysis: Analysis) -> tuple:
    """All but the shapes of its bends."""
    return analysis.power, analysis.errors, {term.names for term in analysis.terms}


def after_refund(analysis: Analysis) -> float:
    """Its score, with part of the charges for its terms given back."""
    return analysis.score - PROVED * sum(term.charge for term in analysis.terms)
