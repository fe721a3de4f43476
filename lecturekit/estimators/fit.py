"""A fitted model, and what follows from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, special

from ..errors import LecturekitError, check_between
from . import display, prediction, sandwich
from .design import Design
from .least_squares import QR, Whitening
from .syntax import Expression
from .transforms import Scale, scale_of


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """What lk.ols, lk.wls and lk.gls return. Each Series or table it gives out is a copy."""

    design: Design
    whiten: Whitening
    qr: QR  # of the whitened X
    beta: np.ndarray
    r: np.ndarray  # the whitened residuals
    cov_type: str = "classical"
    weight_rule: Expression | None = None
    n_missing: int = 0
    n_zero_weight: int = 0

    def __post_init__(self) -> None:
        for array in (self.beta, self.r, self.design.X, self.design.y, self.qr.Q, self.qr.R):
            array.flags.writeable = False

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
    def leverage(self) -> pd.Series:
        """hᵢ, the diagonal of the hat matrix."""
        return self._by_row(self.qr.leverage, "leverage")

    @property
    def standardized_residuals(self) -> pd.Series:
        """r̃ᵢ = rᵢ / (s √(1 − hᵢ)). Missing where rᵢ has to be zero."""
        r = np.full(self.n, np.nan) if self.exact else standardize(self.r, self.qr)
        return self._by_row(r, "standardized_residual")

    @property
    def cooks_distance(self) -> pd.Series:
        """cᵢ = r̃ᵢ² hᵢ / (p (1 − hᵢ))."""
        r, h = self.standardized_residuals.to_numpy(), self.qr.leverage
        return self._by_row(r**2 * h / (self.p * (1 - h)), "cooks_distance")

    # One value for each coefficient

    @property
    def coef(self) -> pd.Series:
        return pd.Series(self.beta, self.design.names, name="estimate", copy=True)

    @cached_property
    def meat(self) -> np.ndarray:
        return sandwich.meat(self.qr, self.r, self.cov_type)

    @property
    def cov(self) -> pd.DataFrame:
        """s²(XᵀX)⁻¹, or the sandwich if the fit is robust."""
        bread = self.qr.R_inverse
        return pd.DataFrame(bread @ self.meat @ bread.T, self.design.names, self.design.names)

    @property
    def se(self) -> pd.Series:
        return pd.Series(np.sqrt(self.variance(np.eye(self.p))), self.design.names, name="se")

    # One value for the model

    @property
    def formula(self) -> str:
        return self.design.formula.text

    @property
    def n(self) -> int:
        return len(self.r)

    @property
    def p(self) -> int:
        return len(self.beta)

    @property
    def df_residual(self) -> int:
        return self.n - self.p

    @property
    def deviance(self) -> float:
        """SS_Res, the sum of the squared whitened residuals."""
        return float(self.r @ self.r)

    @property
    def sigma(self) -> float:
        """s = √(SS_Res / (n − p))."""
        return (self.deviance / self.df_residual) ** 0.5

    @property
    def exact(self) -> bool:
        """Whether the residuals are nothing but rounding error."""
        effects = self.qr.R @ self.beta
        return bool(self.deviance <= 1e-26 * (effects @ effects))

    @property
    def r_squared(self) -> float:
        """1 − SS_Res / SS_Total, about the (weighted) mean; about 0 if there is no intercept."""
        effects = (self.qr.R @ self.beta)[self.design.formula.intercept :]
        return float(effects @ effects / (effects @ effects + self.deviance))

    @property
    def r_squared_original(self) -> float:
        """1 − Σ(y − g⁻¹(fitted))² / Σ(y − ȳ)², unweighted and on y's own scale."""
        scale = self.scale
        y, y_hat = scale.original, scale.back(self.design.X @ self.beta)
        return float(1 - np.sum((y - y_hat) ** 2) / np.sum((y - y.mean()) ** 2))

    @property
    def f_statistic(self) -> float:
        """F for the hypothesis that every coefficient but the intercept is zero."""
        return self.f_against(self.qr.R[:, : int(self.design.formula.intercept)])

    @property
    def scale(self) -> Scale:
        """The way back from the model's scale to the response's own."""
        return scale_of(self.design)

    # What tests and intervals are built on. Both use the sandwich if the fit has one.

    def variance(self, A: np.ndarray) -> np.ndarray:
        """var(aᵀβ̂) for each row a of A."""
        U = A @ self.qr.R_inverse
        return np.maximum(np.sum(U @ self.meat * U, axis=1), 0)

    def f_against(self, inside: np.ndarray) -> float:
        """Wald's F against a smaller design X₀, given as QᵀX₀. NaN if there is no such test."""
        beyond = linalg.qr(inside)[0][:, inside.shape[1] :]  # the directions that X₀ lacks
        effects, V = beyond.T @ self.qr.R @ self.beta, beyond.T @ self.meat @ beyond
        if effects.size == 0 or np.linalg.eigvalsh(V)[0] <= 1e-14 * np.trace(self.meat):
            return np.nan
        return float(effects @ np.linalg.solve(V, effects) / effects.size)

    def t_quantile(self, level: float) -> float:
        check_between("level", level, 0, 1, "0.95")
        return float(special.stdtrit(self.df_residual, (1 + level) / 2))

    def robust(self, kind: str = "HC3") -> "Fit":
        """The same estimates with a sandwich covariance: "HC0", "HC1", "HC2" or "HC3".

        >>> fit = lk.ols("demand ~ usage", lk.load("electric"))
        >>> fit.robust("HC3").se.round(5).tolist()
        [0.49772, 0.00049]
        """
        sandwich.check_kind(kind, self.qr.leverage, self.design.data.index)
        return replace(self, cov_type=kind)

    def predict(
        self,
        new: pd.DataFrame | None = None,
        interval: str | None = None,
        level: float = 0.95,
        scale: str = "model",
        mean: str = "smearing",
        weights: Any = None,
    ) -> pd.DataFrame:
        """A row of predictions for each row of `new`, or of the data.

        On the model's scale the column `mean` is xᵀβ̂. With scale="original" the columns are
        `median`, g⁻¹(xᵀβ̂), and `mean`, by "smearing" or as for a "lognormal" response.
        interval="confidence" or "prediction" adds `lower` and `upper`. `weights` are the new
        rows' own, which a weighted fit needs unless its weights were an expression.

        >>> fit = lk.ols("log(demand) ~ usage", lk.load("electric"))
        >>> list(fit.predict({"usage": [1000]}, "prediction", scale="original"))
        ['median', 'mean', 'lower', 'upper']
        """
        return prediction.predict(self, new, interval, level, scale, mean, weights)

    # Tables

    def tidy(self, level: float = 0.95) -> pd.DataFrame:
        """A row for each coefficient: estimate, se, t, p_value, lower, upper."""
        coef, se = self.coef, self.se
        t, margin = coef / se, self.t_quantile(level) * se
        p_value = 2 * special.stdtr(self.df_residual, -np.abs(t))
        table = {"estimate": coef, "se": se, "t": t, "p_value": p_value}
        return pd.DataFrame(table | {"lower": coef - margin, "upper": coef + margin})

    def glance(self) -> pd.DataFrame:
        """One row for the model."""
        names = ["n", "p", "r_squared_original", "r_squared", "sigma", "deviance", "f_statistic"]
        row = {name: getattr(self, name) for name in [*names, "df_residual"]}
        return pd.DataFrame(row, index=[self.formula])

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

    def __repr__(self) -> str:
        return repr(display.summary(self))

    def _repr_html_(self) -> str:
        return display.summary(self)._repr_html_()


def standardize(r: np.ndarray, qr: QR) -> np.ndarray:
    """Whitened residuals over their estimated standard deviations; NaN at leverage 1."""
    n, p = qr.Q.shape
    h = np.where(qr.leverage < 1, qr.leverage, np.nan)
    return r / np.sqrt(r @ r / (n - p) * (1 - h))


def check_fit(*fits: object) -> None:
    for fit in fits:
        if not isinstance(fit, Fit):
            raise LecturekitError(
                f"This needs a fitted model, not a {type(fit).__name__}. "
                "Make one first: fit = lk.ols('y ~ x', data)."
            )
