"""When each row was observed. A gap in a series is kept or refused, and never closed up."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..errors import LecturekitError, rows
from ..formula import dates
from ..formula.columns import NUMERIC
from .inputs import Sample

ROW_ORDER = "the order of the rows"
SLACK = 0.15  # of a step, since months may be written as 0.08 or 0.09 of a year
CONSECUTIVE = "If each row really is one step after the last, pass order=range(len(data))."


@dataclass(frozen=True, eq=False)
class Timeline:
    name: str
    times: np.ndarray  # for each row used, the whole steps since the earliest

    @cached_property
    def in_order(self) -> np.ndarray | slice:
        """What puts the rows in time order."""
        return slice(None) if (np.diff(self.times) > 0).all() else np.argsort(self.times)

    @property
    def skipped(self) -> int:
        return int(self.times.max() + 1 - len(self.times))

    @cached_property
    def steps(self) -> np.ndarray | int:
        """From each row to the next in time."""
        return np.diff(self.times[self.in_order]) if self.skipped else 1

    def of_rows(self, rows: np.ndarray) -> "Timeline":
        return Timeline(self.name, self.times[rows] - self.times[rows].min())

    @property
    def words(self) -> str:
        order = self.name if self.name == ROW_ORDER else f"the order of {self.name}"
        return order + (f", allowing for {self.skipped} missing from it" if self.skipped else "")


def read_timeline(order: Any, sample: Sample, known: Timeline | None = None) -> Timeline:
    """From `order`; or else the one that is `known`; or else from the rows' places in the table."""
    if order is None:
        return known or checked_row_order(sample)
    if isinstance(order, str) and (ranked := re.fullmatch(r"rank\((.+)\)", order)):
        whole = Sample.of(sample.table).column(ranked[1], "order")  # a row left out stays a gap
        ranks = np.full(len(whole), np.nan)
        ranks[whole.notna()] = np.unique(as_numbers(whole.dropna()), return_inverse=True)[1]
        order = pd.Series(ranks, whole.index, name=whole.name)
    column = sample.column(order, "order")
    if column.isna().any():
        raise LecturekitError(
            f"{column.name} is missing in {rows(column.index[column.isna()])}, and every row needs "
            "its time. Fill it in, or drop those rows and fit again."
        )
    if column.duplicated().any():
        raise LecturekitError(
            f"{column.name} repeats an earlier time in {rows(column.index[column.duplicated()])}, "
            "and a series has one row for each. If these are several series, say which rows "
            "belong together, with fit.robust(cluster=...). If time is in two columns, join "
            "them: order=12 * data['year'] + data['month']."
        )
    if (times := steps_of(column)) is None:
        raise LecturekitError(
            f"{column.name} isn't evenly spaced, even allowing for gaps. Round it to a common "
            f"step; or to take each row as one step, pass order={f'rank({column.name})'!r}."
        )
    return Timeline(str(column.name), times)


def row_order(sample: Sample) -> Timeline:
    """An incomplete row counts, as a gap."""
    places = np.flatnonzero(sample.kept)
    return Timeline(ROW_ORDER, places - places[0])


def checked_row_order(sample: Sample) -> Timeline:
    """Refuse to take the rows as consecutive if the table itself shows that they aren't."""
    timeline = row_order(sample)
    columns = {repr(name): column for name, column in sample.columns()}  # by the code for each
    index = sample.used.index
    if index.dtype.kind in "iu" and index.is_monotonic_increasing:  # it shows any dropped rows
        columns["data.index"] = index.to_series()
    clocks = [code for code in columns if is_clock(columns[code])]
    # Dates and years have the last word, since other numbers may only count the rows.
    calendars = [code for code in clocks if is_calendar(columns[code])]
    for code, column in columns.items():
        if not calendars and is_stacked(column):
            raise LecturekitError(
                f"The rows would be taken as one series, but {code} repeats, as it does when there "
                "are several. Say which rows belong together, with fit.robust(cluster=...). "
                + CONSECUTIVE
            )
    for code in calendars or clocks:
        times = steps_of(columns[code])
        if times is None or not np.array_equal(np.abs(times - times[0]), timeline.times):
            raise LecturekitError(
                f"The rows would be taken as evenly spaced and in time order, but {code} shows "
                f"gaps or another order. If that is the time, pass order={code}. {CONSECUTIVE}"
            )
    return timeline


