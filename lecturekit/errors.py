"""The one exception that lecturekit raises, and the refusals that several modules share."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import islice
from numbers import Integral, Real
from pathlib import Path
from traceback import extract_tb
from typing import TypeVar

T = TypeVar("T")

MAX_NUMBERS = 200_000_000  # in one matrix: 1.6 GB, and a fit holds about three such


class LecturekitError(ValueError):
    """A request that has no right answer. The message names the cause and the mend."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows: the reader's own line and the message, without our insides."""
        own_line = []
        for frame in extract_tb(self.__traceback__):
            if Path(frame.filename).is_relative_to(Path(__file__).parent):
                break
            own_line = [f"In the line: {frame.line}"]
        return [*own_line, f"LecturekitError: {self}"]


def listing(items: Iterable[object], most: int = 12) -> str:
    """The first few items, separated by commas."""
    shown = [str(item) for item in islice(items, most + 1)]
    return ", ".join(shown[:most]) + (", …" if len(shown) > most else "")


def rows(labels: Collection[object]) -> str:
    """Rows by their labels in the index, as in "row 2" or "rows 2, 5"."""
    return ("row " if len(labels) == 1 else "rows ") + listing(labels, most=6)


def unknown(kind: str, name: object, choices: Iterable[object]) -> LecturekitError:
    """The error for a name that is not among the choices, with the nearest one as a guess."""
    names = {str(choice).lower(): str(choice) for choice in choices}
    close = get_close_matches(str(name).lower(), names, n=1)
    guess = f" Did you mean {names[close[0]]!r}?" if close else ""
    return LecturekitError(
        f"There is no {kind} called {name!r}.{guess} Choose from: {listing(names.values(), 40)}."
    )


def check_choice(kind: str, name: object, choices: Collection[object]) -> None:
    if name not in list(choices):
        raise unknown(kind, name, choices)


def check_between(name: str, value: object, low: float, high: float, example: str) -> None:
    if not (isinstance(value, Real) and low < float(value) < high):
        raise LecturekitError(
            f"{name} must be a number strictly between {low:g} and {high:g}, not {value!r}. "
            f"Try {name}={example}."
        )


def check_level(level: object) -> None:
    check_between("level", level, 0, 1, "0.95")


def check_whole(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise LecturekitError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def check_seed(seed: object) -> None:
    check_whole("seed", seed, 0)


def check_size(height: int, width: int, what: str, mend: str, most: int = MAX_NUMBERS) -> None:
    """Refuse a matrix before it is made, because running out of memory kills the kernel."""
    if int(height) * int(width) > most:
        raise LecturekitError(
            f"{what} would hold {height:,} × {width:,} numbers, "
            f"beyond the limit of {most:,}. {mend}"
        )


@contextmanager
def within_memory(what: str, mend: str) -> Iterator[None]:
    """For a request that is within the limit, and still too much for this machine."""
    try:
        yield
    except MemoryError:
        raise LecturekitError(f"{what} doesn't fit in the memory that is free. {mend}") from None


def attempt(step: Callable[..., T], *arguments: object) -> T | None:
    """What the step gives, or None if it is refused."""
    try:
        return step(*arguments)
    except LecturekitError:
        return None
