import re
import stat
import sys

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

import lecturekit as lk
from lecturekit.grading.course import Course
from tests.support import fairness, guide
from tests.support.classroom import NAMES, SOURCES, Class, Short, at, cell, plain_roster

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_sandbox")]


def hand(group, student):
    return group.assignment.data_and_keys(student)


@pytest.fixture(scope="module", params=NAMES)
def group(request, tmp_path_factory):
    return Class(tmp_path_factory.mktemp("class"), request.param, plain_roster(5))


def test_right_work_earns_full_marks_by_each_route_and_rounding(group):
    assert not any(fairness.right_work(group).values())


def test_no_known_mistake_earns_any(group):
    counts = fairness.mistakes(group, [".10g", ".3g"])
    assert [outcome for style, outcome in counts if style == ".10g"] == ["refused"]
    assert counts[".3g", "refused"] > 0.95 * counts[".10g", "refused"]


def test_pasted_solutions_earn_at_most_a_third(group):
    assert fairness.pasted(group, group.source) <= fairness.computed_points(group) / 3


def test_each_decision_is_clear_and_differs_between_students(group):
    assert fairness.undecided(group) == []
    for question in group.decisions("s0"):
        assert (
            len({hand(group, s.id).keys[question].right[0] for s in group.assignment.students}) > 1
        )
        assert cell(group.source, f"{question}_answer").source.count(f'truth["{question}"]') == 1


@pytest.mark.parametrize("name", fairness.WITH_A_VERDICT)
def test_the_first_fit_misleads_most_students(tmp_path, name):
    assert fairness.misled(Class(tmp_path, name, plain_roster(12))) >= 2 / 3


def test_the_check_up_alone_earns_under_half_of_the_fifth_assignment(tmp_path):
    """It is given the first fit and the diagnosis, follows the check-up, and reads the table."""
    group = Class(tmp_path, "insulation", plain_roster(4))
    column = group.assignment.stored.variation.chosen
    follow = """fit = lk.ols("{bill} ~ {loft} + {wall} + {area} + {age}", data)
for finding in lk.checkup(fit).findings:
    exec(finding.code)
line = fit.tidy().loc["{loft}"]
change = [line.estimate, line.se]""".format(**column)
    cells = {"q4_answer": follow, "q5_answer": "interval = [line.lower, line.upper]"}
    cells |= {"q2_answer": "def tangle(X): ...", "q7_answer": "gap = fit.coef.iloc[-1]"}
    found = fairness.scores(group, lambda student: group.worked(student, **cells), "checkup")
    assert 6 <= min(found.values()) <= max(found.values()) < fairness.computed_points(group) / 2


def test_the_questions_differ_between_courses_and_from_the_source(group, tmp_path):
    ours = group.assignment.stored.variation
    theirs = Class(
        tmp_path, group.name, plain_roster(1), "another seed"
    ).assignment.stored.variation
    assert ours.chosen != theirs.chosen and ours.orders != theirs.orders
    assert all(order != "".join(sorted(order)) for order in ours.orders.values())
    text = " ".join(one.source for one in group.source.cells if one.cell_type == "markdown")
    assert set(re.findall(r"\{\{(\w+)", text)) >= ours.chosen.keys()  # the student is told each
    assert "{{" not in nbformat.writes(group.handout)
    columns = hand(group, "s0").csv.splitlines()[0].split(",")
    assert not set(columns) & ours.chosen.keys()
    assert all(f"`{column}`" in cell(group.handout, "your-data").source for column in columns)


def test_the_handout_gives_nothing_away(group):
    files = sorted(group.release.iterdir())
    assert [path.suffix for path in files] == [".data", ".ipynb"]
    content = b"".join(path.read_bytes() for path in files).decode(errors="replace")
    private = ["generate(", "rng", "lk.exercise", "SOLUTION", "A full answer", "a fixed seed"]
    for word in [*private, "truth[", "Student 3", hand(group, "s0").csv.splitlines()[1]]:
        assert word not in (content if len(word) > 3 else nbformat.writes(group.handout)), word


@pytest.fixture
def small_class(tmp_path):
    return Class(tmp_path, "transformations", "id,name\nAB 007,Zoë van Dam\n")


def test_nbgraders_private_blocks_and_the_markers_pictures_are_left_out(small_class):
    cells = {one.id: one for one in small_class.source.cells}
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


