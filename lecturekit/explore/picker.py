"""Controls for choosing a file: upload it or name it, and settle how it is read."""

import ast
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ..errors import LecturekitError, check_choice
from ..tables import read_table
from .frame import WRAP, look


class Picker(widgets.HBox):
    """Calls `chosen` whenever the file or its options change."""

    def __init__(self, chosen: Callable[[], None]) -> None:
        self.chosen = chosen
        self.source: Any = None  # a path, or an upload
        self.upload = widgets.FileUpload(description="Upload a file", layout={"width": "150px"})
        self.path = text_box("or name one", "survey.xlsx", 280)
        self.options = text_box("reading options", "only if a message asks for one", 400)
        self.keep = widgets.Button(layout={"width": "auto", "display": "none"})
        self.keep.on_click(self.save)
        controls = [self.upload, self.path, self.options]
        super().__init__([*controls, self.keep], layout=WRAP)
        for control in controls:
            control.observe(self.change, "value")

    def change(self, change: Any) -> None:
        if change.owner is self.upload and self.upload.value:
            self.source = self.upload.value[0]
            self.keep.description = "Save it beside the notebook, where the code will look for it"
            self.keep.layout.display, self.keep.disabled = None, False
        elif change.owner is self.path and self.path.value.strip():
            self.source = self.path.value.strip().strip("\"'")  # as "Copy as path" gives it
            self.keep.layout.display = "none"
        if self.source is not None:
            self.chosen()

    @property
    def name(self) -> str:
        return self.source if isinstance(self.source, str) else Path(self.source["name"]).name

    def read(self) -> tuple[pd.DataFrame, str]:
        """The table, and the code that reads it."""
        options = keywords(self.options.value)
        arguments = [repr(self.name), *(f"{key}={value!r}" for key, value in options.items())]
        return read_table(self.source, **options), f"lk.read_table({', '.join(arguments)})"

    def save(self, _button: object) -> None:
        path, content = Path(self.name), bytes(self.source["content"])
        try:
            if not (path.is_file() and path.read_bytes() == content):
                with path.open("xb") as file:  # never over another file
                    file.write(content)
            self.keep.description, self.keep.disabled = "Saved", True
        except OSError as error:
            self.keep.description = f"Not saved: {error.strerror}. Rename your file, and upload it."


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
