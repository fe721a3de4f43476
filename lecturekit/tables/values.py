"""Columns as numbers, truth values or labels."""

import re
from dataclasses import dataclass

import pandas as pd

from ..errors import LecturekitError
from .body import END, Body
from .spelling import (
    FLAGGED,
    MISSING,
    MISSING_NUMBER,
    NUMBER,
    SHAPES,
    UNDECIDED,
    holds_numbers,
    is_number,
)

SAMPLE = 1000  # distinct values that settle what a column holds
LONG_ID = 1e15  # from here on, a number may be an ID, whose last digits a float would lose
SHEET_ERRORS = ["#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"]
TRUTH = {"true": True, "false": False}
MOST_STRAYS = 3  # other values beside TRUE and FALSE. So few are slips, and more make it labels
# What pandas can turn into a number by itself, which a date such as 1.2.2020 is not.
PLAIN = re.compile(
    r"""(?x) (?! \d\d? \. \d\d? \. | \d{16} )   # neither a date nor a long ID
    [-+]? [\d.,' ]+                             # digits, with marks for decimals and thousands
    (?: [eE] [-+]? \d+ )?                       # an exponent
    """
)
NO_MARK = "\x01"  # as pandas' decimal mark, it leaves any column with a point or a comma as text


@dataclass
class Options:
    """What is known of how the file writes its values."""

    sep: str
    decimal: str | None
    missing: list[str]
    labels: list[str]
    flags: list[str]

    def present(self, cells: pd.Series) -> pd.Series:
        """Without the cells that would be missing in a column of numbers."""
        return cells[~cells.isin(MISSING_NUMBER + self.missing)]


def read_values(body: Body, top: pd.DataFrame, options: Options) -> pd.DataFrame:
    """The table, indexed by line. `top` has its first rows as text, and settles how to read it."""
    # All the cells in one Series, indexed by line (level 0) and by column (level 1).
    cells = options.present(top.drop(columns=options.labels).stack()).astype(object)
    options.decimal = options.decimal or decimal_mark(cells.droplevel(1), options.sep)
    # The columns that pandas can read as numbers, each with its cells run together.
    plain = {
        name: "".join(column)
        for name, column in cells.groupby(level=1)
        if all(map(PLAIN.fullmatch, column))
    }
    marks = set(".,' ").intersection("".join(plain.values())) - {options.decimal}
    # Any mark but the decimal one is for thousands, and pandas can take only one.
    table = read_plain(body, set(plain), thousands=min(marks, default=None), options=options)
    # The code -99 also stands for -99.0 and -99,00.
    codes = pd.to_numeric([code.replace(",", ".") for code in options.missing], errors="coerce")
    for name, column in table.items():
        if column.dtype == object:
            table[name] = convert(column, options)
        for code in codes:
            if table[name].dtype.kind in "if":
                table[name] = table[name].mask(table[name] == code)
    return table


def read_plain(
    body: Body, plain: set[str], thousands: str | None, options: Options
) -> pd.DataFrame:
    """Numbers in those of the `plain` columns that stay plain to the end, and text in the rest."""
    missing = MISSING_NUMBER + options.missing
    if thousands:
        # pandas drops this mark wherever it stands, and would read 1,5 as 15.
        shapes = body.table(set(), as_shapes=True)
        is_sound = NUMBER[options.decimal or "."].fullmatch
        plain = {
            name for name in plain if all(map(is_sound, set(shapes[name].values) - set(missing)))
        }
    table = body.table(
        plain,
        decimal=options.decimal or NO_MARK,
        thousands=thousands,
        na_values=dict.fromkeys(plain, missing),
    )
    numeric = [name for name in plain if table[name].dtype.kind in "if"]
    sound = {name for name in numeric if table[name].abs().max() < LONG_ID}
    if sound == plain:
        return table
    # Some columns weren't plain further down, so read again with those left as text.
    return read_plain(body, sound, thousands, options)


def decimal_mark(cells: pd.Series, sep: str) -> str | None:
    """The mark under which more of the cells are numbers, or None if no cell has a mark."""
    marked = cells[cells.str.contains("[.,]")]
    points = marked.str.fullmatch(NUMBER["."]).sum()
    commas = marked.str.fullmatch(NUMBER[","]).sum()
    if points != commas:
        return "." if points > commas else ","
    for line, cell in marked.items():
        # Where commas separate the cells, a point is the decimal mark.
        if UNDECIDED.fullmatch(cell) and (sep != "," or "," in cell):
            raise LecturekitError(
                f"The mark in {cell!r} on line {line} could be for decimals or thousands. "
                "Say which is the decimal mark: decimal='.' or decimal=','."
            )
    return "." if points else None