def test_an_id_opens_its_own_data_and_tells_nothing_else(small_class, refused, capsys):
    file = small_class.release / "transformations.data"
    for typed in ["AB 007", " ab007 ", "ＡＢ００７"]:
        assert lk.my_data(file, typed).to_csv(index=False) == hand(small_class, "AB 007").csv
    said = capsys.readouterr().out
    assert "Zoë" not in said and "Dam" not in said and "Z." not in said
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
    "cell_id, change, phrase",
    [
        ("generator", {"metadata": {}}, "tag `generator`"),
        ("q1_key", {"metadata": {}}, "give a key away"),
        ("q1_key", {"source": ""}, "Nothing sets a key for q1"),
        ("q1", {"source": "assert True"}, "must be one call"),
        ("q2", {"source": 'lk.report("q2", best)'}, "earns nothing on q2"),
        (
            "imports",
            {"source": "import numpy as np, pandas as pd, lecturekit as lk\ndef f(): ask"},
            "students won't have",
        ),
        pytest.param(
            "q2", {"metadata": {}}, "would be worth nothing", id="a question with no points"
        ),
        (
            "q4_answer",
            {"source": "scale = 'a' if truth['q4'] == 'b' else 'b'"},
            "earns nothing on q4",
        ),
        ("q4_prompt", {"source": "- **a.** One.\n- **c.** Two."}, "To be shuffled"),
        ("q5_prompt", {"source": "{{cote}}"}, "Did you mean 'coat'"),
        ("q8_answer", {"source": "1 / 0"}, "ZeroDivisionError"),
        ("q8_key", {"source": 'lk.exercise("q8", model)'}, "can't be stored"),
        ("q1_prompt", {"source": "### BEGIN SOLUTION\n1\n### END SOLUTION"}, "'BEGIN SOLUTION'"),
        (
            "q1_answer",
            {"source": "### BEGIN SOLUTION\ndef sd_after(): 1\n### END SOLUTION\n# END SOLUTION"},
            "its END",
        ),
        pytest.param(
            "q4_answer",
            {"metadata": {}, "source": "scale = 'a'"},
            "works out scale",
            id="a solution in an unmarked cell",
        ),
    ],
)
def test_a_faulty_source_is_refused(small_class, capsys, cell_id, change, phrase):
    small_class.source.cells[at(small_class.source, cell_id)].update(change)
    nbformat.write(small_class.source, path := small_class.home / "mine.ipynb")
    assert small_class.run("assign", path, "--roster", small_class.home / "roster.csv") == 1
    assert phrase in capsys.readouterr().err
    assert not (small_class.course / "release" / "mine").exists()


def test_an_id_mistyped_as_a_classmates_is_caught_by_the_name(tmp_path, refused):
    file = Short(tmp_path, 'id,name\n1001,"van Dam, Zoë"\n1002,Bo Li-Ng\n').release / "short.data"
    for student_id, name in [(1001, "van dam"), (1001, "Zoe"), (1002, "Li-Ng"), (1002, "")]:
        assert len(lk.my_data(file, student_id, name)) == 40
    for student_id in (1002, 1003):  # the same words, whether or not the ID is anybody's
        with refused(f"There are no data for the ID '{student_id}' and that name."):
            lk.my_data(file, student_id, "van Dam")


def test_the_questions_and_the_total_are_printed(tmp_path, capsys):
    group = Short(tmp_path)
    said = capsys.readouterr().out
    assert re.search(r"q4 +2 points, computed +Question 4", said) and "In all: 12 points." in said
    assert "Dealing: 100%" in said and "Starting a new course" in said
    assert r"\frac{{a}}{{b}}" in group.handout.cells[0].source


def test_a_correction_keeps_the_questions_and_the_functions_inputs(small_class):
    before = small_class.assignment.stored.variation, hand(small_class, "AB 007").keys["q1"].inputs
    generator, key = small_class.edit("generator"), small_class.edit("q1_key")
    generator.source = generator.source.replace(
        "coat=[80,", "extra=[1, 2], coat=[80, *range(21, 40),"
    )
    key.source = key.source.replace("[20, 2, 0.2]", "[30, 2, 0.2]")
    small_class.assign("id,name\n1,Late Comer\n")
    after = small_class.assignment.stored.variation
    assert after.chosen == before[0].chosen | {"extra": 1} and after.orders == before[0].orders
    assert hand(small_class, "AB 007").keys["q1"].inputs == before[1]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_only_the_handout_can_be_read_by_others(tmp_path):
    group = Short(tmp_path)
    group.hand_in(group.worked("s0"), "s0.ipynb")
    group.grade()

    def is_readable(path):
        folders = [p for p in path.parents if group.course in p.parents]
        return path.stat().st_mode & 0o044 and all(p.stat().st_mode & stat.S_IXOTH for p in folders)

    def readable():
        return {p for p in group.course.rglob("*") if p.is_file() and is_readable(p)}

    assert readable() == set(group.release.iterdir())
    for path in group.course.rglob("*"):  # as an earlier release left them
        path.chmod(0o755)
    group.grade()
    assert readable() == set(group.release.iterdir())


