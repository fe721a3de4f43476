"""A button that uploads a file of any size, whoever started the server.

ipywidgets' FileUpload sends a file as one message, and Jupyter drops the connection at a message
of over 10 MB. This one sends it in pieces.
"""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ..tables.limits import MAX_BYTES


class Upload(anywidget.AnyWidget):
    """As with FileUpload, `value` holds the latest file, as a dict with its name and content."""

    _esm = Path(__file__).with_name("upload.js").read_text("utf-8")
    # One byte over the limit is enough for read_table to refuse a file, so no more is sent.
    most_bytes = traitlets.Int(MAX_BYTES + 1).tag(sync=True)
    value: Any = traitlets.List()

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[memoryview] = []
        self.on_msg(self.receive)

    def receive(self, _widget: Any, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if message["first"]:
            self.pieces = []
        self.pieces += buffers
        if message["last"]:
            content = b"".join(self.pieces)
            self.pieces = []
            self.value = []  # or the same file, chosen again, would be no change
            self.value = [{"name": message["name"], "content": content}]
