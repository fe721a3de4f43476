"""Controls for choosing a file: upload it or name it, and settle how it is read."""

import ast
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ..errors import LecturekitError, check_choice
from ..tables import read_table
from .controls import look
from .upload import Upload


class Picker(widgets.HBox):
    """Calls `chosen` whenever the file or its options change."""

    def __init__(self, chosen: Callable[[], None]) -> None:
        self.chosen = chosen
        self.source: Any = None  # a path, or an upload
        self.upload = Upload()
        self.path = text_box("or name one", "survey.xlsx", 280)
        self.options = text_box("reading options", "only if a message asks for one", 400)
        controls = [self.upload, self.path, self.options]
        super().__init__(controls, layout={"flex_flow": "row wrap"})
        for control in controls:
            control.observe(self.change, "value")

    def change(self, change: Any) -> None:
        if change.owner is self.upload and self.upload.value:
            self.source = self.upload.value[0]
        elif change.owner is self.path and self.path.value.strip():
            self.source = self.path.value.strip().strip("\"'")  # as "Copy as path" gives it
        elif change.owner is not self.options:
            return
        if change.owner is not self.options and self.options.value:
            self.options.value = ""  # they were for another file. This calls us again.
        elif self.source is not None:
            self.chosen()

    def read(self) -> tuple[pd.DataFrame, str]:
        """The table, and the code that reads it."""
        options = keywords(self.options.value)
        data = read_table(self.source, **options)
        name = self.source
        remark = ""
        if not isinstance(name, str):
            name, remark = saved(Path(name["name"]), bytes(name["content"]))
        arguments = [repr(name), *(f"{key}={value!r}" for key, value in options.items())]
        return data, f"lk.read_table({', '.join(arguments)}){remark}"


def saved(wanted: Path, content: bytes) -> tuple[str, str]:
    """Keep an upload beside the notebook, for the code to read, and never over another file."""
    for copy in count(1):
        path = Path(wanted.name if copy == 1 else f"{wanted.stem}-{copy}{wanted.suffix}")
        try:
            if not path.exists():
                with path.open("xb") as file:
                    file.write(content)
            elif not (path.is_file() and path.read_bytes() == content):
                continue
        except OSError:
            return path.name, "  # first put your file beside the notebook, under this name"
        break
    return path.name, "  # your upload, as saved beside the notebook"


def keywords(text: str) -> dict[str, Any]:
    """Options typed as in a call to read_table. They are read as plain values, never run."""
    try:
        call = ast.parse(f"f({text})", mode="eval").body
        if not isinstance(call, ast.Call) or call.args:
            raise ValueError(text)
        options = {str(word.arg): ast.literal_eval(word.value) for word in call.keywords}
    except (SyntaxError, ValueError, TypeError):
        raise LecturekitError("Write the options as in decimal=',', skip=[2].") from None
    for key in options:
        check_choice("option", key, read_table.__kwdefaults__ or {})
    return options


def text_box(description: str, example: str, width: int) -> widgets.Text:
    options = look(description, f"{width}px")
    return widgets.Text(placeholder=example, continuous_update=False, **options)
