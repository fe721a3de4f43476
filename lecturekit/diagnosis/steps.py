"""The differences between the first analysis and the last, as findings with their code."""

from typing import Any

import numpy as np

from ..display import quoted
from ..errors import attempt, rows
from ..models.fit import Fit
from ..models.units import read_groups
from ..models.updating import naming
from .analysis import Analysis, Change
from .proposals import HIGHEST
from .report import Finding, run
from .search import Search, score_of
from .wording import KINDS

PLAIN = ("OLS", "MM")  # the methods whose steps start from ordinary least squares


def findings(search: Search) -> tuple[list[Finding], Fit]:
    """The largest fault first, and the fit that the steps end on."""
    changes = search.changes(search.last)
    gains: dict[str, float] = {}
    for one in sorted(search.seen, key=score_of):  # the most that each kind gains on its own
        if one.score >= search.first.score:
            break
        unscaled = search.score(one.errors, one.terms)[0]  # a power must add to what the terms gain
        if one.score <= unscaled.score and len(kinds := search.changes(one)) == 1:
            urgency = one.errors.correlation.urgency if search.is_new(one.errors.correlation) else 1
            # There is just one kind, and the first analysis that has it is the best.
            gains.setdefault(min(kinds), urgency * (search.first.score - one.score))
    if len(search.means.barred) and "scale" in changes:  # those rows must go before it can change
        gains["outliers"] = np.inf
    found: list[Finding] = []
    done = {}
    fit = search.fit
    for kind in sorted(changes, key=lambda kind: -gains.get(kind, 0)):
        done[kind] = changes[kind]
        code = code_for(search, search.last, done)
        before = fit
        if found and code == found[-1].code:
            continue  # a sandwich for groups or a series allows for the variance too
        fit = attempt(run, code, search.fit) or fit  # if it is refused, the fault is still there
        found.append(described(kind, changes[kind], code, before, fit, search))
    # An echo is a kind of change that gained on its own, but isn't needed in the end.
    if found and (echoes := [KINDS[kind] for kind in gains if kind not in changes]):
        found[0].echoes = sorted({echo.kind for echo in echoes})
        signs = " or ".join(echo.sign for echo in echoes)
        found[0].remedy += f" If you follow every step, what looked like {signs} will go too."
    return found, fit


def code_for(search: Search, analysis: Analysis, done: dict[str, list[Change]]) -> str:
    """From the user's fit, or from any step on the way, to the fit with these changes."""
    fit = search.fit
    terms = [change for kind in done for change in done[kind] if change.adds]
    power = analysis.power if "scale" in done else search.first.power
    formula = quoted(search.means.text(power, terms))
    # The code is `call`, within lk.update if there are any `options`, and then the `sandwich`.
    call = "fit"
    sandwich = ""
    options = [formula] if terms or "scale" in done else []
    aside = np.zeros(fit.n, dtype=bool)
    for part in done.get("outliers", []):
        aside[part.model] = True
    for factor in done.get("factor", []):  # rows that lack its label can't be fitted
        aside |= fit.design.data[factor.names[0]].isna().to_numpy()
    if fit.method == "MM" and done:  # the steps go back to least squares
        call = f"lk.ols({quoted(fit.formula)}, data)"
    if aside.any() or fit.spec.n_dropped:
        options.append(f"without={naming(aside, fit)}")
        if "phi2" in fit.correlation:  # the fit has AR(2) errors, which can't bridge a gap
            options.append("ar=1")
    elif options and fit.method in PLAIN and not fit.errors.is_sandwich:
        # Only the formula changes, and there is nothing else to keep, so write the fit afresh.
        call = f"lk.ols({formula}, data)"
        options = []
    if "variance" in done:  # HC3 divides by 1 − h, so it fails at a leverage of 1
        sandwich = '.robust("HC3")' if fit.qr.leverage.max() < 1 else '.robust("HC1")'
    for part in done.get("groups", []):
        groups = cluster_code(fit, *part.names)
        sandwich = f'.robust("HC3", cluster={groups})'
        # Not for a drift within levels, nor for rows that are only copies of one another.
        if fit.method in PLAIN and part.model.groups and part.model.rho < HIGHEST:
            options.append(f"groups={groups}")
    for part in done.get("serial", []):
        order = search.columns.times[part.model.timeline]
        if fit.method == "WLS":
            sandwich = f'.robust("HAC", order={order})'
        else:
            options.append(f"ar={part.model.order}, order={order}")
    if options:
        call = f"lk.update({call}, {', '.join(options)})"
    return f"fit = {call}{sandwich}"


def cluster_code(fit: Fit, name: str) -> str:
    """The name, unless some labels are missing or are spelt in two ways."""
    if attempt(read_groups, name, fit.spec.sample, "cluster"):
        return quoted(name)
    return f"data[{quoted(name)}].map(str).str.strip().str.lower()"


def described(
    kind: str, changes: list[Change], code: str, before: Fit, after: Fit, search: Search
) -> Finding:
    """The finding for one step, which goes from the fit `before` to the fit `after`."""
    words = KINDS[kind]
    names = sorted({name for change in changes for name in change.names})
    model: Any = changes[0].model if changes else None
    along: Any = min(names, default="") or None  # what to plot against, if it is a column
    if kind == "serial":  # the times of those rows that earlier steps have kept
        along = model.timeline.times[before.spec.sample.kept[search.fit.spec.sample.kept]]
    plotted = after if kind == "interaction" else before  # only a fit that has one can show it
    subject = rows(search.fit.y.index[model]) if kind == "outliers" else " and ".join(names)
    facts = {
        "names": subject or "the fitted values",
        "model": model,
        "before": before,
        "after": after,
    }
    return Finding(
        kind=words.kind,
        title=words.title.format(**facts),
        evidence=words.evidence.format(**facts),
        remedy=words.remedy.format(**facts),
        lesson=words.lesson,
        code=code,
        picture=(words.plot, plotted, {words.option: along}),
    )
