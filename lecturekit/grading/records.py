"""What a course folder keeps. A new field needs a default, so that stored records still open."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ..assignment.receipt import Value
from ..assignment.variants import Option
from ..exercises.key import WorkedKey

Json = dict[str, Any]  # a notebook or a cell, in Jupyter's own format
Status = Literal["right", "wrong", "error", "pending"]  # an error isn't the answer's fault


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    email: str = ""
    number: str = ""  # Canvas's SIS User ID, or Moodle's ID number
    login: str = ""
    section: str = ""
    canvas_id: str = ""
    moodle_id: str = ""  # the participant's number, which only a grading worksheet has
    former_moodle_ids: tuple[str, ...] = ()  # Moodle gives a new one for each assignment


@dataclass(frozen=True)
class Variation:
    """How this course's questions differ from the source's."""

    chosen: dict[str, Option] = field(default_factory=dict)  # from lk.vary
    orders: dict[str, str] = field(default_factory=dict)  # "cab": option a is the source's c


@dataclass(frozen=True)
class StoredAssignment:
    handout: Json
    models: dict[str, str]  # the marker's guide to each written answer
    generator: str  # a digest of its code
    students: list[str]
    given: list[str]  # the text of every cell, in every version of the hand-out
    source: Json | None = None
    variation: Variation = Variation()
    stamp: str = ""  # tells this course's hand-out from another's
    advice: dict[str, str] = field(default_factory=dict)  # for whoever loses a question's points
    maximum: float = 0  # what Canvas or Moodle has it out of, if the roster said


@dataclass(frozen=True)
class Settings:
    """The options of `grade` that stay in force."""

    out_of: float = 0
    answers: bool = False
    lessons: str = ""


@dataclass(frozen=True)
class DataAndKeys:
    """One student's table, and the keys that follow from it."""

    csv: str
    keys: dict[str, WorkedKey[Value]]
    truth: dict[str, Option] = field(default_factory=dict)


@dataclass(frozen=True)
class Submission:
    digest: str  # names the kept notebook
    file: str
    zipped_at: str = ""
    ran_at: str = ""  # when its last receipt was made, by the student's clock
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Verdict:
    status: Status
    message: str = ""
    answer: str = ""  # as the marker and the student are shown it
    key: str = ""  # a digest of the right answer that it was held against
    note: str = ""  # for the instructor


@dataclass(frozen=True)
class RubricItem:
    points: float
    words: str


@dataclass(frozen=True)
class HandMark:
    """All that a marker has given for one question."""

    question: str
    work: str  # a digest of the work that it was given for
    items: tuple[str, ...] = ()  # of the rubric
    score: float | None = None  # if it was typed, in which case the items don't count
    extra: float = 0  # a bonus
    comment: str = ""
    computed: float | None = None  # what the key had given


@dataclass
class StudentRecord:
    """All that a student has handed in, and all that was given by hand. It is only added to."""

    submissions: list[Submission] = field(default_factory=list)  # the last one counts
    set_aside: list[Submission] = field(default_factory=list)  # these have never counted
    marks: list[HandMark] = field(default_factory=list)  # the last for each piece of work counts
    accepted: list[str] = field(default_factory=list)  # digests that the instructor has settled
    remarks: list[str] = field(default_factory=list)  # about marks that are kept nowhere else


@dataclass(frozen=True)
class ComputedMarks:
    """They can always be made again."""

    fingerprint: str  # of all that it depends on
    submission: str
    verdicts: dict[str, Verdict]
    work: dict[str, str]  # what the student typed for each question
    notes: list[str] = field(default_factory=list)
    saved: dict[str, str] = field(default_factory=dict)  # the gist of each receipt handed in
    stopped_at: float = 0  # the time limit, if a cell ran into it
    needs_sandbox: bool = False


@dataclass
class Intake:
    """The files that couldn't be graded."""

    notes: dict[str, list[str]] = field(default_factory=dict)  # by student's ID
    # For each file that is nobody's: why, and a digest by which to know it under another name.
    strays: dict[str, tuple[str, str]] = field(default_factory=dict)
