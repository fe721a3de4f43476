"""Tests of hypotheses about a fit. Each F test uses the fit's covariance, classical or robust."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, special

from ..errors import LecturekitError, check_choice, listing, rows
from . import sandwich
from .display import p_text, significant
from .fit import Fit, check_fit
from .least_squares import QR, agree


@dataclass(frozen=True, repr=False)
class Result:
    name: str
    statistic: float
    df: int | tuple[int, int]  # a pair for F, one number for χ²
    p_value: float

    def __repr__(self) -> str:
        law, df = ("χ²", self.df) if isinstance(self.df, int) else ("F", "%d and %d" % self.df)  # noqa: UP031
        p = p_text(self.p_value)
        p = p if p.startswith("<") else f"= {p}"
        return f"{self.name}: {law} = {significant(self.statistic)} on {df} df, p {p}"


def wald(fit: Fit, terms: str | Sequence[str]) -> Result:
    """Test that the coefficients b of these terms are all zero: F = bᵀ var(b)⁻¹ b / q.

    A factor's name stands for all its dummies.

    >>> lk.wald(lk.ols("city_distance ~ engine_size + fuel", lk.load("cars")), "fuel").df
    (1, 200)
    """
    check_testable(fit)
    wanted = [terms] if isinstance(terms, str) or not np.iterable(terms) else list(terms)
    if not wanted:
        raise LecturekitError("Name at least one term to test: lk.wald(fit, 'x').")
    pairs = list(zip(fit.design.terms, fit.design.names, strict=True))
    tested = np.zeros(fit.p, dtype=bool)
    for term in wanted:
        hits = [squeeze(term) in map(squeeze, pair) for pair in pairs]
        if not any(hits):
            check_choice("term", term, [*fit.design.terms, *fit.design.names])
        tested |= hits
    F = fit.f_against(fit.qr.R[:, ~tested])
    return f_test(f"Wald test of {listing(wanted)}", fit, F, int(tested.sum()), fit.df_residual)


def anova(small: Fit, large: Fit) -> Result:
    """Test a model against a larger one that contains it: F = (SS_small − SS_large) / (q s²).

    If `large` is robust, this is the Wald test of the same q restrictions.

    >>> windmill = lk.load("windmill")
    >>> line = lk.ols("dc_output ~ wind_speed", windmill)
    >>> lk.anova(line, lk.ols("dc_output ~ poly(wind_speed, 2)", windmill)).df
    (1, 22)
    """
    check_fit(small)
    check_testable(large)
    if not small.design.data.index.equals(large.design.data.index):
        raise LecturekitError(
            f"The fits use different rows ({small.n} and {large.n} of them), or another order. "
            "Drop the incomplete rows first, and fit both models to that one table."
        )
    if not agree(small.design.y, large.design.y) or not small.whiten.same_as(large.whiten):
        raise LecturekitError(
            "An F test needs the same response, on the same scale and with the same weights, in "
            "both fits. Refit them so; to choose a scale, use lk.boxcox."
        )
    if small.cov_type not in ("classical", large.cov_type):
        raise LecturekitError(
            f"The test uses the larger fit's covariance. Pass large.robust({small.cov_type!r})."
        )
    if small.p >= large.p or not large.qr.spans(large.whiten(small.design.X)):
        raise LecturekitError(
            f"{small.formula!r} isn't nested in {large.formula!r}. Put the smaller model first; "
            "the larger must have all its terms and more. Otherwise use lk.compare."
        )
    F = large.f_against(large.qr.Q.T @ small.qr.Q)
    return f_test("Nested models", large, F, large.p - small.p, large.df_residual)


def lack_of_fit(fit: Fit) -> Result:
    """Test the model against a free mean for each of the m distinct settings of its predictors.

    F = (SS_lack of fit / (m − p)) / (SS_pure error / (n − m)).

    >>> lk.lack_of_fit(lk.ols("city_distance ~ n_cylinders", lk.load("cars"))).df
    (5, 196)
    """
    check_testable(fit)
    data, predictors = fit.design.data, fit.design.formula.predictors
    if fit.whiten.method == "GLS":
        raise LecturekitError(
            "With correlated errors, fit a mean for each setting ('y ~ factor(x)') by lk.gls, "
            "and test this model against it with lk.anova."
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
    # The larger model is the weighted mean of each group, so it needs no matrix.
    w, y = fit.weights.to_numpy(), fit.design.y
    total = np.bincount(group, w)
    means = np.bincount(group, w * y) / total
    h = w / total[group]
    sandwich.check_kind(fit.cov_type, h, data.index)
    variances = sandwich.error_variances(np.sqrt(w) * (y - means[group]), h, m, fit.cov_type)
    sd = np.sqrt(np.bincount(group, w * variances)) / total  # of each group's mean
    if (flat := sd <= 1e-13 * np.abs(means).max()).any():
        raise LecturekitError(
            f"The response doesn't vary within the setting of {rows(data.index[flat[group]])}, so "
            "its pure error is unknown. Check for copied rows; a robust fit needs replicates "
            "that differ at every setting."
        )
    first = np.unique(group, return_index=True)[1]
    gaps = QR(*linalg.qr(fit.design.X[first] / sd[:, None], mode="economic")).residuals(means / sd)
    return f_test("Lack of fit", fit, float(gaps @ gaps) / (m - fit.p), m - fit.p, fit.n - m)


def breusch_pagan(fit: Fit) -> Result:
    """Test for constant variance: nR² from regressing r² on the predictors, against χ².

    This is Koenker's studentized form, which doesn't assume normal errors. For a weighted fit,
    r is the weighted residual, so the test asks whether the weights did their job.

    >>> lk.breusch_pagan(lk.ols("demand ~ usage", lk.load("electric")))
    Breusch–Pagan: χ² = 6.801 on 1 df, p = 0.0091
    """
    check_testable(fit)
    # Centring takes the constant out, whether the model has one, implies one or has none.
    X = fit.design.X / np.linalg.norm(fit.design.X, axis=0)
    U, sizes, _ = linalg.svd(X - X.mean(axis=0), full_matrices=False)
    U = U[:, sizes > 1e-12]
    if not U.size:
        raise LecturekitError("The model has no predictor for the variance to follow. Add one.")
    spread = fit.r**2 - np.mean(fit.r**2)
    constant = np.abs(spread).max() <= 1e-10 * np.mean(fit.r**2)
    statistic = 0.0 if constant else float(fit.n * np.sum((U.T @ spread) ** 2) / (spread @ spread))
    df = U.shape[1]
    return Result("Breusch–Pagan", statistic, df, float(special.chdtrc(df, statistic)))


def f_test(name: str, fit: Fit, F: float, q: int, df: int) -> Result:
    if np.isnan(F):
        raise LecturekitError(
            f"The {fit.cov_type} covariance of these coefficients is singular, because some rest "
            "on rows whose residuals are zero. Merge rare levels, or test fewer terms."
        )
    name += "" if fit.cov_type == "classical" else f" ({fit.cov_type})"
    return Result(name, F, (q, df), float(special.fdtrc(q, df, F)))


def check_testable(fit: Fit) -> None:
    check_fit(fit)
    if fit.exact:
        raise LecturekitError(
            "The model fits exactly, so there is no error to test against. "
            "Check that no predictor was computed from the response."
        )


def squeeze(name: object) -> list[str]:
    """A term's name without the choices of spelling and order that don't change it."""
    return sorted("".join(str(name).split()).replace("**", "^").replace("`", "").split(":"))
