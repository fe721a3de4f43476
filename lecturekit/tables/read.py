"""A table from a file, as people and spreadsheets really save them.

source.py fetches the text. Its first lines settle the separator (lines.py and aligned.py), the
names (header.py) and how numbers are written (values.py). pandas then reads the rows (body.py),
values.py checks each column, and totals.py looks for rows that only sum up others. Each step
refuses what it would have to guess.
"""

import re
from collections.abc import Collection, Iterable
from typing import Any

import pandas as pd

from ..errors import LecturekitError, check_choice
from ..labels import listed
from . import aligned, lines
from .body import Body, check_widths
from .header import find_header
from .limits import MAX_COLUMNS, check_limit
from .source import text_of
from .totals import check_totals
from .values import Options, read_values

# How a row begins if R has put its name or number first. A time of day may be the extra cell.
ROW_NAME = re.compile(
    rb"""(?x) "                             # a name in quotation marks
    | [A-Za-z] .* \t                        # a bare name, in a row with tabs
    | \s* [01] [ \t;|] (?! .* \d:\d\d )     # the number 0 or 1, in a row with no time of day
    """
)


def read_table(
    source: Any,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | bool | None = None,
    skip: int | Iterable[int] | None = None,
    missing: str | Iterable[str] = (),
    labels: str | Iterable[str] = (),
    flags: str | Iterable[str] = (),
    keep: int | Iterable[int] = (),
    index: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> pd.DataFrame:
    """Read CSV, TSV, aligned text or xlsx from a path, an open file or an ipywidgets upload.

    Parameters
    ----------
    source : path, open file or ipywidgets upload
        Start with no options: if one is needed, the error says which.
    sep, decimal : str, optional
        What stands between the cells, and the decimal mark.
    header : int or False, optional
        The line of the column names, counted from 1; False if there are none.
    skip : int or list of int, optional
        The lines to ignore.
    missing : str or list of str
        Further codes for a missing value.
    labels : str or list of str
        The columns to keep as text.
    flags : str or list of str
        Marks to drop from numbers, such as the b of 7.1 b.
    keep : int or list of int
        Lines that are observations, although they look like totals.
    index : str, optional
        The column that names the rows.
    sheet : str, optional
        Of a workbook.
    encoding : str
        Of a text file.

    Returns
    -------
    DataFrame
        A column of numbers or of labels for each one in the file.

    References
    ----------
    Lesson 13, and docs/files.md.

    Examples
    --------
    >>> from io import StringIO
    >>> lk.read_table(StringIO("Plot yields\\n\\nx;y\\n1;2,5\\n2;NA\\n"))["y"].tolist()
    [2.5, nan]
    """
    check_choice("decimal mark", decimal, [None, ".", ","])
    skip = [] if skip is None else listed(skip)
    keep = listed(keep)
    if not all(type(line) is int for line in [header or 0, *skip, *keep]):
        raise LecturekitError("header, skip and keep are line numbers: header=3, skip=[4, 20].")
    text, sep = separated(source, sep, skip, sheet, encoding)
    # It takes the number of columns to tell notes from rows. But in a short file the notes are
    # among the first rows, so read those again once the notes are gone.
    names, _ = names_and_data(text, sep, header, skip)
    text = lines.without_notes(text, sep, len(names))
    names, data = names_and_data(text, sep, header, skip)
    columns = [name or f"column_{j}" for j, name in enumerate(names, start=1)]
    for name in columns:
        if columns.count(name) > 1:
            raise LecturekitError(
                f"Two columns are called {name!r}. "
                "Rename one in the file, or pass header= if that line isn't the names."
            )
    codes = list(map(str, listed(missing)))
    options = Options(sep, decimal, codes, listed(labels), listed(flags))
    for name in options.labels:
        check_choice("column", name, columns)

    first = min(data)
    cells = [row[: len(names)] for row in data.values()]
    top = pd.DataFrame(cells, index=check_widths(data.items(), columns), columns=columns)
    table = read_values(Body(text, sep, columns, first, width=len(data[first])), top, options)
    for name in set(columns).difference(names):  # those that have no name in the file
        # Drop an empty margin, or the row numbers that R and pandas write.
        if table[name].isna().all() or (header is not False and counts_rows(table[name])):
            del table[name]
    check_totals(table, keep)
    return table.reset_index(drop=True) if index is None else with_index(table, index)


def separated(
    source: Any,
    sep: str | None = None,
    skip: Collection[int] = (),
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> tuple[bytes, str]:
    """The file's text, in which lines that hold no data are empty, and its separator."""
    text, stated_sep = text_of(source, sheet, encoding)
    if skip:
        text = lines.without_lines(text, skip)
    sep = stated_sep or sep or lines.separator(text)
    if not re.fullmatch(r"[\t !#-~]", str(sep)):  # a tab, or any printable ASCII character but "
        raise LecturekitError(
            "sep is one plain character, such as ';', '\\t', or ' ' for aligned text."
        )
    if sep == " ":
        text = aligned.with_names_uncommented(text)
    text = lines.without_filler(text, sep)
    # If a cell is empty or holds a space, only its place in the line shows its column.
    if sep == " " and not aligned.splits_at_spaces(text) and (tabbed := aligned.with_tabs(text)):
        return lines.without_filler(tabbed, "\t"), "\t"
    return text, sep


def names_and_data(
    text: bytes, sep: str, header: int | None, skip: Collection[int]
) -> tuple[list[str], lines.Rows]:
    """The names, with "" for a column that has none, and the first rows below them.

    `header` is the line of the names; None to look for it; or False, which counts as line 0.
    """
    top = lines.top_rows(text, sep, lines.TOP + (header or 0))
    if header is None:
        header = find_header(top, skip) if top else 0
    data = {line: cells for line, cells in top.items() if line > header}
    if not data or (header is not False and header not in top):
        raise LecturekitError(
            "The file has no rows of data under its names. Check that it is the one you meant, "
            "and that header=, if you gave it, is the line of the names."
        )
    first_line = min(data)
    first = data[first_line]
    check_limit(len(first), MAX_COLUMNS, "columns")
    if header is False:
        return [""] * len(first), data
    names = [" ".join(name.split()) for name in top[header]]
    while len(names) > 1 and not names[-1]:  # left by separators at the end of the line
        names.pop()
    # R writes no name over its row names, so its rows have one cell more than its header.
    if len(first) == len(top[header]) + 1 and any(cells[-1] for cells in data.values()):
        as_written = text.split(b"\n", first_line + 1)[first_line]
        if ROW_NAME.match(as_written):
            names.insert(0, "")
    return names, data


def counts_rows(column: pd.Series) -> bool:
    """Whether it counts up from 0 or 1."""
    return column.dtype == int and column.iloc[0] in (0, 1) and column.diff()[1:].eq(1).all()


def with_index(table: pd.DataFrame, name: str) -> pd.DataFrame:
    check_choice("column", name, table)
    unusable = table[name].isna() | table[name].duplicated()
    if unusable.any():
        raise LecturekitError(
            f"Column {name!r} can't name the rows, because line {unusable.idxmax()} has no name or "
            "repeats one. Give each row a name of its own in the file, or leave out index=."
        )
    return table.set_index(name)
