"""Which row is the header, and which rows are data."""

import re
from itertools import pairwise

import pandas as pd

from ..errors import LecturekitError, listing
from .limits import MAX_CELLS, MAX_COLUMNS, check_limit
from .values import MISSING_NUMBER, is_number

Row = tuple[int, list[str]]  # a line's number, and its cells
RULE = re.compile(r"[-=+|: ]*(---|===)[-=+|: ]*")
TOTAL = re.compile(r"(?i)(grand |overall )?(totals?|sum|mean|median|average) ?(\(.*\))?:?")
TIMESTAMP = re.compile(r"\d-\d\d \d\d:\d\d")


def arrange(rows: list[Row], header: int | None, sep: str) -> pd.DataFrame:
    """The data as text under their names, indexed by line. `sep` is empty for a workbook."""
    rows = [(number, [cell.strip() for cell in cells]) for number, cells in rows]
    rows = [row for row in rows if any(row[1]) and not RULE.fullmatch("".join(row[1]))]
    if len(rows) < 2:
        raise LecturekitError("The file has no rows of data. Check that it is the one you meant.")
    check_limit(max(used(cells) for _, cells in rows), MAX_COLUMNS, "columns")
    if header is False:
        names, body = [f"column_{j + 1}" for j in range(max(used(c) for _, c in rows))], rows
    else:
        numbers = [number for number, _ in rows]
        if header is not None and header not in numbers[:-1]:
            raise LecturekitError(f"Line {header} is empty or has no data below it. Check header=.")
        at = find_header(rows) if header is None else numbers.index(header)
        names, body = [" ".join(name.split()) for name in rows[at][1]], rows[at + 1 :]
    body = without_notes(body) if len(names) > 1 else body
    if not body:
        raise LecturekitError("The file has no rows of data. Check that it is the one you meant.")
    if all(used(cells) <= len(names) + 1 == len(cells) for _, cells in body) and numbered(
        body, sep
    ):
        names = ["", *names]  # R's write.table gives the row names no heading
    check_widths(names, body, ragged=not sep)
    width = max(used(names), *(used(cells) for _, cells in body))
    check_limit(width * len(body), MAX_CELLS, "cells")
    grid = [(cells + [""] * (width - len(cells)))[:width] for _, cells in body]
    return named(pd.DataFrame(grid, [number for number, _ in body], dtype=object), names)


def check_totals(cells: pd.DataFrame) -> None:
    """A row of totals or means near the foot would be taken for an observation."""
    for name, column in cells.items():
        for line, cell in column.tail(8).items():
            if TOTAL.fullmatch(cell) and (column == cell).sum() == 1:  # a true level would recur
                raise LecturekitError(
                    f"Line {line}, {cell!r}, looks like a summary and not an observation. To leave "
                    f"out the lines from there on, pass skip={cells.loc[line:].index.tolist()}; to "
                    f"keep them, labels=[{name!r}]."
                )


def used(cells: list[str]) -> int:
    """The number of cells up to the last that isn't empty."""
    count = len(cells)
    while count and not cells[count - 1]:
        count -= 1
    return count


def filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def find_header(rows: list[Row]) -> int:
    """The row that has words over the columns of numbers."""
    top = [cells for _, cells in rows[:60]]
    below = pd.DataFrame(dict(enumerate(cells)) for cells in top[len(top) // 2 :]).fillna("")
    numeric = [j for j in below if below[j].map(is_number).sum() > below[j].map(is_word).sum()]
    width = int((below != "").sum(axis=1).median())
    least = max(width - 1, min(width, 2))
    # Over a single column, the empty heading of the row numbers counts as a name.
    full = [i for i, c in enumerate(top[:-1]) if filled(c) + (width == 2 and not c[0]) >= least]
    full = [i for i in full if not top[i][0].startswith("# ")] or full or [0]
    words = {i: sum(is_word(top[i][j]) for j in numeric if j < len(top[i])) for i in full}
    if not numeric:
        return full[0]
    if len(years := [i for i in full if are_years(top[i])]) == 1:
        words[years[0]] = len(numeric)
    best = [i for i in full if words[i] == max(words.values())]
    best = [i for i in best if filled(top[i]) == max(filled(top[k]) for k in best)]
    at, first_line = best[0], rows[full[0]][0]
    for earlier, later in pairwise(best):
        if rows[later][0] - rows[earlier][0] > later - earlier == 1 and earlier == at:
            at = later  # an empty line sets a title apart
        elif later == at + 1 and words[at]:
            a, b = rows[at][0], rows[later][0]
            raise LecturekitError(
                f"The column names could be on line {a} or on line {b}. Pass header={b} if line "
                f"{a} is a title, or skip=[{b}] if line {b} holds units or notes."
            )
    numbers = [number for number, _ in rows[at : at + 3]]
    set_apart = len(numbers) == 3 and numbers[1] - numbers[0] > numbers[2] - numbers[1]
    if set_apart and used(top[at]) == len(top[at]) - 1 == used(top[at + 1]) - 1:
        raise LecturekitError(
            f"Line {numbers[0]} could be a title or the column names. Give the number of the line "
            f"that has the names: header={numbers[0]} or header={numbers[1]}."
        )
    data_above = [i for i in full if i < at and not words[i] and filled(top[i]) >= width]
    if not words[at] or len(data_above) > 1 or data_above and rows[at][0] - 1 == rows[at - 1][0]:
        raise LecturekitError(
            f"Line {first_line} looks like data and not like column names. Pass header=False if "
            "there are no names, or give the number of the line that has them, as in "
            f"header={rows[at][0]}."
        )
    return at


def are_years(cells: list[str]) -> bool:
    """Whether a row's numbers are evenly spaced years, as in the header country, 2019, 2020."""
    numbers = [cell for cell in cells if is_number(cell)]
    if not all(re.fullmatch(r"(18|19|20)\d\d", cell) for cell in numbers):
        return False
    return {int(b) - int(a) for a, b in pairwise(numbers)} in ({1}, {5}, {10}, {-1})


def is_word(cell: str) -> bool:
    return cell not in MISSING_NUMBER and not is_number(cell)


def without_notes(body: list[Row]) -> list[Row]:
    """Drop # comments, and any lines of text alone that follow the table after an empty line."""
    body = [row for row in body if not (row[1][0].startswith("# ") and filled(row[1]) == 1)]
    for i in range(len(body) - 1, 0, -1):
        if filled(body[i][1]) > 1 or not is_word("".join(body[i][1])):
            break
        if body[i][0] > body[i - 1][0] + 1:
            return without_notes(body[:i])
    return body


def numbered(body: list[Row], sep: str) -> bool:
    """Whether the first cells are row names. With commas, 1,2,5 might as well be 1 and 2.5."""
    firsts = [cells[0] for _, cells in body]
    distinct = len(set(firsts)) == len(firsts) and any(cells[-1] for _, cells in body)
    counting = all(map(str.isdecimal, firsts)) and sep != ","
    if sep == " " and TIMESTAMP.search(" ".join(body[0][1])):
        return False  # the extra cell is the time of day
    return distinct and bool(sep) and (counting or all(map(is_word, firsts)) and sep in "\t ")


def check_widths(names: list[str], body: list[Row], ragged: bool) -> None:
    """A row with too many or too few cells would put values under the wrong names."""
    least = 0 if ragged else used(names)
    beyond = [number for number, cells in body if used(cells) > used(names)]
    # Cells beyond the last name make a column of their own only if the header leaves room for it.
    most = len(names) if len(beyond) > len(body) / 2 else used(names)
    for number, cells in body:
        if len(cells) < least or used(cells) > most:
            raise LecturekitError(
                f"Line {number} has {max(used(cells), min(len(cells), least))} cells, but there "
                f"are {used(names)} column names ({listing(filter(None, names), 6)}). Look there "
                f"for a missing or stray separator, or pass skip=[{number}]. If the names are "
                "wrong, pass sep= or header=."
            )


def named(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    kept: dict[str, pd.Series] = {}
    for j, column in table.items():
        name = names[j] if j < len(names) else ""
        if not name:  # a margin, or the row numbers that R and pandas write
            first = not kept and all(map(str.isdecimal, column))
            counting = first and column.astype(float).diff().fillna(1).eq(1).all()
            if not column.any() or counting and int(column.iloc[0]) <= 1:
                continue
            name = f"column_{j + 1}"
        if name in kept:
            raise LecturekitError(
                f"Two columns are called {name!r}; the second is column {j + 1}. "
                "Rename one in the file, or pass header= if that line isn't the names."
            )
        kept[name] = column
    return pd.DataFrame(kept)
