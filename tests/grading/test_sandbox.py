"""Each attempt is made with the sandbox and without, to show what stops it."""

import os
import socket
import sysconfig
from pathlib import Path

import pytest
from classroom import SOURCES

from lecturekit.grading.execution import Rules, Session

pytestmark = pytest.mark.usefixtures("bubblewrap")


def error_of(source, hidden):
    session = Session({"id": "s0", "csv": "x\n1\n", "inputs": {}}, Rules(60, hidden))
    try:
        return session.ask(source, 60).error
    finally:
        session.close()


def test_files_the_network_and_the_environment_are_out_of_reach(tmp_path, monkeypatch):
    (secret := tmp_path / "marks.txt").touch()
    monkeypatch.setenv("INSTRUCTORS_TOKEN", "1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        for attempt, error in [
            (f"open({str(secret)!r})", "FileNotFoundError"),
            (f"open({str(SOURCES / 'weights.ipynb')!r})", "FileNotFoundError"),
            ("import os; os.environ['INSTRUCTORS_TOKEN']", "KeyError"),
            (f"open('/proc/{os.getpid()}/cmdline')", "FileNotFoundError"),
            (
                f"import socket; socket.create_connection({server.getsockname()})",
                "ConnectionRefused",
            ),
        ]:
            assert error_of(attempt, None) == ""
            assert error_of(attempt, []).startswith(error), attempt


def test_a_course_kept_among_the_libraries_is_hidden_too():
    folder = Path(sysconfig.get_path("purelib"), "nbgrader")
    attempt = f"open({str(folder / '__init__.py')!r})"
    assert error_of(attempt, []) == ""
    assert error_of(attempt, [folder]).startswith("FileNotFoundError")


FORK = """import os, time
for _ in range(40):
    if not os.fork():
        time.sleep(5)
        os._exit(0)"""


@pytest.mark.parametrize(
    "attempt, error",
    [
        ("for i in range(15): open(f'{i}', 'wb').write(bytes(10**7))", "No space left"),
        ("open('/dev/shm/x', 'w')", "Errno"),
        ("open('/x', 'w')", "Read-only"),
        ("import lecturekit; open(lecturekit.__file__ + '.x', 'w')", "Read-only"),
        ("bytearray(3 * 2**30)", "MemoryError"),
        (FORK, "BlockingIOError"),
    ],
)
def test_limits(attempt, error):
    assert error in error_of(attempt, [])


def test_ordinary_notebook_code_works():
    source = """%matplotlib inline
import lecturekit as lk, scipy.stats
!echo hello
lk.load("cars").to_csv("mine.csv")
lk.plot.diagnostics(fit := lk.ols("demand ~ usage", lk.load("electric")))
lk.explore.boxcox(fit)"""
    assert error_of(source, []) == ""
