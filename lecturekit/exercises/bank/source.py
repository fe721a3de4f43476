"""A question's file, such as questions/08_interval.md. docs/quizzes.md describes it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from traceback import extract_tb
from types import CodeType

from ...errors import LecturekitError
from ...files import decoded
from ..folder import QUESTIONS, course_folder
from ..keyfile import CODE, MISTAKE
from ..outline import spelt

HEADING = re.compile(r"(?m)^##+ +(\w+).*$")
PARTS = ["question", "solution", "check"]


@dataclass(frozen=True)
class Text:
    words: str
    line: int  # in the file, of its first word


@dataclass(frozen=True)
class QuestionFile:
    path: Path
    code: CodeType
    prompt: Text
    solution: Text
    mistakes: list[tuple[Text, Text]]  # the code for each one's value, and what is said of it

    @property
    def name(self) -> str:
        return self.path.stem


def bank_in(*folders: Path | None) -> dict[str, Path]:
    """The kit's questions and those of these folders. A later one replaces its namesake."""
    homes = filter(None, [course_folder(), *folders])
    paths = (path for home in homes for path in sorted(home.glob(f"{QUESTIONS}/*.md")))
    return {path.stem: path for path in paths if not path.name.startswith(".")}


def of_lesson(lesson: int | str, bank: dict[str, Path]) -> list[str]:
    if not (names := [name for name in bank if lesson_of(name) == spelt(lesson)]):
        raise LecturekitError(
            f"No question is on lesson {lesson}. The kit has some for each lesson from 1 on, and "
            f"your own go in files such as {QUESTIONS}/{spelt(lesson)}_mine.md."
        )
    return names


def lesson_of(name: str) -> str:
    return spelt(name.partition("_")[0])


def read(path: Path) -> QuestionFile:
    text = decoded(path.read_bytes(), path)

    def at(start: int, words: str) -> Text:
        return Text(words, text.count("\n", 0, start) + 1)

    # Code and prose each keep their lines, with the other's left empty, so an error names its own.
    lines = [""] * (text.count("\n") + 1)
    for block in CODE.finditer(text):
        first = at(block.start(1), "").line - 1
        lines[first : first + block[1].count("\n")] = block[1].split("\n")[:-1]
    text = CODE.sub(lambda block: "\n" * block[0].count("\n"), text)
    if "```" in text:
        line = at(text.index("```"), "").line
        raise fault(path, line, "Code must stand between a line ```python and a line ```.")

    headings = list(HEADING.finditer(text))
    if [heading[1].lower() for heading in headings] != PARTS:
        pairs = zip(headings, [*PARTS, ""], strict=False)
        odd = next((h.start() for h, part in pairs if h[1].lower() != part), len(text))
        mend = "It needs the headings ## Question, ## Solution and ## Check, in that order."
        raise fault(path, at(odd, "").line, mend)
    question, solution, check = headings
    mistakes = []
    for item in MISTAKE.finditer(text, check.end()):
        if not item[1]:
            mend = "Begin each mistake with its value, between backticks."
            raise fault(path, at(item.start(), "").line, mend)
        mistakes.append((at(item.start(), item[1]), at(item.start(), item[2])))
    with blamed(path, 1):
        code = compile("\n".join(lines), str(path), "exec")
    prompt = at(question.end(), text[question.end() : solution.start()])
    worked = at(solution.end(), text[solution.end() : check.start()])
    return QuestionFile(path, code, prompt, worked, mistakes)


def fault(path: Path, line: int, words: str) -> LecturekitError:
    return LecturekitError(f"{path}, line {line}: {words}")


@contextmanager
def blamed(path: Path, line: int) -> Iterator[None]:
    """An error in the file's code, at its own line if it has one."""
    try:
        yield
    except Exception as error:
        own = [
            frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        cause = str(error)
        if isinstance(error, SyntaxError):
            own, cause = [error.lineno] * (error.filename == str(path)), error.msg
        words = f"{type(error).__name__}: {cause.rstrip('.')}. Correct the code there."
        raise fault(path, own[-1] or line if own else line, words) from None
