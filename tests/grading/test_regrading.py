import pytest
from classroom import Class, at, plain_roster
from nbformat.v4 import new_markdown_cell

from lecturekit.grading import grade, sandbox
from lecturekit.grading.course import Course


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
