"""The one solver. OLS, WLS and GLS differ only in how the rows are whitened first."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from ..errors import LecturekitError, listing

# NIST's Filip problem, hard but sound, reaches about 1e9 on the scale of `check_rank`.
# A column that only rounding error tells from the others reaches 1e14 or more.
MAX_CONDITION = 1e12


@dataclass(frozen=True, eq=False)
class Whitening:
    """Multiplication by L⁻¹, where var(ε) = σ²LLᵀ. With neither field set, L = I."""

    w: np.ndarray | None = None  # WLS: L is diagonal, with entries 1/√wᵢ
    L: np.ndarray | None = None  # GLS: the Cholesky factor of V

    def __call__(self, a: np.ndarray) -> np.ndarray:
        if self.L is not None:
            return linalg.solve_triangular(self.L, a, lower=True, check_finite=False)
        if self.w is not None:
            return (np.sqrt(self.w) * a.T).T
        return a

    @property
    def method(self) -> str:
        return "GLS" if self.L is not None else "WLS" if self.w is not None else "OLS"

    @property
    def sd(self) -> np.ndarray | float:
        """Each error's standard deviation, in units of σ."""
        if self.L is not None:
            return np.linalg.norm(self.L, axis=1)
        return 1.0 if self.w is None else 1 / np.sqrt(self.w)

    def same_as(self, other: "Whitening") -> bool:
        """Whether two fits to the same rows assume the same errors."""
        if self.L is not None and other.L is not None:
            return agree(self.L, other.L)
        if self.L is not None or other.L is not None:
            return False
        return bool(np.allclose(self.sd, other.sd, rtol=1e-10, atol=0))


@dataclass(frozen=True, eq=False)
class QR:
    """X = QR for a whitened design: Q is n × p with orthonormal columns, R is triangular."""

    Q: np.ndarray
    R: np.ndarray

    def solve(self, y: np.ndarray) -> np.ndarray:
        """β̂ = R⁻¹Qᵀy, for one response or for a matrix with a response in each column."""
        return linalg.solve_triangular(self.R, self.Q.T @ y, check_finite=False)

    def residuals(self, y: np.ndarray) -> np.ndarray:
        """(I − H)y, without forming the n × n hat matrix H = QQᵀ."""
        return y - self.Q @ (self.Q.T @ y)

    def spans(self, a: np.ndarray) -> bool:
        """Whether every column of `a` is a linear combination of the columns of X."""
        left_over = np.linalg.norm(self.residuals(a), axis=0)
        return bool(np.all(left_over <= 1e-8 * np.linalg.norm(a, axis=0)))

    @cached_property
    def leverage(self) -> np.ndarray:
        """The diagonal of H, with exactly 1 where only rounding error says otherwise."""
        h = np.einsum("ij,ij->i", self.Q, self.Q)
        return np.where(h > 1 - 1e-12, 1.0, h)

    @cached_property
    def R_inverse(self) -> np.ndarray:
        return linalg.solve_triangular(self.R, np.eye(len(self.R)), check_finite=False)


def decompose(X: np.ndarray, names: Sequence[str]) -> QR:
    """The QR decomposition of a whitened design, which must have full rank and rows to spare."""
    n, p = X.shape
    if n <= p:
        raise LecturekitError(
            f"The model has {p} coefficients and only {n} usable rows, so nothing is left to "
            "estimate σ from. Use fewer terms or more rows."
        )
    Q, R = linalg.qr(X, mode="economic", check_finite=False)
    check_rank(R, names)
    return QR(Q, R)


def check_rank(R: np.ndarray, names: Sequence[str]) -> None:
    """Refuse the first column that the columns before it already explain."""
    size = np.abs(R).max(axis=0)
    scaled = R / np.where(size > 0, size, 1)  # so that units don't matter
    np.fill_diagonal(scaled, np.where(scaled.diagonal() == 0, 1e-20, scaled.diagonal()))
    # Column j of the inverse is the combination of columns 0…j that comes nearest to zero.
    inverse = np.abs(linalg.solve_triangular(scaled, np.eye(len(R)), check_finite=False))
    aliased = np.flatnonzero(~(inverse.max(axis=0) < MAX_CONDITION))
    if aliased.size:
        j = aliased[0]
        others = [names[i] for i in range(j) if inverse[i, j] > 1e-6 * inverse[:, j].max()]
        cause = f"is a linear combination of {listing(others)}" if others else "is zero throughout"
        raise LecturekitError(
            f"{names[j]} {cause} in the rows used, so its coefficient can't be estimated "
            "(it is aliased). Remove that term; if it is a high power, centre the predictor."
        )


def agree(a: np.ndarray, b: np.ndarray) -> bool:
    """Whether two arrays are equal but for rounding, whatever their unit."""
    return a.shape == b.shape and bool(np.abs(a - b).max() <= 1e-12 * np.abs(a).max())
