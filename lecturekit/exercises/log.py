"""What a student has done, kept in the working folder and sent nowhere.

Lines are only ever added to the file. So two notebooks can write at once, and damage to one line
leaves the others as they were.
"""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from ..stills import FOR_PAGE

LOG = ".lecturekit-progress.jsonl"
PRACTICE = "practice "  # and a kind of fault, in place of an exercise's name
What = Literal["right", "wrong", "hint", "solution"]
# How an exercise's standing changes. Once it is solved, nothing changes it.
STEPS = {"tried": {"right": "solved", "solution": "shown"}, "shown": {"right": "solved after"}}
BEGUN = "tried"  # its standing before the first of those steps
SOLVED = ["solved", "solved after"]
# What a check says, by its status, and in what colour.
VERDICTS = {
    "blank": ("Not answered yet.", "#888888"),
    "right": ("Right.", "#009E73"),
    "mistake": ("Not yet.", "#D55E00"),
    "wrong": ("Not yet.", "#D55E00"),
    "unclear": ("Can't be checked.", "#E69F00"),
}
# What a check adds to the log, by its status. An answer that is blank or unclear adds nothing.
LOGGED: dict[str, What] = {"right": "right", "mistake": "wrong", "wrong": "wrong"}


@dataclass(frozen=True)
class Event:
    name: str
    what: What
    when: Annotated[datetime, msgspec.Meta(tz=True)]
    format: int = 1


def record(folder: Path | None, name: str, what: What) -> str:
    """Add a line. If it can't be added, say why, since a check must go on without it."""
    if folder is None or os.environ.get(FOR_PAGE):  # `export` runs a lesson, but isn't studying it
        return ""
    line = msgspec.json.encode(Event(name, what, datetime.now(UTC)))
    try:
        with (folder / LOG).open("ab") as file:
            file.write(b"\n" + line)  # on a line of its own, even if the last one was cut short
    except OSError as error:
        return f"Your progress wasn't saved in {folder / LOG}: {error.strerror}."
    return ""


def lines(folder: Path | None) -> list[bytes]:
    try:
        text = (folder / LOG).read_bytes() if folder else b""
    except OSError:
        return []
    return [line for line in text.splitlines() if line.strip()]


def events(folder: Path | None) -> list[Event]:
    """Those that can be read, oldest first."""
    found = []
    decode = msgspec.json.Decoder(Event).decode
    for line in lines(folder):
        with suppress(ValueError, RecursionError, msgspec.DecodeError):
            found.append(decode(line.decode("utf-8-sig")))
    return found


def standings(events: list[Event]) -> dict[str, str]:
    """For each exercise that was begun: "tried", "shown", "solved" or "solved after"."""
    found: dict[str, str] = {}
    for event in events:
        before = found.get(event.name, BEGUN)
        found[event.name] = STEPS.get(before, {}).get(event.what, before)
    return found
