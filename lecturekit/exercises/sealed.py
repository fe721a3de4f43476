"""An assignment's data file: a table for each student, which only that student's ID opens.

It is a zip file. Each entry is named and scrambled by a slow hash of an ID, so the file shows
neither who is in the class nor what their data are.
"""

import hashlib
import json
import unicodedata
from collections.abc import Iterable
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

import pandas as pd

from ..errors import LecturekitError

GRADING: dict[str, Any] = {}  # filled in by the grader, whose data outrank any ID that was typed


def my_data(file: str, student_id: object) -> pd.DataFrame:
    """Your own table, from the data file that came with the assignment."""
    if GRADING:
        return from_csv(GRADING["csv"])
    if student_id is ... or not plain_id(student_id):
        raise LecturekitError("Type your ID between the quotes in the cell above, and run it.")
    try:
        with ZipFile(Path(file)) as archive:
            name, key = derive(student_id, archive.read("salt"))
            sealed = archive.read(name) if name in archive.namelist() else None
    except (OSError, BadZipFile, KeyError):
        raise LecturekitError(
            f"{file} is missing or damaged. Download it again, and put it beside this notebook, "
            f"in {Path.cwd()}."
        ) from None
    if sealed is None:
        raise LecturekitError(
            f"There are no data for the ID {str(student_id)!r}. Check it, with any zeros at its "
            "start. If it is right, ask your instructor to add you."
        )
    entry = json.loads(scramble(sealed, key))
    # One wrong digit can make a classmate's ID, and those data would earn no marks.
    print(f"These are the data of {entry['owner']}. If that isn't you, correct your ID.")
    return from_csv(entry["csv"])


def seal(tables: Iterable[tuple[str, str, str]], salt: bytes) -> bytes:
    """The data file, from each student's ID, initials and table."""
    entries = {"salt": salt}
    for student_id, owner, csv in tables:
        name, key = derive(student_id, salt)
        entries[name] = scramble(json.dumps({"owner": owner, "csv": csv}).encode(), key)
    with ZipFile(file := BytesIO(), "w") as archive:
        for name in sorted(entries):  # so that the roster's order doesn't show
            archive.writestr(ZipInfo(name), entries[name])
    return file.getvalue()


def plain_id(student_id: object) -> str:
    return "".join(unicodedata.normalize("NFKC", str(student_id)).casefold().split())


def derive(student_id: object, salt: bytes) -> tuple[str, bytes]:
    digest = hashlib.scrypt(plain_id(student_id).encode(), salt=salt, n=2**14, r=8, p=1)
    return digest[:16].hex(), digest[16:]


def scramble(content: bytes, key: bytes) -> bytes:
    """Its own inverse."""
    stream = hashlib.shake_256(key).digest(len(content))
    return (int.from_bytes(content) ^ int.from_bytes(stream)).to_bytes(len(content))


def from_csv(text: str) -> pd.DataFrame:
    return pd.read_csv(StringIO(text), keep_default_na=False, na_values=[""])
