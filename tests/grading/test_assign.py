import io
import re
from contextlib import redirect_stdout

import nbformat
import pytest
from classroom import NAMES, Class, at, plain_roster
from evidence import decisions

import lecturekit as lk
from lecturekit.grading.course import Course


def hand(group, student):
    return Course(group.course).load(f"{group.name}/students/{student}")


@pytest.fixture(scope="module", params=NAMES)
def group(request, tmp_path_factory):
    return Class(tmp_path_factory.mktemp("class"), request.param, plain_roster(6))


def test_the_instructors_version_earns_every_computed_point(group, bubblewrap):
    for student in ["s0", "s1"]:
        group.hand_in(group.notebook(student), f"{student}.ipynb")
    group.grade()
    *computed, written = group.table("questions")
    assert {row["full marks"] for row in computed} == {"2"} and written["pending"] == "2"


def test_each_decision_is_clear_and_differs_between_students(group):
    hands = [hand(group, f"s{i}") for i in range(6)]
    found = [decisions(group.name, h["csv"]) for h in hands]
    for question in found[0]:
        rights = [h["keys"][question]["right"] for h in hands]
        assert [f[question] for f in found] == rights
        assert len({right[0] for right in rights}) > 1


def test_the_handout_gives_nothing_away(group):
    files = sorted(group.release.iterdir())
    assert [path.suffix for path in files] == [".data", ".ipynb"]
    content = b"".join(path.read_bytes() for path in files).decode(errors="replace")
    private = ["generate(", "rng", "lk.exercise", "SOLUTION", "A full answer", "a fixed seed"]
    for word in [*private, "Student 3", hand(group, "s0")["csv"].splitlines()[1]]:
        assert word not in (content if len(word) > 3 else nbformat.writes(group.handout)), word


def last_words(notebook):
    namespace = {}
    for cell in notebook.cells:
        with redirect_stdout(said := io.StringIO()):
            exec(cell.source if cell.cell_type == "code" else "", namespace)
    return said.getvalue()


def test_the_last_cell_says_what_is_left(group, monkeypatch):
    monkeypatch.chdir(group.release)
    questions = [cell.id for cell in group.handout.cells if re.fullmatch(r"q\d", cell.id)]
    said = last_words(group.notebook("s0", solved=False)).splitlines()
    assert said[:-1] == [f"{q}: not answered yet." for q in questions[:-1]]
    assert said[-1].startswith(f"{questions[-1]}: nothing was written")
    assert last_words(group.notebook("s0")).startswith("Every computed answer is there")


@pytest.fixture
def small_class(tmp_path):
    return Class(tmp_path, "transformations", "id,name\nAB 007,Zoë van Dam\n")


def test_nbgraders_private_blocks_and_the_markers_pictures_are_left_out(small_class):
    cells = {cell.id: cell for cell in small_class.source.cells}
    cells["q9_prompt"].source += "\n=== BEGIN MARK SCHEME ===\nsecret\n=== END MARK SCHEME ==="
    cells["q2_answer"].source += "\n### BEGIN HIDDEN TESTS\n'secret'\n### END HIDDEN TESTS"
    cells["q9"].attachments = {"secret.png": {"image/png": "AAAA"}}
    small_class.assign("id,name\nAB 007,Z\n")
    assert "secret" not in nbformat.writes(small_class.handout)


def test_a_wrong_id_can_be_removed(small_class, refused):
    (roster := small_class.home / "roster.csv").write_bytes(b"id\no'neil@example.org\n")
    source = small_class.home / "transformations.ipynb"
    assert small_class.run("assign", source, "--roster", roster, "--remove", "AB 007") == 0
    with refused("no data for the ID"):
        lk.my_data(small_class.release / "transformations.data", "AB 007")


def test_each_course_has_a_secret_seed_of_its_own(tmp_path):
    seeds = [Course(tmp_path / name).seed() for name in "aba"]
    assert seeds[0] == seeds[2] != seeds[1]


def test_an_id_opens_its_own_data_only(small_class, refused, capsys):
    file = small_class.release / "transformations.data"
    for typed in ["AB 007", " ab007 ", "ＡＢ００７"]:
        assert lk.my_data(file, typed).to_csv(index=False) == hand(small_class, "AB 007")["csv"]
    assert "Z.v.D." in capsys.readouterr().out
    with refused("no data for the ID 'AB07'", "zeros"):
        lk.my_data(file, "AB07")
    with refused("Type your ID"):
        lk.my_data(file, "")
    with refused("missing", "beside this notebook"):
        lk.my_data("elsewhere.data", "AB007")


def test_a_late_student_or_a_new_generator_changes_nobodys_data(small_class, capsys):
    before = hand(small_class, "AB 007")
    generator = small_class.source.cells[at(small_class.source, "generator")]
    generator.source = generator.source.replace("n, powers = 100", "n, powers = 120")
    small_class.assign("id,name\n1,Late Comer\n")
    assert hand(small_class, "AB 007") == before and "keep them" in capsys.readouterr().out
    file = small_class.release / "transformations.data"
    assert (len(lk.my_data(file, "ab007")), len(lk.my_data(file, 1))) == (100, 120)


@pytest.mark.parametrize(
    "cell, change, phrase",
    [
        ("generator", {"metadata": {}}, "tag `generator`"),
        ("q1_key", {"metadata": {}}, "give a key away"),
        ("q1_key", {"source": ""}, "Nothing sets a key for q1"),
        ("q1", {"source": "assert True"}, "must be one call"),
        ("q2", {"source": 'lk.report("q2", best)'}, "earns nothing on q2"),
        ("q1_answer", {"source": "sd_after = lambda *a: 0 * id(generate)"}, "earns nothing on q1"),
        ("q8_answer", {"source": "1 / 0"}, "ZeroDivisionError"),
        ("q8_key", {"source": 'lk.exercise("q8", model)'}, "can't be stored"),
        ("imports", {"source": "### BEGIN SOLUTION\n1\n### END SOLUTION"}, "non-solution cell"),
    ],
)
def test_a_faulty_source_is_refused(small_class, capsys, cell, change, phrase):
    small_class.source.cells[at(small_class.source, cell)].update(change)
    nbformat.write(small_class.source, path := small_class.home / "mine.ipynb")
    assert small_class.run("assign", path, "--roster", small_class.home / "roster.csv") == 1
    assert phrase in capsys.readouterr().err
    assert not (small_class.course / "release" / "mine").exists()


@pytest.mark.parametrize(
    "answer, form, phrase",
    [
        ([1, 2], {}, "one number"),
        ("e", {"options": "abc"}, "options are a, b, c"),
        (float("nan"), {}, "missing or infinite"),
        (3, {"example": (1,)}, "asks for a function"),
        (lambda x: None, {"example": (1,)}, "returns nothing"),
        ([1, (2, 3)], {"size": 3}, "in the right form"),
        (lambda x: [x, x], {"example": (1,), "size": 3}, "3 numbers"),
    ],
)
def test_the_form_of_an_answer_is_checked(answer, form, phrase):
    assert phrase in repr(lk.report("q", answer, **form))
