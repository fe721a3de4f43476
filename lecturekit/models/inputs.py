"""What the user gives beside the formula: checked, and matched to the rows of the data."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg

from ..errors import LecturekitError, listing, rows
from ..estimators.rounding import Aliased
from ..formula.columns import check_table
from ..formula.dates import holds_dates

INDEX = "index"  # stands for an index that has no name, as in pandas' query
ENTRIES = {"weights": "weights", "covariance": "rows of covariances"}  # as a refusal counts them
EVERY = slice(None)


def as_floats(values: Any, what: str) -> np.ndarray:
    """A copy of `values` as floats, with NaN for any that is missing."""
    try:
        if isinstance(values, pd.Series | pd.DataFrame):
            values = values.to_numpy(dtype=float, na_value=np.nan)
        return np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise LecturekitError(f"The {what} must be numbers: {error}. Convert them.") from None


def align(values: Any, index: pd.Index, option: str, needed: np.ndarray | slice = EVERY) -> Any:
    """A Series, or both axes of a DataFrame, in the order of the `needed` labels of `index`.

    Every argument that goes by its labels comes through here.
    """
    # Labels 0, 1, 2, … may be only the rows' places, and so say nothing of a longer table's.
    if len(values) > len(index) and index.equals(pd.RangeIndex(len(index))):
        entries = ENTRIES.get(option, f"values of {option}=")
        raise LecturekitError(
            f"There are {len(values)} {entries} for {len(index)} rows, and the rows are labelled 0 "
            f"to {len(index) - 1}, as after reset_index, so they may not be the rows of those "
            f"labels. Make the {entries} from the table that you fit."
        )
    places = [
        needed if labels.equals(index) else positions(labels, index[needed], option)
        for labels in values.axes
    ]
    return values.iloc[tuple(places)]


def positions(labels: pd.Index, wanted: pd.Index, option: str) -> np.ndarray | slice:
    """Where each wanted label stands among `labels`."""
    if labels.equals(wanted):
        return EVERY
    mend = f"Give them the right labels, or pass {option}.to_numpy() to match them by position."
    if not (labels.is_unique and wanted.is_unique):
        raise LecturekitError(
            f"The index of the {option} isn't the data's, and its labels repeat, so they can't be "
            f"matched. {mend}"
        )
    found = labels.get_indexer(wanted)
    if (found < 0).any():
        raise LecturekitError(
            f"The labels of the {option} have no entry for {rows(wanted[found < 0])}. {mend}"
        )
    return found


def read_weights(weights: Any, index: pd.Index, needed: np.ndarray | slice = EVERY) -> np.ndarray:
    """Those of the needed rows: a Series goes by its index, anything else by position."""
    if isinstance(weights, pd.Series):
        return as_floats(align(weights, index, "weights", needed), "weights")
    w = as_floats(weights, "weights")
    if w.shape != (len(index),):
        raise LecturekitError(
            f"The weights have shape {w.shape}, and the data have {len(index)} rows. Give one "
            "for each row, incomplete ones included, or an expression such as '1/x'."
        )
    return w[needed]


@dataclass(frozen=True, eq=False)
class Sample:
    """A table, and the rows of it that a fit uses."""

    table: pd.DataFrame
    kept: np.ndarray  # for each row of the table, whether it is used
    used: pd.DataFrame

    @classmethod
    def of(cls, table: pd.DataFrame, kept: np.ndarray | None = None) -> "Sample":
        kept = np.ones(len(table), dtype=bool) if kept is None else kept
        return cls(table, kept, table if kept.all() else table[kept])

    def columns(self) -> Iterator[tuple[str, pd.Series]]:
        """Each column by its name, with any level of the index that has a name or holds dates."""
        names = self.used.columns.drop_duplicates(keep=False).tolist()
        names += [name for name in self.used.index.names if isinstance(name, str)]
        if self.used.index.names == [None] and holds_dates(self.used.index.to_series()):
            names.append(INDEX)
        for name in dict.fromkeys(names):
            column = self.column(name, "order")
            if pd.api.types.is_hashable(column.iloc[0]):  # a column of lists can label nothing
                yield name, column

    def column(self, given: Any, option: str) -> pd.Series:
        """A value for each row used, from a column's name, a Series by its index, or an array.

        An array may be sized to the table or to the rows used.
        """
        used = self.used
        kept = self.kept
        if isinstance(given, str):
            if given in used.index.names and given not in used:
                return pd.Series(used.index.get_level_values(given), used.index, name=given)
            if given == INDEX and given not in used:
                return pd.Series(used.index, used.index, name=given)
            return check_table(used, [given])[given]
        name = getattr(given, "name", None)
        if isinstance(given, pd.Series):
            column = align(given, self.table.index, option, kept)
        elif np.shape(given) == (len(used),):
            column = pd.Series(given)
        elif np.shape(given) == (len(kept),):
            column = pd.Series(given)[kept]
        else:
            raise LecturekitError(
                f"{option}= has shape {np.shape(given)}, and the data have {len(kept)} rows. Give "
                "one column's name, or a value for each row."
            )
        unnamed = "time" if option == "order" else "group"
        return column.set_axis(used.index).rename(unnamed if name is None else str(name))


def check_weights(w: np.ndarray, index: pd.Index, zero_allowed: bool = True) -> None:
    bad = ~np.isfinite(w) | (w < 0 if zero_allowed else w <= 0)
    if bad.any():
        raise LecturekitError(
            f"The weight is {w[bad][0]:g} in {rows(index[bad])}. A weight is the reciprocal of a "
            "variance, so it must be positive and finite. Correct the weights or drop such rows."
        )


def cholesky(covariance: Any, index: pd.Index, keep: np.ndarray | None = None) -> np.ndarray:
    """L with LLᵀ = V, for the rows to keep. A DataFrame goes by its labels."""
    n = len(index)
    if isinstance(covariance, pd.DataFrame):
        covariance = align(covariance, index, "covariance")
    V = as_floats(covariance, "covariances")
    if V.shape != (n, n):
        raise LecturekitError(
            f"The covariance has shape {V.shape}, and the data have {n} rows. Give an {n} × {n} "
            "matrix, incomplete rows included. For variances alone, use lk.wls with 1/variance."
        )
    if keep is not None and not keep.all():
        V = V[np.ix_(keep, keep)]
    if not np.isfinite(V).all():
        raise LecturekitError("The covariance has missing or infinite entries. Fill them in.")
    sd = np.sqrt(np.abs(V.diagonal()))
    if any(np.any(np.abs(V[i] - V[:, i]) > 1e-8 * sd[i] * sd) for i in range(len(V))):
        raise LecturekitError(
            "The covariance isn't symmetric. Give the whole matrix V; if you have its "
            "triangular factor L, that is L @ L.T."
        )
    try:
        # V.T is V, laid out as LAPACK wants it, so our copy is overwritten and no other is made.
        L = linalg.cholesky(V.T, lower=True, overwrite_a=True, check_finite=False)
        if np.all(L.diagonal() > 1e-6 * sd):  # rounding can let a singular matrix through
            return L
    except linalg.LinAlgError:
        pass
    raise LecturekitError(
        "The covariance isn't positive definite: it gives some combination of the errors a "
        "variance of zero or less. Check for a zero variance or a correlation of ±1 or beyond."
    )


@contextmanager
def full_rank(names: Sequence[str], terms: Sequence[str]) -> Iterator[None]:
    """Name the column of X that the solver finds to be aliased, and say what to do about it."""
    try:
        yield
    except Aliased as found:
        name = names[found.column]
        term = terms[found.column]
        others = found.others
        cause = "is zero throughout"
        if others:
            cause = f"is a linear combination of {listing(names[i] for i in others)}"
        mend = "Remove that term; if it is a high power, centre the predictor."
        parts = term.split(":")
        if len(parts) > 1 and all(f"{part}[" in name for part in parts):  # factors, crossed
            mend = (
                "Some combinations of these levels have no rows. Merge rare levels, or leave the "
                f"interaction out: {' + '.join(parts)}."
            )
            if 0 in others and not set(parts) & set(terms):
                mend = (
                    f"A dummy for every combination adds up to the intercept. Write "
                    f"{'*'.join(parts)}, or 0 + {term} for a mean in each."
                )
        raise LecturekitError(
            f"{name} {cause} in the rows used, so its coefficient can't be estimated "
            f"(it is aliased). {mend}"
        ) from None
