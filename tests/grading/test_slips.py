"""A wrong choice costs its own question and no other, and the feedback names it."""

from collections import Counter

import pytest
from nbformat.v4 import new_code_cell
from threadpoolctl import threadpool_limits

import lecturekit as lk
from lecturekit.assignment.data_file import from_csv
from lecturekit.grading import analyses
from lecturekit.grading.following import ESTIMATE_ONLY, FOLLOWS, IN_PART, UNKNOWN
from tests.support import guide, slips
from tests.support.classroom import NAMES, Class, at, cell, plain_roster

pytestmark = pytest.mark.usefixtures("no_sandbox")

CHOICES = """formula = lk.choice("y ~ x + z", {"No z.": "y ~ x", "No intercept.": "y ~ x + z - 1"})
rows = lk.choice(data, {"Half the rows.": data[:20]}, also={"One row fewer.": data[1:]})
kind = lk.choice("HC3", {"Classical.": "classical"}, also={"HC2 will do.": "HC2"})"""
SOLUTION = """fit = lk.ols(formula, rows).robust(kind)
coef = fit.tidy().loc["x", ["estimate", "se"]]"""


def with_choices(home, choices=CHOICES, students=1):
    """q1 is a slope and its standard error, and q4 is the same fit's σ."""
    source = guide.source()
    listed = new_code_cell(choices, id="choices", metadata={"tags": ["key"]})
    source.cells.insert(at(source, "q1_answer"), listed)
    for cell_id, code in [("q1_answer", SOLUTION), ("q4_answer", "at_one = fit.sigma")]:
        cell(source, cell_id).source = f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"
    cell(source, "q1").source = 'lk.report("q1", coef, size=2)'
    cell(source, "q4_key").source = 'lk.exercise("q4", at_one)'
    return Class(home, "short", plain_roster(students), source=source)


@pytest.fixture(scope="module")
def said_of(tmp_path_factory):
    """The status and message of q1, and then q4's message, for a student with that analysis."""
    group = with_choices(tmp_path_factory.mktemp("class"))
    data = from_csv(group.assignment.data_and_keys("s0").csv)

    def said(formula="y ~ x + z", rows=slice(None), kind="HC3"):
        fit = lk.ols(formula, data[rows]).robust(kind)
        answers = {"q1": [fit.coef["x"], fit.se["x"]], "q4": fit.sigma}
        first, later = slips.verdicts_on(group, "s0", answers).values()
        return first.status, first.message, later.message

    return said


def test_a_wrong_choice_is_named_and_followed(said_of):
    assert said_of() == ("right", "Right.", "Right.")
    assert said_of("y ~ x") == ("wrong", "No z.", FOLLOWS)


def test_a_sound_choice_costs_nothing_and_is_followed(said_of):
    assert said_of(kind="HC2") == ("right", "Right. HC2 will do.", "Right.")
    assert said_of(rows=slice(1, None)) == ("right", "Right. One row fewer.", FOLLOWS)


def test_a_slip_is_found_beside_a_sound_choice(said_of):
    assert said_of("y ~ x", slice(1, None), "HC2") == ("wrong", "No z.", FOLLOWS)


def test_two_slips_at_once_are_both_named(said_of):
    assert said_of("y ~ x", slice(20)) == ("wrong", "No z. Half the rows.", FOLLOWS)
    assert said_of("y ~ x", slice(20), "HC2") == ("wrong", "No z. Half the rows.", FOLLOWS)


def test_a_search_that_is_cut_short_has_tried_the_pairs_listed_first(said_of, monkeypatch):
    monkeypatch.setattr(analyses, "MOST", 3)
    assert said_of(rows=slice(20), kind="classical")[1] == "Half the rows. Classical."


def test_the_model_is_followed_though_its_standard_error_is_not_listed(said_of):
    assert said_of(kind="HC0") == ("wrong", ESTIMATE_ONLY, "Right.")
    assert said_of("y ~ x", kind="HC0") == ("wrong", f"No z. {IN_PART}", FOLLOWS)


