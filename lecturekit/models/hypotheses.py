"""Tests of hypotheses about a fit. Each F test uses the fit's covariance, classical or robust."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, special

from ..display import Table, p_text, plain_html, significant, table
from ..errors import LecturekitError, check_choice, check_level, listing, rows
from ..estimators.hypotheses import (
    breusch_pagan_statistic,
    f_statistic,
    lack_of_fit_statistic,
    leverage_in_means,
    setting_means,
)
from ..estimators.prediction import interval
from ..estimators.rounding import agree, independent_columns, magnification, spans
from ..formula.columns import spell
from ..formula.terms import name_of
from ..labels import listed
from .contrasts import restrictions
from .covariance import check_kind
from .fit import Fit, check_fit
from .inputs import full_rank
from .resistant import check_independent, check_least_squares


@dataclass(frozen=True, repr=False)
class Result:
    name: str
    statistic: float
    df: int | tuple[int, float]  # a pair for F, one number for χ²
    p_value: float
    # Of the one combination of coefficients that was tested, if there is only one.
    estimate: float | None = None
    se: float | None = None
    interval: tuple[float, float] | None = None
    remark: str = ""
    factor: float = 1  # by which a sandwich's F is multiplied, before it is looked up

    def __repr__(self) -> str:
        law = "χ²"
        df = str(self.df)
        if isinstance(self.df, tuple):
            law = "F"
            df = f"{self.df[0]} and {round(self.df[1], 1):.10g}"
        p = p_text(self.p_value, equals="= ")
        scaled = "" if self.factor == 1 else f", times {self.factor:.3f},"
        test = f"{self.name}: {law} = {significant(self.statistic)}{scaled} on {df} df, p {p}"
        return f"{test}\n{self.remark}".strip()

    def _repr_html_(self) -> str:
        return plain_html(escape(repr(self)).replace("\n", "<br>"))


def wald(fit: Fit, terms: str | Sequence[str] | None = None, level: float = 0.95) -> Any:
    """Test a linear hypothesis Aβ = c: F = bᵀ var(b)⁻¹ b / q, where b = Aβ̂ − c has q entries.

    Parameters
    ----------
    fit : Fit
        Its own covariance is used, classical or robust.
    terms : str or list of str, optional
        Each is an equation in the coefficients, such as "x - z = 0", or the name of a term whose
        coefficients are all to be zero. A factor's name stands for all its dummies. Without
        this, each term is tested, given the terms that don't contain it.
    level : float
        The confidence level of the interval, between 0 and 1.

    Returns
    -------
    Result or DataFrame
        With `statistic`, `df` and `p_value`. For one equation, also the `estimate` of Aβ, its `se`
        and its `interval`. Without `terms`, a row for each term.

    References
    ----------
    Lessons 1, 5 and 18. In R, `car::linearHypothesis`, and `car::Anova` for the table.

    Examples
    --------
    >>> lk.wald(lk.ols("city_distance ~ engine_size + fuel", lk.load("cars")), "fuel").df
    (1, 200)
    """
    check_testable(fit)
    if terms is None:
        return each_term(fit)
    wanted = listed(terms)
    if not wanted:
        raise LecturekitError("Name at least one term to test: lk.wald(fit, 'x').")
    check_level(level)
    As, cs = zip(*(hypothesis(fit, str(text)) for text in wanted), strict=True)
    A = np.vstack(As)
    c = np.concatenate(cs)
    U, null = orthonormal_form(A @ fit.qr.R_inverse, c)
    result = f_test(f"Wald test of {listing(wanted)}", fit, U, null)
    if len(U) > 1:
        return result
    a = A[:1]  # any other equation only repeats it
    estimate = (a @ fit.beta).item()
    variance = fit.variance(a)
    se = np.sqrt(variance).item()
    low, high = (end.item() for end in interval(estimate, variance, fit.df(a), level))
    remark = ""
    if not columns_named(fit, wanted[0]).any():  # or the fit's own table has it
        remark = (
            f"estimate {significant(estimate)}, standard error {significant(se)}, "
            f"{100 * level:g}% interval ({significant(low)}, {significant(high)})"
        )
    return replace(result, estimate=estimate, se=se, interval=(low, high), remark=remark)


def each_term(fit: Fit) -> Table:
    columns = fit.design.columns_by_term()
    if not columns:
        raise LecturekitError("The model has no term to test. Add a predictor.")
    terms = {name_of(term): set(term) for term in fit.design.formula.terms}
    lines = {}
    for name, own in columns.items():
        containing = np.zeros(fit.p, dtype=bool)
        for other in (other for other in columns if terms[name] < terms[other]):
            containing |= columns[other]
        lines[name] = [own.sum(), *type_2_test(fit, own, containing)]
    found = pd.DataFrame.from_dict(lines, orient="index", columns=["df", "F", "p_value"])
    note = "Each term is tested given the others, but without any interaction that contains it."
    return table_of_tests(fit, found, "Tests of each term", note)


def type_2_test(fit: Fit, own: np.ndarray, containing: np.ndarray) -> tuple[float, float]:
    """F and p, for the estimates that a term would have without the interactions that contain it.

    car::Anova lets a sandwich choose that hypothesis too, and its noise then spoils the level.
    """
    A = np.vstack([fit.qr.R_inverse[containing], fit.qr.R_inverse[own]])
    return f_and_p(fit, linalg.qr(A.T, mode="economic")[0].T[containing.sum() :])


def f_and_p(fit: Fit, U: np.ndarray) -> tuple[float, float]:
    """For a row of a table: as `f_test`, but NaN where that would refuse."""
    F = fit.f_along(U)
    factor, df = fit.law_along(U)
    return F, special.fdtrc(len(U), df, factor * F)


def hypothesis(fit: Fit, text: str) -> tuple[np.ndarray, np.ndarray]:
    """A and c, for a term's name or for equations."""
    if (named := columns_named(fit, text)).any():
        return np.eye(fit.p)[named], np.zeros(named.sum())
    if not set(text) & set("=+-−*/,"):
        check_choice("term", text, [*fit.design.terms, *fit.design.names])
    baselines = [
        f"{variable.text}[{spell(levels[0])}]"
        for variable, levels in fit.design.levels.items()
        if f"{variable.text}[{spell(levels[1])}]" in fit.design.names
    ]
    return restrictions(text, fit.design.names, baselines)


