"""Which of the first rows holds the column names."""

import re
from collections.abc import Collection
from itertools import compress, pairwise, zip_longest
from statistics import median_high

from ..errors import LecturekitError
from .lines import Rows, filled
from .spelling import MISSING_NUMBER, holds_numbers, looks_numeric

WORD = re.compile(r"[\w%]")  # a name has a letter, a digit or %, which a code such as ? or : lacks
SURVEY_CODE = '{"ImportId":'  # Qualtrics puts a line of these under its questions


def find_header(top: Rows, skip: Collection[int]) -> int:
    """The first line that is as wide as the table, if it alone has words over the numbers."""
    lower = list(top.values())[len(top) // 2 :]  # below any title
    numeric = [holds_numbers(column) for column in zip_longest(*lower, fillvalue="")]
    width = median_high(map(filled, lower))
    wide = [line for line, cells in top.items() if is_wide(cells, width)] or list(top)
    used = {*top, *skip}  # the lines that aren't empty in the file
    for line, below in pairwise(wide):
        words = words_over_numbers(top[line], numeric)
        words_below = words_over_numbers(top[below], numeric)
        has_rival = any(numeric) and all(words_below)  # the next wide line could be the names too
        # An empty line follows this one, but not the next wide line.
        set_apart = line + 1 not in used and below + 1 in used
        if set_apart and has_rival:
            continue  # a title
        is_short_title = set_apart and not top[line][-1] and filled(top[line]) < width
        is_data = any(numeric) and not any(words)
        if has_rival or is_short_title or is_data or SURVEY_CODE in str(top):
            raise LecturekitError(
                f"It isn't clear that line {line} has the column names. Pass header={line} if the "
                f"names are {top[line][:3]}, header={below} if they are {top[below][:3]}, the "
                "number of any other line that has them, or header=False if there are none. "
                "List any lines of units or questions below the names in skip."
            )
        return line
    return wide[0]


def is_wide(cells: list[str], width: int) -> bool:
    """A title is narrower than the table. The names may lack one, over the row numbers."""
    if cells[0].startswith("# "):
        return False
    # With two columns, a title too would lack only one cell, so look for the second.
    return any(cells[1:]) if width == 2 else filled(cells) >= width - 1


def words_over_numbers(cells: list[str], numeric: list[bool]) -> list[bool]:
    """For each column of numbers, whether this row has a word there."""
    return [
        bool(WORD.search(cell)) and cell not in MISSING_NUMBER and not looks_numeric(cell)
        for cell in compress(cells, numeric)
    ]
