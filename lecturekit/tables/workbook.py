"""One sheet of an xlsx workbook as CSV, so that every file takes the same path from here."""

import csv
import re
from io import BytesIO, StringIO
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries

from ..errors import LecturekitError, check_choice
from .limits import MAX_CELLS, MAX_UNPACKED, check_limit
from .lines import TOP
from .spelling import UNDECIDED

# In a sheet's XML, merged cells are listed as <mergeCell ref="A2:A5"/>.
MERGED = re.compile(r"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)["']""")
# A cell with a formula but no value, such as <c r="C2"><f>A2*B2</f><v/></c>.
UNCOMPUTED = re.compile(r'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def as_csv(content: bytes, name: str | None) -> str:
    """Each row of the sheet is one line, so that messages give the sheet's own row numbers."""
    file = StringIO()
    try:
        csv.writer(file).writerows(read_sheet(content, name))
    except LecturekitError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part happens to raise
        raise LecturekitError(
            f"The file isn't a readable xlsx workbook ({error}). Save it again, as .xlsx or CSV."
        ) from None
    return file.getvalue()


def read_sheet(content: bytes, name: str | None) -> list[list[str]]:
    reader = ExcelReader(BytesIO(content), read_only=True, data_only=True)
    unpacked = sum(part.file_size for part in reader.archive.infolist())
    check_limit(unpacked, MAX_UNPACKED, "bytes once it is unpacked")
    reader.read()
    sheet = choose_sheet(reader.wb, name)
    # In read-only mode, which spares memory, merged cells and formulas show only in the XML.
    paths = {entry.name: link.target for entry, link in reader.parser.find_sheets()}
    xml = reader.archive.read(paths[sheet.title]).decode()
    if cell := UNCOMPUTED.search(xml):
        raise LecturekitError(
            f"Cell {cell[1]} holds a formula that has never been worked out. "
            "Open the workbook in a spreadsheet program, and save it."
        )
    rows = cells(sheet)
    for area in MERGED.findall(xml):
        column, top, _, bottom = range_boundaries(area)  # from 1, so rows[top] is the second
        for row in rows[top:bottom]:
            if any(row) and column <= len(row):  # an empty row under a tall title stays empty
                row[column - 1] = rows[top - 1][column - 1]
    return rows


def choose_sheet(book: Any, name: str | None) -> Any:
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs record a size that is too small
    if name:
        check_choice("sheet", name, book.sheetnames)
        return book[name]
    tables = [sheet.title for sheet in book.worksheets if holds_a_table(sheet)]
    if len(tables) > 1:
        raise LecturekitError(
            f"The workbook has several sheets: {tables}. "
            f"Say which to read, as in sheet={tables[0]!r}."
        )
    return book[tables[0]] if tables else book.worksheets[0]


def holds_a_table(sheet: Any) -> bool:
    """Whether it is visible and has rows of several cells. A sheet of notes has one to a row."""
    top = sheet.iter_rows(max_row=TOP, values_only=True)
    wide_rows = sum(len(row) - row.count(None) > 1 for row in top)
    return wide_rows > 1 and sheet.sheet_state == "visible"


def cells(sheet: Any) -> list[list[str]]:
    """The rows as text, all of one length."""
    rows = []
    width = 1
    for row in sheet.values:
        rows.append([as_text(value) for value in row])
        width = max(width, len(row))
        check_limit(width * len(rows), MAX_CELLS, "cells")
    return [row + [""] * (width - len(row)) for row in rows]


def as_text(value: Any) -> str:
    if value is None:
        return ""
    text = " ".join(str(value).splitlines())
    if isinstance(value, float) and UNDECIDED.fullmatch(text):
        return text + "0"  # 1.2340 can't mean 1234
    return text.removesuffix(" 00:00:00")  # a date is stored as its midnight
