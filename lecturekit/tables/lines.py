"""The lines of a text: what separates their cells, and which of them hold no data.

The text begins with a line feed, so line n follows the nth. A line that is left out is emptied
and not removed, so that the others keep their numbers.
"""

import csv
import re
from collections.abc import Collection, Iterator
from io import BytesIO
from itertools import chain, islice

from ..errors import LecturekitError
from .spelling import is_number

Rows = dict[int, list[str]]  # the cells of each row, by the line on which it begins

SEPARATORS = "\t;|, "  # where two do equally well, the earlier is less likely to be an accident
TOP = 200  # rows that settle the layout: enough for a long preamble, and quick to read in Python
HEAD_BYTES = 200_000  # bytes in which the separator is looked for
FOOT_BYTES = 10_000  # bytes at the end of a file in which notes are looked for
# A first line with no comma, and below it no comma that isn't between digits.
# (*+ and ++ are like * and +, but never give back what they have matched, which keeps them quick.)
DECIMAL_COMMAS = re.compile(
    rb"""(?x) \s*+ [^,\n]*+ \n              # the first line
    (?: [^,]++ | (?<=\d) , (?=\d) )*+       # the rest, with commas only as in 4,25
    """
)
# A line that holds no data, with the line feed before it. The separator takes the place of SEP.
FILLER = r"""(?x) \n (?= [-=+|:`\#\ \tSEP] \D | "" )     # a quick test, which most lines fail
    (?: (?: [\ \tSEP]++ | "" )++                             # empty cells
      | (?= .* (?:---|===) ) [-=+|:\ SEP]++ | ```\w*         # a rule, or Markdown's fence
      | \# (?: \ [^SEP\n]* )? [\ SEP]*                       # a comment
    ) (?= \n )"""


def rows(
    file: BytesIO, sep: str, first: int = 0, strict: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Each row that isn't empty, with its line. If `strict`, quotation marks must be in order.

    `first` is the number of the line at which the file now stands.
    """
    lines = map(bytes.decode, file)
    if sep == " ":
        lines = map(str.strip, lines)
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=strict)
    line = first
    try:
        for cells in reader:
            if cells:
                yield line, cells
            line = first + reader.line_num  # not line + 1, as a quoted cell may span lines
    except csv.Error:
        raise LecturekitError(
            f'Line {line} has a quotation mark (") that is never closed, or an endless cell. '
            f"Correct it in the file, or pass skip=[{line}]."
        ) from None


def top_rows(text: bytes, sep: str, count: int = TOP) -> Rows:
    return {
        line: list(map(str.strip, cells)) for line, cells in islice(rows(BytesIO(text), sep), count)
    }


def filled(cells: list[str]) -> int:
    """How many of the cells aren't empty."""
    return len(cells) - cells.count("")


def without_lines(text: bytes, numbers: Collection[int]) -> bytes:
    lines = text.split(b"\n", max(numbers) + 1)
    for number in numbers:
        if 0 < number < len(lines):
            lines[number] = b""
    return b"\n".join(lines)


def without_filler(text: bytes, sep: str) -> bytes:
    mark = re.escape(sep.strip(" "))  # a comment may hold spaces, whatever the separator
    return re.sub(FILLER.replace("SEP", mark).encode(), b"\n", text)


def without_notes(text: bytes, sep: str, width: int) -> bytes:
    """Drop the last paragraphs, as long as they have no number and could not be rows."""
    end = len(text)
    # Go up from the end, one paragraph at a time. Each begins at a gap, which is an empty line.
    while (gap := text.rfind(b"\n\n", -FOOT_BYTES, end - 1)) > 0:
        for cells in top_rows(text[gap:end], sep).values():
            # Spaces split any sentence, so in aligned text a row must have the full width.
            is_row = len(cells) == width if sep == " " else filled(cells) >= min(width, 2)
            if is_row or any(map(is_number, cells)):
                return text[:end]
        end = gap + 1
    return text[:end]


def separator(text: bytes) -> str:
    """The character that is in most rows, and leaves most of their digits in numbers."""
    head = without_filler(text[: text.find(b"\n", HEAD_BYTES)], " ")
    scores = {}
    for sep in SEPARATORS:
        top = list(top_rows(head, sep).values())
        lower = top[len(top) // 2 :]  # below any title
        split = [cells for cells in lower if len(cells) > 1]
        numbers = "".join(filter(is_number, chain(*split)))
        if 2 * len(split) >= len(lower):  # it splits at least half of the rows
            digits = sum(map(str.isdigit, numbers))
            rows_split = sum(len(cells) > 1 for cells in top)
            # Tuples are compared from the left: any other separator beats a space, then the
            # digits decide, and then the rows.
            scores[sep] = (sep != " ", digits, rows_split)
    if DECIMAL_COMMAS.fullmatch(head):
        scores.pop(",", None)
    # If nothing splits the rows there is one column, and a separator that is absent will do.
    return max(scores, key=lambda sep: scores[sep], default=";")
