"""The degrees of freedom of t and F, which say how far an estimated variance can be trusted.

Each row u of U stands for one estimate, uᵀQᵀy. `new_error` is the variance of a new row's error,
over σ², for a prediction interval.
"""

from dataclasses import dataclass

import numpy as np

from ..estimators.clustered import effective_groups, effective_groups_together
from ..estimators.reml import satterthwaite_df
from ..estimators.sandwich import variances
from ..waiting import in_blocks, with_progress
from .units import Groups


@dataclass(frozen=True, eq=False)
class Freedom:
    """The same for every estimate."""

    most: float

    def of_each(self, U: np.ndarray, new_error: float = 0) -> np.ndarray | float:
        return self.most

    def of_all(self, U: np.ndarray) -> float:
        """For a test of them all at once. The rows of U are orthonormal."""
        return self.most


@dataclass(frozen=True, eq=False)
class Satterthwaite(Freedom):
    """Fewer for an estimate whose variance depends much on an estimated correlation."""

    meat: np.ndarray  # var(Qᵀy) over σ², by the model of the errors
    slopes: np.ndarray  # how fast that grows with each parameter of the correlation
    new_slopes: np.ndarray  # and how fast a new error's variance does
    information: np.ndarray  # about log σ² and those parameters

    def of_each(self, U: np.ndarray, new_error: float = 0) -> np.ndarray:
        total = np.maximum(variances(U, self.meat) + new_error, 1e-300)
        rises = np.sum(U @ self.slopes * U, axis=2) + new_error * self.new_slopes[:, None]
        return satterthwaite_df(rises / total, self.information).clip(1, self.most)

    def of_all(self, U: np.ndarray) -> float:
        _, directions = np.linalg.eigh(U @ self.slopes[0] @ U.T)
        return float(1 / np.mean(1 / self.of_each(directions.T @ U)))


@dataclass(frozen=True, eq=False)
class GroupsThatCount(Freedom):
    """One less than the number of groups that an estimate effectively rests on."""

    Q: np.ndarray
    groups: Groups

    def of_each(self, U: np.ndarray, new_error: float = 0) -> np.ndarray:
        n, p = self.Q.shape
        blocks = in_blocks(U, 20_000_000 // n + p + 1)  # so that memory stays small
        shown = with_progress(blocks, "Degrees of freedom", len(blocks))
        counts = np.concatenate([effective_groups(self.Q, self.groups.codes, u) for u in shown])
        own = np.maximum(np.sum(U**2, axis=1), 1e-100)
        return (np.maximum(counts - 1, 1) * (1 + new_error / own) ** 2).clip(1, self.most)

    def of_all(self, U: np.ndarray) -> float:
        count = effective_groups_together(self.Q @ U.T, self.groups.codes)
        return float(np.clip(round(count, 9) - 1, 1, self.most))
