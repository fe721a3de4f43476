"""Running a rebuilt notebook so that a cell which hangs or crashes costs only itself."""

import json
import os
import subprocess
import threading
import time
from base64 import b64decode, b64encode
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from ..errors import LecturekitError
from . import sandbox
from .rebuild import Cell

MAX_REPLY = 5_000_000  # bytes from one cell
MAX_PICTURES = 40  # from one notebook
START_UP = 120  # seconds
BUDGET = 20  # the whole notebook may take this many times a cell's limit


@dataclass(frozen=True)
class Rules:
    timeout: float
    hidden: list[Path] | None  # what the sandbox must not show; None for no sandbox at all
    stop: threading.Event = field(default_factory=threading.Event)


@dataclass
class Outcome:
    text: str = ""
    pictures: list[str] = field(default_factory=list)
    error: str = ""
    values: list[Any] | None = None
    problem: str = ""
    stopped: bool = False  # for lack of time


class Crash(Exception):
    """Python is gone. The message says why, to the student."""


class Session:
    """One Python process, with one student's data."""

    def __init__(self, greeting: dict[str, Any], rules: Rules) -> None:
        self.rules, self.folder = rules, TemporaryDirectory(ignore_cleanup_errors=True)
        command, environment = sandbox.PYTHON, os.environ | sandbox.ONE_CORE
        if rules.hidden is not None:
            command, environment = sandbox.confined(rules.hidden), {}
        with TemporaryFile() as log:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=environment,
                cwd=self.folder.name,
            )
            try:
                self.ask(greeting, START_UP)
            except Crash:  # before any student's code has run, so the fault is this machine's
                self.close()
                log.seek(0)
                raise LecturekitError(
                    f"Python didn't start for grading: {log.read().decode(errors='replace')[-500:]}"
                    "\nThe sandbox needs bubblewrap 0.8 or later, and user namespaces enabled."
                ) from None

    def ask(self, request: Any, timeout: float) -> Outcome:
        lines: list[bytes] = []

        def exchange() -> None:
            assert self.process.stdin and self.process.stdout
            with suppress(OSError, ValueError):
                self.process.stdin.write(json.dumps(request).encode() + b"\n")
                self.process.stdin.flush()
                lines.append(self.process.stdout.readline(MAX_REPLY))

        worker, deadline = (
            threading.Thread(target=exchange, daemon=True),
            time.monotonic() + timeout,
        )
        worker.start()
        while worker.is_alive() and time.monotonic() < deadline and not self.rules.stop.is_set():
            worker.join(0.1)
        if self.rules.stop.is_set():
            self.process.kill()
            raise KeyboardInterrupt
        self.busy = worker.is_alive()
        if self.busy:
            raise Crash(f"It was stopped after {timeout:g} seconds.")
        try:
            return outcome(json.loads(lines[0]))
        except (IndexError, ValueError, TypeError, AttributeError, RecursionError):
            raise Crash("It crashed Python, or produced too much output.") from None

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.folder.cleanup()


def outcome(reply: dict[str, Any]) -> Outcome:
    """A student's code could have written any of this, so nothing in it is taken on trust."""

    def text(value: Any) -> str:
        return str(value)[:6000].encode(errors="replace").decode()

    receipt = reply.get("receipt", {})
    return Outcome(
        text(reply.get("text", "")),
        [b64encode(b64decode(png)).decode() for png in reply.get("pictures", [])[:4]],
        text(reply.get("error", "")),
        receipt.get("values"),
        text(receipt.get("problem", "")),
    )


def execute(
    cells: list[Cell], questions: Collection[str], greeting: dict[str, Any], rules: Rules
) -> dict[int, Outcome]:
    """The outcome of each code cell, by its position. After a crash, start again without it."""
    crashed: dict[int, Outcome] = {}
    late = Outcome(error="The notebook's time had run out.", stopped=True)
    deadline = time.monotonic() + BUDGET * rules.timeout
    while True:
        session, outcomes = Session(greeting, rules), dict(crashed)
        # A question with no answer is asked again at the end, in case it was answered below.
        code = [i for i, cell in enumerate(cells) if cell.is_code and i not in crashed]
        again = (i for i in code if cells[i].name in questions and outcomes[i].values is None)
        try:
            for i in (i for group in (code, again) for i in group):
                if time.monotonic() > deadline:
                    outcomes.setdefault(i, late)
                    continue
                outcomes[i] = session.ask(cells[i].source, rules.timeout)
                if sum(len(o.pictures) for o in outcomes.values()) > MAX_PICTURES:
                    outcomes[i].pictures = []
            return outcomes
        except Crash as crash:
            crashed[i] = Outcome(error=str(crash), stopped=session.busy)
            if time.monotonic() > deadline:  # no time to start again, so keep what there is
                return dict.fromkeys(code, late) | outcomes | crashed
        finally:
            session.close()
