"""What runs inside the sandbox: IPython, taking a cell a line and answering with a line of JSON.

A Jupyter kernel would need sockets in a folder shared with the host, which could be filled without
limit. Two pipes need nothing shared.
"""

import io
import json
import os
from base64 import b64encode
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from ..exercises.report import Receipt
from ..exercises.sealed import GRADING

MAX_TEXT, MAX_PICTURES = 5000, 4  # for each cell


class Capped(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_TEXT - self.tell())])
        return len(text)


class Shell(InteractiveShell):
    def enable_gui(self, gui: Any = None) -> None:
        """%matplotlib calls this. There is no screen."""


def run(shell: Shell, source: str) -> dict[str, Any]:
    text = Capped()
    with capture_output(False, False) as shown, redirect_stdout(text), redirect_stderr(text):
        result = shell.run_cell(source)
    pictures = []
    for output in shown.outputs:
        if (png := output.data.get("image/png")) is None:
            text.write(f"{output.data.get('text/plain', '')}\n")
        else:
            pictures.append(png if isinstance(png, str) else b64encode(png).decode())
    plt.close("all")
    reply: dict[str, Any] = {"text": text.getvalue(), "pictures": pictures[:MAX_PICTURES]}
    if error := result.error_before_exec or result.error_in_exec:
        reply["error"] = f"{type(error).__name__}: {error}"[:300]
    if isinstance(result.result, Receipt):
        reply["receipt"] = {"values": result.result.values, "problem": result.result.problem}
    return reply


def main() -> None:
    # Keep the pipes to ourselves, so that input() and os.system() can't disturb them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    GRADING.update(json.loads(requests.readline()))
    config = Config(
        {"HistoryManager": {"enabled": False}, "InteractiveShell": {"xmode": "Minimal"}}
    )
    shell = Shell.instance(config=config, user_ns={"student_id": GRADING["id"]})
    shell.enable_matplotlib("inline")
    os.dup2(1, 2)
    replies.write(b"{}\n")
    replies.flush()
    for line in requests:
        replies.write(json.dumps(run(shell, json.loads(line))).encode() + b"\n")
        replies.flush()


if __name__ == "__main__":
    main()
