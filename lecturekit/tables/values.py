"""Columns of text as numbers, truth values or labels."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from ..errors import LecturekitError

MISSING = {"", "NA", "<NA>"}
# In a column of labels these could be real levels, such as a treatment called None.
MISSING_NUMBER = MISSING | {"NaN", "nan", "N/A", "n/a", "#N/A", "NULL", "null", "None", "."}
TRUTH = {"true": True, "false": False}
UNDECIDED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: a thousand and more, or one?
GROUPING = " \u00a0\u202f'’"


def pattern(decimal: str) -> re.Pattern[str]:
    point, group = re.escape(decimal), "[" + GROUPING + ("," if decimal == "." else ".") + "]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)"
    return re.compile(rf"[-+]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?", re.ASCII)


NUMBER = {decimal: pattern(decimal) for decimal in ".,"}
PLAIN = re.compile(r"[-+.,\deE\n]*")
UNIT = re.compile(r"^([-+]?)[$€£¥]\s*|\s*[%$€£¥]$")


def bare(cell: str) -> str:
    """A number without its currency or per cent sign."""
    return UNIT.sub(r"\1", cell.strip().replace("−", "-"))


def is_number(cell: str) -> bool:
    cell = bare(cell)
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def convert(
    cells: pd.DataFrame, sep: str, decimal: str | None, missing: list[str], labels: Collection[str]
) -> pd.DataFrame:
    table, numeric, marks = {}, {}, {}
    for name, column in cells.items():
        absent = {"", *missing} if name in labels else MISSING | set(missing)
        table[name] = as_labels(column.where(~column.isin(absent)), name in labels)
        present = column[~column.isin(MISSING_NUMBER | absent)]
        if name not in labels and (digits := as_digits(present)) is not None:
            numeric[name], marks[name] = (present, digits), possible_marks(digits, decimal)
    # One column that shows which mark is the decimal one settles it for the others.
    shown = {mark for found in marks.values() if len(found) == 1 for mark in found}
    for name, (present, digits) in numeric.items():
        mark = choose_mark(digits, marks[name], shown, sep)
        table[name] = without_codes(as_numbers(digits, mark, present), missing).reindex(cells.index)
    return pd.DataFrame(table)


def without_codes(numbers: pd.Series, missing: list[str]) -> pd.Series:
    """The code -99 also stands for -99.0 and -99,00."""
    codes = pd.to_numeric([bare(code).replace(",", ".") for code in missing], errors="coerce")
    return numbers[~numbers.isin(codes)]


def as_labels(column: pd.Series, as_written: bool) -> pd.Series:
    found = column.dropna().unique()
    if not len(found):
        return column.astype(float)
    if not as_written and all(label.lower() in TRUTH for label in found):
        column = column.map({label: TRUTH[label.lower()] for label in found})
    return column.infer_objects()


def as_digits(present: pd.Series) -> pd.Series | None:
    """The bare numbers of a column, or None if it holds labels."""
    sample = present.drop_duplicates().iloc[:1000]
    if 2 * sum(map(is_number, sample)) < max(len(sample), 1):
        return None
    if sample.str.fullmatch(r"\d{16,}").all():  # IDs, which a float would round into one another
        return None
    if PLAIN.fullmatch("\n".join(present)):
        return present
    units = present.map(lambda cell: re.sub("[^%$€£¥]", "", cell))
    if (odd := units != units.mode()[0]).any():
        raise not_a_number(present[odd], "isn't written like the others")
    return present.map(bare)


def possible_marks(digits: pd.Series, decimal: str | None) -> list[str]:
    """The decimal marks under which every cell is a number."""
    values = digits.tolist()
    marks = [mark for mark in decimal or ".," if all(map(NUMBER[mark].fullmatch, values))]
    if not marks:
        failures = (digits[[not NUMBER[m].fullmatch(v) for v in values]] for m in decimal or ".,")
        odd = min(failures, key=len)
        mixed = is_number(odd.iloc[0])
        raise not_a_number(odd, "has the other decimal mark" if mixed else "isn't a number")
    return marks


def choose_mark(digits: pd.Series, marks: list[str], shown: set[str], sep: str) -> str:
    if len(marks) == 1 or not re.search("[.,]", text := "".join(digits)):
        return marks[0]
    mark = "." if "." in text else ","
    # Three decimals in every row, with the mark that goes with this separator, is no accident.
    usual = mark == ("," if sep == ";" else ".")
    everywhere = all(map(UNDECIDED.fullmatch, digits))
    unopposed = not shown and (everywhere or not sep)  # a workbook has no separator
    if shown == {mark} or (usual and (unopposed or sep == ",")):
        return mark
    if len(shown) == 1 and not everywhere:
        return next(iter(shown))
    odd = digits[digits.str.contains(mark, regex=False)]
    raise LecturekitError(
        f"In column {digits.name!r}, the {mark!r} in {odd.iloc[0]!r} on line {odd.index[0]} could "
        "mark decimals or thousands. Say which is the decimal mark: decimal='.' or decimal=','."
    )


def as_numbers(digits: pd.Series, decimal: str, written: pd.Series) -> pd.Series:
    other = "," if decimal == "." else "."
    text = "\n".join(digits).translate(str.maketrans(decimal, ".", GROUPING + other))
    whole = not re.search(r"[.eE]|\d{19}", text)
    values = np.array(list(map(int if whole else float, text.split("\n"))), "i8" if whole else "f8")
    return pd.Series(values / 100 if "%" in written.iloc[0] else values, digits.index)


def not_a_number(odd: pd.Series, fault: str) -> LecturekitError:
    cell = odd.iloc[0]
    return LecturekitError(
        f"Column {odd.name!r} is mostly numbers, but {cell[:40]!r} on line {odd.index[0]} {fault}. "
        f"Correct it in the file; or pass missing=[{cell[:40]!r}] if it means that the value is "
        f"missing, skip=[{odd.index[0]}] if that line isn't data, or labels=[{odd.name!r}] if the "
        "column holds labels."
    )
