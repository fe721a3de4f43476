"""Text whose columns are lined up with spaces."""

import re
from itertools import pairwise, zip_longest

from .lines import top_rows
from .spelling import is_number

PREAMBLE = re.compile(
    rb"""(?x) (?P<above> (?: \# .* \n | \n )* )         # comments and empty lines
    \# (?P<names> .* \w .* \n )                         # the last comment that has words
    (?= (?: \# \W* \n | \n )*                           # then, past any that have none,
        (?! \# ) (?P<row> .* (?<! \S ) -? \d .* ) )     # a line of data, with a number in it
    """
)
# What belongs to a value: anything but a space, and also the space in 2024-03-01 12:30.
INK = re.compile(r"\S|(?<=\d-\d\d) (?=\d\d:)")


def with_names_uncommented(text: bytes) -> bytes:
    """The last comment above the numbers holds the names, if it has a word for each column."""
    match = PREAMBLE.match(text)
    if match and len(match["names"].split()) == len(match["row"].split()):
        return PREAMBLE.sub(rb"\g<above> \g<names>", text, count=1)  # a space in place of the #
    return text


def splits_at_spaces(text: bytes) -> bool:
    """Whether the spaces alone give even rows, up to a row of names."""
    top = list(top_rows(text, " ").values())
    for cells in reversed(top):
        # The names may be one short, with none over a first column of row numbers.
        over_row_numbers = len(cells) == len(top[-1]) - 1 and top[-1][0].isdecimal()
        if len(cells) != len(top[-1]) and not over_row_numbers:
            return False
        if not any(map(is_number, cells)):
            break  # these are the names, and any title above them needn't be even
    return True


def with_tabs(text: bytes) -> bytes | None:
    """The text with a tab between its columns, or None if they aren't lined up after all."""
    # The table begins at the first line with two spaces together. Failing that, it is empty.
    titles, table = re.split(r"(?m)^(?=.*  )|\Z", text.decode(), maxsplit=1)
    lines = table.split("\n")
    # Each column runs up to the start of the next, and the last to the end of the line.
    places = list(pairwise([*column_starts(lines[0], lines[1:]), None]))
    table = "\n".join("\t".join([line[a:b].strip() for a, b in places]) for line in lines)
    if len(places) < 2 or "  " in table:  # a wide gap within a cell means a column was missed
        return None
    return f"{titles}{table}\n".encode()


def column_starts(names: str, lines: list[str]) -> list[int]:
    """Where each column begins: after a gap that is blank in the names and every line below.

    names     city      engine size
    lines     New York  1.6
              Rome      12.25
    values    xxxxxxxx  xxxxx
    starts    ^         ^
    """
    values = overlay(*{INK.sub("x", line) for line in lines})
    starts = [0]
    for piece in re.finditer(r"(?P<gap> +)(?P<ink>\S+)", overlay(names, values)):
        start, end = piece.span("ink")
        # One space may lie inside a name ("engine size") or a label ("New York").
        is_apart = len(piece["gap"]) > 1 or "x" in values[start:end]
        # A new column needs a name of its own, and the one before it needs some values.
        if is_apart and names[start:end].strip() and "x" in values[starts[-1] : start]:
            starts.append(start)
    return starts


def overlay(*lines: str) -> str:
    """A line that is blank only where all of these are."""
    # A space sorts before every visible character, so max picks one of those if it can.
    return "".join(map(max, zip_longest(*lines, fillvalue=" ")))
