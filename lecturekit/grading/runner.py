"""What runs inside the sandbox: IPython, taking a cell a line and answering with a line of JSON.

A Jupyter kernel would need sockets in a folder shared with the host, which could be filled without
limit. Two pipes need nothing shared. The first line has the files that go beside the notebook.
"""

import json
import os
from base64 import b64decode
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ..assignment.report import RECEIPTS

SETTINGS = {"HistoryManager": {"enabled": False}, "InteractiveShell": {"xmode": "Minimal"}}


class Shell(InteractiveShell):
    def enable_matplotlib(self, gui: Any = None) -> Any:
        return None, "agg"  # there is no screen, whatever %matplotlib asks for


def run(shell: Shell, source: str) -> list[Any]:
    """The cell's receipts and its error, as a notebook holds them. Nothing else is kept."""
    RECEIPTS.clear()
    result = shell.run_cell(source, store_history=True)
    plt.close("all")
    outputs = [{"text": repr(receipt)} for receipt in RECEIPTS.values()]
    if error := result.error_before_exec or result.error_in_exec:
        outputs.append({"ename": type(error).__name__, "evalue": str(error)[:300]})
    return outputs


def main() -> None:
    # Keep the pipes to ourselves, so that input() and print() can't disturb them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", 1, "ascii")
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    for name, content in json.loads(requests.readline()).items():
        Path(name).write_bytes(b64decode(content))
    plt.switch_backend("agg")
    shell = Shell.instance(config=Config(SETTINGS))
    os.dup2(1, 2)
    print([], file=replies)
    for line in requests:
        print(json.dumps(run(shell, json.loads(line))), file=replies)


if __name__ == "__main__":
    main()
