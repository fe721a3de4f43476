"""A course over time: later downloads, hand marks, corrections and accidents."""

import errno
import getpass
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from lecturekit.grading import marking, sandbox
from lecturekit.grading.course import Course
from tests.support.classroom import Short, at, plain_roster

MOODLE = "Student 0_5_assignsubmission_file/short.ipynb"
AVAILABLE = sandbox.available
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_sandbox")]


@pytest.fixture
def group(tmp_path):
    group = Short(tmp_path)
    for student in ["s0", "s1"]:
        group.hand_in(group.worked(student), f"{student}.ipynb")
    return group


def totals(group, *flags, **options):
    return [row["total"] for row in group.grade(*flags, **options).values()]


def everything(group):
    files = [*group.course.glob("reports/**/*"), *group.course.glob("feedback/**/*")]
    return {path: path.read_bytes() for path in files if path.is_file()}


def test_a_hand_mark_goes_with_the_answer_that_it_was_given_for(group, capsys):
    group.grade()
    group.mark_by_hand("s0", "q5", 3, "Neat.")
    group.mark_by_hand("s1", "q5", 0)
    group.mark_by_hand("s1", "q1", 1.5)
    assert totals(group) == ["11", "7.5"] and "New or changed: 0" in capsys.readouterr().out

    other_answer = group.worked("s0", q4_answer="at_one = -1.25")
    other_answer.cells.insert(at(other_answer, "q2"), new_markdown_cell("A note on question 2."))
    group.hand_in(other_answer, "s0.ipynb")
    assert totals(group) == ["9", "7.5"] and "New or changed: 1" in capsys.readouterr().out

    group.hand_in(group.worked("s0", q5="On second thoughts…"), "s0.ipynb")
    row = group.grade()["s0"]
    assert (row["status"], row["so far"]) == ("pending", "8")
    assert "had 3 points and the comment 'Neat.'" in row["notes"]
    assert "Neat." not in group.feedback("s0")

    group.hand_in(group.worked("s0"), "../again/s0/first.ipynb")
    assert totals(group, download="again") == ["11", "7.5"] and "Neat." in group.feedback("s0")
    assert len(list(group.course.glob("lecturekit/short/notebooks/s0/*.ipynb"))) == 4

    # A corrected question regrades everyone, and disturbs no hand mark.
    group.edit("q4_prompt").source += " Be brief."
    group.edit("q2").metadata.nbgrader.points = 5
    group.assign(plain_roster(2))
    assert totals(group, download=None) == ["14", "10.5"]

    group.edit("q5").metadata.nbgrader.points = 2
    group.assign(plain_roster(2))
    row = group.grade()["s0"]
    assert (row["status"], row["so far"]) == ("pending", "11") and "marked again" in row["notes"]


def test_a_mark_that_is_rubbed_out_stays_out(group):
    group.grade()
    for score, total in [(3, "11"), (None, ""), (4, "12"), (3, "11")]:
        group.mark_by_hand("s0", "q5", score)
        assert totals(group)[0] == total


@pytest.mark.parametrize("as_folder", [False, True])
def test_an_early_download_graded_again_changes_nothing(group, as_folder):
    early = group.download("early.zip", {MOODLE: group.worked("s0", q5="A draft.")}, day=1)
    group.download("late.zip", {MOODLE: group.worked("s0")}, day=2)
    shutil.unpack_archive(early, group.home / "unzipped" / "wrapped")
    group.grade(download="early.zip")
    group.grade(download="late.zip")
    group.mark_by_hand("s0", "q5", 4, "Good.")
    assert totals(group, download=None)[0] == "12"
    before = everything(group)
    group.grade(download="unzipped" if as_folder else "early.zip")
    assert everything(group) == before


@pytest.mark.parametrize(
    "old, new",
    [
        (MOODLE, MOODLE),
        ("student0_5_80_a.ipynb", "student0_5_91_b.ipynb"),
        ("s0.ipynb", "s0.ipynb"),
    ],
)
def test_downloads_may_be_graded_in_the_wrong_order(group, old, new, capsys):
    group.download("early.zip", {old: group.worked("s0", False)}, day=1)
    group.download("late.zip", {new: group.worked("s0")}, day=2)
    group.grade(download="late.zip")
    assert group.grade(download="early.zip")["s0"]["so far"] == "8"
    assert "is an earlier version than the one that counts" in capsys.readouterr().out
    assert len(group.assignment.record("s0").set_aside) == 1


def test_unpacked_downloads_go_by_the_receipts_times(group):
    early, late = group.worked("s0", False), group.worked("s0")
    for work in [late, early]:
        group.hand_in(work, f"../unpacked/{MOODLE}")
        assert group.grade(download="unpacked")["s0"]["so far"] == "8"


