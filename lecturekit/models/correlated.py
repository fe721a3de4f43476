"""Whitenings whose correlation is estimated from the data, by REML.

V has ones on its diagonal, so σ is the standard deviation of each error.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from ..display import in_greek
from ..errors import LecturekitError
from ..estimators import autoregressive, random_intercept
from ..estimators.least_squares import QR, decompose
from ..estimators.reml import NUDGE
from .freedom import Freedom, Satterthwaite
from .timeline import Timeline
from .units import Groups
from .whitening import Whitening


@dataclass(frozen=True, eq=False, kw_only=True)
class Autoregression(Whitening):
    timeline: Timeline
    order: int = 1
    alpha: np.ndarray = field(default_factory=lambda: np.zeros(1))  # partial autocorrelations
    information: np.ndarray = field(default_factory=lambda: np.ones(1))  # about each tanh⁻¹ α
    method = "GLS"

    def __call__(self, a: np.ndarray) -> np.ndarray:
        white = np.empty_like(a, dtype=float)
        rows = self.timeline.in_order
        white[rows] = autoregressive.whiten_autoregression(a[rows], self.alpha, self.timeline.steps)
        return white

    def of_rows(self, rows: np.ndarray) -> Whitening:
        return replace(self, timeline=self.timeline.of_rows(rows))

    def estimated(self, X: np.ndarray, y: np.ndarray) -> "Autoregression":
        order = self.order
        steps = self.timeline.steps
        if order > 1 and self.timeline.skipped:
            raise LecturekitError(
                f"The series has gaps ({self.timeline.skipped} missing in {self.timeline.name}), "
                f"which ar={order} can't bridge. Use ar=1, or fit.robust('HAC'): both allow for "
                "gaps. Or fit the longest unbroken stretch."
            )
        if len(y) - X.shape[1] < 3 * order + 1:
            raise LecturekitError(
                f"{len(y)} rows are too few to estimate {X.shape[1]} coefficients and AR({order}) "
                "errors. Use a lower order, or fewer terms."
            )
        Xy = orthonormal(X, y)[1][self.timeline.in_order]
        alpha = autoregressive.estimate_autoregression(Xy, order, steps)
        information = autoregressive.ar_information(Xy, alpha, steps)
        return replace(self, alpha=alpha, information=information)

    def freedom(self, qr: QR, X: np.ndarray) -> Freedom:
        """The shocks' variance is held fixed, since it is estimated apart from α."""
        n, p = X.shape
        basis = X @ qr.R_inverse
        z = np.arctanh(self.alpha)
        new_slopes = 2 * self.alpha  # of log σ², which is the shocks' less Σ log(1 − α²)
        slopes = []
        for nudge, new_slope in zip(NUDGE * np.eye(self.order), new_slopes, strict=True):
            up = replace(self, alpha=np.tanh(z + nudge))(basis)
            down = replace(self, alpha=np.tanh(z - nudge))(basis)
            slopes.append((down.T @ down - up.T @ up) / (2 * NUDGE) + new_slope * np.eye(p))
        information = np.diag([(n - p) / 2, *self.information])
        return Satterthwaite(n - p, np.eye(p), np.array(slopes), new_slopes, information)

    @property
    def correlation(self) -> dict[str, float]:
        if self.order == 1:
            return {"rho": float(self.alpha[0])}
        return {f"phi{k + 1}": v for k, v in enumerate(autoregressive.ar_coefficients(self.alpha))}

    @property
    def wanders(self) -> bool:
        return self.alpha[0] > 0.999

    def log_determinant(self, n: int) -> float:
        return autoregressive.ar_log_determinant(self.alpha, self.timeline.steps, n)

    def same_model_as(self, other: Whitening) -> bool:
        return (
            isinstance(other, Autoregression)
            and other.order == self.order
            and np.array_equal(other.timeline.times, self.timeline.times)
        )

    @property
    def notes(self) -> list[str]:
        found = ", ".join(
            f"{in_greek(name)} = {value:.{4 if abs(value) > 0.999 else 3}f}"
            for name, value in self.correlation.items()
        )
        notes = [
            f"AR({self.order}) errors in {self.timeline.words}: {found}, by REML. "
            "The df are Satterthwaite's."
        ]
        if self.wanders:
            notes.append(
                "The errors wander like a random walk, so s and the intercept mean nothing. "
                "The other coefficients rest on the changes from step to step."
            )
        return notes


@dataclass(frozen=True, eq=False, kw_only=True)
class RandomIntercept(Whitening):
    groups: Groups
    rho: float = 0.0
    method = "GLS"

    def __call__(self, a: np.ndarray) -> np.ndarray:
        return random_intercept.whiten_within_groups(a, self.groups.codes, self.rho)

    def of_rows(self, rows: np.ndarray) -> Whitening:
        return replace(self, groups=self.groups.of_rows(rows))

    def estimated(self, X: np.ndarray, y: np.ndarray) -> Whitening:
        name = self.groups.name
        codes = self.groups.codes
        qr, Xy = orthonormal(X, y)
        # REML's information on the two variances shows whether the rows can tell them apart.
        _, information = random_intercept.sensitivities(qr, codes, 0.0)
        (df, trace), (_, square) = information
        if trace < 1e-8 * df:
            raise LecturekitError(
                f"The model already gives each {name} a mean of its own, so nothing is left to "
                f"show how they differ by chance. Take {name} out of the formula; or keep it, "
                "and use lk.ols."
            )
        if df * square - trace**2 < 1e-8 * df * square:
            raise LecturekitError(
                f"No {name} has rows to spare, so there is no correlation within groups to "
                "estimate. If each row is its own unit, use lk.ols."
            )
        rho = random_intercept.estimate_correlation(Xy, codes)
        if rho > 1 - 1e-6:
            raise LecturekitError(
                f"The errors are the same throughout each {name}, so its rows are only copies. "
                f"Keep one row for each, with data.drop_duplicates({name!r}), and use lk.ols."
            )
        return replace(self, rho=rho)

    def freedom(self, qr: QR, X: np.ndarray) -> Freedom:
        n, p = X.shape
        slope, information = random_intercept.sensitivities(qr, self.groups.codes, self.rho)
        return Satterthwaite(n - p, np.eye(p), slope[None], np.ones(1), information)

    @property
    def correlation(self) -> dict[str, float]:
        return {"rho": self.rho}

    def log_determinant(self, n: int) -> float:
        return random_intercept.group_log_determinant(self.groups.sizes, self.rho)

    def same_model_as(self, other: Whitening) -> bool:
        return isinstance(other, RandomIntercept) and self.groups.same_as(other.groups)

    @property
    def notes(self) -> list[str]:
        return [
            f"A random intercept for each {self.groups.name} ({self.groups.count} groups): "
            f"ρ = {self.rho:.3f} within a group, by REML. The df are Satterthwaite's."
        ]


def orthonormal(X: np.ndarray, y: np.ndarray) -> tuple[QR, np.ndarray]:
    """Columns that span X, and then y. They give the same REML estimate, and round far less."""
    qr = decompose(X)
    r = qr.residuals(y)
    if r @ r <= 1e-26 * (y @ y):
        raise LecturekitError(
            "The model fits exactly, so there are no errors to be correlated. "
            "Check that no predictor was computed from the response."
        )
    return qr, np.vstack([qr.Q.T, r / np.linalg.norm(r)]).T
