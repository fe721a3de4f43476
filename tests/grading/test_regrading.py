import shutil
from pathlib import Path

import pytest
from classroom import Class, at, plain_roster
from nbformat.v4 import new_markdown_cell

import lecturekit as lk
from lecturekit.cli import main
from lecturekit.grading import grade, sandbox
from lecturekit.grading.course import Course
from lecturekit.grading.reports import write_reports


@pytest.fixture
def group(tmp_path):
    group = Class(tmp_path, "transformations", plain_roster(2))
    for student in ["s0", "s1"]:
        group.hand_in(group.notebook(student), f"{student}.ipynb")
    return group


def mark_by_hand(group, question, student, score):
    with Course(group.course).gradebook() as book:
        book.find_grade(question, group.name, group.name, student).manual_score = score
        book.db.commit()


def test_a_hand_mark_lasts_until_that_answer_changes(group, capsys, bubblewrap):
    group.grade()
    mark_by_hand(group, "q9", "s0", 4)
    mark_by_hand(group, "q9", "s1", 0)
    mark_by_hand(group, "q1", "s1", 1.5)
    assert [row["total"] for row in group.grade().values()] == ["23", "17.5"]
    assert "New or changed: 0" in capsys.readouterr().out

    other_answer = group.notebook("s0", q8_answer="rise = -1")
    other_answer.cells.insert(at(other_answer, "q2"), new_markdown_cell("A note on question 2."))
    group.hand_in(other_answer, "s0.ipynb")
    assert group.grade()["s0"]["total"] == "21"
    assert "New or changed: 1" in capsys.readouterr().out

    group.hand_in(group.notebook("s0", q9="On second thoughts…"), "s0.ipynb")
    row = group.grade()["s0"]
    assert (row["status"], row["so far"]) == ("pending", "19") and "had 4 points" in row["notes"]

    # A corrected question regrades everyone, and disturbs no hand mark.
    group.source.cells[at(group.source, "q9_prompt")].source += " Be brief."
    group.source.cells[at(group.source, "q2")].metadata.nbgrader.points = 5
    group.assign(plain_roster(2))
    assert group.grade()["s1"]["total"] == "20.5"
    assert [row[group.name] for row in group.table("moodle")] == ["", "20.5"]


def test_an_interrupted_run_carries_on(group, capsys, monkeypatch, bubblewrap):
    def enter_then_stop(*arguments, enter=grade.enter):
        enter(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(grade, "enter", enter_then_stop)
        assert group.run("grade", group.name, group.home / "in") == 130
    capsys.readouterr()
    assert [row["so far"] for row in group.grade().values()] == ["19", "19"]
    assert "New or changed: 1" in capsys.readouterr().out


def test_without_a_sandbox_it_takes_a_flag(group, capsys, monkeypatch):
    monkeypatch.setattr(sandbox, "available", lambda: False)
    assert group.run("grade", group.name, group.home / "in") == 1
    assert "--no-sandbox" in capsys.readouterr().err and not (group.course / "autograded").exists()
    assert group.grade("--no-sandbox")["s0"]["so far"] == "19"


def test_an_existing_nbgrader_course_keeps_its_settings(tmp_path, bubblewrap):
    (course := tmp_path / "course").mkdir()
    url = f"sqlite:///{course}/mine.db"
    settings = f"c.CourseDirectory.db_url = {url!r}"
    (course / "nbgrader_config.py").write_text(settings, encoding="utf-8")
    group = Class(tmp_path, "transformations", plain_roster(1))
    group.hand_in(group.notebook("s0"), "../course/submitted/s0/transformations/t.ipynb")
    group.hand_in(group.notebook("s0", False), "../course/submitted/s0/other/t.ipynb")
    assert group.run("grade", group.name, course / "submitted") == 0
    assert [(row["so far"], row["notes"]) for row in group.table("report")] == [("19", "")]
    assert [path.name for path in course.glob("*.db")] == ["mine.db"]


def test_downloads_add_up(group, bubblewrap):
    (group.home / "in" / "s1.ipynb").write_bytes(b"damaged")
    group.hand_in(group.notebook("s7"), "Student 0_5_assignsubmission_file/work.ipynb")
    group.grade()
    group.hand_in(group.notebook("s0", q9="Sent by e-mail."), "../mail/s0/late.ipynb")
    assert group.run("grade", group.name, group.home / "mail") == 0
    _, damaged, namesake = group.table("report")
    assert (
        damaged["status"] == "not graded" and "'s7', who isn't on the roster" in namesake["notes"]
    )

    mark_by_hand(group, "q9", "s0", 5)
    row = group.grade()["s0"]  # the first download again, with the older notebook in it
    assert (row["total"], row["file"]) == ("24", "s0/late.ipynb")

    for question, points in [("q1", 6), ("q9", 2)]:
        group.source.cells[at(group.source, question)].metadata.nbgrader.points = points
    group.assign(plain_roster(2))
    write_reports(group.name, Course(group.course))
    assert group.table("report")[0]["status"] == "not graded yet"
    assert group.run("grade", group.name) == 0
    row = group.table("report")[0]
    assert (row["status"], row["so far"]) == ("pending", "22") and "marked again" in row["notes"]


def test_a_comment_goes_with_the_answer_that_it_was_about(group, bubblewrap):
    group.grade()
    with Course(group.course).gradebook() as book:
        book.find_comment("q8_answer", group.name, group.name, "s0").manual_comment = "Neat."
        book.db.commit()
    group.grade()
    assert "Neat." in group.feedback("s0")
    group.hand_in(group.notebook("s0", q8_answer="rise = 1"), "s0.ipynb")
    assert "Neat." in group.grade()["s0"]["notes"] and "Neat." not in group.feedback("s0")


def test_a_lost_gradebook_or_a_broken_zip_is_explained(group, capsys, bubblewrap):
    group.grade()
    (group.course / "gradebook.db").unlink()
    assert group.run("grade", group.name) == 1 and "Restore" in capsys.readouterr().err
    group.assign(plain_roster(2))
    assert group.grade()["s0"]["so far"] == "19"
    (broken := group.home / "cut.zip").write_bytes(b"PK\x03\x04")
    assert group.run("grade", group.name, broken) == 1
    assert "fetch it again" in capsys.readouterr().err


def test_a_course_stored_in_format_1_opens_whole(tmp_path, bubblewrap):
    shutil.unpack_archive(Path(__file__).with_name("format_1.zip"), tmp_path)
    course, name = tmp_path / "course", "transformations"
    assert len(lk.my_data(course / "release" / name / f"{name}.data", "s1")) == 100
    assert main(["grade", name, str(tmp_path / "in"), "--course", str(course)]) == 0
    lines = (course / "reports" / name / "report.csv").read_text("utf-8").splitlines()
    assert lines[1:] == [
        "s0,Student 0,graded,23,23,s0.ipynb,",
        "s1,Student 1,pending,,19,s1.ipynb,",
    ]