def test_all_else_is_made_again_from_the_kept_work_and_the_hand_marks(group):
    group.grade()
    group.mark_by_hand("s0", "q5", 4)
    group.mark_by_hand("s1", "q5", 2)
    before = totals(group), everything(group)
    for folder in ["feedback", "reports", "lecturekit/short/computed"]:
        shutil.rmtree(group.course / folder)
    assert (totals(group, download=None), everything(group)) == before


def test_mark_brings_everything_up_to_date_with_a_corrected_key(group, monkeypatch):
    group.grade()
    group.mark_by_hand("s0", "q5", 4)
    solution = group.edit("q4_answer")
    solution.source = solution.source.replace('coef["Intercept"] + ', "7 + ")
    group.assign(plain_roster(2))

    def serve(course):
        assert group.marks("s0")["q4"].score == 0
        assert group.table("canvas")[1]["short"] == "10" and "10 out of 12" in group.feedback("s0")
        group.mark_by_hand("s0", "q5", 3)

    monkeypatch.setattr("lecturekit.grading.server.serve", serve)
    assert group.run("mark") == 0
    assert group.table("canvas")[1]["short"] == "9" and "9 out of 12" in group.feedback("s0")


@pytest.mark.parametrize("has_outputs", [True, False])
def test_work_from_another_handout_is_recognized(group, tmp_path, has_outputs):
    (tmp_path / "elsewhere").mkdir()
    other = Short(tmp_path / "elsewhere", seed="a second seed")
    group.hand_in((other.worked if has_outputs else other.notebook)("s0"), "s0.ipynb")
    row = group.grade("--no-sandbox")["s0"]
    assert (row["status"], row["so far"]) == ("pending", "0") and "another hand-out" in row["notes"]


def test_a_new_pasted_picture_is_new_work(group):
    work = group.worked("s0", q5="![image.png](attachment:image.png)")
    for picture in ["AAAA", "BBBB"]:
        work.cells[at(work, "q5")].attachments = {"image.png": {"image/png": picture}}
        group.hand_in(work, "s0.ipynb")
        assert group.grade()["s0"]["status"] == "pending"
        group.mark_by_hand("s0", "q5", 1)


def test_a_hand_mark_does_not_outlast_the_answer_that_the_same_code_gave(group):
    group.hand_in(group.worked("s0", q1_answer="coef = ..."), "s0.ipynb")
    group.grade()
    group.mark_by_hand("s0", "q4", 1)
    group.hand_in(group.worked("s0"), "s0.ipynb")
    row = group.grade()["s0"]
    assert (row["so far"], row["notes"]) == (
        "8",
        "q4: It changed after it was marked: it had 1 points.",
    )


def test_an_old_download_does_not_displace_work_that_was_added_by_hand(group):
    for number, text in [(200, "Second."), (100, "First.")]:
        group.download(
            f"{number}.zip", {f"student0_5_{number}_a.ipynb": group.worked("s0", q5=text)}
        )
    group.hand_in(group.worked("s0"), "s0.ipynb")
    for download in ["200.zip", "in", "100.zip"]:
        row = group.grade(download=download)["s0"]
    assert row["file"] == "s0.ipynb" and "is an earlier version" in row["notes"]


def test_a_corrected_key_under_a_hand_mark_is_reported(group):
    group.hand_in(group.worked("s0", q4_answer='at_one = coef["x"]'), "s0.ipynb")
    group.grade()
    group.mark_by_hand("s0", "q4", 0.5)
    assert group.grade()["s0"]["notes"] == "" and "That is the slope." in group.feedback("s0")

    solution = group.edit("q4_answer")
    solution.source = solution.source.replace('coef["Intercept"] + ', "")
    group.assign(plain_roster(2))
    rows = group.grade()
    assert rows["s0"]["notes"] == "q4: Its hand mark of 0.5 stands, but the key now gives 2."
    assert "The mark is your marker" in group.feedback("s0")
    assert rows["s1"]["notes"].startswith("q4: It was right when it was last graded")
    group.mark_by_hand("s0", "q4", None)
    assert (group.grade()["s0"]["so far"], group.table("report")[0]["notes"]) == ("8", "")


def test_a_classmates_notebook_waits_for_the_instructor(group):
    group.hand_in(group.worked("s1"), "s0.ipynb")
    group.grade()
    group.mark_by_hand("s0", "q5", 4)
    row = group.grade("--no-sandbox")["s0"]
    assert (row["status"], row["so far"]) == ("pending", "4") and "--accept s0" in row["notes"]
    assert totals(group, "--accept", "s0")[0] == totals(group)[0] == "12"
    group.hand_in(group.worked("s1", q3_answer="share = 1.25"), "s0.ipynb")
    assert group.grade()["s0"]["status"] == "pending"  # it was that one notebook that was accepted


