"""The numbers of a fitted model, with their labels. fit.py adds what can be done with them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from ..errors import check_level
from ..estimators import diagnostics, sandwich
from ..estimators.hypotheses import gaussian_loglik, wald_statistic
from ..estimators.least_squares import QR, r_squared, residual_variance
from ..estimators.prediction import interval
from ..formula.design import Design
from ..formula.transforms import Scale, scale_of
from .covariance import Covariance
from .freedom import Freedom
from .specification import Specification
from .timeline import Timeline
from .units import Groups
from .whitening import Whitening


@dataclass(frozen=True, eq=False, repr=False)
class Estimates:
    """Each Series or table it gives out is a copy."""

    spec: Specification
    qr: QR  # of the whitened X
    beta: np.ndarray
    r: np.ndarray  # the whitened residuals

    def __post_init__(self) -> None:
        for array in (self.beta, self.r, self.design.X, self.design.y, self.qr.Q, self.qr.R):
            array.flags.writeable = False

    # The parts of the specification

    @property
    def design(self) -> Design:
        return self.spec.design

    @property
    def whiten(self) -> Whitening:
        return self.spec.whiten

    @property
    def errors(self) -> Covariance:
        return self.spec.errors

    @property
    def groups(self) -> Groups | None:
        """Those that the fit allows for, by clustering or by a random intercept."""
        return self.errors.groups or self.whiten.groups

    @property
    def timeline(self) -> Timeline | None:
        """The series that it allows for."""
        return self.errors.timeline or self.whiten.timeline

    # One value for each row used, on the model's scale

    @property
    def X(self) -> pd.DataFrame:
        return pd.DataFrame(self.design.X, self.design.data.index, self.design.names, copy=True)

    @property
    def y(self) -> pd.Series:
        return self._by_row(self.design.y, self.design.formula.response.text)

    @property
    def fitted(self) -> pd.Series:
        return self._by_row(self.design.X @ self.beta, "fitted")

    @property
    def residuals(self) -> pd.Series:
        return self._by_row(self.design.y - self.design.X @ self.beta, "residual")

    @property
    def weights(self) -> pd.Series:
        """wᵢ, with var(εᵢ) = σ²/wᵢ."""
        return self._by_row(np.ones(self.n) / self.whiten.sd**2, "weight")

    @property
    def set_aside(self) -> np.ndarray:
        """Whether each row had next to no say. In least squares, every row has its say."""
        return np.zeros(self.n, dtype=bool)

    @property
    def leverage(self) -> pd.Series:
        """hᵢ, the diagonal of the hat matrix."""
        return self._by_row(self.qr.leverage, "leverage")

    @property
    def standardized_residuals(self) -> pd.Series:
        """r̃ᵢ = rᵢ / (s √(1 − hᵢ)). Missing where rᵢ has to be zero."""
        return self._by_row(self._r_tilde, "standardized_residual")

    @property
    def cooks_distance(self) -> pd.Series:
        """cᵢ = r̃ᵢ² hᵢ / (p (1 − hᵢ))."""
        distances = diagnostics.cooks_distance(self._r_fitted, self.qr.leverage, self.p)
        return self._by_row(distances, "cooks_distance")

    @property
    def studentized_residuals(self) -> pd.Series:
        """tᵢ: as r̃ᵢ, but with the s of the fit that leaves row i out."""
        return self._by_row(self._studentized(self._r_tilde), "studentized_residual")

    @property
    def dfbetas(self) -> pd.DataFrame:
        """How far each row moves each coefficient, in standard errors."""
        moves = diagnostics.dfbetas(self.qr, self._studentized(self._r_fitted))
        return pd.DataFrame(moves, self.design.data.index, self.design.names)

    def _studentized(self, r_tilde: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):  # without row i, the fit may be exact
            return diagnostics.studentized_residuals(r_tilde, self.p)

    @property
    def _r_fitted(self) -> np.ndarray:
        """The standardized residuals, as far as they count in the fit."""
        return self._r_tilde

    @property
    def _r_tilde(self) -> np.ndarray:
        if self.exact:
            return np.full(self.n, np.nan)
        return diagnostics.standardized_residuals(self.r, self.qr.leverage, self.p)

    # One value for each coefficient

    @property
    def coef(self) -> pd.Series:
        return pd.Series(self.beta, self.design.names, name="estimate", copy=True)

    @cached_property
    def meat(self) -> np.ndarray:
        return self.errors.meat(self.qr, self.r)

    @property
    def cov(self) -> pd.DataFrame:
        """s²(XᵀX)⁻¹, or the sandwich if the fit is robust."""
        V = sandwich.sandwich(self.qr.R_inverse, self.meat)
        unknown = np.isnan(self.variance(np.eye(self.p)))
        V[unknown, :] = V[:, unknown] = np.nan
        return pd.DataFrame(V, self.design.names, self.design.names)

    @property
    def se(self) -> pd.Series:
        return pd.Series(np.sqrt(self.variance(np.eye(self.p))), self.design.names, name="se")

    # One value for the model

    @property
    def formula(self) -> str:
        return self.design.formula.text

    @property
    def method(self) -> str:
        return self.whiten.method

    @property
    def cov_type(self) -> str:
        return self.errors.words

    @property
    def correlation(self) -> pd.Series:
        """What REML estimated: `rho`, or `phi1`, `phi2`, … for AR(p). Empty for other fits."""
        return pd.Series(self.whiten.correlation, dtype=float, name="correlation")

    @property
    def notes(self) -> list[str]:
        """What the display says of the method."""
        return [*self.whiten.notes, *self.errors.notes]

    @property
    def n_missing(self) -> int:
        return len(self.spec.sample.kept) - self.n - self.spec.n_zero_weight - self.spec.n_dropped

    @property
    def n(self) -> int:
        return len(self.r)

    @property
    def p(self) -> int:
        return len(self.beta)

    @property
    def df_residual(self) -> int:
        return self.n - self.p

    @cached_property
    def deviance(self) -> float:
        """SS_Res, the sum of the squared whitened residuals."""
        return float(self.r @ self.r)

    @property
    def sigma(self) -> float:
        """s = √(SS_Res / (n − p))."""
        return residual_variance(self.r, self.p) ** 0.5

    @property
    def exact(self) -> bool:
        """Whether the residuals are nothing but rounding error."""
        effects = self.qr.R @ self.beta
        return bool(self.deviance <= 1e-26 * (effects @ effects))

    @property
    def r_squared(self) -> float:
        """1 − SS_Res / SS_Total, about the (weighted) mean; about 0 if there is no intercept."""
        effects = (self.qr.R @ self.beta)[int(self.design.formula.intercept) :]
        return float(effects @ effects / (effects @ effects + self.deviance))

    @property
    def r_squared_adjusted(self) -> float:
        """1 − (1 − R²)(n − 1)/(n − p), with n for n − 1 if there is no intercept."""
        df_total = self.n - self.design.formula.intercept
        return 1 - (1 - self.r_squared) * df_total / self.df_residual

    @property
    def aic(self) -> float:
        """−2ℓ + 2k, on the model's scale. k counts β, σ and any estimated correlation."""
        if self.exact:
            return np.nan
        loglik = gaussian_loglik(self.deviance, self.whiten.log_determinant(self.n), self.n)
        return -2 * loglik + 2 * (self.p + 1 + len(self.whiten.correlation))

    @property
    def press(self) -> float:
        """Σ (rᵢ / (1 − hᵢ))². Missing if some row can't be predicted from the others."""
        return diagnostics.press(self.r, self.qr.leverage)

    @property
    def r_squared_original(self) -> float:
        """1 − Σ(y − g⁻¹(fitted))² / Σ(y − ȳ)², unweighted and on y's own scale."""
        scale = self.scale
        return r_squared(scale.original, scale.original - scale.back(self.design.X @ self.beta))

    @property
    def f_statistic(self) -> float:
        """F for the hypothesis that every coefficient but the intercept is zero."""
        return self.f_along(np.eye(self.p)[int(self.design.formula.intercept) :])

    @property
    def scale(self) -> Scale:
        """The way back from the model's scale to the response's own."""
        return scale_of(self.design)

    # What tests and intervals are built on. Both use the sandwich if the fit has one.

    def variance(self, A: np.ndarray) -> np.ndarray:
        """var(aᵀβ̂) for each row a of A. NaN where a sandwich can't tell it."""
        U = A @ self.qr.R_inverse
        variances = sandwich.variances(U, self.meat)
        if not self.errors.is_sandwich or self.exact:
            return variances
        is_zero = variances < 1e-14 * self.sigma**2 * np.einsum("ij,ij->i", U, U)
        return np.where(is_zero | sandwich.rests_on(U, self._lone), np.nan, variances)

    def df(self, A: np.ndarray, new_error: float = 0) -> np.ndarray | float:
        """The degrees of freedom of t, for aᵀβ̂ plus a new error of this variance over σ²."""
        return self._freedom.of_each(A @ self.qr.R_inverse, new_error)

    def law_along(self, U: np.ndarray) -> tuple[float, float]:
        """For the F of `f_along`: what to multiply it by, and its second degrees of freedom."""
        df = min(self._freedom.of_all(U), self.errors.most_df(self.qr, U))
        factor, df = self.errors.joint_law(len(U), df)
        return (factor, df) if df >= 1 else (np.nan, np.nan)

    @cached_property
    def _freedom(self) -> Freedom:
        return self.errors.freedom(self.qr) or self.whiten.freedom(self.qr, self.design.X)

    @cached_property
    def _lone(self) -> np.ndarray:
        return self.errors.lone(self.qr)

    def f_along(self, U: np.ndarray, null: np.ndarray | float = 0) -> float:
        """Wald's F that the effects Qᵀy are `null` along U's orthonormal rows. NaN if unknown."""
        b = U @ self.qr.R @ self.beta - null
        V = sandwich.sandwich(U, self.meat)
        if b.size == 0 or np.linalg.eigvalsh(V)[0] <= 1e-14 * np.trace(self.meat):
            return np.nan
        too_many = self.errors.groups and len(b) >= self.errors.groups.count
        if too_many or sandwich.rests_on(U, self._lone).any():
            return np.nan
        return wald_statistic(b, V)

    # Tables

    def tidy(self, level: float = 0.95) -> pd.DataFrame:
        """A row for each coefficient: estimate, se, t, p_value, lower, upper; df if not n − p."""
        check_level(level)
        variance = self.variance(np.eye(self.p))
        df = self.df(np.eye(self.p))
        se = np.sqrt(variance)
        with np.errstate(all="ignore"):  # an exact fit may have no error at all
            t = self.beta / se
        p_value = 2 * special.stdtr(df, -np.abs(t))
        lower, upper = interval(self.beta, variance, df, level)
        columns = {"estimate": self.beta, "se": se, "t": t, "p_value": p_value}
        found = pd.DataFrame(columns | {"lower": lower, "upper": upper}, self.design.names)
        if self.groups or self.timeline:
            found["df"] = np.float64(df)
        return found

    def glance(self) -> pd.DataFrame:
        """One row for the model."""
        names = ["n", "p", "r_squared_original", "r_squared", "sigma", "deviance", "f_statistic"]
        names += ["df_residual", "r_squared_adjusted", "aic"]
        return pd.DataFrame({name: getattr(self, name) for name in names}, [self.formula])

    def augment(self) -> pd.DataFrame:
        """The rows used, with fitted values, residuals, leverage and Cook's distance."""
        table = self.design.data.copy()
        influence = self.leverage, self.standardized_residuals, self.cooks_distance
        for column in (self.fitted, self.residuals, *influence):
            name = str(column.name)
            while name in table:  # never overwrite a column of the data
                name += "_"
            table[name] = column.to_numpy()
        return table

    def _by_row(self, values: np.ndarray, name: str) -> pd.Series:
        return pd.Series(values, self.design.data.index, name=name, copy=True)
