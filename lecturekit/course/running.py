"""Running the lessons, each in a copy of what students get. A run is kept while it is current."""

import os
import re
import subprocess
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_notebook

from ..exercises.folder import CACHE, QUESTIONS, RECORD, course_folder
from ..exercises.outline import Outline, by_name
from ..exercises.practice.faults import taught_in
from ..files import write
from ..stills import FOR_PAGE, FOR_SLIDES, SHOWN, TRIALS
from ..waiting import show_progress
from .cells import code_of, exercises_in, prose_of, settings_shown, tags
from .edition import Edition

PATIENCE = 180  # seconds, for one cell
OPTION = re.compile(r"(?m)^[-*] +\*\*([a-f])\.")
TRIAL = "from lecturekit.course import trial as _trial; _trial."
PRACTICE = "from lecturekit.course import trial; trial.print_practice({}, {})"


@dataclass(frozen=True)
class Job:
    name: str
    cells: list[NotebookNode]
    files: dict[str, bytes]
    shown: Sequence[tuple[str, str]] = ()  # the explorers' settings on slides

    @cached_property
    def digest(self) -> str:
        """Of all that the run depends on. A change to the prose runs nothing."""
        code = [(cell.source, tags(cell)) for cell in self.cells]
        parts = [package_digest(), code, self.files, self.shown]
        return sha256(msgspec.json.encode(parts)).hexdigest()


class Run(msgspec.Struct):
    """What is worth keeping of a lesson's run. Cells are known by their place among the code."""

    outputs: list[list[dict[str, Any]]] = []
    failures: dict[int, str] = {}
    tables: dict[str, str] = {}  # by exercise, as are the faults
    faults: dict[str, str] = {}

    def by_cell(self, edition: Edition) -> dict[int, tuple[list[NotebookNode], str]]:
        """For each cell that was run, by its place among all: its outputs, and how it failed."""
        code = [k for k, cell in enumerate(edition.cells) if cell.cell_type == "code"]
        pairs = enumerate(zip(code, self.outputs, strict=False))
        return {k: (from_dict(shown), self.failures.get(j, "")) for j, (k, shown) in pairs}


@contextmanager
def started(jobs: list[Job], folder: Path) -> Iterator[Callable[[], list[Run]]]:
    """Begin those whose last run in this folder is out of date, and give a way to wait for all."""

    def run_and_keep(job: Job) -> Run:
        result = run(job)
        # A failure may have a cause that we can't see, such as a package that isn't installed.
        if not (result.failures or result.faults or folder == course_folder()):
            with suppress(OSError):
                write(cache_of(job, folder), msgspec.json.encode([job.digest, result]))
        return result

    def wait() -> list[Run]:
        for name in show_progress(list(running), "Running what has changed"):
            done[name] = running[name].result()
        return [done[job.name] for job in jobs]

    done = {job.name: result for job in jobs if (result := last_run(job, folder))}
    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    running = {job.name: pool.submit(run_and_keep, job) for job in jobs if job.name not in done}
    try:
        yield wait
    finally:
        pool.shutdown(cancel_futures=True)  # so that Ctrl+C doesn't wait for all the rest


def cache_of(job: Job, folder: Path) -> Path:
    return folder / CACHE / f"{job.name}.json"


def last_run(job: Job, folder: Path) -> Run | None:
    with suppress(OSError, msgspec.DecodeError):
        kept = cache_of(job, folder).read_bytes()
        digest, result = msgspec.json.decode(kept, type=tuple[str, Run])
        return result if digest == job.digest else None
    return None


@cache
def package_digest() -> str:
    sources = sorted([*Path(__file__).parents[1].rglob("*.py"), *course_folder().glob("*/*.md")])
    return sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def practice_job(outline: Outline, editions: list[Edition]) -> Job:
    """Of the instructor's own questions, it has those that students get."""
    code = PRACTICE.format(taught_in(outline), list(by_name(outline.lessons)))
    files = (pair for edition in editions for pair in edition.files.items())
    own = {name: content for name, content in files if name.startswith(f"{QUESTIONS}/")}
    return Job("practice", [new_code_cell(code)], own)


def job_for(edition: Edition) -> Job:
    """The lesson's code, with a cell of ours after each answer."""
    cells = []
    options = ""
    for cell in edition.cells:
        if cell.cell_type == "code":
            cells.append(new_code_cell(code_of(cell), metadata={"tags": tags(cell)}))
        elif "exercise" in tags(cell) or OPTION.search(prose_of(cell)):
            options = "".join(OPTION.findall(cell.source))
        for name in exercises_in(cell):
            cells.append(new_code_cell(f"{TRIAL}note({name!r}, {options!r}, globals())"))
    return Job(edition.path.name, cells, edition.files, settings_shown(edition.cells))


def execute(notebook: NotebookNode, folder: Path, settings: dict[str, str], **options: Any) -> None:
    # As in `start`: this environment's kernel, even if another is also called python3.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    warnings.filterwarnings("ignore", "Proactor event loop")  # zmq's, on Windows, and harmless
    # Lessons run side by side, so threads within one would only crowd the others.
    settings = {"OPENBLAS_NUM_THREADS": "1"} | os.environ | settings
    settings.pop("MPLBACKEND", None)  # the kernel's own is the one that gives us figures
    client = NotebookClient(notebook, kernel_name="python3", **options)
    client.execute(cwd=str(folder), env=settings, stderr=subprocess.DEVNULL)


def run(job: Job) -> Run:
    settings = {FOR_PAGE: "1", FOR_SLIDES: "1", SHOWN: msgspec.json.encode(job.shown).decode()}
    result = Run()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, content in (job.files | {RECORD: b""}).items():  # which marks a working folder
            write(Path(folder, name), content)
        last = new_code_cell(f"{TRIAL}report({folder!r})")
        notebook = new_notebook(cells=[*job.cells, last])
        with suppress(CellTimeoutError, DeadKernelError):
            execute(notebook, Path(folder), settings, timeout=PATIENCE, allow_errors=True)
    for cell in (cell for cell in notebook.cells if not cell.source.startswith(TRIAL)):
        errors = [f"{o.ename}: {o.evalue}" for o in cell.outputs if o.output_type == "error"]
        is_cut_short = cell.source.strip() and not has_finished(cell)
        if is_cut_short:
            errors = [f"It took over {PATIENCE} seconds, or stopped the kernel"]
        if errors and "raises-exception" not in tags(cell):
            result.failures[len(result.outputs)] = errors[0]
        result.outputs.append(cell.outputs)
        if is_cut_short:
            break
    for output in notebook.cells[-1].outputs:
        for name, found in output.get("data", {}).get(TRIALS, {}).items():
            result.tables[name] = found["table"]
            if found["fault"]:
                result.faults[name] = found["fault"]
    return result


def has_finished(cell: NotebookNode) -> bool:
    return "shell.execute_reply" in cell.metadata.get("execution", {})