def test_nothing_is_run_unless_there_is_a_sandbox_or_the_flag(group, capsys):
    canary = group.home / "ran"
    work = group.notebook("s0", q3_answer=f"share = -open({str(canary)!r}, 'w').write('ran')")
    group.hand_in(work, "s0.ipynb")
    assert group.grade()["s0"]["so far"] == "0" and not canary.exists()
    assert "--no-sandbox" in capsys.readouterr().out
    assert group.grade("--no-sandbox")["s0"]["so far"] == "6" and canary.exists()

    # What that run found stands, though a correction comes on a machine that can't run it again.
    group.edit("q4_prompt").source += " Be brief."
    group.assign(plain_roster(2))
    assert group.grade()["s0"]["so far"] == "6"


def test_a_failed_run_can_be_tried_again(group, monkeypatch):
    code = "import students_library\nat_one = coef['Intercept'] + coef['x']"
    group.hand_in(group.notebook("s0", q4_answer=code), "s0.ipynb")
    assert "students_library" in group.grade("--no-sandbox")["s0"]["notes"]
    (group.home / "students_library.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(group.home))
    row = group.grade("--no-sandbox", "--regrade", "s0")["s0"]
    assert (row["so far"], row["notes"]) == ("8", "")


def test_runaway_output_is_not_kept(group, monkeypatch, bubblewrap):
    monkeypatch.setattr(sandbox, "available", AVAILABLE)
    flood = "print('x' * 10**8)\nfor _ in range(6): lk.plot.panels()\nat_one = np.ones(10**9)"
    group.hand_in(group.notebook("s0", q4_answer=flood), "s0.ipynb")
    row = group.grade()["s0"]
    assert row["so far"] == "6" and "MemoryError" in row["notes"]
    assert sum(path.stat().st_size for path in group.course.rglob("s0*")) < 200_000


def test_an_interrupted_run_carries_on(group, capsys, monkeypatch):
    def stop_at_the_second(assignment, student, read=marking.read):
        if student.id == "s1":
            raise KeyboardInterrupt
        return read(assignment, student)

    with monkeypatch.context() as patched:
        patched.setattr(marking, "read", stop_at_the_second)
        assert group.run("grade", group.name, group.home / "in") == 130
    capsys.readouterr()
    assert [row["so far"] for row in group.grade().values()] == ["8", "8"]
    assert "New or changed: 1" in capsys.readouterr().out


def test_downloads_add_up(group):
    (group.home / "in" / "s1.ipynb").write_bytes(b"damaged")
    group.hand_in(group.notebook("s7"), MOODLE)
    group.grade()
    group.hand_in(group.worked("s0", q5="Sent by e-mail."), "../mail/s0/late.ipynb")
    group.grade(download="mail")
    _, damaged, namesake = group.table("report")
    assert damaged["status"] == "not graded"
    assert "'s7', who isn't on the roster" in namesake["notes"]
    group.mark_by_hand("s0", "q5", 4)
    row = group.grade()["s0"]  # the first download again, with the older notebook in it
    assert (row["total"], row["file"]) == ("12", "s0/late.ipynb")


def test_of_two_notebooks_the_one_that_is_left_counts(group):
    group.hand_in(group.worked("s0", False, q5="A draft."), "s0/draft.ipynb")
    assert "Several different" in group.grade()["s0"]["notes"]
    (group.home / "in" / "s0" / "draft.ipynb").unlink()
    assert (group.grade()["s0"]["so far"], group.table("report")[0]["notes"]) == ("8", "")


def one_line(capsys):
    (line,) = capsys.readouterr().err.splitlines()
    return line


def test_a_second_command_is_refused_while_one_is_at_work(group, capsys):
    with Course(group.course).held():
        assert group.run("grade", group.name, group.home / "in") == 1
    assert "Another lecturekit command is at work" in one_line(capsys)
    assert group.grade()["s0"]["so far"] == "8"


@pytest.mark.parametrize(
    "method, number, phrase",
    [
        ("write_bytes", errno.ENOSPC, "Make room"),
        ("replace", errno.EACCES, "close it in any other"),
    ],
)
def test_a_full_disk_or_a_report_open_in_excel_is_explained_and_changes_nothing(
    group, capsys, monkeypatch, method, number, phrase
):
    group.grade()
    before = everything(group)
    group.mark_by_hand("s0", "q5", 4)

    usual = getattr(Path, method)

    def failing(path, other):
        # A full disk stops any draft of the file, and Excel holds only the file itself.
        is_stopped = "moodle" in path.name if number == errno.ENOSPC else other.name == "moodle.csv"
        if is_stopped:
            raise OSError(number, os.strerror(number), str(path))
        return usual(path, other)

    with monkeypatch.context() as patched:
        patched.setattr(Path, method, failing)
        assert group.run("grade", group.name) == 1
    assert phrase in one_line(capsys) and everything(group) == before
    assert totals(group)[0] == "12"


def test_the_courses_path_may_have_odd_signs(tmp_path):
    (home := tmp_path / ("a%20b [é]" if os.name == "nt" else "a%20b?c=d [é]")).mkdir()
    group = Short(home)
    group.hand_in(group.worked("s0"), "s0.ipynb")
    group.grade()
    group.mark_by_hand("s0", "q5", 4)
    assert totals(group)[0] == "12"
    assert list(tmp_path.iterdir()) == [home]


def test_a_broken_zip_is_explained(group, capsys):
    (broken := group.home / "cut.zip").write_bytes(b"PK\x03\x04")
    assert group.run("grade", group.name, broken) == 1
    assert "fetch it again" in one_line(capsys)


@pytest.fixture
def hub(tmp_path):
    (course := tmp_path / "course").mkdir()
    (tmp_path / "exchange").mkdir()
    settings = [
        f"c.CourseDirectory.db_url = {f'sqlite:///{course}/mine.db'!r}",
        "c.CourseDirectory.course_id = 'stats'",
        f"c.Exchange.root = {str(tmp_path / 'exchange')!r}",
    ]
    (course / "nbgrader_config.py").write_text("\n".join(settings), encoding="utf-8")
    return Short(tmp_path)


def nbgrader(group, *words):
    command = [sys.executable, "-m", "nbgrader", *words]
    path = {"PATH": str(Path(sys.executable).parent)}  # where it finds `alembic`
    return subprocess.run(
        command, cwd=group.course, env=os.environ | path, capture_output=True, text=True
    )


@pytest.mark.skipif(os.name == "nt", reason="nbgrader's exchange doesn't run on Windows")
def test_feedback_is_released_in_a_hub_course_with_work_added_by_hand(hub):
    hub.hand_in(hub.worked("s0"), "../course/submitted/s0/short/t.ipynb")
    hub.hand_in(hub.worked("s0", False), "../course/submitted/s0/other/t.ipynb")
    for name in ["timestamp.txt", "submission_secret.txt"]:
        (hub.course / "submitted" / "s0" / "short" / name).write_bytes(b"as collected")
    hub.hand_in(hub.worked("s1"), "s1.ipynb")
    hub.grade(download="course/submitted")
    assert [(row["so far"], row["notes"]) for row in hub.grade().values()] == [("8", "")] * 2
    assert not list(hub.course.glob("*.db"))
    released = nbgrader(hub, "release_feedback", "short")
    assert released.returncode == 0, released.stderr
    pages = list((hub.home / "exchange" / "stats" / "feedback").glob("*.html"))
    assert len(pages) == 2 and all(page.stat().st_mode & 0o004 for page in pages)


def test_nbgraders_autograde_runs_nothing_and_gives_no_marks(hub):
    canary = hub.home / "ran"
    work = hub.worked("s0", False, q5="Some text.")
    work.cells[1].source += f"\nopen({str(canary)!r}, 'w')"
    hub.hand_in(work, "../course/submitted/s0/short/short.ipynb")
    hub.grade(download="course/submitted")
    hub.mark_by_hand("s0", "q5", 1)
    assert nbgrader(hub, "autograde", "short", "--force").returncode == 1
    assert not canary.exists() and hub.grade(download=None)["s0"]["total"] == "1"


@pytest.mark.skipif(os.name == "nt", reason="nbgrader's exchange doesn't run on Windows")
def test_nbgrader_releases_and_collects_an_assignment(hub, monkeypatch):
    user = getpass.getuser()
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(hub.home / "data"))
    hub.assign(f"id,name\n{user},A Student\n")
    assert nbgrader(hub, "release_assignment", "short").returncode == 0
    assert nbgrader(hub, "fetch_assignment", "short").returncode == 0
    nbformat.write(hub.worked(user), hub.course / "short" / "short.ipynb")
    assert nbgrader(hub, "submit", "short").returncode == 0
    assert nbgrader(hub, "collect", "short").returncode == 0
    assert hub.grade(download="course/submitted")[user]["so far"] == "8"
