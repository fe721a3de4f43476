"""`lecturekit grade` beside `nbgrader autograde` on the same 40 notebooks, and then on 400.

Run, on Linux: python benchmarks/grading.py
"""

import re
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "grading"))
from classroom import Class, plain_roster  # noqa: E402

NAME = "transformations"


def timed(folder: Path, *command: str) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the command's own process."""
    start, peak = perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([sys.executable, "-m", *command], cwd=folder, **quiet)
    while process.poll() is None:  # getrusage would count what it inherited from this process
        status = Path(f"/proc/{process.pid}/status").read_text("utf-8")
        peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
        sleep(0.1)
    assert process.returncode == 0, command
    return perf_counter() - start, peak / 1000


def ours(home: Path, n: int) -> tuple[Class, float]:
    with redirect_stdout(StringIO()):
        group = Class(home, NAME, plain_roster(n))
    for i in range(n):
        group.hand_in(group.notebook(f"s{i}"), f"s{i}/{NAME}/{NAME}.ipynb")
    seconds, memory = timed(home, "lecturekit", "grade", NAME, "in", "--course", "course")
    assert {row["so far"] for row in group.table("report")} == {"19"}
    print(f"lecturekit, {n:3} students: {seconds / n:.2f} s each, {memory:.0f} MB", flush=True)
    return group, seconds


if __name__ == "__main__":
    with TemporaryDirectory() as small, TemporaryDirectory() as large:
        group, seconds = ours(Path(small), 40)
        plain = Path(small, "plain")
        shutil.copytree(group.release, plain / "source" / NAME)
        shutil.copytree(group.home / "in", plain / "submitted")
        timed(plain, "nbgrader", "generate_assignment", NAME)
        theirs, memory = timed(plain, "nbgrader", "autograde", NAME)
        ran = [path.read_text("utf-8") for path in plain.glob("autograded/*/*/*.ipynb")]
        assert sum("Every computed answer is there" in text for text in ran) == 40
        print(f"nbgrader,    40 students: {theirs / 40:.2f} s each, {memory:.0f} MB")
        print(f"ratio {theirs / seconds:.1f}x  (target 1.5x)", flush=True)
        ours(Path(large), 400)
