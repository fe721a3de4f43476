"""The rows of data, read by pandas."""

import warnings
from collections.abc import Iterable
from io import BytesIO, IOBase
from typing import Any

import numpy as np
import pandas as pd

from ..errors import LecturekitError, listing
from .limits import MAX_CELLS, check_limit
from .lines import rows
from .spelling import SHAPES

END = "\x1f"  # a character that nobody types


class Body(IOBase):
    """The text from line `first` on, as a file for pandas in which each row has one more cell, END.

    pandas fills up a short row without a word, which would put values under the wrong names.
    Where END lands shows whether the row had the right length.
    """

    def __init__(self, text: bytes, sep: str, names: list[str], first: int, width: int) -> None:
        self.file = BytesIO(text)
        self.sep = sep
        self.names = names
        self.first = first
        # The byte at which line `first` begins. The characters include the line feed before it.
        self.start = sum(len(self.file.readline()) for _ in range(first))
        self.characters = np.frombuffer(text, np.uint8)[self.start - 1 :]
        # Rows that are wider than the names end in spare separators, and END takes their place.
        self.row_end = (sep * (width - len(names)) + "\n").encode()

    def read(self, size: int = -1) -> bytes:
        """What pandas calls for the next block of text."""
        block = self.file.read(size) + self.file.readline()  # up to the end of a line
        if self.as_shapes:
            block = block.translate(SHAPES)
        mark = (self.sep + END).encode()
        block = block.replace(self.row_end, mark + b"\n")
        return block.replace(b"\n" + mark, b"\n").removeprefix(mark)  # empty lines stay empty

    def table(self, plain: set[str], as_shapes: bool = False, **options: Any) -> pd.DataFrame:
        """The rows, indexed by line. All but the `plain` columns are left as text.

        With `as_shapes`, each digit from 2 to 9 is read as 1: see SHAPES, in spelling.py.
        The `options` are passed to pandas.
        """
        self.as_shapes = as_shapes
        self.file.seek(self.start)
        try:
            with warnings.catch_warnings(action="ignore"):  # of mixed types, which we look for
                table = pd.read_csv(
                    self,
                    sep=self.sep,
                    names=[*self.names, END],
                    usecols=range(len(self.names) + 1),
                    nrows=MAX_CELLS // len(self.names) + 1,  # just enough to pass the limit
                    # END is read as "S1", a single byte, which is cheaper than a Python string.
                    dtype={name: object for name in self.names if name not in plain} | {END: "S1"},
                    skipinitialspace=True,
                    keep_default_na=False,
                    **options,
                )
        except pd.errors.ParserError:
            self.checked_lines()  # which names the line
            raise
        last_cells = table.pop(END)
        check_limit(table.size, MAX_CELLS, "cells")
        lines = self.quick_lines(len(table))
        if len(table) == len(lines) and last_cells.eq(END.encode()).all():
            return table.set_axis(lines)
        return table.set_axis(self.checked_lines())

    def quick_lines(self, n: int) -> np.ndarray:
        """The lines on which the n rows begin, if the quotation marks are in order."""
        feeds = np.flatnonzero(self.characters == ord("\n"))  # one before each line
        begins_row = np.diff(feeds) > 1  # an empty line doesn't
        if begins_row.sum() > n:  # nor does one that carries on a quoted cell
            quotes = np.flatnonzero(self.characters == ord('"'))
            # Every second mark should close a cell, or be half of a doubled mark within one.
            after_closing = self.characters[quotes[1::2] + 1]
            if np.isin(after_closing, list(f'"\n{self.sep}'.encode())).all():
                # A line is outside any quoted cell if an even number of marks come before it.
                begins_row &= quotes.searchsorted(feeds[:-1]) % 2 == 0
        return self.first + np.flatnonzero(begins_row)

    def checked_lines(self) -> list[int]:
        """Go through the rows one by one, as some are uneven or have a stray quotation mark."""
        self.file.seek(self.start)
        return check_widths(rows(self.file, self.sep, self.first, strict=True), self.names)


def check_widths(data: Iterable[tuple[int, list[str]]], names: list[str]) -> list[int]:
    """The lines of the rows, each of which must have a cell for every name."""
    lines = []
    for line, cells in data:
        if len(cells) < len(names) or any(cells[len(names) :]):
            raise LecturekitError(
                f"Line {line} has {len(cells)} cells, but there are {len(names)} column names "
                f"({listing(names, 6)}). Look there for a missing name or a stray separator, or "
                f"pass skip=[{line}]. If the names are wrong, pass sep= or header=."
            )
        lines.append(line)
    return lines
