import pandas as pd
import pytest

from lecturekit.assignment.data_file import bare
from lecturekit.grading.downloads import Register
from lecturekit.grading.records import Student
from lecturekit.grading.roster import merge, read_roster

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Núñez, Ana",51,007,anunez,Stats 1,8.00,80
"Li, Bo",52,,bli,Stats 1,,
"Student, Test",53,,4f1c09,Stats 1,,
"""
SPLIT_NAMES = """LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Quiz (7)
    Points Possible,,,,,,10.00
Núñez,Ana,51,007,anunez,Stats 1,8.00
Li,Bo,52,,bli,Stats 1,
Student,Test,53,,4f1c09,Stats 1,
"""
MOODLE = """\ufeff"First name","Last name","ID number",Institution,"Email address","Total (Real)"
Ana,Núñez,007,,ana@example.org,-
Bo,Li,,,bli@example.org,-
"""
WORKSHEET = """Identifier,"Full name","Email address",Status,Grade
"Participant 11","Ana Núñez",007@example.org,"No submission",
"Participant 12","Bo Li",bli@example.org,"No submission",
"""


@pytest.fixture
def read(tmp_path):
    def reading(text):
        (tmp_path / "roster.csv").write_bytes(text.encode())
        return read_roster(tmp_path / "roster.csv").students

    return reading


@pytest.mark.parametrize(
    "text, ids",
    [
        (CANVAS, ["007", "bli"]),
        pytest.param(SPLIT_NAMES, ["007", "bli"], id="Canvas with first and last names apart"),
        ("id,name\n7.0,Ana\u00a0Núñez\n8.0,Bo Li\n", ["7", "8"]),
        (MOODLE, ["007", "bli@example.org"]),
        (WORKSHEET, ["007@example.org", "bli@example.org"]),
        (
            "Class of 2027\r\n\r\nName;Student ID;\r\n Ana Núñez ; 007;\r\nBo Li;NA;\r\n",
            ["007", "NA"],
        ),
        ("id\tname\n007\tAna Núñez\n8\tBo Li\n8\tBo Li\n", ["007", "8"]),
    ],
)
def test_rosters_as_they_come(read, text, ids):
    students = read(text)
    assert [s.id for s in students] == ids
    assert [sorted(map(bare, s.name.split())) for s in students] == [["ana", "nunez"], ["bo", "li"]]


def test_a_workbook(tmp_path):
    pd.DataFrame({"ID": [12, 13], "Name": ["A", "B"]}).to_excel(tmp_path / "r.xlsx", index=False)
    assert [student.id for student in read_roster(tmp_path / "r.xlsx").students] == ["12", "13"]


@pytest.mark.parametrize(
    "text, phrase",
    [
        ("who,what\na,b\n", "no column of IDs"),
        ("id,name\n", "no students"),
        ("id,name\n1,A\n,B\n", "Line 3"),
        ("id,name\n../1,A\n", "Line 2"),
        ("name,id\nLi, Bo,2\nA,1\n", "Line 2"),
        ("id,name\nab1,A\nAB 1,B\n", "line 3"),
    ],
)
def test_a_faulty_roster_names_its_line(read, refused, text, phrase):
    with refused(phrase):
        read(text)


def test_a_student_who_gains_a_number_keeps_their_id(read):
    later = merge(read(CANVAS), read(CANVAS.replace("52,,", "52,008,")))
    assert [(s.id, s.number) for s in later] == [("007", "007"), ("bli", "008")]


CLASS = [Student("1", "Núñez, Ana"), Student("2", "Bo Li", moodle_id="12"), Student("3", "Bo Li")]


@pytest.mark.parametrize(
    "path, owner",
    [
        ("Ana Nunez_11_assignsubmission_file_/2.ipynb", "1"),
        ("download/Núñez Ana_11_assignsubmission_file_work.ipynb", "1"),
        ("Bo Li_12_assignsubmission_file/work.ipynb", "2"),
        ("nunezana_LATE_51_900_work-1.ipynb", "1"),
        pytest.param("Robert Li_12_assignsubmission_file/work.ipynb", "2", id="a changed name"),
        pytest.param("nunez_ana_51_900_my_work.ipynb", "1", id="underscores in a name"),
        pytest.param("Ana María Núñez_11_assignsubmission_file/a.ipynb", "1", id="a middle name"),
        ("3/weights/work.ipynb", "3"),
        ("submissions_2025_03_14/3.ipynb", "3"),
    ],
)
def test_a_path_names_its_student(path, owner):
    assert Register(CLASS).named_in(path)[0].id == owner


@pytest.mark.parametrize(
    "path, phrase",
    [
        ("Bo Li_13_assignsubmission_file/2.ipynb", "could be any of 2, 3"),
        ("Cy Ng_14_assignsubmission_file/1.ipynb", "isn't on the roster"),
    ],
)
def test_a_name_is_never_guessed(path, phrase):
    student, why = Register(CLASS).named_in(path)
    assert student is None and phrase in why


def test_a_participants_number_outlasts_the_next_worksheet(read):
    later = merge(read(WORKSHEET), read(WORKSHEET.replace("Participant 1", "Participant 7")))
    for number in (12, 72):
        assert (
            Register(later).named_in(f"X_{number}_assignsubmission_file/a.ipynb")[0].name == "Bo Li"
        )


@pytest.mark.parametrize(
    "text, maximum",
    [
        (CANVAS, 10),
        (SPLIT_NAMES, 10),
        (CANVAS.replace("Quiz (7)", "Quiz 2 (7)"), 0),
        (WORKSHEET, 0),
        ('Identifier,Full name,Email address,Maximum Grade\nParticipant 1,A,a@b.org,"80,00"\n', 80),
    ],
)
def test_a_roster_may_say_what_an_assignment_is_out_of(tmp_path, text, maximum):
    (tmp_path / "roster.csv").write_bytes(text.encode())
    assert read_roster(tmp_path / "roster.csv").maximum("quiz") == maximum
