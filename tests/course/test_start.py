import json
import re
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from contextlib import chdir, suppress
from os import environ
from pathlib import Path
from socket import create_connection
from zipfile import ZipFile

import nbformat
import pytest
from nbclient import execute

import lecturekit as lk
from lecturekit.cli import main
from lecturekit.course import lab, workspace
from lecturekit.course.cells import read
from lecturekit.exercises import log
from tests.support.editing import FIRST


@pytest.fixture
def start(tmp_path, capsys):
    def run(status=0):
        assert main(["start", str(tmp_path), "--no-launch"]) == status
        return "".join(capsys.readouterr())

    return run


def release(monkeypatch, name, content):
    newer = workspace.course_files() | {name: content}
    monkeypatch.setattr(workspace, "course_files", lambda: newer)


def test_it_copies_lessons_keys_data_and_the_project_only(start, tmp_path):
    start()
    names = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")}
    assert {"08_box_cox.ipynb", "keys/08.md", "data/cars.csv", "data/README.md"} <= names
    lesson, key, table = r"\d\d_\w+\.ipynb", r"keys/\d\d\.md", r"data/\w+\.csv"
    others = {name for name in names if not re.fullmatch(f"{lesson}|{key}|{table}", name)}
    assert others == {
        ".lecturekit.json",
        ".gitignore",
        "course.toml",
        "glossary.md",
        "data/README.md",
        "project/report.ipynb",
    }


def test_it_adds_what_is_missing_and_keeps_work(start, tmp_path):
    start()
    (tmp_path / FIRST).write_bytes(b"my work")
    (tmp_path / "data" / "cars.csv").unlink()
    said = start()
    assert (tmp_path / FIRST).read_bytes() == b"my work"
    assert (tmp_path / "data" / "cars.csv").exists()
    assert "Files added: 1" in said and FIRST not in said


def test_a_changed_lesson_is_reported_until_the_advice_is_followed(start, tmp_path, monkeypatch):
    start()
    (tmp_path / FIRST).write_bytes(b"my work")
    release(monkeypatch, FIRST, b"better")
    for _ in range(2):
        said = start()
        assert f"{FIRST} has changed" in said and "rename yours" in said
    (tmp_path / FIRST).rename(tmp_path / "mine.ipynb")
    assert "has changed" not in start()
    assert (tmp_path / FIRST).read_bytes() == b"better"
    assert (tmp_path / "mine.ipynb").read_bytes() == b"my work"


def test_a_file_that_was_there_first_is_kept_and_named(start, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "cars.csv").write_bytes(b"my own")
    assert "data/cars.csv was here already" in start()
    assert (tmp_path / "data" / "cars.csv").read_bytes() == b"my own"


def test_a_folder_of_format_1_opens(start, tmp_path):
    (tmp_path / "03_cars.ipynb").write_bytes(b"my work")
    (tmp_path / ".lecturekit.json").write_bytes(b'{"format": 1, "copied": {"03_cars.ipynb": "00"}}')
    assert "03_cars.ipynb has changed" in start()
    assert (tmp_path / "03_cars.ipynb").read_bytes() == b"my work"


def edit(path, change):
    notebook = read(path)
    change(notebook.cells)
    nbformat.write(notebook, path)


def only_run(cells):
    cells[2].update(outputs=[], execution_count=40)
    cells[2].metadata.update(editable=True, tags=[], scrolled=True)


@pytest.mark.parametrize(
    "change, is_work",
    [
        (None, False),
        (only_run, False),
        (lambda cells: cells[2].update(source=cells[2].source + " # why?"), True),
        (lambda cells: cells.pop(), True),
        (lambda cells: cells[1].metadata.slideshow.update(slide_type="slide"), True),
        (lambda cells: cells[1].update(attachments={"a.png": {"image/png": "QQ=="}}), True),
    ],
)
def test_a_lesson_is_renewed_only_if_it_has_no_work(start, tmp_path, monkeypatch, change, is_work):
    start()
    if change:
        edit(tmp_path / FIRST, change)
    before = [(tmp_path / name).read_bytes() for name in (FIRST, "keys/00.md")]
    release(monkeypatch, FIRST, b"better")
    release(monkeypatch, "keys/00.md", b"its keys")
    assert ("Brought up to date" in start()) != is_work
    after = [(tmp_path / name).read_bytes() for name in (FIRST, "keys/00.md")]
    assert after == (before if is_work else [b"better", b"its keys"])


def test_a_corrected_key_reaches_a_lesson_that_has_work_in_it(start, tmp_path, monkeypatch):
    start()
    edit(tmp_path / FIRST, lambda cells: cells.pop())
    release(monkeypatch, "keys/00.md", b"corrected")
    assert "has changed" not in start() and (tmp_path / "keys/00.md").read_bytes() == b"corrected"


