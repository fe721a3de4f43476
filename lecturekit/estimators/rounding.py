"""Guards against rounding error. With exact arithmetic, none of this would be needed."""

import numpy as np
from scipy import linalg

# NIST's Filip problem, hard but sound, reaches about 1e9 on the scale of `magnification`.
# A column that only rounding error tells from the others reaches 1e14 or more.
MAX_CONDITION = 1e12


class Aliased(Exception):
    """A column of X is a linear combination of some before it, or is zero if there are none."""

    def __init__(self, column: int, others: list[int]) -> None:
        self.column = column
        self.others = others


def solve_triangular(R: np.ndarray, b: np.ndarray) -> np.ndarray:
    """R⁻¹b, straight from LAPACK: SciPy's checks take ten times as long as a small solve."""
    return linalg.lapack.dtrtrs(R.T, b, lower=True, trans=True)[0]


def magnification(R: np.ndarray) -> np.ndarray:
    """|R⁻¹| in units that make each column of R of size 1.

    Its column j is the combination of the columns 0 to j of X that comes nearest to zero.
    """
    size = np.abs(R).max(axis=0)
    scaled = R / np.where(size > 0, size, 1)
    np.fill_diagonal(scaled, np.where(scaled.diagonal() == 0, 1e-20, scaled.diagonal()))
    return np.abs(solve_triangular(scaled, np.eye(len(R))))


def check_rank(R: np.ndarray) -> None:
    """Raise Aliased for the first column that the columns before it already explain."""
    combinations = magnification(R)
    largest = combinations.max(axis=0)
    is_sound = largest < MAX_CONDITION  # which NaN is not
    if not is_sound.all():
        j = int(is_sound.argmin())
        raise Aliased(j, [i for i in range(j) if combinations[i, j] > 1e-6 * largest[j]])


def spans(Q: np.ndarray, a: np.ndarray, condition: float = 1) -> bool:
    """Whether each column of `a` is a combination of Q's, which are known to about 1/condition."""
    left_over = np.linalg.norm(a - Q @ (Q.T @ a), axis=0)
    return bool(np.all(left_over <= max(1e-8, 1e-14 * condition) * np.linalg.norm(a, axis=0)))


def independent_columns(X: np.ndarray) -> np.ndarray:
    """Columns that, with a constant, span what X and a constant do. None of them is aliased."""
    X = X / np.linalg.norm(X, axis=0)
    U, sizes, _ = linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return U[:, sizes > 1e-12]


def rounded_to_one(h: np.ndarray) -> np.ndarray:
    """Leverages, with exactly 1 where only rounding error says otherwise."""
    h[h > 1 - 1e-12] = 1.0
    return h


def is_constant(a: np.ndarray) -> bool:
    low = a.min()
    high = a.max()
    return bool(high - low <= 1e-10 * max(-low, high))


def agree(a: np.ndarray, b: np.ndarray) -> bool:
    """Whether two arrays are equal but for rounding, whatever their unit."""
    return a.shape == b.shape and bool(np.abs(a - b).max() <= 1e-12 * np.abs(a).max())


def on_a_line(a: np.ndarray, b: np.ndarray) -> bool:
    """Whether two arrays differ only in their unit and origin."""
    return bool(abs(np.corrcoef(a, b)[0, 1]) > 1 - 1e-12)


def condition(X: np.ndarray, always: list[int]) -> None:
    """Give each column length 1, and make those that are in every model orthogonal, in place."""
    X /= np.linalg.norm(X, axis=0).clip(1e-300)
    X[:, always] = np.linalg.qr(X[:, always]).Q
