"""Counts and collinearity. They are facts about the table, and no new linear fit mends them."""

import numpy as np

from ..display import quoted
from ..errors import listing
from ..estimators.patterns import gain_from_root, is_small_count, piles_up
from ..estimators.serial import usual_lags
from ..models.collinearity import vif
from ..models.fit import Fit
from ..models.predictors import column_sources
from .charges import CHANGE
from .report import Finding
from .search import Search
from .steps import cluster_code

INFLATED = 10  # the textbooks' mark for a variance inflation factor
SHARP = 4  # a t this large shows that the inflation did no harm
FINISHED = "No other linear fit would mend it, so the check-up has finished."


def counts(search: Search) -> Finding | None:
    """A finding if the response is a count, or is yes or no."""
    fit = search.fit
    y = fit.scale.original
    call = "fit.scale.original, fit.X, family=sm.families.Poisson()"
    model = "a Poisson regression. Its coefficients are logs of ratios of means"
    if len(np.unique(y)) == 2:
        call = "(fit.y == fit.y.max()).astype(int), fit.X, family=sm.families.Binomial()"
        model = "a logistic regression. Its coefficients are logs of odds ratios"
        title = "is yes or no"
        sign = "takes only two values"
    elif piles_up(y):
        title = "piles up at zero"
        sign = f"is zero in {np.mean(y == 0):.0%} of the rows, and never less"
    elif is_small_count(y) and not fit.scale.bends and gain_from_root(y, search.Q) > CHANGE:
        title = "is a count"
        sign = "goes up from near zero by a few whole steps, and trails upwards"
    else:
        return None
    return Finding(
        "counts",
        f"The response {title}",
        f"{fit.scale.name} {sign}. So its variance changes with its mean, and a line can go where "
        "it can't.",
        f"This needs a generalized linear model: {model}. {FINISHED}",
        lesson=12,
        code=f"import statsmodels.api as sm  # pip install statsmodels\n\nmodel = sm.GLM({call})\n"
        f"glm = model.fit(cov_type={sandwich(search)})\nglm.summary()",
        picture=("residuals", fit, {}),
    )


def sandwich(search: Search) -> str:
    """For statsmodels. It must allow for any groups or series."""
    for _, _, correlation in search.moves(search.first):
        if correlation and correlation.kind == "serial":
            return f'"HAC", cov_kwds={{"maxlags": {usual_lags(search.fit.n)}}}'
        if correlation:
            new = ""
            if search.is_new(correlation):  # the user's fit doesn't have these groups yet
                new = f".robust(cluster={cluster_code(search.fit, *correlation.names)})"
            return f'"cluster", cov_kwds={{"groups": fit{new}.groups.codes}}'
    return '"HC0"'


def collinearity(fit: Fit) -> Finding | None:
    """A power or an interaction is like its own parts, which is harmless, so look past those."""
    sources = column_sources(fit)
    # The terms whose column of X shares no predictor with any of the other p − 1.
    alone = [
        fit.design.terms[j]
        for j, own in enumerate(sources)
        if sum(map(own.isdisjoint, sources)) == fit.p - 1
    ]
    if not (alone and fit.design.formula.intercept):
        return None
    inflation = vif(fit)[alone]
    high = inflation[inflation > INFLATED]
    if not any(fit.tidy()["t"].set_axis(fit.design.terms)[high.index].abs() < SHARP):
        return None
    return Finding(
        "collinear",
        "Some predictors are too alike to tell apart",
        f"The variance inflation is {listing(f'{v:.0f} for {name}' for name, v in high.items())}.",
        "That breaks no assumption, and does predictions no harm within the range of the data. But "
        "don't read one such coefficient alone. Drop or merge terms only for a reason that comes "
        f"from the subject. {FINISHED}",
        lesson=14,
        code=f"lk.wald(fit, [{', '.join(map(quoted, high.index))}])",
        picture=("added_variable", fit, {"terms": high.index[0]}),
    )
