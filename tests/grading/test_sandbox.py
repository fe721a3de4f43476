"""Each attempt is made with the sandbox and without, to show what stops it."""

import os
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import filelock
import pytest

from lecturekit.grading import sandbox
from lecturekit.grading.session import NoSandbox, Rules, Session
from tests.support.classroom import SOURCES

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bubblewrap")]


def started(hidden):
    return closing(Session({}, Rules(60, hidden)))


@pytest.fixture(scope="module")
def confined():
    """Shared, since Python takes far longer to start than any attempt does to fail."""
    with started([]) as session:
        yield session


def error_of(source, session):
    return session.ask(source, 60).error


def test_files_the_network_and_the_environment_are_out_of_reach(tmp_path, monkeypatch):
    (secret := tmp_path / "marks.txt").touch()
    monkeypatch.setenv("INSTRUCTORS_TOKEN", "1")
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        started(None) as free,
        started([]) as shut,
    ):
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
            assert error_of(attempt, free) == ""
            assert error_of(attempt, shut).startswith(error), attempt


def test_a_course_kept_among_the_libraries_is_hidden_too(confined):
    attempt = f"open({filelock.__file__!r})"
    assert error_of(attempt, confined) == ""
    with started([Path(filelock.__file__).parent]) as session:
        assert error_of(attempt, session).startswith("FileNotFoundError")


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
def test_limits(confined, attempt, error):
    assert error in error_of(attempt, confined)


def test_ordinary_notebook_code_works():
    source = """%matplotlib inline
import lecturekit as lk, scipy.stats
!echo hello
lk.load("cars").to_csv("mine.csv")
lk.plot.diagnostics(fit := lk.ols("demand ~ usage", lk.load("electric")))
lk.explore.boxcox(fit)"""
    with started([]) as session:
        assert error_of(source, session) == ""


START = """from lecturekit.grading.session import Rules, Session
print(Session({}, Rules(60, [])).ask("import lecturekit; raise ValueError(6 * 7)", 60).error)"""


def test_the_sandbox_starts_with_python_behind_a_chain_of_links(tmp_path):
    home = tmp_path / "environment"
    for folder in [home / "bin", tmp_path / "shims"]:
        folder.mkdir(parents=True)
    (tmp_path / "shims" / "python3").symlink_to(Path(sys.executable).resolve())
    (home / "bin" / "python").symlink_to(tmp_path / "shims" / "python3")
    (home / "lib").symlink_to(Path(sys.prefix, "lib"))
    (home / "pyvenv.cfg").write_text(f"home = {tmp_path / 'shims'}\n", encoding="utf-8")
    ran = subprocess.run([home / "bin" / "python", "-c", START], capture_output=True, text=True)
    assert ran.stdout.strip() == "ValueError: 42", ran.stderr


def test_the_sandbox_starts_for_the_root_of_a_rootless_container():
    inside = ["unshare", "--user", "--map-root-user", sys.executable, "-c", START]
    ran = subprocess.run(inside, capture_output=True, text=True)
    assert ran.stdout.strip() == "ValueError: 42", ran.stderr


@pytest.mark.parametrize(
    "said, restricted, cause",
    [
        ("bwrap: setting up uid map: Permission denied", "1", "AppArmor"),
        ("bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted", "1", "AppArmor"),
        ("bwrap: Creating new namespace failed: Operation not permitted", "0", "container"),
        ("bwrap: Unknown option --disable-userns", "1", "too old"),
        ("ModuleNotFoundError: No module named 'IPython'", "1", "Python didn't start"),
    ],
)
def test_a_sandbox_that_cannot_start_names_the_true_cause(
    said, restricted, cause, tmp_path, monkeypatch
):
    (switch := tmp_path / "switch").write_text(restricted, encoding="ascii")
    monkeypatch.setattr(sandbox, "APPARMOR", switch)
    failing = [sys.executable, "-c", f"raise SystemExit({said!r})"]
    monkeypatch.setattr(sandbox, "confined", lambda hidden: failing)
    with pytest.raises(NoSandbox, match=cause):
        Session({}, Rules(60, []))
