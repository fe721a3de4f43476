"""A notebook run again, in the student's own order, to make the receipts that it lacks."""

import re
import time
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from ..assignment.data_file import StudentData, seal
from ..assignment.receipt import Receipt, read_receipt
from ..exercises.answers import WrongForm
from .assignment import Assignment
from .notebook import Cell, Output
from .session import Crash, OutOfTime, Rules, Session

BUDGET = 20  # the whole notebook may take this many times a cell's limit
MAX_PICTURES = 40  # from one notebook
LOADER = re.compile(r"my_data\((?:[^()]|\([^()]*+\))*+\)")
# What the student's own machine may well have had: a library, a file, the network, time, memory.
LACKING = re.compile(
    r"(ModuleNotFound|Import|Usage|FileNotFound|Permission|OS|BlockingIO|URL|Connection\w*"
    r"|\w*Memory|EOF)Error|It was stopped|It crashed|The notebook's time"
)


@dataclass(frozen=True)
class Rerun:
    cells: list[Cell]  # the student's, with their new outputs
    last_call: list[Output]  # of the hand-out's lk.report cells, run once more at the end
    ran_out_of_time: bool

    def receipt(self, question: str) -> Receipt | None:
        """The last with an answer, or else one made at the end: it may be answered below."""
        own = receipts_for(question, [cell.output for cell in self.cells])
        answered = [receipt for receipt in own if receipt.values]
        found = answered or receipts_for(question, self.last_call) or own
        return found[-1] if found else None

    def errors_before(self, question: str) -> list[str]:
        """In the order of the notebook, down to the cell that reports the question."""
        call = re.compile(rf"""report\(\s*["']{question}["']""")
        ends = [i for i, cell in enumerate(self.cells, 1) if call.search(cell.source)]
        above = self.cells[: max(ends, default=len(self.cells))]
        return [cell.output.error for cell in above if cell.output.error]


def receipts_for(question: str, outputs: list[Output]) -> list[Receipt]:
    receipts = []
    for name, lines in (receipt for output in outputs for receipt in output.receipts):
        with suppress(WrongForm):
            receipts += [read_receipt(name, lines)] if name == question else []
    return receipts


def rerun(
    assignment: Assignment, cells: list[Cell], student_id: str, entry: StudentData, rules: Rules
) -> Rerun:
    """The student's code finds a data file beside it, as it did at home, with only their entry."""
    file, names = f"{assignment.name}.data", [cell.name for cell in assignment.cells]

    def code(cells: list[Cell]) -> list[str]:
        call = f"my_data({file!r}, {student_id!r})"  # whatever path and ID were typed
        return [LOADER.sub(lambda _: call, c.source) if c.is_code else "" for c in cells]

    opening = code(assignment.cells[: names.index("data") + 1])  # in case their own imports fail
    last_call = code([cell for cell in assignment.cells if cell.name in assignment.computed])
    sources = [*opening, *code(cells), *last_call]
    outputs, late = execute(sources, {file: seal({student_id: entry})}, rules)
    outputs = outputs[len(opening) :]
    ran = [replace(cell, output=output) for cell, output in zip(cells, outputs, strict=False)]
    return Rerun(ran, outputs[len(cells) :], late)


def execute(sources: list[str], files: dict[str, bytes], rules: Rules) -> tuple[list[Output], bool]:
    """Each cell's output, and whether time ran out. After a crash, start again without the cell."""
    crashes: dict[str, Crash] = {}
    outputs = [Output(error="The notebook's time had run out.")] * len(sources)
    deadline = time.monotonic() + BUDGET * rules.timeout
    while True:
        with closing(Session(files, rules)) as session:
            for i, source in enumerate(sources):
                if time.monotonic() > deadline:
                    return outputs, True
                if source in crashes or not source.strip():
                    outputs[i] = Output(error=str(crashes.get(source, "")))
                    continue
                try:
                    outputs[i] = session.ask(source, rules.timeout)
                except Crash as crash:
                    crashes[source], outputs[i] = crash, Output(error=str(crash))
                    break
                if sum(len(output.pictures) for output in outputs) > MAX_PICTURES:
                    outputs[i] = replace(outputs[i], pictures=[])
            else:
                return outputs, any(isinstance(crash, OutOfTime) for crash in crashes.values())
