"""Courses as earlier releases stored them. Never write one of these zip files again."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import nbformat
import pytest

import lecturekit as lk
from lecturekit.assignment.data_file import digest
from lecturekit.grading.assignment import Assignment
from lecturekit.grading.course import Course
from tests.support.classroom import SOURCES, Class, cell, plain_roster

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_sandbox")]


class Stored(Class):
    def __init__(self, home, version, name):
        shutil.unpack_archive(Path(__file__).with_name(f"format_{version}.zip"), home)
        self.home, self.name, self.course = home, name, home / "course"
        self.release = self.course / "release" / name
        self.source = nbformat.read(SOURCES / f"{name}.ipynb", 4)
        self.handout = nbformat.read(self.release / f"{name}.ipynb", 4)
        self.assignment = Assignment.open(Course(self.course), name)


def lines(group):
    return [",".join(row.values()) for row in group.table("report")]


@pytest.fixture
def first(tmp_path):
    return Stored(tmp_path, 1, "transformations")


def test_format_1_opens_whole_with_nothing_run(first, monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", None)
    assert len(lk.my_data(first.release / "transformations.data", "s1")) == 100
    for download in [None, "in"]:
        first.grade(download=download)
        assert lines(first)[0] == "s0,Student 0,graded,23,23,s0.ipynb,"
    assert "no sandbox" in lines(first)[1]
    (first.course / "gradebook.db").unlink()
    assert first.grade()["s0"]["total"] == "23"


def test_format_1_grades_what_was_not_yet_graded(first):
    first.grade("--no-sandbox")
    assert lines(first) == [
        "s0,Student 0,graded,23,23,s0.ipynb,",
        "s1,Student 1,pending,,19,s1.ipynb,",
    ]


def test_format_1_still_follows_a_wrong_choice(first):
    notebook = nbformat.read(first.home / "in" / "s1.ipynb", 4)
    other = "b" if first.assignment.data_and_keys("s1").keys["q4"].right != ["b"] else "c"
    cell(notebook, "q4_answer").source = f"scale = {other!r}"
    first.hand_in(first.ran(notebook), "s1.ipynb")
    row = first.grade()["s1"]  # its data file has no inputs for the two functions
    assert row["so far"] == "11" and row["notes"].startswith("q1, q3: Its receipt was made with an")
    assert first.grade("--no-sandbox")["s1"]["so far"] == "17"


def test_a_format_1_handout_keeps_its_questions_and_data_and_takes_a_new_student(first):
    old, hands = first.handout, [first.assignment.data_and_keys(s) for s in ["s0", "s1"]]
    first.assign(plain_roster(3))
    for one in old.cells:
        if one.id.startswith("q"):
            assert cell(first.handout, one.id).source == one.source
    assert [first.assignment.data_and_keys(s).csv for s in ["s0", "s1"]] == [
        hand.csv for hand in hands
    ]

    # The newcomer has the old notebook and the old solutions, and only the data file is new.
    for student in ["s1", "s2"]:
        notebook = nbformat.read(first.home / "in" / "s1.ipynb", 4)
        cell(notebook, "student_id").source = f'student_id = "{student}"'
        first.hand_in(first.ran(notebook), f"{student}.ipynb")
    first.grade()
    assert lines(first) == [
        "s0,Student 0,graded,23,23,s0.ipynb,",
        "s1,Student 1,pending,,19,s1.ipynb,",
        "s2,Student 2,pending,,19,s2.ipynb,",
    ]


def test_a_notebook_that_format_1_saw_replaced_does_not_come_back(first):
    draft = nbformat.read(first.home / "in" / "s0.ipynb", 4)
    cell(draft, "q9").source = "A draft."
    first.hand_in(draft, "../early/s0/draft.ipynb")
    typed = [
        {"name": c.id, "is_code": c.cell_type == "code", "source": c.source} for c in draft.cells
    ]
    record = first.course / "lecturekit" / "transformations" / "submissions" / "s0.json"
    stored = json.loads(record.read_bytes())
    stored["content"]["replaced"] = [digest("s0/draft.ipynb", typed)]
    record.write_bytes(json.dumps(stored).encode())
    assert first.grade(download="early")["s0"]["total"] == "23"


def test_format_2_opens_whole(tmp_path):
    second = Stored(tmp_path, 2, "weights")
    expected = ["s0,Student 0,graded,20.5,20.5,s0.ipynb,", "s1,Student 1,pending,,19,s1.ipynb,"]
    for _ in range(2):  # the second time, from the kept work alone
        second.grade()
        assert lines(second) == expected and "Clear." in second.feedback("s0")
        assert len(second.assignment.record("s0").submissions) == 2
        shutil.rmtree(second.course / "lecturekit" / "weights" / "computed")
        (second.course / "gradebook.db").unlink(missing_ok=True)
    assert len(lk.my_data(second.release / "weights.data", "s1", "Student")) == 160


def test_marks_that_format_2_stored_are_not_made_again(tmp_path, capsys):
    Stored(tmp_path, 2, "weights").grade(download=None)
    assert "New or changed: 0." in capsys.readouterr().out


def type_in_the_formgrader(group, student, cell_name, **boxes):
    with closing(sqlite3.connect(group.course / "gradebook.db")) as db, db:
        for column, value in boxes.items():
            table = "comment" if column == "manual_comment" else "grade"
            change = f"""UPDATE {table} SET {column} = ?
                WHERE cell_id IN (SELECT id FROM base_cell WHERE name = ?) AND notebook_id IN (
                    SELECT notebook.id FROM submitted_notebook AS notebook
                    JOIN submitted_assignment AS handed ON handed.id = notebook.assignment_id
                    WHERE handed.student_id = ?)"""
            assert db.execute(change, [value, cell_name, student]).rowcount == 1


@pytest.mark.parametrize("version, name", [(1, "transformations"), (2, "weights")])
def test_marks_that_are_only_in_the_gradebook_are_kept(tmp_path, version, name):
    group = Stored(tmp_path, version, name)
    type_in_the_formgrader(group, "s0", "q9", manual_score=2.5, manual_comment="Typed *late*.")
    type_in_the_formgrader(group, "s0", "q9", extra_credit=0.5)
    type_in_the_formgrader(group, "s0", "q1", manual_score=1)
    type_in_the_formgrader(group, "s0", "q1_answer", manual_comment="By luck?")
    for _ in range(2):  # the second time, with the key corrected and the gradebook gone
        group.grade(download=None)
        marks = group.marks("s0")
        assert (marks["q9"].score, marks["q1"].score) == (3, 1)
        assert "Typed <em>late</em>." in group.feedback("s0") and "By luck?" in group.feedback("s0")
        (group.course / "gradebook.db").unlink(missing_ok=True)
        group.assign(plain_roster(2))


def test_an_old_copy_of_the_gradebook_does_not_bring_back_a_draft(tmp_path):
    group = Stored(tmp_path, 2, "weights")
    type_in_the_formgrader(group, "s0", "q9", manual_comment="A draft.")
    with closing(sqlite3.connect(group.course / "gradebook.db")) as db, db:
        db.execute("UPDATE lecturekit_shown SET content = json_set(content, '$.known', 0)")
    assert "had 'A draft.' for q9" in group.grade()["s0"]["notes"]
    assert "Clear." in group.feedback("s0")


def test_a_damaged_gradebook_is_not_passed_over(first, capsys):
    (first.course / "gradebook.db").write_bytes(b"damaged" * 1000)
    assert first.run("grade", first.name) == 1
    assert "may hold marks that are nowhere else" in capsys.readouterr().err


def test_a_format_2_handout_keeps_its_questions_and_data(tmp_path):
    group = Stored(tmp_path, 2, "weights")
    old, data = group.handout, lk.my_data(group.release / "weights.data", "s1")
    group.assign(plain_roster(3))
    assert [c.source for c in group.handout.cells] == [c.source for c in old.cells]
    assert lk.my_data(group.release / "weights.data", "s1").equals(data)
    assert [row["so far"] for row in group.grade().values()] == ["20.5", "19", ""]


def test_format_3_opens_whole(tmp_path):
    third = Stored(tmp_path, 3, "insulation")
    for _ in range(2):  # the second time, from the kept work alone
        assert [row["total"] for row in third.grade().values()] == ["25.5", "23"]
        assert [row["insulation"] for row in third.table("canvas")] == ["54", "51", "46"]
        assert "Too long." in third.feedback("s0") and "kept the clump" in third.feedback("s1")
        shutil.rmtree(third.course / "lecturekit" / "insulation" / "computed")


def test_a_later_format_is_refused(first, capsys):
    record = first.course / "lecturekit" / "roster.json"
    record.write_bytes(record.read_bytes().replace(b'"format": 1', b'"format": 4'))
    assert first.run("grade", first.name) == 1 and "newer lecturekit" in capsys.readouterr().err