def convert(column: pd.Series, options: Options) -> pd.Series:
    """A column of text as what it holds. Each distinct value is looked at once."""
    codes, _ = pd.factorize(column)  # for each row, the number of its distinct value
    distinct = column[~pd.Index(codes).duplicated()]  # by the line where each first appears
    mark = options.sep + END  # which a cell that spans lines has picked up
    tidy = [cell.replace(mark, "").strip() for cell in distinct.tolist()]
    cells = pd.Series(tidy, index=distinct.index, dtype=object, name=column.name)
    present = options.present(cells)
    sample = present.head(SAMPLE)
    if column.name in options.labels:
        values = cells.mask(cells.isin(["", *options.missing]))
    elif holds_numbers(sample.str.rstrip(" ".join(options.flags))):
        values = as_numbers(present, options)
    elif holds_truths(sample):
        values = present.str.lower().map(TRUTH)
    else:
        refuse_any(present[present.isin(SHEET_ERRORS)], "holds labels", "is a spreadsheet's error")
        values = cells.mask(cells.isin(MISSING + options.missing))
    # Put back the missing values, and then give each row the value that its text stands for.
    values = values.reindex(cells.index).astype(object).infer_objects()
    return values.take(codes).set_axis(column.index)


def holds_truths(cells: pd.Series) -> bool:
    """Whether all are TRUE or FALSE. If both occur, with a few other values, it refuses those."""
    words = cells.str.lower()
    odd = cells[~words.isin(TRUTH)]
    if set(words) >= set(TRUTH) and len(odd) <= MOST_STRAYS:
        refuse_any(odd, "holds TRUE and FALSE", "is neither")
    return odd.empty and not cells.empty


def as_numbers(cells: pd.Series, options: Options) -> pd.Series:
    """Cells such as 1 234,5 or $12 or 15% as numbers. All must have the same unit."""
    decimal = options.decimal or decimal_mark(cells, options.sep) or "."
    bare = cells.tolist()
    for flag in options.flags:  # a minus sign in front is never a flag
        before = flag.lstrip("-−")
        bare = [cell.removeprefix(before).removesuffix(flag).strip() for cell in bare]
    # As one text, the cells are handled far more quickly than one at a time.
    text = "\0".join(bare)
    shapes = pd.Index(text.encode().translate(SHAPES).split(b"\0"))
    # It is enough to check one example of each shape.
    examples = pd.Series(bare, index=cells.index, dtype=object, name=cells.name)[
        ~shapes.duplicated()
    ]
    units = examples.str.replace("[^%$€£¥]+", "", regex=True)
    is_sound = examples.str.fullmatch(NUMBER[decimal]) & (units == units.mode()[0])
    refuse_any(examples[~is_sound], "is mostly numbers", "isn't a number")
    # Drop the units and the marks for thousands.
    digits = re.sub(rf"[^-+\deE{decimal}\0]", "", text.replace("−", "-"))
    numbers = pd.to_numeric(digits.replace(decimal, ".").split("\0"))
    return pd.Series(numbers / 100 if "%" in cells.iloc[0] else numbers, cells.index)


def refuse_any(odd: pd.Series, column_is: str, fault: str) -> None:
    """Raise an error about the first of the `odd` cells, if there are any."""
    for line, cell in odd.items():
        advice = f"missing=[{cell!r}] if it means that the value is missing"
        if is_number(cell):
            fault = "has another unit or decimal mark"
        elif FLAGGED.fullmatch(cell):
            flags = {
                match["before"] or match["after"] for match in map(FLAGGED.fullmatch, odd) if match
            }
            advice = f"flags={sorted(flags)} to drop such marks if they don't change the value"
        raise LecturekitError(
            f"Column {odd.name!r} {column_is}, but {cell!r} on line {line} {fault}. Correct it in "
            f"the file; or pass {advice}, skip=[{line}] if that line isn't data, or "
            f"labels=[{odd.name!r}] if the column holds labels."
        )
