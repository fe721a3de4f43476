"""The instructor's notebook: the part that each cell plays, and the rules that it must keep.

The parts are recorded in nbgrader's cell metadata. Plain tags are turned into that.
"""

import ast
import re
from dataclasses import dataclass

from ..errors import LecturekitError
from .records import Json

HEADING = re.compile(r"(?m)^#+ (.*?)(?: \([\d.]+ points?\))?$")
POINTS = re.compile(r"points *= *(\d+\.?\d*)")


def tags(cell: Json) -> list[str]:
    return cell["metadata"].get("tags", [])


def role(cell: Json) -> Json:
    return cell["metadata"].get("nbgrader", {})


def set_role(cell: Json, name: str, **flags: float) -> Json:
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    cell["metadata"]["nbgrader"] = {"grade_id": name, "schema_version": 3} | plain | flags
    return cell


def name_of(cell: Json) -> str:
    return role(cell).get("grade_id") or cell["id"]


def is_code(cell: Json) -> bool:
    return cell["cell_type"] == "code"


def is_private(cell: Json) -> bool:
    return bool({"key", "generator", "feedback"} & set(tags(cell)))


def is_computed(cell: Json) -> bool:
    return role(cell).get("grade", False) and not role(cell).get("solution")


@dataclass(frozen=True)
class Question:
    name: str
    title: str  # its last heading
    prompt: str  # and the text under that
    points: float
    cells: list[Json]  # those since the question before, and last its own
    answer: str  # as it is spelt in lk.report; empty for a written answer


def questions(notebook: Json) -> dict[str, Question]:
    found, cells = {}, []
    for cell in notebook["cells"]:
        cells.append(cell)
        if role(cell).get("grade"):
            name = name_of(cell)
            if name in found:
                raise LecturekitError(f"Two questions are called {name!r}. Rename one of them.")
            texts = [c["source"] for c in cells if not (is_code(c) or role(c).get("solution"))]
            *_, title, prompt = [name, *HEADING.split("\n\n".join(texts))]
            points = float(role(cell).get("points", 0))
            answer = reported(cell)[1] if is_computed(cell) else ""
            found[name] = Question(name, title, prompt.strip(), points, cells, answer)
            cells = []
    return found


def reported(cell: Json) -> tuple[str, str]:
    """The question that a graded cell answers, and the answer as it is spelt there."""
    try:
        match ast.parse(cell["source"]).body:
            case [ast.Expr(ast.Call(ast.Attribute(_, "report"), [ast.Constant(name), answer, *_]))]:
                if name == role(cell).get("grade_id", name):
                    return str(name), ast.unparse(answer)
    except SyntaxError:
        pass
    raise LecturekitError(
        f"The graded cell {name_of(cell)!r} must be one call, lk.report(ID, answer), where ID is "
        "the question's. Move anything else to the answer's cell."
    )


def apply_tags(source: Json) -> None:
    """A written question that is marked by a tag is named by its place, as in q9."""
    number = 1
    for cell in source["cells"]:
        points = POINTS.search(",".join(tags(cell)))
        if points and is_code(cell) and "solution" not in tags(cell):
            set_role(cell, reported(cell)[0], grade=True, locked=True, points=float(points[1]))
        elif points:
            set_role(cell, f"q{number}", grade=True, solution=True, points=float(points[1]))
        elif "solution" in tags(cell):
            set_role(cell, cell["id"], solution=True)
        elif "given" in tags(cell):
            set_role(cell, cell["id"], locked=True)
        number += role(cell).get("grade", False)


def check_source(source: Json) -> None:
    if sum("generator" in tags(cell) for cell in source["cells"]) != 1:
        raise LecturekitError(
            "An assignment needs one cell with the tag `generator`, which defines generate(rng). "
            "Start from a copy of one of the bundled assignments."
        )
    for number, cell in enumerate(source["cells"], 1):
        if role(cell).get("task"):
            raise LecturekitError(f"Cell {number} is a task. Make it a manually graded answer.")
        reports = is_code(cell) and re.search(r"(?m)^[^#\n]*\blk\.report\(", cell["source"])
        if reports and not (is_computed(cell) or is_private(cell)):
            raise LecturekitError(
                f"Cell {number} calls lk.report, but would be worth nothing. Give it a tag such "
                "as `points=2`."
            )
    if not questions(source):
        raise LecturekitError("No cell is graded. Give each lk.report cell a tag like `points=2`.")
