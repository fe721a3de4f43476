"""What a fit assumes of its errors. OLS, WLS and GLS differ only in this."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..estimators.generalized import generalized_least_squares, whiten_by_cholesky
from ..estimators.least_squares import QR, Solution, least_squares
from ..estimators.rounding import agree
from ..estimators.weighted import weighted_least_squares, whiten_by_weights
from .freedom import Freedom
from .timeline import Timeline
from .units import Groups


@dataclass(frozen=True, eq=False, kw_only=True)
class Whitening:
    """Multiplication by L⁻¹, where var(ε) = σ²LLᵀ. For ordinary least squares, L = I."""

    groups: Groups | None = None  # within which the errors are correlated
    timeline: Timeline | None = None  # along which they are
    method: ClassVar[str] = "OLS"
    has_weights: ClassVar[bool] = False  # whether the errors' variances differ

    def __call__(self, a: np.ndarray) -> np.ndarray:
        return a

    def solve(self, X: np.ndarray, y: np.ndarray) -> Solution:
        return least_squares(self(X), self(y))

    def estimated(self, X: np.ndarray, y: np.ndarray) -> "Whitening":
        """With whatever it learns from the data. Given weights and covariances learn nothing."""
        return self

    def of_rows(self, rows: np.ndarray) -> "Whitening":
        """For just these rows of the fit."""
        return self

    def freedom(self, qr: QR, X: np.ndarray) -> Freedom:
        return Freedom(len(X) - len(qr.R))

    @property
    def correlation(self) -> dict[str, float]:
        """What it learnt."""
        return {}

    @property
    def wanders(self) -> bool:
        """Whether the errors are a random walk, which has no level to return to."""
        return False

    @property
    def notes(self) -> list[str]:
        return []

    def log_determinant(self, n: int) -> float:
        """log|V|."""
        return float(2 * np.log(self.sd).sum())

    @property
    def sd(self) -> np.ndarray | float:
        """Each error's standard deviation, in units of σ."""
        return 1.0

    def same_as(self, other: "Whitening") -> bool:
        """Whether two fits to the same rows assume the same errors."""
        return self.same_model_as(other) and self.correlation == other.correlation

    def same_model_as(self, other: "Whitening") -> bool:
        """The same, but for what each learnt from the data."""
        return other.method != "GLS" and np.allclose(self.sd, other.sd, rtol=1e-10, atol=0)


@dataclass(frozen=True, eq=False)
class Weights(Whitening):
    """L is diagonal, with entries 1/√wᵢ."""

    w: np.ndarray
    method = "WLS"
    has_weights = True

    def __call__(self, a: np.ndarray) -> np.ndarray:
        return whiten_by_weights(a, self.w)

    def solve(self, X: np.ndarray, y: np.ndarray) -> Solution:
        return weighted_least_squares(X, y, self.w)

    def of_rows(self, rows: np.ndarray) -> Whitening:
        return Weights(self.w[rows])

    @property
    def sd(self) -> np.ndarray:
        return 1 / np.sqrt(self.w)


@dataclass(frozen=True, eq=False)
class Cholesky(Whitening):
    """L is the Cholesky factor of a V that was given."""

    L: np.ndarray
    method = "GLS"
    has_weights = True

    def __call__(self, a: np.ndarray) -> np.ndarray:
        return whiten_by_cholesky(a, self.L)

    def solve(self, X: np.ndarray, y: np.ndarray) -> Solution:
        return generalized_least_squares(X, y, self.L)

    def of_rows(self, rows: np.ndarray) -> Whitening:
        return Cholesky(np.linalg.cholesky(self.L[rows] @ self.L[rows].T))

    def log_determinant(self, n: int) -> float:
        return float(2 * np.log(self.L.diagonal()).sum())

    @property
    def sd(self) -> np.ndarray:
        return np.sqrt(np.einsum("ij,ij->i", self.L, self.L))

    def same_model_as(self, other: Whitening) -> bool:
        return isinstance(other, Cholesky) and agree(self.L, other.L)
