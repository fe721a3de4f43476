"""A column of a table as the estimators take it: floats, truth values or the levels of a factor."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from ..errors import LecturekitError, listing, rows, unknown
from ..labels import near_twins
from .dates import LIKE_A_DATE

NUMERIC = {"floating", "integer", "mixed-integer-float", "decimal", "integer-na", "empty"}
LIKE_A_NUMBER = re.compile(r"\s*[-+−<>$€£]?\s*\.?\d[\d.,\s]*([eE][-+]?\d+)?[%€]?\s*")
TEXT = {"string", "mixed", "mixed-integer"}


def check_table(data: object, columns: Iterable[str]) -> pd.DataFrame:
    """The data as a DataFrame that has each of these columns exactly once."""
    if isinstance(data, pd.Series):  # one row of a table, such as data.iloc[0]
        data = pd.DataFrame([data]).infer_objects()
    if isinstance(data, dict):
        try:
            data = pd.DataFrame(data, index=None if any(map(np.ndim, data.values())) else [0])
        except ValueError as cause:
            raise LecturekitError(f"The columns don't make a table: {cause}.") from None
    if not isinstance(data, pd.DataFrame):
        raise LecturekitError(
            f"The data must be a DataFrame or a dict of columns, not a {type(data).__name__}. "
            "For example: lk.load('cars'), or {'x': [1, 2, 3]}."
        )
    present = data.columns.tolist()
    if not all(isinstance(name, str) for name in present):  # a formula names 0 as `0`
        present = [str(name) for name in present]
        data = data.set_axis(present, axis=1)
    for name in columns:
        if name not in present:
            error = unknown("column", name, present)
            if any(name in str(column) and not str(column).isidentifier() for column in present):
                raise LecturekitError(f"{error} Put a name with spaces or signs in `backticks`.")
            raise error
        if present.count(name) > 1:
            raise LecturekitError(f"Several columns are called {name!r}. Rename all but one.")
    return data


def without_attrs(data: pd.DataFrame) -> pd.DataFrame:
    """pandas copies a table's attrs for every column taken, which is slow beside a small fit."""
    return pd.DataFrame(data) if data.attrs else data


def complete_rows(data: pd.DataFrame, columns: Iterable[str]) -> np.ndarray:
    """True for each row that has a value in all these columns."""
    complete = np.ones(len(data), dtype=bool)
    for name in columns:
        complete &= ~np.asarray(pd.isna(data[name].array))
    return complete


def read_column(column: pd.Series, kind: str, strict: bool) -> Any:
    """The values of a column with none missing. If `strict`, doubtful labels are refused."""
    if kind in NUMERIC:
        return column.to_numpy(dtype=float)  # integers would overflow, silently
    if kind == "boolean":
        return column.to_numpy(dtype=bool)
    if kind in ("timedelta64", "timedelta"):
        raise LecturekitError(
            f"Column {column.name!r} holds lengths of time, which have no unit of their own. "
            f"Choose one: data[{column.name!r}] / pd.Timedelta(days=1)."
        )
    if kind not in TEXT | {"categorical"}:
        raise LecturekitError(
            f"Column {column.name!r} holds {kind} values, which are neither numbers, dates nor "
            "labels. Turn them into one of those first."
        )
    if kind == "categorical":
        levels = column.array.remove_unused_categories()
    else:
        text = column if kind == "string" else column.astype(str)
        levels = factor(np.asarray(text.array, dtype=object))
        if strict:
            refuse_dates_as_text(column, levels)
            refuse_numbers_as_text(column, levels)
    if strict:
        refuse_near_twins(column, levels)
    return levels


def factor(values: Any, levels: Iterable[Any] | None = None) -> pd.Categorical:
    """A factor with its levels in the order given, or else in R's: the first is the baseline."""
    if levels is None and isinstance(values, pd.Categorical):
        return values
    codes, found = pd.factorize(np.asarray(values))
    if levels is None:
        order = sorted(found, key=dictionary_order if found.dtype.kind in "OU" else None)
    else:
        by_name = {spell(level): level for level in found}  # as in R, "8" names the level 8
        order = [by_name[name] for name in map(spell, levels) if name in by_name]
        if left_out := [spell(level) for level in found if level not in order]:
            raise LecturekitError(f"The levels given leave out {listing(left_out)}. Add them.")
    place = {level: j for j, level in enumerate(order)}
    codes = np.array([place[level] for level in found], dtype=int)[codes]
    if found.dtype.kind not in "OU":
        return pd.Categorical.from_codes(codes, pd.Index(order, found.dtype), validate=False)
    return pd.Categorical.from_codes(codes, dtype=text_levels(*order), validate=False)


@lru_cache(maxsize=8, typed=True)
def text_levels(*levels: Any) -> pd.CategoricalDtype:
    """Kept, because pandas takes longer to make this than we take to solve a small model."""
    return pd.CategoricalDtype(pd.Index(levels, dtype=object, tupleize_cols=False))


def spell(level: Any) -> str:
    return f"{level:.15g}" if isinstance(level, float) else str(level)


def dictionary_order(text: str) -> tuple[str, str, str]:
    """R sorts a < B < é < f, as a dictionary does; Python would put every capital first."""
    decomposed = unicodedata.normalize("NFD", text.casefold())
    letters = "".join(c for c in decomposed if not unicodedata.combining(c))
    # Spaces and signs come before digits and letters.
    return "".join(c if c.isalnum() else " " for c in letters), decomposed, text.swapcase()


def refuse_near_twins(column: pd.Series, values: pd.Categorical) -> None:
    """Levels that differ only in case or spaces are usually one level, typed in two ways."""
    if twins := near_twins(map(str, values.categories.tolist())):
        name = column.name
        raise LecturekitError(
            f"Column {name!r} has the levels {listing(map(repr, twins))}, which differ only in "
            f"case or spaces. If they are one, write data[{name!r}] = data[{name!r}].str.split()"
            f".str.join(' ').str.lower(). If they really differ, write factor({name})."
        )


def refuse_dates_as_text(column: pd.Series, values: pd.Categorical) -> None:
    levels = values.categories.tolist()
    if sum(bool(LIKE_A_DATE.fullmatch(level)) for level in levels) > len(levels) / 2:
        raise LecturekitError(
            f"Column {column.name!r} holds dates as text, such as {levels[0]!r}. For a trend over "
            f"the days write time({column.name}), or for an effect of each date "
            f"factor({column.name})."
        )


def refuse_numbers_as_text(column: pd.Series, values: pd.Categorical) -> None:
    """One stray "?" makes a column of numbers text, and text would become a dummy per value."""
    levels = values.categories.tolist()
    nearly = np.array([bool(LIKE_A_NUMBER.fullmatch(level)) for level in levels])
    if nearly.mean() < 0.5 and nearly[values.codes].mean() < 0.5:
        return
    number = np.asarray(pd.to_numeric(values.categories, errors="coerce").notna())
    odd = column[~number[values.codes]]
    cause = f"{listing(map(repr, odd), 6)} in {rows(odd.index)}" if len(odd) else "them as text"
    raise LecturekitError(
        f"Column {column.name!r} looks like numbers, but it has {cause}. Correct such cells or "
        "make them missing, then convert the column with pd.to_numeric. "
        f"If the values really are labels, write factor({column.name})."
    )