def test_a_truth_that_is_corrected_reaches_the_keys(small_class):
    before, generator = hand(small_class, "AB 007"), small_class.edit("generator")
    generator.source = generator.source.replace("letter[alpha]", "'ba'[letter[alpha] == 'b']")
    small_class.assign("id,name\nAB 007,Z\n")
    after = hand(small_class, "AB 007")
    assert after.csv == before.csv and after.keys["q7"].right != before.keys["q7"].right


@pytest.mark.parametrize(
    "cell_id, old, new", [("generator", "coat=", "layer="), ("q4_prompt", "shuffle", "plain")]
)
def test_what_varies_in_a_handout_that_is_out_cannot_be_renamed(
    small_class, capsys, cell_id, old, new
):
    before = (small_class.release / "transformations.ipynb").read_bytes()
    edited = small_class.edit(cell_id)
    edited.source = edited.source.replace(old, new)
    edited.metadata.tags = [tag.replace(old, new) for tag in edited.metadata.tags]
    assert small_class.try_to_assign("id,name\nAB 007,Z\n") == 1
    assert "its questions would change" in capsys.readouterr().err
    assert (small_class.release / "transformations.ipynb").read_bytes() == before


def test_questions_cannot_be_removed_once_work_is_graded(tmp_path, capsys):
    group = Short(tmp_path)
    group.hand_in(group.worked("s0"), "s0.ipynb")
    group.grade()
    group.source.cells.pop()
    assert group.try_to_assign(plain_roster(2)) == 1
    assert "can't be added, removed or renamed" in capsys.readouterr().err


def test_tex_keeps_its_double_braces_beside_a_place(small_class):
    small_class.edit("q5_prompt").source += r" Call it $\hat{{y}}_{{{coat}}}$."
    small_class.assign("id,name\nAB 007,Z\n")
    coat = small_class.assignment.stored.variation.chosen["coat"]
    assert cell(small_class.handout, "q5_prompt").source.endswith(rf"$\hat{{{{y}}}}_{{{coat}}}$.")


def test_a_guide_in_an_unmarked_cell_is_shown_before_it_goes_out(small_class, capsys):
    small_class.source.cells.append(new_markdown_cell("For markers: the logarithm is right."))
    small_class.assign("id,name\nAB 007,Z\n")
    said = capsys.readouterr().out
    assert "For markers: the logarithm" in said and "A full answer" not in said


def test_plain_tags_make_the_same_assignment_as_nbgraders_metadata(tmp_path):
    usual = Short(tmp_path)
    source = guide.source()
    for one in source.cells:
        role = one.metadata.pop("nbgrader", {})
        if role:
            one.metadata.tags = [f"points={role['points']}" if role["grade"] else "solution"]
    (tmp_path / "tags").mkdir()
    tagged = Class(tmp_path / "tags", "short", plain_roster(2), source=source)
    assert tagged.handout.cells == usual.handout.cells


def test_the_feedback_on_every_question_leads_to_a_section_of_a_lesson(group):
    advice = group.assignment.stored.advice
    assert advice.keys() == group.assignment.questions.keys()
    for text in advice.values():
        links = re.findall(r"\]\((\w+\.ipynb)#(\S+?)\)", text)
        assert links and text not in nbformat.writes(group.handout)
        for file, anchor in links:
            lesson = "\n".join(c.source for c in nbformat.read(SOURCES.parent / file, 4).cells)
            assert anchor in [h.replace(" ", "-") for h in re.findall(r"(?m)^## (.*)", lesson)]


def test_a_question_may_come_before_the_data(tmp_path):
    group = Short(tmp_path)
    cells, first = group.source.cells, at(group.source, "q2_prompt")
    cells[2:2] = [cells.pop(first) for _ in range(4)]
    group.assign(plain_roster(2))
    group.hand_in(group.worked("s0"), "s0.ipynb")
    assert group.grade()["s0"]["so far"] == "8"
