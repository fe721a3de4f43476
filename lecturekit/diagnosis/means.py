"""The means that the search may try: a power of the response, and other terms."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from ..errors import check_size
from ..estimators.boxcox import scaled_response
from ..estimators.patterns import is_wide
from ..estimators.rounding import condition, on_a_line
from ..formula.syntax import quote
from ..formula.terms import spelt
from ..models.fit import Fit
from ..models.predictors import column_sources, numeric_predictors
from ..models.units import Groups
from .analysis import Change
from .charges import COMMON, UNUSUAL, charge

LOG = "log({})"
# How each power is spelt, and how unusual it is.
POWERS = {
    1: ("{}", 0),
    0: (LOG, 0),
    0.5: ("sqrt({})", 1),
    -1: ("1/{}", 1),
    -0.5: ("1/sqrt({})", 2),
    0.25: ("{}^0.25", 2),
}
# The same for what may take a predictor's place. They are few, and the last is supple, because
# the best of many near misses is biased, and its intervals don't show it.
FORMS = {LOG: 0, "sqrt({})": 0, "I(1/{})": 0, "{0} + I({0}^2) + log({0})": 3}
# And for what may follow it: the next power or two, or a change of slope.
# {0} is the predictor, and {1} and {2} are the next two powers that the model lacks.
BENDS = {"I({0}^{1})": 1, "I({0}^{1}) + I({0}^{2})": 3, "pmax({0} - median({0}), 0)": 2}
MOST = 0.98  # of the rows. If so many are positive, the rest may be slips, and powers are tried
MOST_CROSSED = 6  # terms, and columns in the interaction of two. With more, chance rules


class Means:
    """Every column that any of them needs, in one `pool`: X, other terms, and then responses.

    `terms` are the changes on offer. `Y` is the slice of the pool that has a response for each of
    the `powers`. `barred` lists the rows where y is zero or less, which go if the power changes.
    """

    def __init__(self, fit: Fit, factors: list[Groups]) -> None:
        self.fit = fit
        self.formula = fit.design.formula
        self.columns = list(fit.design.X.T)
        self.terms = [*self.shapes(), *self.interactions()]
        for g in factors:
            cost = charge(fit.n, len(factors), g.count, COMMON) + UNUSUAL
            adds = self.add(g.codes == np.arange(1, g.count)[:, None])  # dummies, from level 1 on
            self.terms.append(Change("factor", (g.name,), cost, f"factor({quote(g.name)})", adds))
        responses = self.responses()
        self.powers = list(responses)
        self.Y = slice(len(self.columns), None)
        pool = np.array([*self.columns, *responses.values()]).T
        if self.formula.intercept:  # centring changes no fit, and saves the products' digits
            pool[:, 1:] -= pool[:, 1:].mean(axis=0)
        self.pool = fit.whiten(pool) if fit.whiten.has_weights else pool
        condition(self.pool[:, : self.Y.start], [j for j in self.X(self.terms) if j < fit.p])

    def X(self, terms: frozenset[Change] | list[Change]) -> list[int]:
        """Which columns of the pool make up X, with these changes."""
        columns = set(range(self.fit.p)).union(*(term.adds for term in terms))
        return sorted(columns.difference(*(term.replaces for term in terms)))

    def neighbours(self, terms: frozenset[Change]) -> Iterator[frozenset[Change]]:
        """With one change more or one less, or with every logarithm at once."""
        for new in self.terms:
            # A change clashes with itself, so this drops `new` if it is there, and adds it if not.
            yield frozenset(old for old in terms if not clash(old, new)) | ({new} - terms)
        yield frozenset(term for term in self.terms if term.model == LOG)

    def text(self, power: float, terms: list[Change]) -> str:
        """The formula, with this power and these changes."""
        left = spelt(self.formula.response)
        if power != self.powers[0]:
            left = POWERS[power][0].format(quote(self.fit.scale.name))
        forms = {term.names[0]: term.model for term in terms if term.replaces}
        more = sorted(term.model for term in terms if not term.replaces)
        return f"{left} ~ {self.formula.right_side(forms, more)}"

    def add(self, columns: np.ndarray) -> range:
        """Put these in the pool, and say where. Each row of the array is one column."""
        start = len(self.columns)
        self.columns.extend(columns)
        check_size(self.fit.n, start, "The check-up", "Check a sample of the rows.")
        return range(start, len(self.columns))

    def shapes(self) -> Iterator[Change]:
        """Terms that let a predictor bend; or another scale, if it enters only as it is."""
        design = self.fit.design
        names = numeric_predictors(self.fit)
        sources = column_sources(self.fit)
        for name in names:
            first = next(v for v in self.formula.variables if name in v.columns)
            if first.text not in design.names or len(first.columns) > 1:
                continue  # it has no column of X to itself
            j = design.names.index(first.text)
            degree = sources.count({name}) + 1  # the next: 3, if the model has x and x²
            shapes = {text.format(spelt(first), degree, degree + 1): BENDS[text] for text in BENDS}
            is_plain = first.text == name and sum(name in s for s in sources) == 1
            if is_plain and is_wide(design.X[:, j]):
                shapes |= FORMS
            for text, unusual in shapes.items():
                cost = charge(self.fit.n, len(names)) + UNUSUAL * unusual
                adds = self.add(
                    design.columns_of(text.format(quote(name)) if text in FORMS else text)
                )
                replaces = (j,) if text in FORMS else ()
                yield Change("curve", (name,), cost, text, adds, replaces)

    def interactions(self) -> Iterator[Change]:
        design = self.fit.design
        alone = [v for v in self.formula.variables if v.text in design.terms]
        pairs = list(combinations(alone, 2)) if len(alone) <= MOST_CROSSED else []
        for a, b in pairs:
            # The columns of X for each of the two. A factor has several.
            A, B = (design.X.T[np.array(design.terms) == v.text] for v in (a, b))
            q = len(A) * len(B)
            if q <= MOST_CROSSED and a.columns != b.columns:
                cost = charge(self.fit.n, len(pairs), q) + UNUSUAL * q
                adds = self.add((A[:, None] * B).reshape(q, -1))  # each of A times each of B
                text = f"{spelt(a)}:{spelt(b)}"
                yield Change("interaction", a.columns + b.columns, cost, text, adds)

    def responses(self) -> dict[float, np.ndarray]:
        """By power, with the fit's own first. Each is of y/ẏ, so their likelihoods compare.

        ẏ is the geometric mean. If no other power can be tried, there is only the fit's response.
        """
        scale = self.fit.scale
        design = self.fit.design
        positive = scale.original > 0
        self.barred: Any = ()
        may_vary = self.formula.intercept and scale.name in design.data and positive.mean() >= MOST
        if may_vary and is_wide(scale.original[positive]):
            found = {power: scaled_response(scale.original, power) for power in POWERS}
            # The fit's own power is the one that gives its response, but for a shift and a factor.
            for own, y in found.items():
                if on_a_line(y[positive], design.y[positive]):
                    self.barred = np.flatnonzero(~positive)
                    return {own: y} | found
        return {1: design.y}


def clash(a: Change, b: Change) -> bool:
    """A predictor has one shape, and an interaction is made from it as it is."""
    if a.replaces or b.replaces:
        return not set(a.names).isdisjoint(b.names)
    return a.names == b.names
