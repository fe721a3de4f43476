"""The text of a file, from a path, an open file or an upload."""

import os
import re
import unicodedata
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from ..errors import LecturekitError, listing
from . import workbook
from .limits import MAX_BYTES, check_limit

ZIP = b"PK\x03\x04"  # how a workbook begins
SEP_LINE = re.compile(r'"?sep=(.)"?(?=[\r\n])')  # Excel's own hint: a first line such as sep=;
LONE_RETURN = re.compile(rb"\r(?!\n)")  # ends a line on an old Mac, as \r\n does on Windows
NOT_TEXT = (
    "Line {} isn't text in the encoding {!r}. Save the file as .xlsx or 'CSV UTF-8', or name its "
    "encoding: encoding='cp1252' for Excel's plain CSV in western Europe and the Americas, or "
    "encoding='utf-16' for its 'Unicode Text'."
)


def text_of(source: Any, sheet: str | None, encoding: str) -> tuple[bytes, str | None]:
    """The file in UTF-8, which is what pandas reads, and its separator if that is known.

    Every line, even the first, has a line feed on both sides.
    """
    sep = None
    try:
        text = contents(source, encoding)
        check_limit(len(text), MAX_BYTES, "bytes")
        if text[:4] == ZIP:
            text = workbook.as_csv(text, sheet)
            sep = ","
        if not isinstance(text, str):
            text = str(text, encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LecturekitError(NOT_TEXT.format(line, encoding)) from None
    except (OSError, LookupError, UnicodeError) as error:
        raise LecturekitError(
            f"The file can't be opened ({error}). Name a file that you may read, and close it in "
            "any other program. In a Windows path, write / for each backslash."
        ) from None
    if "\0" in text:  # a sign of UTF-16, or of a file that isn't text at all
        raise LecturekitError(NOT_TEXT.format(text.split("\0")[0].count("\n") + 1, encoding))
    # Each step replaces the text, so that a large file is never in memory more than twice.
    text = text.strip("\ufeff\x1a")  # a byte-order mark, and the end of a file in DOS
    if stated := SEP_LINE.match(text):
        sep = stated[1]
        text = text[stated.end() :]
    # macOS may store é as two characters, which would not match the é typed in a formula.
    text = unicodedata.normalize("NFC", text).encode()
    if b"\r" in text:
        text = LONE_RETURN.sub(b"\n", text).replace(b"\r", b"")
    return b"\n%b\n" % text, sep


def contents(source: Any, encoding: str) -> Any:
    """Bytes, or text if the source has decoded itself."""
    match getattr(source, "value", source):  # a FileUpload widget's value is a tuple of files
        case {"content": content} | [{"content": content}]:  # one such file, or a tuple of one
            return content
        case bytes() | memoryview():
            return source
        case str() | os.PathLike():
            return read_path(Path(source).expanduser())
    if not hasattr(source, "read") or getattr(source, "closed", False):
        raise LecturekitError(
            "That can't be read. Give a file's name in quotes, or an open file. "
            "If it is an upload, upload one file first, and then run this again."
        )
    if isinstance(source, TextIOWrapper) and encoding != "utf-8":
        source.reconfigure(encoding=encoding)
    return source.read(MAX_BYTES + 1)  # one more, to show whether it is over the limit


def read_path(path: Path) -> bytes:
    if not path.exists():
        tables = (p.name for p in path.parent.glob("*") if p.suffix in (".csv", ".xlsx", ".txt"))
        raise LecturekitError(
            f"There is no file {str(path)!r}. Put it beside the notebook, or give its whole path. "
            f"Tables in {path.parent.resolve()}: {listing(tables) or 'none'}."
        )
    check_limit(path.stat().st_size, MAX_BYTES, "bytes")
    return path.read_bytes()
