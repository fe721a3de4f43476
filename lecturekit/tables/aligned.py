"""Text whose columns are lined up with spaces."""

import re
from itertools import pairwise, zip_longest

from .lines import top_rows
from .spelling import is_number

# Comments, then the last of them that has words, then a line that is no comment and has a number.
PREAMBLE = re.compile(rb"((?:#.*\n|\n)*)#(.*\w.*\n)(?=(?:#\W*\n|\n)*(?!#)(.*(?<!\S)-?\d.*))")
INK = re.compile(r"\S|(?<=\d-\d\d) (?=\d\d:)")  # with the space between a date and its time


def with_names_uncommented(text: bytes) -> bytes:
    """The last comment above the numbers holds the names, if it has a word for each column."""
    match = PREAMBLE.match(text)
    if match and len(match[2].split()) == len(match[3].split()):
        return PREAMBLE.sub(rb"\1 \2", text, count=1)
    return text


def splits_at_spaces(text: bytes) -> bool:
    """Whether the spaces alone give even rows, up to a row of names."""
    top = list(top_rows(text, " ").values())
    for cells in reversed(top):
        over_row_numbers = len(cells) == len(top[-1]) - 1 and top[-1][0].isdecimal()
        if len(cells) != len(top[-1]) and not over_row_numbers:
            return False
        if not any(map(is_number, cells)):
            break
    return True


def with_tabs(text: bytes) -> bytes | None:
    """The text with a tab between its columns, or None if they aren't lined up after all."""
    titles, table = re.split(r"(?m)^(?=.*  )|\Z", text.decode(), maxsplit=1)
    lines = table.split("\n")
    places = list(pairwise([*column_starts(lines[0], lines[1:]), None]))
    table = "\n".join("\t".join([line[a:b].strip() for a, b in places]) for line in lines)
    if len(places) < 2 or "  " in table:
        return None
    return f"{titles}{table}\n".encode()


def column_starts(names: str, lines: list[str]) -> list[int]:
    """Where each column begins: after a gutter that is blank in the names and every line below."""
    values = overlay(*{INK.sub("x", line) for line in lines})
    starts = [0]
    for piece in re.finditer(r"( +)(\S+)", overlay(names, values)):
        start, end = piece.span(2)
        # One space may lie inside a name ("engine size") or a label ("New York").
        is_apart = len(piece[1]) > 1 or "x" in values[start:end]
        if is_apart and names[start:end].strip() and "x" in values[starts[-1] : start]:
            starts.append(start)
    return starts


def overlay(*lines: str) -> str:
    """A line that is blank only where all of these are."""
    return "".join(map(max, zip_longest(*lines, fillvalue=" ")))
