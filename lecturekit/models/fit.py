"""A fitted model."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ..errors import LecturekitError, within_memory
from . import prediction
from .covariance import read_covariance
from .estimates import Estimates
from .inputs import full_rank
from .specification import Specification
from .summary import summary


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Estimates):
    """What lk.ols, lk.wls, lk.gls and lk.resistant return. It can't be changed."""

    def refit(self, spec: Specification, quickly: bool = False) -> "Fit":
        """By the same estimator. This is the one way in which a fit is made again."""
        return solve(spec)

    def robust(
        self, kind: str = "HC3", cluster: Any = None, lags: int | None = None, order: Any = None
    ) -> "Fit":
        """The same estimates with a sandwich covariance.

        Parameters
        ----------
        kind : str
            "HC0", "HC1", "HC2" or "HC3" for unequal variances; "HAC" for Newey and West's, which
            also allows for correlation in time; or "classical" to go back.
        cluster : str, array or Series, optional
            Allows for any correlation within these groups. "HC3" then leaves out one group at a
            time, and "HC1" is Stata's. A fit keeps its clusters until it is made "classical".
        lags : int, optional
            How far apart "HAC" lets rows be correlated, as in R. By default it whitens for AR(1)
            first, which a short series needs, and then takes 1.3√n lags.
        order : str, array or Series, optional
            Each row's time, for "HAC". By default, the rows are consecutive.

        Returns
        -------
        Fit
            Whose standard errors, tests and intervals all use that covariance.

        References
        ----------
        Lessons 5, 11 and 15. In R, `sandwich::vcovHC`, `vcovCL` and `NeweyWest`.

        Examples
        --------
        >>> fit = lk.ols("demand ~ usage", lk.load("electric"))
        >>> fit.robust("HC3").se.round(5).tolist()
        [0.49772, 0.00049]
        """
        errors = read_covariance(kind, cluster, lags, order, self.spec.sample, self.errors)
        errors = errors.suited_to(self.qr, self.r, self.design.data.index)
        return replace(self, spec=replace(self.spec, errors=errors))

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

        Parameters
        ----------
        new : DataFrame, dict of columns or one row, optional
            By default, the rows of the fit.
        interval : str, optional
            "confidence" or "prediction", which adds `lower` and `upper`.
        level : float
            The confidence level, between 0 and 1.
        scale : str
            On the "model" scale, `mean` is xᵀβ̂. On the "original" scale there are `median`,
            g⁻¹(xᵀβ̂), and `mean`.
        mean : str
            How the mean is taken back: by "smearing", or as for a "lognormal" response.
        weights : number, str, array or Series, optional
            The new rows' own, which a weighted fit needs unless its weights were an expression.

        Returns
        -------
        DataFrame
            Its display says why any entry is missing.

        References
        ----------
        Lesson 1, and lesson 12 for the original scale. In R, `predict`.

        Examples
        --------
        >>> fit = lk.ols("log(demand) ~ usage", lk.load("electric"))
        >>> list(fit.predict({"usage": [1000]}, "prediction", scale="original"))
        ['median', 'mean', 'lower', 'upper']
        """
        return prediction.predict(self, new, interval, level, scale, mean, weights)

    def __repr__(self) -> str:
        return repr(summary(self))

    def _repr_html_(self) -> str:
        return summary(self)._repr_html_()


def solve(spec: Specification) -> Fit:
    """Least squares on the whitened rows."""
    design = spec.design
    with (
        within_memory("The fit", "Use fewer rows or terms."),
        full_rank(design.names, design.terms),
    ):
        whiten = spec.whiten.estimated(design.X, design.y)
        qr, beta, r = whiten.solve(design.X, design.y)
    errors = spec.errors.suited_to(qr, r, design.data.index)
    return Fit(replace(spec, whiten=whiten, errors=errors), qr, beta, r)


def check_fit(*fits: object) -> None:
    for fit in fits:
        if not isinstance(fit, Fit):
            raise LecturekitError(
                f"This needs a fitted model, not a {type(fit).__name__}. "
                "Make one first: fit = lk.ols('y ~ x', data)."
            )
