"""A table from a file, as people and spreadsheets really save them.

text.py or workbook.py cuts the file into cells, layout.py finds the header and the rows, and
values.py turns each column into numbers or labels. Each refuses what it would have to guess.
"""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import LecturekitError, check_choice, listing
from . import layout, text, values, workbook
from .limits import MAX_BYTES, check_limit

OTHER_FORMATS = {".xls", ".ods", ".numbers", ".sav", ".dta", ".rds", ".rda", ".rdata", ".parquet"}


def read_table(
    source: Any,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | bool | None = None,
    skip: int | Iterable[int] | None = None,
    missing: str | Iterable[str] = (),
    labels: str | Iterable[str] = (),
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> pd.DataFrame:
    """Read CSV, TSV, aligned text or xlsx from a path, an open file or an ipywidgets upload.

    Start with no options: if one is needed, the error says which. `header` is the line of the
    column names (False if there are none) and `skip` the lines to ignore, both counted from 1.
    `missing` names further codes for a missing value, and `labels` the columns to keep as text.

    >>> from io import StringIO
    >>> lk.read_table(StringIO("Plot yields\\n\\nx;y\\n1;2,5\\n2;NA\\n"))["y"].tolist()
    [2.5, nan]
    """
    check_choice("decimal mark", decimal, [None, ".", ","])
    skipped = several(skip if skip is not None else ())
    if header is True or not all(isinstance(n, int) for n in [header or 0, *skipped]):
        raise LecturekitError("header and skip are line numbers, from 1: header=3, skip=[4, 20].")
    rows, sep = cut(source, sep, skipped, sheet, encoding)
    cells = layout.arrange(rows, header, sep)
    keep = several(labels)
    for name in keep:
        check_choice("column", name, cells.columns)
    layout.check_totals(cells.drop(columns=keep))
    table = values.convert(cells, sep, decimal, [str(code) for code in several(missing)], keep)
    return table.reset_index(drop=True)


def cut(
    source: Any,
    sep: str | None = None,
    skip: Collection[int] = (),
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> tuple[list[layout.Row], str]:
    """A file's cells as text, and its separator, which is empty for a workbook."""
    content = contents(source)
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        return [row for row in workbook.rows(content, sheet) if row[0] not in skip], ""
    return text.rows(text.decode(content, encoding), sep, skip)


def several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def contents(source: Any) -> bytes | str:
    upload = getattr(source, "value", source)  # a FileUpload widget holds a tuple of files
    if isinstance(upload, tuple):
        if len(upload) != 1:
            raise LecturekitError("Upload one file first, then run this again.")
        upload = upload[0]
    if isinstance(upload, Mapping) and "content" in upload:
        name, content = upload.get("name", ""), upload["content"]
    elif isinstance(source, str | os.PathLike):
        name, content = source, read_path(Path(source).expanduser())
    elif hasattr(source, "read"):
        name, content = "", source.read(MAX_BYTES + 1)
    elif isinstance(source, bytes | memoryview):
        name, content = "", source
    else:
        raise LecturekitError(f"Give a file's name in quotes, not a {type(source).__name__}.")
    check_limit(len(content), MAX_BYTES, "bytes")
    if Path(name).suffix.lower() in OTHER_FORMATS:
        raise LecturekitError(f"{Path(name).suffix} files can't be read. Save it as .xlsx or CSV.")
    return content if isinstance(content, str) else bytes(content)


def read_path(path: Path) -> bytes:
    try:
        check_limit(path.stat().st_size, MAX_BYTES, "bytes")
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        tables = (p.name for p in path.parent.glob("*") if p.suffix in (".csv", ".xlsx", ".txt"))
        raise LecturekitError(
            f"There is no file {str(path)!r}. Put it beside the notebook, or give its whole path. "
            f"Tables in {path.parent.resolve()}: {listing(sorted(tables)) or 'none'}."
        ) from None
    except OSError as error:
        raise LecturekitError(
            f"{str(path)!r} can't be opened: {error.strerror}. Name a file that you may read, "
            "and close it in any other program. In a Windows path, write / for each backslash."
        ) from None
