"""An assignment's data file: an entry for each student, which only that student's ID opens.

It is a zip file. Each entry is named and scrambled by a slow hash of an ID, so the file shows
neither who is in the class nor what their data are.
"""

import hashlib
import json
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

import msgspec
import pandas as pd

from ..errors import LecturekitError
from ..labels import tidy_label
from . import history


@dataclass(frozen=True)
class Form:
    """What a student's Python may know about a question."""

    inputs: list[list[Any]] = field(default_factory=list)  # the arguments to try a function on
    size: int | None = None  # how many numbers it must return
    decimals: int | None = None  # how many are enough

    @property
    def inputs_digest(self) -> str:
        return digest(self.inputs)[:10] if self.inputs else ""


@dataclass(frozen=True)
class StudentData:
    """One entry of the file."""

    csv: str
    handout: str = ""
    forms: dict[str, Form] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)  # a digest of each word of the student's name

    @property
    def data_digest(self) -> str:
        return digest(self.csv)[:10]


OPENED: list[StudentData] = []  # receipts are made out for the last of these


def my_data(file: str, student_id: object, name: str = "") -> pd.DataFrame:
    """Your own table, from the data file that came with the assignment.

    Parameters
    ----------
    file : str
        The data file, beside the notebook.
    student_id : str
        Case and spaces don't matter.
    name : str, optional
        Your family name, which catches an ID mistyped as a classmate's.

    Returns
    -------
    DataFrame
        Your own table.

    References
    ----------
    docs/student.md.
    """
    if student_id is ... or not plain_id(student_id):
        raise LecturekitError("Type your ID between the quotes in the cell above, and run it.")
    try:
        with ZipFile(Path(file)) as archive:
            label, key = derive(student_id, archive.read("salt"))
            sealed = archive.read(label) if label in archive.namelist() else None
    except (OSError, BadZipFile, KeyError):
        raise LecturekitError(
            f"{file} is missing or damaged. Download it again, and put it beside this notebook, "
            f"in {Path.cwd()}."
        ) from None
    entry = msgspec.json.decode(scramble(sealed, key), type=StudentData) if sealed else None
    typed = name_digests(name, student_id)
    # One message for both faults, so that it doesn't tell whether a guessed ID is in the class.
    if entry is None or (typed and entry.names and not set(typed) & set(entry.names)):
        raise LecturekitError(
            f"There are no data for the ID {str(student_id)!r}{' and that name' if typed else ''}. "
            "Check the ID, with any zeros at its start. Spell the name as the class list does, "
            "or leave it empty. If all is right, ask your instructor to add you."
        )
    if typed and entry.names:
        print(f"These are your data: the ID {str(student_id)!r} goes with your name.")
    else:
        print(f"These are the data for the ID {str(student_id)!r}. Check that it is yours.")
    OPENED[:] = [entry]
    history.watch_cells()
    return from_csv(entry.csv)


def seal(entries: dict[str, StudentData]) -> bytes:
    """The data file, from each student's ID and entry."""
    texts = {student_id: msgspec.json.encode(entry) for student_id, entry in entries.items()}
    salt = hashlib.sha256(b"".join(texts.values())).digest()
    contents = {"salt": salt}
    with ThreadPoolExecutor() as pool:
        keys = pool.map(lambda student_id: derive(student_id, salt), texts)
        for text, (label, key) in zip(texts.values(), keys, strict=True):
            contents[label] = scramble(text, key)
    with ZipFile(file := BytesIO(), "w") as archive:
        for label in sorted(contents):  # so that the roster's order doesn't show
            archive.writestr(ZipInfo(label), contents[label])
    return file.getvalue()


def plain_id(student_id: object) -> str:
    """Entries are named by this, so it must never change."""
    return tidy_label(student_id).replace(" ", "")


def bare(text: str) -> str:
    """Text without case, accents, spaces or signs."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def name_digests(name: str, student_id: object) -> list[str]:
    """So short that many names share each one: enough to catch a slip, but not to spell a name."""
    words = filter(None, map(bare, re.split(r"[\s,-]", str(name))))
    return sorted(digest(plain_id(student_id), word)[:2] for word in words)


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def derive(student_id: object, salt: bytes) -> tuple[str, bytes]:
    slow = hashlib.scrypt(plain_id(student_id).encode(), salt=salt, n=2**14, r=8, p=1)
    return slow[:16].hex(), slow[16:]


def scramble(content: bytes, key: bytes) -> bytes:
    """Its own inverse."""
    stream = hashlib.shake_256(key).digest(len(content))
    return (int.from_bytes(content) ^ int.from_bytes(stream)).to_bytes(len(content))


def from_csv(text: str) -> pd.DataFrame:
    return pd.read_csv(StringIO(text), keep_default_na=False, na_values=[""])
