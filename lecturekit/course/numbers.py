"""Numbers in a lesson's prose that its cells don't bear out."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from nbformat import NotebookNode

from .cells import printed
from .workspace import course_files

GIVEN = re.compile(r"<!-- *given:(.*?)-->")
# Code, links, comments and the names of lessons and exercises state no result.
NO_CLAIM = re.compile(
    r"(?is)```.*?```|`[^`]*`|<!--.*?-->|</?[a-z][^<>$]*>|\[[^\]]*\]\([^)]*\)|https?://\S+"
    r"|\b(lesson|exercise|section|figure|table)s? [\d.]+"
)
IN_PROSE = re.compile(r"(?<![\w.])(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?(?!\w|\.\d)(\\?%)?")
ROWS = re.compile(r"(?i)\brows? (\d+(?:(?:, | and | to )\d+)*)")  # as in "rows 30 and 55 to 58"
TABLE = re.compile(r"""(?:\blk\.load\(["']|\bdata/)([\w-]+)""")
IN_OUTPUT = re.compile(r"\d+(?:\.\d+)?(?:e[-+]\d+)?")
Values = list[float]  # in order of size, and without their signs, which prose often gives in words


@dataclass(frozen=True)
class Number:
    """As the prose has it."""

    whole: str
    decimals: str  # with their point
    per_cent: str

    def __str__(self) -> str:
        return self.whole + self.decimals

    def is_among(self, values: Values) -> bool:
        """Equal to one of them but for its rounding. 25% may have been printed as 0.25."""
        value = float(str(self).replace(",", ""))
        half = 0.5000001 * 10.0 ** -len(self.decimals[1:])
        for scale in [1, 0.01] if self.per_cent else [1]:
            k = bisect_left(values, (value - half) * scale)
            if k < len(values) and values[k] <= (value + half) * scale:
                return True
        return False

    def has_gone(self, changes: list[tuple[Values, Values]]) -> bool:
        """The first of these cells that printed it before doesn't now."""
        sources = [now for before, now in changes if self.is_among(before)]
        return bool(sources) and not self.is_among(sources[0])


def claims_in(text: str) -> Iterator[Number]:
    """Not single digits, which are everywhere, or what the text marks as given."""
    given = " ".join(GIVEN.findall(text)).split()
    for parts in IN_PROSE.findall(NO_CLAIM.sub(" ", text)):
        if len(written := str(number := Number(*parts))) > 1 and written not in given:
            yield number


def rows_in(text: str) -> set[str]:
    """Those that it names by number, and doesn't mark as given."""
    given = " ".join(GIVEN.findall(text)).split()
    return set(re.findall(r"\d+", " ".join(ROWS.findall(text)))).difference(given)


def values_in(text: str) -> Values:
    joined = re.sub(r"(?<=\d)[,_](?=\d{3}\b)", "", text)  # 1,000 may be one number or two
    return sorted(set(map(float, IN_OUTPUT.findall(f"{text} {joined}"))))


def shown_by(cell: NotebookNode, outputs: list[NotebookNode], own: dict[str, bytes]) -> Values:
    """In its code, its output and its pictures' descriptions; and the size of a table it reads."""
    files = course_files() | own
    tables = (files.get(f"data/{name}.csv", b"") for name in TABLE.findall(cell.source))
    sizes = [str(len(table.splitlines()) - 1) for table in tables if table]
    pictures = (output.get("metadata", {}).get("image/png", {}) for output in outputs)
    return values_in(
        " ".join([cell.source, printed(outputs), *sizes, *(p.get("alt", "") for p in pictures)])
    )