def is_clock(column: pd.Series) -> bool:
    """Whether it could give each row's time: dates, or numbers that are mostly one step apart."""
    if column.dtype.kind not in "iuf":
        return not column.hasnans and dates.holds_dates(column) and column.is_unique
    gaps = np.diff(np.sort(column.to_numpy(dtype=float)).clip(-1e300, 1e300))
    # A missing value makes the least gap NaN, which isn't above 0.
    return bool(gaps.min() > 0 and np.mean(np.abs(gaps / np.median(gaps) - 1) < SLACK) > 0.6)


def is_calendar(column: pd.Series) -> bool:
    """Whether it holds dates, or what may well be years."""
    if column.dtype.kind not in "iuf":
        return dates.holds_dates(column)
    return bool(1600 <= column.min() < column.max() <= 2200)


def is_stacked(column: pd.Series) -> bool:
    """Whether dates repeat, or years come round again. In one series, only months and such do."""
    if column.hasnans or not is_calendar(column) or column.is_unique:
        return False
    if column.dtype.kind not in "iuf":
        return True
    is_sorted = column.is_monotonic_increasing or column.is_monotonic_decreasing
    return not is_sorted and is_clock(column.drop_duplicates())


def steps_of(column: pd.Series) -> np.ndarray | None:
    values = as_numbers(column)
    if infer_dtype(column) in NUMERIC and is_code(values):
        name = column.name
        raise LecturekitError(
            f"{name} looks like a code, as 202412, 2024.4 and 0959 are, and as a number it would "
            "jump at each new year or hour. If no time is missing, pass "
            f"order={f'rank({name})'!r}. Otherwise split it and count the steps, as in order=4 * "
            "year + quarter, or 12 * year + month. For whole dates, use "
            f"pd.to_datetime(data[{name!r}].astype(str), format='%Y%m%d'); and if the jumps are "
            f"real, pd.to_timedelta(data[{name!r}], 'D')."
        )
    return whole_steps(values)


def is_code(values: np.ndarray) -> bool:
    """Whether the last digits start again early, as months do at 12 and minutes at 59."""
    gaps = np.diff(np.sort(values))
    jump = 2.5 * np.median(gaps)  # a code skips at least two values at the end of each round
    is_too_short = values.max() < 1000 and not np.any(values % 1)  # to hold an hour or a year
    if is_too_short or gaps.max() < jump:
        return False
    for base in [1, 10, 100, 1000]:
        first, last = np.divmod(values, base)
        if np.ptp(first) > 0 and 0 < last.max() < 0.6 * base and base - np.ptp(last) > jump:
            return True
    return False


def as_numbers(column: pd.Series) -> np.ndarray:
    if infer_dtype(column) in NUMERIC:
        return column.to_numpy(dtype=float)
    if infer_dtype(column) == "timedelta64":
        return (column / dates.DAY).to_numpy()
    return dates_as_numbers(dates.as_dates(column))


def dates_as_numbers(moments: pd.Series) -> np.ndarray:
    """In months, working days or days, whichever they are evenly spaced in."""
    days = ((moments - moments.min()) / dates.DAY).to_numpy(dtype=float)
    step = np.diff(np.unique(days)).min(initial=np.inf)
    if step >= 27.5 and (days % step).any():
        return np.round(days / (365.25 / 12))
    if step == 1 and days.max() > 7 and (moments.dt.day_of_week < 5).all():
        calendar = moments.dt.tz_localize(None).to_numpy().astype("datetime64[D]")
        return np.busday_count(calendar.min(), calendar).astype(float)
    return days


def whole_steps(values: np.ndarray) -> np.ndarray | None:
    """Distinct values as whole steps from the least. None if they aren't on a common grid."""
    in_order = np.argsort(values, kind="stable")
    gaps = np.diff(values[in_order])
    if not gaps.size or not np.isfinite(gaps).all() or gaps.min() == 0:
        return None
    usual = np.quantile(gaps, 0.1, method="lower")  # so that one slip can't set the step
    steps = gaps / gaps[np.abs(gaps / usual - 1) < 0.4].mean()
    if np.abs(steps - steps.round().clip(1)).max() > SLACK or steps.sum() > 10 * len(values):
        return None
    times = np.zeros(len(values), dtype=int)
    times[in_order[1:]] = np.cumsum(steps.round())
    return times
