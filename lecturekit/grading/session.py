"""One Python process for one notebook, which can be stopped whatever its code does."""

import json
import os
import subprocess
import threading
import time
from base64 import b64encode
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from . import sandbox
from .notebook import Output, read_output

MAX_REPLY = 5_000_000  # bytes from one cell
START_UP = 120  # seconds


@dataclass(frozen=True)
class Rules:
    timeout: float
    hidden: list[Path] | None  # what the sandbox must not show; None for no sandbox at all
    stop: threading.Event = field(default_factory=threading.Event)


class CrashError(Exception):
    """Python is gone."""


class NoSandbox(Exception):
    """The message says what this machine lacks."""


class Session:
    def __init__(self, files: dict[str, bytes], rules: Rules) -> None:
        command, environment = sandbox.PYTHON, os.environ | sandbox.ONE_CORE
        if rules.hidden is not None:
            if not sandbox.available():
                raise NoSandbox(sandbox.ABSENT)
            command, environment = sandbox.confined(rules.hidden), {}
        self.rules, self.folder = rules, TemporaryDirectory(ignore_cleanup_errors=True)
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
                self.ask({name: b64encode(b).decode() for name, b in files.items()}, START_UP)
            except (
                TimeoutError,
                CrashError,
            ):  # before any student's code has run, so the fault is this machine's
                self.close()
                log.seek(0)
                raise NoSandbox(sandbox.diagnose(log.read().decode(errors="replace"))) from None

    def ask(self, request: Any, timeout: float) -> Output:
        lines: list[bytes] = []

        def exchange() -> None:
            assert self.process.stdin and self.process.stdout
            with suppress(OSError, ValueError):
                self.process.stdin.write(json.dumps(request).encode() + b"\n")
                self.process.stdin.flush()
                lines.append(self.process.stdout.readline(MAX_REPLY))

        worker = threading.Thread(target=exchange, daemon=True)
        deadline = time.monotonic() + timeout
        worker.start()
        while worker.is_alive() and time.monotonic() < deadline and not self.rules.stop.is_set():
            worker.join(0.1)
        if self.rules.stop.is_set():
            self.process.kill()
            raise KeyboardInterrupt
        if worker.is_alive():
            raise TimeoutError(f"it was stopped after {timeout:g} seconds.")
        try:
            return read_output(json.loads(lines[0]))
        except (LookupError, ValueError, TypeError, AttributeError, RecursionError):
            raise CrashError("it crashed Python.") from None

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.folder.cleanup()