def test_an_edited_key_holds_its_lesson_back(start, tmp_path, monkeypatch):
    start()
    (tmp_path / "keys/00.md").write_bytes(b"my own")
    release(monkeypatch, FIRST, b"better")
    assert "It goes with keys/00.md" in start()
    assert (tmp_path / FIRST).read_bytes() != b"better"


def test_start_opens_where_the_student_left_off(folder, monkeypatch):
    opened = []
    monkeypatch.setattr(lab, "launch", lambda path, cell: opened.append((path.name[:2], cell)))
    cells = read(folder / "08_box_cox.ipynb").cells
    (question,) = (cell.id for cell in cells if cell.source.startswith("### Exercise 8.3"))
    for step in [
        lambda: lk.check("5.1", ...),
        lambda: (lk.check("5.1", 1), lk.hint("8.3")),
        lambda: (time.sleep(0.05), edit(folder / "03_cars.ipynb", only_run)),
        lambda: (time.sleep(0.05), edit(folder / "08_box_cox.ipynb", only_run)),
        lambda: release(monkeypatch, FIRST, b"better"),
    ]:
        step()
        assert main(["start", str(folder)]) == 0
    assert opened == [("00", ""), ("08", question), ("03", ""), *[("08", question)] * 2]


@pytest.mark.slow
def test_a_folder_whose_lessons_hold_their_keys_keeps_its_answers(start, tmp_path):
    with ZipFile(Path(__file__).with_name("working_folder_1.zip")) as archive:
        archive.extractall(tmp_path)
    worked = tmp_path / "09_weighted_least_squares.ipynb"
    before = worked.read_bytes()
    said = start()
    assert worked.read_bytes() == before and f"{worked.name} has changed" in said
    assert (tmp_path / FIRST).read_bytes() == workspace.course_files()[FIRST]
    notebook = execute(read(worked), cwd=tmp_path)
    answers = (cell for cell in notebook.cells if "answer" in cell.metadata.get("tags", []))
    assert [cell.outputs[-1].data["text/plain"][:26] for cell in answers] == [
        "Exercise 9.1. Right.",
        "Exercise 9.2. Not answered",
        "Exercise 9.3. Not answered",
        "Exercise 9.4. Not yet. A s",
    ]
    assert log.standings(log.events(tmp_path)) == {"9.1": "solved", "9.4": "tried"}


def test_a_folder_with_no_outline_keeps_its_answers_progress_and_own_lessons(start, tmp_path):
    with ZipFile(Path(__file__).with_name("working_folder_2.zip")) as archive:
        archive.extractall(tmp_path)
    own = ["00_start_here.ipynb", "keys/00.md", "20_mine.ipynb", log.LOG]
    before = [(tmp_path / name).read_bytes() for name in own]
    start()
    assert [(tmp_path / name).read_bytes() for name in own] == before
    with chdir(tmp_path):
        progress = lk.progress()
    assert progress.exercises["0.1"] == "solved" and progress.lessons[-1].title == "Mine"


def test_a_damaged_record_gets_a_message(start, tmp_path):
    (tmp_path / ".lecturekit.json").write_bytes(b"{")
    assert "delete it" in start(status=1)


def test_a_folder_that_cannot_be_made_gets_a_message(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["start", str(tmp_path / "file"), "--no-launch"]) == 1
    assert "Name a folder" in capsys.readouterr().err


def wait_for(host):
    """Jupyter prints its link a moment before it listens."""
    for _ in range(300):
        with suppress(ConnectionError), create_connection(("127.0.0.1", int(host.split(":")[-1]))):
            return
        time.sleep(0.1)


@pytest.mark.slow
def test_the_server_is_on_loopback_with_a_token_whatever_the_settings_say(tmp_path):
    careless = {
        "ServerApp": {"ip": "localhost", "open_browser": False},
        "IdentityProvider": {"token": ""},
    }
    (tmp_path / "jupyter_server_config.json").write_text(json.dumps(careless), encoding="utf-8")
    private = {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ["CONFIG", "RUNTIME"]}
    command = [sys.executable, "-m", "lecturekit", "start", str(tmp_path / "my course é")]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "stdin": subprocess.DEVNULL}
    with subprocess.Popen(
        command, env=environ | private | {"BROWSER": "false"}, **options
    ) as server:
        deadline = threading.Timer(120, server.kill)  # so that a silent server fails the test
        deadline.start()
        try:
            links = (
                re.search(rb"(http://127.0.0.1:\d+)(\S+)\?token=(\w{20,})", s)
                for s in server.stdout
            )
            host, page, token = (part.decode() for part in next(filter(None, links)).groups())
            assert page == f"/lab/tree/{FIRST}"
            wait_for(host)
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            with fetch(f"{host}/api/contents?token={token}", timeout=60) as reply:
                assert FIRST in [item["name"] for item in json.load(reply)["content"]]
            with pytest.raises(urllib.error.HTTPError, match="403"):
                fetch(f"{host}/api/contents", timeout=60)
        finally:
            deadline.cancel()
            server.kill()
