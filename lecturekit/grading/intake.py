"""Each download added to what has been handed in so far. Nothing is ever taken away."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from ..assignment.data_file import plain_id
from ..errors import LecturekitError, listing
from ..files import write
from .assignment import Assignment
from .downloads import MEND, File, Register, files_in, from_canvas, from_moodle
from .notebook import Cell, Unusable, belongs, notebook_digest, ran_at, read_cells, typed_id
from .records import Intake, Student, StudentRecord, Submission
from .upgrade import was_replaced

GO_BACK = "To go back to it, give it a new name and grade it as ID/NAME.ipynb in a folder."


@dataclass
class Delivery:
    """What one download holds for one student."""

    notebooks: dict[str, Submission] = field(default_factory=dict)  # by digest
    notes: list[str] = field(default_factory=list)


def take_in(assignment: Assignment, download: Path) -> None:
    log = assignment.course.load(f"{assignment.name}/intake", Intake) or Intake()
    deliveries: dict[str, Delivery] = defaultdict(Delivery)
    # nbgrader collects every assignment into one folder.
    collected = download.resolve() == assignment.course.top("submitted")
    patterns = [f"*/{assignment.name}/**/*", "*.ipynb"] if collected else ["**/*"]
    with files_in(download, patterns) as files:
        if not files:
            raise LecturekitError(f"There are no files for {assignment.name} in {download}.")
        for file in files:
            log.strays.pop(file.name, None)
            sort(file, assignment, deliveries, log)

    for student_id, delivery in deliveries.items():
        if not (delivery.notebooks or delivery.notes):
            delivery.notes.append("The data file was handed in, without a notebook.")
        with assignment.changing(student_id) as record:
            if add(delivery, record, notebook_digest(assignment.cells)):
                log.notes.pop(student_id, None)  # a line stays in the report until then
        log.notes[student_id] = list(dict.fromkeys(log.notes.get(student_id, []) + delivery.notes))
    placed = {work for delivery in deliveries.values() for work in delivery.notebooks}
    for name in log.strays.keys() - {file.name for file in files}:
        if log.strays[name][1] in placed:  # it has come back under a better name
            del log.strays[name]
    assignment.course.save(f"{assignment.name}/intake", log)


def sort(file: File, assignment: Assignment, deliveries: dict[str, Delivery], log: Intake) -> None:
    """Keep a file's notebooks for their student, or say why they can't be graded."""
    owner, work = None, ""
    try:
        owner, doubt = assignment.register.named_in(file.name)
        if owner and file.name.endswith(".data"):
            deliveries.setdefault(owner.id, Delivery())
            return
        read = [(content, read_cells(content)) for content in file.notebooks()]
        read = [pair for pair in read if belongs(pair[1], assignment.name, assignment.cells)]
        if not read:
            raise Unusable("isn't this assignment's notebook")
        for content, cells in read:
            work = notebook_digest(cells)
            named, owner = owner, None  # until the ID that was typed has had its say
            if doubt:
                raise Unusable(doubt)
            owner, notes = whose(file, cells, named, assignment.register)
            if not (path := assignment.kept_notebook(owner.id, work)).exists():
                write(path, content)
            if not was_replaced(assignment, owner.id, file.name, cells):
                submission = Submission(work, file.name, file.zipped_at, ran_at(cells), notes)
                deliveries[owner.id].notebooks.setdefault(work, submission)
    except Unusable as problem:
        if owner:
            deliveries[owner.id].notes.append(f"{file.name} {problem}.")
        else:
            log.strays[file.name] = f"{file.name} {problem}.", work


def whose(
    file: File, cells: list[Cell], named: Student | None, register: Register
) -> tuple[Student, list[str]]:
    typed = typed_id(cells)
    if named is None and typed in register.by_id:
        return register.by_id[typed], [f"{file.name} was matched by the ID typed in it."]
    if named and (typed in ("", plain_id(named.id)) or typed in register.by_id):
        return named, []  # marking holds a classmate's
    moodle = from_moodle(file.name)
    # If a name alone matched, it may be a namesake's.
    if named is None or (moodle and moodle["number"] not in register.by_moodle):
        raise Unusable(f"is from the ID {typed!r}, who isn't on the roster. {MEND}")
    return named, [f"Typed the ID {typed!r}, which isn't on the roster."]


def add(delivery: Delivery, record: StudentRecord, blank: str) -> bool:
    """Put a delivery's notebooks on record, and say whether one of them now counts."""
    kept = record.submissions + record.set_aside
    found = list(delivery.notebooks.values())
    unseen = [new for new in found if not any(is_same(new, old) for old in kept)]
    found = [new for new in found if new.digest != blank] or found
    new = found[0] if len(found) == 1 else None
    counts = new is not None and is_later(new, record)
    record.set_aside += [other for other in unseen if not (counts and other is new)]
    last = record.submissions[-1] if record.submissions else None
    if new and counts:
        if last and last.file != new.file and last.digest != new.digest:
            new = replace(new, notes=[*new.notes, f"{new.file} replaces {last.file}."])
        record.submissions.append(new)
    elif new and last and new.digest != last.digest:
        if unseen or new.zipped_at > last.zipped_at > "":  # and not just an old download again
            earlier = f"{new.file} is an earlier version than the one that counts."
            delivery.notes.append(f"{earlier} {GO_BACK}")
    elif len(found) > 1 and (unseen or not last):
        names = listing(submission.file for submission in found)
        delivery.notes.append(f"Several different notebooks: {names}. Remove all but one.")
    return counts


def is_later(new: Submission, record: StudentRecord) -> bool:
    """Downloads may be graded in any order, and more than once."""
    if any(is_same(new, old) for old in record.submissions):
        return False
    same_work = [old for old in record.submissions + record.set_aside if old.digest == new.digest]
    is_renamed = same_work and not any(is_same(new, old) for old in same_work)
    if is_renamed and not (from_canvas(new.file) or from_moodle(new.file)):
        return True  # the instructor has chosen it
    return not any(is_older(new, old) for old in record.submissions)


def is_older(new: Submission, old: Submission) -> bool:
    """By the first clue that both have, and that tells them apart."""

    def clues(submission: Submission) -> list[str]:
        canvas = from_canvas(submission.file)
        return [
            canvas["attachment"].zfill(30) if canvas else "",
            submission.zipped_at if from_moodle(submission.file) else "",
            submission.ran_at,
            submission.zipped_at,
        ]

    pairs = zip(clues(new), clues(old), strict=True)
    return next(
        (ours < theirs for ours, theirs in pairs if ours and theirs and ours != theirs), False
    )


def is_same(one: Submission, other: Submission) -> bool:
    same_name = PurePosixPath(one.file).name == PurePosixPath(other.file).name
    return one.digest == other.digest and same_name
