"""A student's notebook, read as text and pictures. Nothing in it is run or trusted."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from ..assignment.data_file import digest, plain_id
from ..assignment.receipt import MAX_LENGTH, RECEIPT

MAX_BYTES = 30_000_000
MAX_CELLS, MAX_SOURCE = 500, 500_000
MAX_TEXT, MAX_PICTURES, MAX_RECEIPTS = 5000, 4, 50  # kept of each cell's output
PASTED = "\n(pasted image "
PICTURES = ["image/png", "image/jpeg", "image/gif", "image/webp"]  # none can hold a script
INLINE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[\w+/=]+")  # as Colab pastes them
TYPED_ID = re.compile(r"""(?m)^student_id *= *(?:"([^"\n]*)"|'([^'\n]*)'|(\d+))""")


class Unusable(Exception):
    """A file that can't be graded. The message is its line in the report."""


@dataclass(frozen=True)
class Output:
    text: str = ""
    pictures: list[str] = field(default_factory=list)  # each as a data: address
    receipts: list[tuple[str, str]] = field(default_factory=list)  # a question, and its lines
    error: str = ""


@dataclass(frozen=True)
class Cell:
    name: str  # its ID in the hand-out, if it still has it
    is_code: bool
    source: str
    output: Output = Output()


def read_cells(content: bytes) -> list[Cell]:
    if len(content) > MAX_BYTES:
        raise Unusable(
            f"is larger than {MAX_BYTES // 10**6} MB: clear its big outputs, but not the receipts"
        )
    try:
        cells = [read_cell(cell) for cell in json.loads(content)["cells"][: MAX_CELLS + 1]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Unusable("isn't a readable Jupyter notebook") from None
    if len(cells) > MAX_CELLS or sum(len(cell.source) for cell in cells) > MAX_SOURCE:
        raise Unusable(f"has over {MAX_CELLS} cells or {MAX_SOURCE:,} characters")
    return cells


def read_cell(cell: Any) -> Cell:
    metadata = cell.get("metadata") or {}
    marks = metadata.get("nbgrader")
    name = marks.get("grade_id") if isinstance(marks, dict) else None
    name = name or cell.get("id") or metadata.get("id", "")  # Colab keeps the ID in the metadata
    source, is_code = text_of(cell["source"]), cell["cell_type"] == "code"
    try:
        output = read_output(cell.get("outputs") or [])
    except (KeyError, TypeError, AttributeError):
        output = Output(text="This cell's output is damaged.")
    if not is_code:
        pasted = list((cell.get("attachments") or {}).values())
        output = Output(pictures=INLINE.findall(source) + pictures_in(pasted))
        source = INLINE.sub(lambda found: f"pasted image {digest(found[0])[:8]}", source)
        if pasted:  # a new picture keeps the old one's name
            contents = ("".join("".join(map(text_of, data.values())).split()) for data in pasted)
            source += f"{PASTED}{digest(sorted(contents))[:8]})"
    return Cell(text_of(str(name)), is_code, source, output)


def pictures_in(bundles: list[Any]) -> list[str]:
    return [f"data:{k};base64,{text_of(b[k])}" for b in bundles for k in PICTURES if k in b]


def read_output(outputs: Any) -> Output:
    texts, pictures, error = [], [], ""
    for output in outputs:
        data = output.get("data", {})
        if "ename" in output:
            error = text_of(f"{output['ename']}: {output['evalue']}")[:300]
        elif shown := pictures_in([data]):
            pictures.append(shown[0])
        else:
            texts.append(text_of(output.get("text") or data.get("text/plain", "")))
    found = [receipt for text in texts for receipt in RECEIPT.findall(text)][-MAX_RECEIPTS:]
    receipts = [(question, lines[: MAX_LENGTH + 1]) for question, lines in found]
    return Output("\n".join(texts)[:MAX_TEXT], pictures[:MAX_PICTURES], receipts, error)


def text_of(lines: str | list[str]) -> str:
    """With plain line ends, and without half characters that couldn't be written again."""
    return "".join(lines).encode(errors="replace").decode().replace("\r\n", "\n")


def code_in(cells: list[Cell]) -> str:
    return "\n".join(cell.source for cell in cells if cell.is_code)


def notebook_digest(cells: list[Cell]) -> str:
    """The same for the same text and receipts, whichever editor saved them."""
    return digest([(cell.source, cell.output.receipts) for cell in cells])[:16]


def ran_at(cells: list[Cell]) -> str:
    lines = "".join(lines for cell in cells for _, lines in cell.output.receipts)
    return max(re.findall(r"made: ([\d :.-]{1,30})", lines), default="")


def typed_id(cells: list[Cell]) -> str:
    found = map("".join, TYPED_ID.findall(code_in(cells))[::-1])
    return next(filter(None, map(plain_id, found)), "")[:100]


def belongs(cells: list[Cell], name: str, handout: list[Cell]) -> bool:
    """It loads this assignment's data, or has more of its text than any other hand-out would."""
    loads = re.search(rf"(?<![\w-]){name}\.data", code_in(cells))
    text = {cell.source.strip() for cell in handout if not cell.is_code}
    shared = text & {cell.source.strip() for cell in cells}
    return bool(loads) or len(shared) > max(len(text) / 2, 3)
