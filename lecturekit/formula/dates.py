"""Dates, in any spelling that has one meaning. In a formula they count days from the first."""

import re
from typing import Any
from warnings import catch_warnings

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from pandas.tseries.api import guess_datetime_format

from ..errors import LecturekitError

KINDS = {"datetime64", "datetime", "date", "period"}  # as pandas infers them
LIKE_A_DATE = re.compile(r"\s*(\d{4}-\d\d(-\d\d)?|\d{1,4}([-/.])\d{1,2}\3\d{1,4})([ T]\d.*)?\s*")
YEAR_OR_MONTH = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)|^[A-Za-z]{3}-\d\d$")
QUARTER = re.compile(r"(?i)^(?:(\d{4})\W?q([1-4])|q([1-4])\W?(\d{4}))$")
# Spellings that pandas doesn't guess. Jan-10 may be a month of 2010, or the 10th of January.
MONTHS = ["%YM%m", "%Y %b", "%b %Y", "%b-%Y", "%b%Y", "%m/%Y", "%m-%Y", "%b-%y", "%b-%d"]
DAY = pd.Timedelta(days=1)


def as_dates(column: pd.Series) -> pd.Series:
    """01/02/2024 is January in one country and February in another, unless other rows settle it."""
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if pd.api.types.is_numeric_dtype(column):
        raise LecturekitError(f"Column {column.name!r} is a number already. Use it as it is.")
    if infer_dtype(column) in KINDS:
        return pd.to_datetime(column, utc=True)
    found = readings(column)
    if len(found) > 1:  # the first of each month for years, and not twelve days of each January
        found = [d for d in found if d.dt.is_month_start.all() and d.dt.year.nunique() > 1] or found
    if found and all(dates.equals(found[0]) for dates in found):
        return found[0]
    cause = "could be read in more than one way" if found else "can't all be read in one way"
    raise LecturekitError(
        f"The dates of column {column.name!r}, such as {column.iloc[0]!r}, {cause}. Say how they "
        f"are written: data[{column.name!r}] = pd.to_datetime(data[{column.name!r}], format=...), "
        "where 31/01/2024 is '%d/%m/%Y', 31/01/24 is '%d/%m/%y', and Jan-24 is '%b-%y'."
    )


def holds_dates(column: pd.Series) -> bool:
    """Going by its type or, for text, by its first value."""
    if pd.api.types.is_numeric_dtype(column):
        return False
    first = str(column.iloc[0])
    if infer_dtype(column) in KINDS or LIKE_A_DATE.fullmatch(first):
        return True
    return bool(YEAR_OR_MONTH.search(first) and not first.isdigit() and readings(column.iloc[:1]))


def readings(column: pd.Series) -> list[pd.Series]:
    """The dates by each spelling that suits every row."""
    text = column.astype(str).str.strip()
    text = text.str.replace(QUARTER, first_month, regex=True)
    first = text.iloc[0]
    found = []
    with catch_warnings(action="ignore"):  # pandas would advise the option that we try next
        guesses = [guess_datetime_format(first, dayfirst) for dayfirst in (False, True)]
    if first[:4].isdigit():
        guesses[1] = "ISO8601"  # nobody writes the year, the day and then the month
    spellings = [spelling.replace("%B", "%b") for spelling in [*guesses, *MONTHS] if spelling]
    for spelling in dict.fromkeys([*spellings, *(s.replace("%b", "%B") for s in spellings)]):
        try:
            found.append(pd.to_datetime(text, format=spelling, utc=True))
        except ValueError:
            continue
    return found


def first_month(quarter: re.Match) -> str:
    year, number = (quarter[1], quarter[2]) if quarter[1] else (quarter[4], quarter[3])
    return f"{year}-{3 * int(number) - 2:02}"


def days(column: pd.Series, memory: dict[Any, Any]) -> np.ndarray:
    """All of a fit's dates count from one day, so that they can be compared, in new rows too."""
    dates = as_dates(column)
    first = memory.setdefault("day 0", dates.min())
    memory["times"] = memory.get("times", frozenset()) | {column.name}
    return ((dates - first) / DAY).to_numpy(dtype=float)


def origins(memory: dict[Any, Any]) -> dict[str, str]:
    """For each column that was read as time, the date that counts as day 0."""
    if "day 0" not in memory:
        return {}
    first = f"{memory['day 0']:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    return dict.fromkeys(sorted(name for name in memory["times"] if name), first)
