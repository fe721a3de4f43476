"""Each download added to what has been handed in so far, which the course folder keeps."""

from pathlib import Path
from typing import Any

from ..errors import LecturekitError
from .course import Course, digest
from .rebuild import Cell
from .roster import Student
from .submissions import files_in, sort_out


def take_in(
    name: str, download: Path, course: Course, students: list[Student], handout: list[Cell]
) -> None:
    log = course.load(f"{name}/intake") or {"notes": {}, "strays": {}}
    # nbgrader collects every assignment into one folder.
    collected = download.resolve() == course.root / course.layout.submitted_directory
    with files_in(download, f"*/{name}/**/*" if collected else "**/*") as files:
        if not files:
            raise LecturekitError(f"There are no files for {name} in {download}. Check its name.")
        sorting, accepted = sort_out(files, students, handout), set()
        for student_id, file in sorting.chosen.items():
            cells = file.record()
            accepted.add(digest(cells))
            log["notes"].pop(student_id, None)
            if note := keep(course, f"{name}/submissions/{student_id}", file.name, cells):
                sorting.note(student_id, note)
    # A line stays in the report until that student, or that file, has been seen again.
    seen = {file.name for file in files}
    open_still = {k: v for k, v in log["strays"].items() if k not in seen and v[1] not in accepted}
    log["strays"] = open_still | sorting.strays
    course.save(f"{name}/intake", log | {"notes": log["notes"] | sorting.notes})


def keep(course: Course, record: str, file: str, cells: list[Any]) -> str:
    """Make this the student's submission, unless another file has already replaced it."""
    earlier = course.load(record) or {"file": file, "cells": cells, "replaced": []}
    if cells != earlier["cells"] and digest(file, cells) in earlier["replaced"]:
        return f"{file} was replaced by {earlier['file']}. To go back to it, give it a new name."
    replaces = file != earlier["file"] and cells != earlier["cells"]
    replaced = earlier["replaced"] + [digest(earlier["file"], earlier["cells"])] * replaces
    course.save(record, {"file": file, "cells": cells, "replaced": replaced})
    return f"{file} replaces {earlier['file']}." * replaces
