"""The files for Canvas and Moodle, held against the rules by which each reads them."""

import json
from io import BytesIO
from zipfile import ZipFile

import nbformat
import pytest

from tests.support.classroom import Short

pytestmark = pytest.mark.usefixtures("no_sandbox")
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section
    Points Possible,,,,
"van_Dam, Zoë",51,s0,zoe,One
"=Li, Bo",52,s1,bo,One
"Ng, Cy",53,s2,cy,One
"Roe, Di",54,s3,di,One
"""
MOODLE = """First name,Last name,ID number,Email address
Zoë,van_Dam,s0,zoe@example.org
Bo,Li,,bo@example.org
Cy,Ng,s2,cy@example.org
"""


def entries(group, system):
    with ZipFile(group.course / "reports" / "short" / f"{system}-feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def canvas(tmp_path):
    group = Short(tmp_path, CANVAS)
    inner = {
        "work/short.ipynb": group.worked("s1"),
        "work/._short.ipynb": "\0",
        "work/short.data": "",
    }
    inner["work/01_lesson.ipynb"] = nbformat.v4.new_notebook()
    files = {
        "van_damzoë_LATE_51_900_my_links.ipynb": group.worked("s0"),
        "van_damzoë_LATE_51_901_short.data": "",
        "._van_damzoë_LATE_51_900_my_links.ipynb": "\0",
        "libo_52_902_work.zip": group.download("inner.zip", inner).read_bytes(),
        "ngcy_53_903_short.ipynb": group.worked("s2"),
    }
    group.download("in", files)
    group.grade()
    group.mark_by_hand("s0", "q5", 3.5)
    group.mark_by_hand("s1", "q5", 0)
    return group


def test_only_finished_marks_go_to_canvas(canvas, capsys):
    assert [(row["so far"], row["notes"]) for row in canvas.grade().values()] == [
        ("11.5", ""),
        ("8", ""),
        ("8", ""),
        ("", ""),
    ]
    assert "Marks to upload: 2, out of 12 points each. Left out: 2." in capsys.readouterr().out
    rows = canvas.table("canvas")
    assert list(rows[0]) == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "short"]
    assert [list(row.values()) for row in rows] == [
        ["Points Possible", "", "", "", "", "12"],
        ["van_Dam, Zoë", "51", "s0", "zoe", "One", "11.5"],
        ["'=Li, Bo", "52", "s1", "bo", "One", "8"],
    ]
    assert [row["short"] for row in canvas.table("moodle")] == ["11.5", "8"]


def test_canvas_finds_each_students_feedback(canvas):
    canvas.hand_in(canvas.worked("s2", q5="By e-mail."), "../mail/s2.ipynb")
    canvas.grade(download="mail")
    found = {}
    for name, content in entries(canvas, "canvas").items():
        words = name.split("_")
        assert not words[-1].startswith("link")
        user, attachment = [word for word in words if word.isdigit()][:2]
        found[user, attachment] = content
    assert list(found) == [("51", "900"), ("52", "902"), ("53", "903")]
    nbformat.validate(json.loads(found["51", "900"]))
    assert "11.5 out of 12" in json.loads(found["51", "900"])["cells"][0]["source"]
    assert b"Li, Bo" in ZipFile(BytesIO(found["52", "902"])).read("short.html")
    assert b"By e-mail." in found["53", "903"]


def test_moodle_gets_a_key_that_every_row_has(tmp_path, capsys):
    group = Short(tmp_path, MOODLE)
    files = {
        "Zoë van Dam_11_assignsubmission_file_/short.ipynb": group.worked("s0"),
        "Bo Li_12_assignsubmission_file_short.ipynb": group.worked("bo@example.org"),
        "s2.ipynb": group.worked("s2"),
    }
    group.download("in", files)
    for student in group.grade():
        group.mark_by_hand(student, "q5", 1)
    group.grade()
    assert [list(row.items())[1:] for row in group.table("moodle")] == [
        [("Email address", f"{who}@example.org"), ("short", "9")] for who in ["zoe", "bo", "cy"]
    ]
    found = entries(group, "moodle")
    assert [name.split("_", 4)[1:] for name in found] == [
        [number, "assignsubmission", "file", "short-feedback.html"] for number in ["11", "12"]
    ]
    assert b"Bo Li" in list(found.values())[1]
    assert "send their pages from" in capsys.readouterr().out
    # With no Canvas ID, a name must not be able to match a namesake.
    assert group.table("canvas")[2]["Student"] == "Bo Li (bo@example.org)"


@pytest.mark.parametrize("name, file", [("สมชาย ใจดี", "ใจดีสมชาย"), ("प्रिया शर्मा", "शर्माप्रिया")])
def test_canvas_finds_the_feedback_of_a_name_in_any_script(tmp_path, name, file):
    group = Short(tmp_path, CANVAS.replace("Ng, Cy", name))
    group.download("in", {f"{file}_53_903_short.ipynb": group.worked("s2")})
    assert group.grade()["s2"]["notes"] == ""
    assert list(entries(group, "canvas")) == ["student_53_903_feedback.ipynb"]


def test_totals_are_scaled_to_the_rosters_maximum_or_to_the_one_asked_for(tmp_path, capsys):
    roster = CANVAS.replace("Section", "Section,Short (9)").replace(
        "Possible,,,,", "Possible,,,,,100"
    )
    group = Short(tmp_path, roster)
    assert "scaled from 12 to 100, which is the roster's maximum" in capsys.readouterr().out
    group.hand_in(group.worked("s0"), "s0.ipynb")
    group.grade()
    group.mark_by_hand("s0", "q5", 2)
    for flags, column in [
        ([], ["100", "83.33"]),
        (["--out-of", "6"], ["6", "5"]),
        ([], ["6", "5"]),
    ]:
        assert group.grade(*flags)["s0"]["total"] == "10"
        assert [row["short"] for row in group.table("canvas")] == column
        assert group.table("moodle")[0]["short"] == column[1]


def test_a_row_with_no_key_is_left_out_and_named(tmp_path, capsys):
    group = Short(tmp_path, MOODLE.replace("cy@example.org", "").replace("zoe@example.org", ""))
    for student in group.assignment.students:
        group.hand_in(group.worked(student.id), f"{student.id}.ipynb")
    for student in group.grade():
        group.mark_by_hand(student, "q5", 1)
    group.grade()
    assert [row["ID number"] for row in group.table("moodle")] == ["s0", "s2"]
    assert "having no ID number of their own: bo@example.org" in capsys.readouterr().out
