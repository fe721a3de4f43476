"""A second opinion on a fit: what is wrong, which fault is the cause, and what to do next."""

from ..errors import LecturekitError, attempt, listing
from ..models.boxcox import boxcox
from ..models.fit import Fit
from ..models.hypotheses import check_testable
from ..models.timeline import read_timeline
from . import facts, steps
from .analysis import SPARE
from .columns import BY_ROWS, Columns
from .report import Report
from .search import Search, score_of

SMALL = 40  # residual degrees of freedom, below which moderate faults are often missed
FAR = 10.0  # a score this far behind another has under a twentieth of its weight
MOST_RIVALS = 8  # each takes a fit, and more would hardly move an interval
NO_GROUPS = "No unused column marks groups, as far as it can tell. If one does, pass it as groups=."
ALWAYS = (
    "Nothing in the data shows a predictor that wasn't recorded, a badly drawn sample, or what "
    "causes what."
)
SEARCHED = (
    "A model chosen by looking has p-values and intervals that are somewhat too small, so to "
    "predict, use report.predict(new), which allows for the search."
)


def checkup(fit: Fit, groups: str | None = None, order: str | None = None) -> Report:
    """Search for the analysis that suits the data best, and give the steps from this fit to it.

    Parameters
    ----------
    fit : Fit
        It is never changed. Whatever it already allows for, by weights, a sandwich or otherwise,
        isn't reported.
    groups : str, optional
        The column that says which rows belong together. By default, every column is tried.
    order : str, optional
        The column that holds each row's time. By default, one is looked for.

    Returns
    -------
    Report
        Its `findings` are in the order in which to deal with them. Each has a `kind`, the
        `evidence`, the `remedy`, a `lesson`, a `plot()`, and `code` for the next step. Its
        `mended` is the fit that those steps end on, and `predict(new)` gives the median response
        with intervals that allow for the search.

    References
    ----------
    Lesson 13. In R, `performance::check_model` draws similar plots.

    Examples
    --------
    >>> report = lk.checkup(lk.ols("food ~ income", lk.load("engel")))
    >>> report.findings[0].code
    'fit = lk.ols("log(food) ~ log(income)", data)'
    """
    check_testable(fit)
    if fit.df_residual < SPARE:
        raise LecturekitError(
            f"With {fit.n} rows for {fit.p} coefficients, the residuals say too little to check "
            f"anything. A check-up needs {SPARE} rows more than there are coefficients."
        )
    if not all(isinstance(name, str | None) for name in (groups, order)):
        raise LecturekitError(
            "groups= and order= take a column's name. Add it to the table, and refit."
        )
    if order and not groups:  # with groups, a time repeats and isn't needed
        read_timeline(f"rank({order})", fit.spec.sample)  # only to refuse one that is no time
    search = Search(Columns(fit, groups, order))
    if count := facts.counts(search):
        return Report(fit, [count], mended=fit, gain=0, rivals={}, limits=[ALWAYS])
    search.run()
    found, mended = steps.findings(search)
    if alike := facts.collinearity(mended):
        found.append(alike)
    return Report(
        fit,
        found,
        mended,
        gain=search.first.score - search.last.score,
        rivals=rivals(search),
        limits=limits(search),
    )


def rivals(search: Search) -> dict[str, float]:
    """Many analyses differ only in an estimate, so keep the best of each that has other code."""
    last = search.last
    gaps: dict[str, float] = {}
    for one in [last, *sorted(search.finalists, key=score_of)]:
        gap = max(one.score - last.score, 0)  # the winner isn't always the lowest: see Search.run
        if gap > FAR or len(gaps) > MOST_RIVALS:
            break
        gaps.setdefault(steps.code_for(search, one, search.changes(one)), gap)
    return dict(list(gaps.items())[1:])


def limits(search: Search) -> list[str]:
    fit = search.fit
    columns = search.columns
    tried = listing(g.name for g in columns.groups + columns.factors)
    found = [f"It looked for groups only in {tried}." if tried else NO_GROUPS]
    if len(columns.levels) > 1:
        found.append(
            "It can't judge whether the combinations of two factors are units, as a field trial's "
            "plots are. If so, give them a column, and pass it as groups=."
        )
    if BY_ROWS in columns.times.values():
        found.append("It could read no column as a time order, so it tried the order of the rows.")
    ends = attempt(lambda: boxcox(fit.robust("classical")).interval)
    if ends and not ends[0] <= search.last.power <= ends[1]:
        found.append(
            f"lk.boxcox(fit) puts λ between {ends[0]:.2f} and {ends[1]:.2f}, and so rejects the "
            f"power of {search.last.power:g} that is used here. It keeps every row and term as it "
            "is, and charges nothing for a change, so look at the residuals both ways."
        )
    if fit.df_residual < SMALL:
        found.append(f"With {fit.n} rows, it can find only a large fault.")
    return [*found, ALWAYS, SEARCHED]
