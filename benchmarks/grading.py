"""`lecturekit grade` beside `nbgrader autograde` on 40 notebooks, then on 400; the marking page
for both classes; and `assign`.

Run, on Linux: python benchmarks/grading.py
"""

import os
import re
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import nbformat
from threadpoolctl import threadpool_limits

sys.path.append(str(Path(__file__).resolve().parents[1]))  # for tests.support
from tests.support.classroom import NAMES, SOURCES, Class, plain_roster
from tests.support.driver import chromium, serve

NAME = "weights"
os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)  # nbgrader runs `alembic`
TO_NEXT_PAPER = """() => new Promise((done) => {
  const start = performance.now();
  const stop = () => done(performance.now() - start);
  const drawn = () => requestAnimationFrame(() => setTimeout(stop));
  new MutationObserver(drawn).observe(document.documentElement, { childList: true });
  for (const key of ["f", "Enter"]) {
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  }
})"""


def timed(folder: Path, *command: str) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the command's own process."""
    start, peak = perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([sys.executable, "-m", *command], cwd=folder, **quiet)
    while process.poll() is None:  # getrusage would count what it inherited from this process
        status = Path(f"/proc/{process.pid}/status").read_text("utf-8")
        peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
        sleep(0.02)
    assert process.returncode == 0, command
    return perf_counter() - start, peak / 1000


def handed_in(group: Class, i: int) -> nbformat.NotebookNode:
    """Half of the class round their answers, and a quarter make a wrong choice and carry it on."""
    right = group.decisions(f"s{i}")["q1"]
    wrong = {"q1": "c" if right == ["d"] else "d"} if i % 4 == 0 else {}
    cells = group.answers(f"s{i}", style=".3g" if i % 2 else None, **wrong)
    return group.worked(f"s{i}", **cells)


def ours(home: Path, n: int, outputs: bool = True) -> tuple[Class, float]:
    with redirect_stdout(StringIO()), threadpool_limits(1):
        group = Class(home, NAME, plain_roster(n))
        for i in range(n):
            notebook = handed_in(group, i)
            for cell in [] if outputs else notebook.cells:
                cell.get("outputs", []).clear()
            group.hand_in(notebook, f"s{i}/{NAME}/{NAME}.ipynb")
    seconds, memory = timed(home, "lecturekit", "grade", NAME, "in", "--course", "course")
    assert [row["so far"] for row in group.table("report")] == ["16", "19", "19", "19"] * (n // 4)
    how = "from receipts" if outputs else "in the sandbox"
    print(f"lecturekit, {n} {how}: {seconds / n:.3f} s each, {memory:.0f} MB", flush=True)
    return group, seconds


def theirs(group: Class) -> float:
    plain = group.home / "plain"
    shutil.copytree(group.release, plain / "source" / NAME)
    shutil.copytree(group.home / "in", plain / "submitted")
    timed(plain, "nbgrader", "generate_assignment", NAME)
    seconds, memory = timed(plain, "nbgrader", "autograde", NAME)
    ran = [path.read_text("utf-8") for path in plain.glob("autograded/*/*/*.ipynb")]
    assert sum("What will be marked" in text and '"error"' not in text for text in ran) == 40
    print(f"nbgrader, 40: {seconds / 40:.3f} s each, {memory:.0f} MB", flush=True)
    return seconds


def marking_page(small: Class, large: Class) -> None:
    """From F and Enter until the mark is saved and the next paper is drawn, taking turns."""
    with (
        chromium() as browser,
        serve(browser, small.home, "mark", "--course", "course") as few,
        serve(browser, large.home, "mark", "--course", "course") as many,
    ):
        times = [(few.evaluate(TO_NEXT_PAPER), many.evaluate(TO_NEXT_PAPER)) for _ in range(39)]
    for group, taken in zip([small, large], zip(*times, strict=True), strict=True):
        assert sum(row["status"] == "graded" for row in group.table("report")) == 39
        n = len(group.assignment.students)
        print(f"to the next paper, of {n}: {median(taken):.0f} ms, at worst {max(taken):.0f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        for folder in ["small", "large", "cleared"]:
            Path(home, folder).mkdir()
        group, seconds = ours(Path(home, "small"), 40)
        ratio = theirs(group) / seconds
        print(
            f"ratio {ratio:.1f}x  (target 25x), at a load of {os.getloadavg()[0]:.1f}", flush=True
        )
        marking_page(group, ours(Path(home, "large"), 400)[0])
        ours(Path(home, "cleared"), 40, outputs=False)
        Path(home, "class.csv").write_text(plain_roster(200), encoding="utf-8")
        for name in NAMES:
            source = str(SOURCES / f"{name}.ipynb")
            seconds, _ = timed(Path(home), "lecturekit", "assign", source, "--roster", "class.csv")
            print(f"assign {name}, 200 students: {seconds:.1f} s  (target 30 s)", flush=True)
