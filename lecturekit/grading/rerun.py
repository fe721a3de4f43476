"""A notebook run in the student's own order, to make the receipts that it lacks."""

import re
import time
from contextlib import closing
from dataclasses import dataclass, replace

from ..assignment.data_file import StudentData, seal
from .answers import Receipts
from .assignment import Assignment
from .notebook import Cell, Output
from .session import CrashError, Rules, Session

BUDGET = 20  # the whole notebook may take this many times a cell's limit
LOADER = re.compile(r"my_data\((?:[^()]|\([^()]*+\))*+\)")
# What the student's own machine may well have had: a library, a file, the network, time, memory.
LACKING = re.compile(
    r"(ModuleNotFound|Import|Usage|FileNotFound|Permission|OS|BlockingIO|URL|Connection\w*"
    r"|\w*Memory|EOF|Timeout|Crash)Error"
)


@dataclass(frozen=True)
class Rerun:
    receipts: Receipts
    errors: list[str]
    stopped_at: float  # the time limit, if a cell ran into it

    @property
    def wanted(self) -> str:
        """The first error that may be this machine's fault."""
        return next(filter(LACKING.match, self.errors), "")


def rerun(
    assignment: Assignment, cells: list[Cell], student_id: str, entry: StudentData, rules: Rules
) -> Rerun:
    """The student's code finds a data file beside it, as it did at home, with only their entry."""
    file, handout = f"{assignment.name}.data", assignment.cells
    opening = handout[: [cell.name for cell in handout].index("data") + 1]  # if their imports fail
    # Once more at the end, since a question may be answered below its receipt.
    closing_calls = [handout[-1], *(cell for cell in handout if cell.name in assignment.computed)]
    code = [cell for cell in [*opening, *cells, *closing_calls] if cell.is_code]
    call = f"my_data({file!r}, {student_id!r})"  # whatever path and ID were typed
    sources = [LOADER.sub(lambda _: call, cell.source) for cell in code]
    outputs = execute(sources, {file: seal({student_id: entry})}, rules)
    ran = [replace(cell, output=output) for cell, output in zip(code, outputs, strict=True)]
    errors = [output.error for output in outputs if output.error]
    is_late = any(error.startswith(TimeoutError.__name__) for error in errors)
    return Rerun(Receipts(ran, assignment), errors, rules.timeout if is_late else 0)


def execute(sources: list[str], files: dict[str, bytes], rules: Rules) -> list[Output]:
    """Each cell's output. After a crash, start again without the cell."""
    outputs = [Output(error="TimeoutError: the notebook's time had run out.")] * len(sources)
    crashed = set()
    deadline = time.monotonic() + BUDGET * rules.timeout
    while time.monotonic() < deadline:
        with closing(Session(files, rules)) as session:
            try:
                for i, source in enumerate(sources):
                    if i not in crashed and time.monotonic() < deadline:
                        outputs[i] = session.ask(source, rules.timeout)
                break
            except (TimeoutError, CrashError) as crash:
                outputs[i] = Output(error=f"{type(crash).__name__}: {crash}")
                crashed.add(i)
    return outputs
