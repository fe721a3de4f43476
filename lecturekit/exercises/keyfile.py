"""The keys, hints and solutions of a lesson, which are in a Markdown file such as keys/08.md.

docs/contributing.md describes the file. Its code runs apart from the student's.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from io import StringIO
from numbers import Real
from pathlib import Path
from typing import Any

from ..errors import LecturekitError
from ..files import decoded
from .answers import labelled
from .folder import KEYS_FOLDER, course_folder
from .key import Key

EXERCISE = re.compile(r"(?im)^#+ +Exercise +(\w+\.\w+)\b.*$")
PART = re.compile(r"(?m)^##+ +(\w+).*$")
PARTS = ["hint", "solution", "check"]
CODE = re.compile(r"(?ims)^```py(?:thon)?[ \t]*\n(.*?)^```")
MISTAKE = re.compile(r"(?m)^[-*] +(?:`([^`]+)`)?(.*(?:\n(?![-*] ) *\S.*)*)")
OPTIONS = ["inputs", "tolerance", "also", "decimals"]
MEND = "If you didn't mean to change that file, delete it and run `lecturekit start` again."


@dataclass(frozen=True, repr=False)
class KeyText:
    """What the file says of one exercise."""

    name: str
    path: Path
    given: str  # the top of the file, and of this exercise: what the solution takes from the lesson
    hint: str
    solution: str
    check: str


def find(name: str, folder: Path | None) -> KeyText | None:
    lesson = re.fullmatch(r"(\w{1,60})\.\w+", name)
    return of_lesson(lesson[1], folder).get(name) if lesson else None


def of_lesson(number: str, folder: Path | None) -> dict[str, KeyText]:
    """Lesson 8's are in the working folder's keys/08.md or, failing that file, in the course's."""
    for home in filter(None, [folder, course_folder()]):
        if (path := home / KEYS_FOLDER / f"{number.zfill(2)}.md").is_file():
            return read(path)
    return {}


def read(path: Path) -> dict[str, KeyText]:
    try:
        top, *rest = EXERCISE.split(decoded(path.read_bytes(), path))
    except OSError as error:
        raise LecturekitError(f"{path} can't be read: {error.strerror}. {MEND}") from None
    entries = {}
    for name, text in zip(rest[::2], rest[1::2], strict=True):
        given, *parts = PART.split(text)
        heads = parts[::2]  # a split gives each heading, and then what is under it
        said = dict(zip(map(str.lower, heads), map(str.strip, parts[1::2]), strict=True))
        if name in entries:
            raise LecturekitError(f"{path} has two exercises called {name}. Rename one.")
        if (home := name.partition(".")[0].zfill(2)) != path.stem:
            raise LecturekitError(f"{path} has exercise {name}, which belongs in {home}.md.")
        if len(said) < len(heads) or not said.keys() <= set(PARTS):
            raise LecturekitError(
                f"In {path}, exercise {name} has the headings {', '.join(heads)}. "
                "It may have Hint, Solution and Check, once each."
            )
        entries[name] = KeyText(name, path, top + given, *(said.get(head, "") for head in PARTS))
    return entries


@lru_cache(maxsize=200)  # by the entry's text, so an edit counts at once
def key_of(entry: KeyText) -> Key:
    """Run the solution for the right answer, and then work out each mistake's."""
    namespace: dict[str, Any] = {}
    with chdir(entry.path.parents[1]), redirect_stdout(StringIO()):
        with blamed(entry, "the code above its hint"):
            exec(code_in(entry.given), namespace)
        with blamed(entry, "its solution"):
            steps, answer = split_solution(code_in(entry.solution), entry.name)
            exec(steps, namespace)
            right = labelled(eval(answer, namespace))
        with blamed(entry, "its check"):
            for option in OPTIONS:
                namespace.pop(option, None)  # a solution may have a variable of that name
            known = set(namespace)
            exec(code_in(entry.check), namespace)
            check_options({name: namespace[name] for name in namespace.keys() - known})
            listed = MISTAKE.findall(CODE.sub("", entry.check))
            if not all(value for value, _ in listed):
                raise ValueError("each mistake must begin with its value, between backticks")
            mistakes = {" ".join(said.split()): labelled(eval(x, namespace)) for x, said in listed}
            key = Key(right, mistakes, **{o: namespace[o] for o in OPTIONS if o in namespace})
            status, message = key.compare(right)
            if status != "right":
                why = "A mistake gives it too" if status == "near miss" else message
                raise ValueError(f"the solution's own answer is refused. {why}")
    return key


def check_options(variables: dict[str, Any]) -> None:
    for name in variables.keys() - OPTIONS:
        if meant := get_close_matches(name, OPTIONS, cutoff=0.85):
            raise ValueError(f"it sets {name}. Did you mean {meant[0]}")
    for name in ["tolerance", "decimals"]:
        if not isinstance(variables.get(name, 0), Real):
            raise ValueError(f"{name} must be a number")


def code_in(text: str) -> str:
    if "```" in CODE.sub("", text):
        raise ValueError("code must stand between a line ```python and a line ```")
    return "\n".join(CODE.findall(text))


def split_solution(code: str, name: str) -> tuple[str, str]:
    """The steps, and the answer that its last line passes to lk.check."""
    match ast.parse(code).body:
        case [*steps, ast.Expr(ast.Call(ast.Attribute(attr="check"), [ast.Constant(of), answer]))]:
            if str(of) == name:
                return "\n".join(map(ast.unparse, steps)), ast.unparse(answer)
    raise ValueError(f'its code must end with a line that calls lk.check("{name}", ...)')


@contextmanager
def blamed(entry: KeyText, part: str) -> Iterator[None]:
    """With no traceback, which would show the answer."""
    try:
        yield
    except Exception as error:
        cause = (
            f"{error.msg}, in its code's line {error.lineno}"
            if isinstance(error, SyntaxError)
            else str(error)
        )
        raise LecturekitError(
            f"The key to {entry.name} in {entry.path} has a fault in {part}. "
            f"{type(error).__name__}: {cause.rstrip('. ')}. {MEND}"
        ) from None