def test_a_model_that_is_not_listed_is_not_followed(said_of):
    assert said_of(rows=slice(10)) == ("wrong", UNKNOWN, UNKNOWN)


def test_every_single_slip_is_tried_however_few_pairs_are(said_of, monkeypatch):
    monkeypatch.setattr(analyses, "MOST", 1)
    assert said_of(kind="classical")[1] == "Classical."


def test_a_choice_is_found_whatever_the_function_is_called(tmp_path):
    aliased = "from lecturekit import choice\n" + CHOICES.replace("lk.choice", "choice")
    group = with_choices(tmp_path, aliased)
    fit = lk.ols("y ~ x", from_csv(group.assignment.data_and_keys("s0").csv)).robust()
    answers = {"q1": [fit.coef["x"], fit.se["x"]]}
    assert slips.verdicts_on(group, "s0", answers)["q1"].message == "No z."


def test_the_author_is_told_of_an_option_that_always_fails(tmp_path, capsys):
    with_choices(tmp_path, CHOICES.replace('"y ~ x",', '"y ~ w",').replace('"HC2"}', '"HC9"}'))
    told = [line for line in capsys.readouterr().out.splitlines() if "fails for every" in line]
    assert len(told) == 2 and '"No z."' in told[0] and "'w'" in told[0]
    assert '"HC2 will do."' in told[1] and "HC9" in told[1]


def test_an_option_that_fails_for_only_some_students_is_no_fault(tmp_path, capsys):
    sometimes = CHOICES.replace('"y ~ x",', '"y ~ x" if data.x[0] > 0 else "y ~ w",')
    group = with_choices(tmp_path, sometimes, students=6)
    tables = [from_csv(group.assignment.data_and_keys(f"s{i}").csv) for i in range(6)]
    assert {table.x[0] > 0 for table in tables} == {True, False}
    assert "fails for every" not in capsys.readouterr().out


@pytest.mark.slow
def test_one_slip_in_the_insulation_model_loses_question_4_only(tmp_path):
    group = Class(tmp_path, "insulation", plain_roster(5))
    phrases, students = {}, {student.id for student in group.assignment.students}
    for wanted in ["logarithm of the", "kept the clump", "did not cluster"]:
        student_id, slip = next(
            (student_id, slip)
            for student_id in sorted(students - phrases.keys())
            for slip in slips.Student(group, student_id, slips.Package).open_slips
            if slip[1].startswith(wanted)
        )
        cells = {
            f"{name}_answer": f"{group.assignment.computed[name].answer} = {answer!r}"
            for name, answer in slips.Student(
                group, student_id, slips.Package, slip
            ).answers.items()
        }
        group.hand_in(group.worked(student_id, **cells), f"{student_id}.ipynb")
        phrases[student_id] = slip[1]
    report = group.grade()
    for student_id, phrase in phrases.items():
        verdicts = group.assignment.result(student_id).verdicts
        assert [name for name in verdicts if verdicts[name].status != "right"] == ["q4"]
        assert report[student_id]["so far"] == "15" and phrase in group.feedback(student_id)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_each_slip_costs_its_own_question_and_is_named(tmp_path, capsys, name):
    group, outcomes = Class(tmp_path, name, plain_roster(1)), {}
    assert "fails for every" not in capsys.readouterr().out
    with threadpool_limits(1):
        assert {slips.outcome(group, "s0", Fit, None) for Fit in slips.ROUTES} == {"free"}
        for k, slip in enumerate(slips.Student(group, "s0", slips.Package).open_slips):
            outcomes[slip] = slips.outcome(group, "s0", slips.ROUTES[k % 2], slip)
    assert {slip: o for slip, o in outcomes.items() if o not in ("named", "free")} == {}
    assert Counter(outcomes.values())["named"] > 0.8 * len(outcomes)
