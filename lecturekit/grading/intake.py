"""Each download added to what has been handed in so far. Nothing is ever taken away."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from ..assignment.data_file import plain_id
from ..course.workspace import write
from ..errors import LecturekitError, listing
from .assignment import Assignment
from .downloads import MEND, File, Register, files_in, from_canvas, from_moodle, only
from .notebook import Cell, Unusable, belongs, ran_at, read_cells, typed_id, work_digest
from .records import Intake, Student, StudentRecord, Submission
from .upgrade import recognize

GO_BACK = "To go back to it, give it a new name and grade it as ID/NAME.ipynb in a folder."


@dataclass
class Delivery:
    """What one download holds for one student."""

    notebooks: dict[str, Submission] = field(default_factory=dict)  # by digest
    notes: list[str] = field(default_factory=list)
    has_data_file: bool = False


def take_in(assignment: Assignment, download: Path) -> None:
    log = assignment.course.load(f"{assignment.name}/intake", Intake) or Intake()
    deliveries: dict[str, Delivery] = defaultdict(Delivery)
    # nbgrader collects every assignment into one folder.
    collected = download.resolve() == assignment.course.collected
    patterns = [f"*/{assignment.name}/**/*", "*.ipynb"] if collected else ["**/*"]
    with files_in(download, patterns) as files:
        if not files:
            raise LecturekitError(f"There are no files for {assignment.name} in {download}.")
        for file in files:
            log.strays.pop(file.name, None)
            sort(file, assignment, deliveries, log)

    for student_id, delivery in deliveries.items():
        record = assignment.record(student_id)
        if add(delivery, record, assignment, student_id):
            log.notes.pop(student_id, None)  # a line stays in the report until then
        assignment.save_record(student_id, record)
        if delivery.has_data_file and not (delivery.notebooks or delivery.notes):
            delivery.notes.append("The data file was handed in, without a notebook.")
        if delivery.notes:
            notes = log.notes.setdefault(student_id, [])
            notes += [note for note in dict.fromkeys(delivery.notes) if note not in notes]
    placed = {work for delivery in deliveries.values() for work in delivery.notebooks}
    for name in log.strays.keys() - {file.name for file in files}:
        if log.strays[name][1] in placed:  # it has come back under a better name
            del log.strays[name]
    assignment.course.save(f"{assignment.name}/intake", log)


def sort(file: File, assignment: Assignment, deliveries: dict[str, Delivery], log: Intake) -> None:
    """Keep a file's notebooks for their student, or say why they can't be graded."""
    owner, work = None, ""
    try:
        owner = assignment.register.named_in(file.name)
        if owner and file.name.endswith(".data"):
            deliveries[owner.id].has_data_file = True
            return
        for content, cells in notebooks_in(file, assignment):
            named, owner = owner, None  # until the ID that was typed has had its say
            owner, notes = whose(file, cells, named, assignment.register)
            work = work_digest(cells)
            if not (path := assignment.kept_notebook(owner.id, work)).exists():
                write(path, content)
            if any("](attachment:" in c.source and not c.output.pictures for c in cells):
                notes.append(f"{file.name} has a pasted image that isn't a PNG: see the file.")
            submission = Submission(work, file.name, file.zipped_at, ran_at(cells), notes)
            deliveries[owner.id].notebooks.setdefault(work, submission)
            recognize(assignment, owner.id, submission, cells)
    except Unusable as problem:
        if owner:
            deliveries[owner.id].notes.append(f"{file.name} {problem}.")
            return
        with suppress(Unusable):
            work = work_digest(notebooks_in(file, assignment)[0][1])
        log.strays[file.name] = f"{file.name} {problem}.", work


def notebooks_in(file: File, assignment: Assignment) -> list[tuple[bytes, list[Cell]]]:
    read = [(content, read_cells(content)) for content in file.notebooks()]
    if found := [(content, cells) for content, cells in read if belongs(cells, assignment.cells)]:
        return found
    raise Unusable("isn't this assignment's notebook")


def whose(
    file: File, cells: list[Cell], named: Student | None, register: Register
) -> tuple[Student, list[str]]:
    typed = typed_id(cells)
    if named is None:
        owner = register.by_id.get(typed) or only([], f"the ID {typed!r}")
        return owner, [f"{file.name} was matched by the ID typed in it."]
    if typed in ("", plain_id(named.id)) or typed in register.by_id:  # marking holds a classmate's
        return named, []
    if (moodle := from_moodle(file.name)) and moodle["number"] not in register.by_moodle:
        # A name alone matched, and it may be a namesake's.
        raise Unusable(f"is from the ID {typed!r}, who isn't on the roster. {MEND}")
    return named, [f"Typed the ID {typed!r}, which isn't on the roster."]


def add(delivery: Delivery, record: StudentRecord, assignment: Assignment, student_id: str) -> bool:
    """Put a delivery's notebooks on record, and say whether one of them now counts."""
    found = list(delivery.notebooks.values())
    unseen = [s for s in found if not any(is_same(s, had) for had in kept(record))]
    blank = work_digest(assignment.cells)
    if len(found) > 1 and blank in delivery.notebooks:
        found.remove(delivery.notebooks[blank])
    chosen = None
    if len(found) > 1 and (unseen or not record.submissions):
        names = listing(submission.file for submission in found)
        delivery.notes.append(f"Several different notebooks: {names}. Remove all but one.")
    elif len(found) == 1 and is_later(found[0], record):
        chosen = found[0]
    elif len(found) == 1 and found[0].digest != record.submissions[-1].digest:
        note = f"{found[0].file} is an earlier version than the one that counts. {GO_BACK}"
        if unseen or found[0].zipped_at > record.submissions[-1].zipped_at > "":
            delivery.notes.append(note)
        else:  # an old download, graded again
            print("".join(filter(str.isprintable, f"{student_id}: {note}")))
    record.set_aside += [submission for submission in unseen if submission is not chosen]
    if chosen:
        last = record.submissions[-1] if record.submissions else chosen
        if last.file != chosen.file and last.digest != chosen.digest:
            chosen = replace(chosen, notes=[*chosen.notes, f"{chosen.file} replaces {last.file}."])
        record.submissions.append(chosen)
    return chosen is not None


def is_later(new: Submission, record: StudentRecord) -> bool:
    """Downloads may be graded in any order, and more than once."""
    had = record.submissions
    if any(is_same(new, old) for old in had):
        return False
    if canvas := from_canvas(new.file):
        others = filter(None, (from_canvas(old.file) for old in had))
        return all(int(canvas["attachment"]) >= int(other["attachment"]) for other in others)
    if from_moodle(new.file):
        if new.digest in (old.digest for old in had):
            return new.digest == had[-1].digest
        return not any(is_older(new, old) for old in had if from_moodle(old.file))
    return True  # the instructor has put it there


def is_older(new: Submission, old: Submission) -> bool:
    if new.zipped_at and old.zipped_at and new.zipped_at != old.zipped_at:
        return new.zipped_at < old.zipped_at
    return "" < new.ran_at < old.ran_at


def is_same(one: Submission, other: Submission) -> bool:
    same_name = PurePosixPath(one.file).name == PurePosixPath(other.file).name
    return one.digest == other.digest and same_name


def kept(record: StudentRecord) -> list[Submission]:
    return record.submissions + record.set_aside