def columns_named(fit: Fit, name: object) -> np.ndarray:
    pairs = zip(fit.design.terms, fit.design.names, strict=True)
    return np.array([spelling_aside(name) in map(spelling_aside, pair) for pair in pairs])


def orthonormal_form(U: np.ndarray, c: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The equations U·effects = c with orthonormal rows, and without any that the rest imply."""
    lengths = np.linalg.norm(U, axis=1)
    left, sizes, right = linalg.svd(U / lengths[:, None], full_matrices=False)
    needed = sizes > 1e-13
    left = left[:, needed]
    if not spans(left, c / lengths):
        raise LecturekitError("These equations contradict one another. Leave one out.")
    return right[needed], left.T @ (c / lengths) / sizes[needed]


def anova(small: Fit, large: Fit | None = None, *larger: Fit) -> Any:
    """Test a model against a larger one that contains it: F = (SS_small − SS_large) / (q s²).

    Parameters
    ----------
    small : Fit
        The model to test.
    large : Fit, optional
        Of the same rows, response and weights. If it is robust, the test is Wald's. Without it,
        each term of `small` is tested after those before it.
    larger : Fit, optional
        More fits, each of which contains the one before. As in R, the largest gives s².

    Returns
    -------
    Result or DataFrame
        For two fits, with `statistic`, `df` and `p_value`. For one, a row for each term, and for
        three or more, a row for each fit.

    References
    ----------
    Lesson 1. In R, `anova`.

    Examples
    --------
    >>> windmill = lk.load("windmill")
    >>> line = lk.ols("dc_output ~ wind_speed", windmill)
    >>> lk.anova(line, lk.ols("dc_output ~ poly(wind_speed, 2)", windmill)).df
    (1, 22)
    """
    fits = [small] if large is None else [small, large, *larger]
    for fit in fits:
        check_least_squares(fit, "The analysis of variance", "Test its terms with lk.wald.")
    if large is None:
        return term_by_term(small)
    for pair in pairwise(fits):
        check_comparable(*pair)
    if larger:
        return fit_by_fit(fits)
    if not large.errors.is_sandwich and not large.whiten.correlation:
        q = large.p - small.p
        df = large.df_residual
        F = f_statistic(small.deviance, large.deviance, q, df)
        return f_result("Nested models", large, F, q, 1, df)
    # Sums of squares know nothing of a sandwich, and two REML fits whiten differently.
    inside = large.qr.Q.T @ basis_as_in(large, small)
    return f_test("Nested models", large, linalg.qr(inside)[0][:, small.p :].T)


def basis_as_in(large: Fit, small: Fit) -> np.ndarray:
    """Orthonormal columns that span the smaller design, whitened as the larger is."""
    if not large.whiten.correlation:
        return small.qr.Q
    return linalg.qr(large.whiten(small.design.X), mode="economic")[0]


def term_by_term(fit: Fit) -> Table:
    """Each term against those before it. Its sum of squares is that of its own effects Qᵀy."""
    check_testable(fit)
    directions = {name: np.eye(fit.p)[own] for name, own in fit.design.columns_by_term().items()}
    note = "Each term is tested after those above it, so the order matters: see also lk.wald."
    return anova_table(fit, directions, note)


def fit_by_fit(fits: list[Fit]) -> Table:
    """Each fit against the one before, along the effects of the largest that it adds."""
    largest = fits[-1]
    added = {}
    for small, large in pairwise(fits):
        before, after = (largest.qr.Q.T @ basis_as_in(largest, fit) for fit in (small, large))
        added[large.formula] = linalg.qr(after.T @ before)[0][:, small.p :].T @ after.T
    note = f"Each fit is tested against the one above it, and the first against {fits[0].formula}."
    return anova_table(largest, added, note)


def anova_table(fit: Fit, directions: dict[str, np.ndarray], note: str) -> Table:
    effects = fit.qr.R @ fit.beta
    lines = {}
    for name, U in directions.items():
        q = len(U)
        ss = np.sum((U @ effects) ** 2)
        lines[name] = [q, ss, ss / q, *f_and_p(fit, U)]
    lines["Residuals"] = [fit.df_residual, fit.deviance, fit.sigma**2, np.nan, np.nan]
    columns = ["df", "sum_of_squares", "mean_square", "F", "p_value"]
    found = pd.DataFrame.from_dict(lines, orient="index", columns=columns)
    return table_of_tests(fit, found, "Analysis of variance", note)


def table_of_tests(fit: Fit, found: pd.DataFrame, title: str, note: str) -> Table:
    notes = [note]
    if fit.errors.is_sandwich:
        notes.append(f"F is Wald's, with the {fit.cov_type} covariance.")
    notes += fit.notes
    untested = found[found["p_value"].isna()].drop("Residuals", errors="ignore")
    for name, q in untested["df"].items():
        notes.append(f"No test of {name}. {fit.errors.why_untestable(q)}")
    return table(found, f"{title}: {fit.formula}", notes, digits=4)


def check_comparable(small: Fit, large: Fit) -> None:
    check_testable(large)
    if not small.design.data.index.equals(large.design.data.index):
        raise LecturekitError(
            f"The fits use different rows ({small.n} and {large.n} of them), or another order. "
            "Drop the incomplete rows first, and fit both models to that one table."
        )
    if not agree(small.design.y, large.design.y) or not small.whiten.same_model_as(large.whiten):
        raise LecturekitError(
            "An F test needs the same response, on the same scale and with the same weights, in "
            "both fits. Refit them so; to choose a scale, use lk.boxcox."
        )
    if small.errors.is_sandwich and small.cov_type != large.cov_type:
        raise LecturekitError(
            f"The test uses the larger fit's covariance. Pass large.robust({small.errors.kind!r})"
            + (", with the same options." if small.errors.allows_correlation else ".")
        )
    # By Q and not by X, where a column's large mean would hide all that varies in it.
    condition = max(magnification(fit.qr.R).max() for fit in (small, large))
    if small.p >= large.p or not spans(large.qr.Q, basis_as_in(large, small), condition):
        raise LecturekitError(
            f"{small.formula!r} isn't nested in {large.formula!r}. Put the smaller model first; "
            "the larger must have all its terms and more. Otherwise use lk.compare."
        )


def lack_of_fit(fit: Fit) -> Result:
    """Test the model against a free mean for each of the m distinct settings of its predictors.

    F = (SS_lack of fit / (m − p)) / (SS_pure error / (n − m)).

    Parameters
    ----------
    fit : Fit
        By OLS or WLS, of data in which some rows have the same predictors.

    Returns
    -------
    Result
        With `statistic`, `df` and `p_value`.

    References
    ----------
    Lesson 2. In R, `anova(fit, lm(y ~ factor(x)))`.

    Examples
    --------
    >>> lk.lack_of_fit(lk.ols("city_distance ~ n_cylinders", lk.load("cars"))).df
    (5, 196)
    """
    check_least_squares(fit, "The lack-of-fit test")
    check_testable(fit)
    data = fit.design.data
    predictors = fit.design.formula.predictors
    if fit.method == "GLS" or fit.errors.allows_correlation:
        raise LecturekitError(
            "With correlated errors, fit a mean for each setting ('y ~ factor(x)') by lk.gls, "
            "or with the same sandwich, and test this model against it with lk.anova."
        )
    keys = [data[name].to_numpy() for name in predictors] or [np.zeros(fit.n)]
    group = data.groupby(keys, sort=False).ngroup().to_numpy()
    m = int(group.max()) + 1
    if m == fit.n:
        raise LecturekitError(
            "No two rows have the same predictors, so there are no replicates to measure pure "
            "error with. Plot the residuals against each predictor, or add a term and use lk.anova."
        )
    if m <= fit.p:
        raise LecturekitError(
            "The model already has a free mean for each setting of its predictors, so it can't "
            "lack fit. Test a model with fewer terms."
        )
    w = fit.weights.to_numpy()
    check_kind(fit.errors.kind, leverage_in_means(w, group), data.index)
    means, sd = setting_means(fit.design.y, w, group, fit.errors.kind)
    if (flat := sd <= 1e-13 * np.abs(means).max()).any():
        raise LecturekitError(
            f"The response doesn't vary within the setting of {rows(data.index[flat[group]])}, so "
            "its pure error is unknown. Check for copied rows; a robust fit needs replicates "
            "that differ at every setting."
        )
    first = np.unique(group, return_index=True)[1]
    with full_rank(fit.design.names, fit.design.terms):
        F = lack_of_fit_statistic(fit.design.X[first], means, sd**2)
    q = m - fit.p
    return f_result("Lack of fit", fit, F, q, *fit.errors.joint_law(q, fit.n - m))


def breusch_pagan(fit: Fit) -> Result:
    """Test for constant variance: nR² from regressing r² on the predictors, against χ².

    This is Koenker's studentized form, which doesn't assume normal errors. For a weighted fit,
    r is the weighted residual, so the test asks whether the weights did their job.

    Parameters
    ----------
    fit : Fit
        What lk.ols, lk.wls or lk.gls returns.

    Returns
    -------
    Result
        With `statistic`, `df` and `p_value`.

    References
    ----------
    Lesson 5. In R, `lmtest::bptest`.

    Examples
    --------
    >>> lk.breusch_pagan(lk.ols("demand ~ usage", lk.load("electric")))
    Breusch–Pagan: χ² = 6.801 on 1 df, p = 0.0091
    """
    check_least_squares(fit, "The Breusch–Pagan test", "Look at lk.plot.spread(fit).")
    check_independent(fit, "The Breusch–Pagan test")
    check_testable(fit)
    predictors = independent_columns(fit.design.X)  # whether X has a constant, implies one or not
    if not predictors.size:
        raise LecturekitError("The model has no predictor for the variance to follow. Add one.")
    statistic = breusch_pagan_statistic(predictors, fit.r)
    df = predictors.shape[1]
    return Result("Breusch–Pagan", statistic, df, float(special.chdtrc(df, statistic)))


def f_test(name: str, fit: Fit, U: np.ndarray, null: np.ndarray | float = 0) -> Result:
    """Wald's test that the effects Qᵀy are `null` along the orthonormal rows of U."""
    return f_result(name, fit, fit.f_along(U, null), len(U), *fit.law_along(U))


def f_result(name: str, fit: Fit, F: float, q: int, factor: float, df: float) -> Result:
    """Look up `factor` times F on q and df degrees of freedom, unless there is no such test."""
    if np.isnan(factor * F) or df < 1:
        raise LecturekitError(fit.errors.why_untestable(q))
    if fit.errors.is_sandwich:
        name += f" ({fit.cov_type})"
    return Result(name, F, (q, df), float(special.fdtrc(q, df, factor * F)), factor=factor)


def check_testable(fit: Fit) -> None:
    check_fit(fit)
    if fit.exact:
        raise LecturekitError(
            "The model fits exactly, so there is no error to test against. "
            "Check that no predictor was computed from the response."
        )


def spelling_aside(name: object) -> list[str]:
    """A term's name without the choices of spelling and order that don't change it."""
    return sorted("".join(str(name).split()).replace("**", "^").replace("`", "").split(":"))
