import os
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import pandas as pd
import pytest
from filelock import FileLock
from hypothesis import settings

import lecturekit as lk
from lecturekit.cli import main
from lecturekit.course import workspace
from lecturekit.exercises.check import KEYS
from lecturekit.grading import sandbox

matplotlib.use("agg")
settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]
SLOW_FOLDERS = [ROOT / "tests" / "browser", ROOT / "notebooks"]


def pytest_configure():
    # For the workers and the kernels. Small fits gain nothing from threads, and lose to the crowd.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["TQDM_DISABLE"] = "1"  # or a busy machine would add a bar to a lesson's outputs


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if any(item.path.is_relative_to(folder) for folder in SLOW_FOLDERS):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A new working folder, and a kernel that has just started in it."""
    workspace.fill(home := tmp_path / "my course é")
    monkeypatch.chdir(home)
    yield home
    KEYS.clear()


@pytest.fixture
def cars():
    return lk.load("cars")


@pytest.fixture
def electric():
    return lk.load("electric")


@pytest.fixture
def windmill():
    return lk.load("windmill")


@pytest.fixture
def small():
    """Eight rows, few enough to check in R by eye."""
    return pd.DataFrame(
        {
            "x": range(1, 9),
            "y": [2.1, 3.9, 6.4, 7.2, 11.5, 10.8, 16.9, 14.6],
            "g": list("abababab"),
            "n": [1, 2, 3, 2, 1, 2, 3, 2],
        }
    )


@pytest.fixture
def refused():
    """`with refused("cause", "mend"):` expects a LecturekitError that says all of these."""

    def expecting(*phrases):
        return pytest.raises(
            lk.LecturekitError, check=lambda error: all(p in str(error) for p in phrases)
        )

    return expecting


@pytest.fixture(scope="session")
def lacking():
    """What to call when a program is missing: a skip, or in CI a failure."""
    return pytest.fail if os.environ.get("LECTUREKIT_SKIP_NOTHING") else pytest.skip


@pytest.fixture
def no_sandbox(monkeypatch):
    """As on Windows and macOS."""
    monkeypatch.setattr(sandbox, "available", lambda: False)


@pytest.fixture
def no_practice_problems(monkeypatch):
    """For an export whose practice page isn't looked at: making the problems takes 20 seconds."""
    monkeypatch.setattr("lecturekit.course.running.PRACTICE", "")


@pytest.fixture(scope="session")
def pages(tmp_path_factory, worker_id):
    """Of the untouched course beside them. Whichever worker first needs them exports them."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "pages"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            workspace.fill(course := folder.with_name("course"))
            assert main(["export", str(folder), "--folder", str(course)]) == 0
    return sorted(path for path in folder.glob("*.html") if ".slides" not in path.name)


@pytest.fixture(scope="session")
def bubblewrap(lacking):
    if not sandbox.available():
        lacking("Grading in the sandbox needs Linux, and `bwrap` on PATH.")
