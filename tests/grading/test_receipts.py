"""What a student is shown, and how one answer is judged."""

import json
from dataclasses import replace

import nbformat
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell

import lecturekit as lk
from lecturekit.assignment.receipt import RECEIPT, flat, read_receipt
from lecturekit.exercises.answers import WrongForm
from lecturekit.exercises.key import WorkedKey
from lecturekit.grading.comparison import judge
from tests.support.classroom import Class, Short, at, cell, plain_roster, shown

pytestmark = pytest.mark.usefixtures("no_sandbox")


@pytest.mark.parametrize(
    "answer, form, phrase",
    [
        ([1, 2], {}, "one number"),
        ("e", {"options": "abc"}, "options are a, b, c"),
        (float("nan"), {}, "missing or infinite"),
        (3, {"example": (1,)}, "asks for a function"),
        (lambda x: None, {"example": (1,)}, "returns nothing"),
        ([1, (2, 3)], {"size": 3}, "answer: [1, 2, 3]"),
        (lambda x: [x, x], {"example": (1,), "size": 3}, "3 numbers"),
        (pd.Series({"upper": 2.25, "lower": 1.25}), {"size": 2}, '{"upper": 2.25, "lower": 1.25}'),
        ({"a": [1, 2], "b": "x"}, {"size": 2}, "problem: This asks for 2 numbers"),
    ],
)
def test_the_form_of_an_answer_is_checked(answer, form, phrase):
    assert phrase in repr(replace(lk.report("q", answer, **form), data="1"))


@given(st.lists(st.floats(-1e200, 1e200), min_size=2, max_size=2), st.text(), st.text())
def test_a_receipt_reads_back_whatever_its_labels(numbers, first, second):
    receipt = replace(lk.report("q", pd.Series(numbers, [first, second]), size=2), data="1")
    ((name, lines),) = RECEIPT.findall(f"before\n{receipt!r}\nafter")
    assert read_receipt(name, lines).values == receipt.values


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("ab%1e9", max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
)


@given(JSON, st.sampled_from(["b", 7, 0.5, [1.0, 2.0], {"a": 1.0, "b": 2.0}]))
def test_whatever_is_typed_in_a_receipt_gets_a_verdict(typed, right):
    try:
        receipt = read_receipt("q", f"\n  answer: {json.dumps(typed)}\n  data: 1")
    except WrongForm as problem:
        assert str(problem) == "Its receipt is damaged."
    else:
        verdict = judge(receipt.values, WorkedKey([right], {}, [], 0.002))
        assert verdict.status in ("wrong", "error") or flat(typed) == flat(right)


@pytest.mark.parametrize(
    "typed, exact", [([92, 120], [92.03, 124.47]), ([10, 0.2], [10.376, 0.181])]
)
def test_too_few_digits_earn_nothing_and_the_student_is_told(typed, exact):
    near = [1.002 * x for x in exact]
    assert judge([typed], WorkedKey([exact], {}, [], 0.0002)).status == "wrong"
    assert judge([typed], WorkedKey([near], {"A slip.": [exact]}, [], 0.0002)).status == "wrong"
    assert "give more digits" in lk.report("q", typed, size=2).warning
    enough = [float(f"{x:.3g}") for x in exact]
    assert judge([enough], WorkedKey([exact], {}, [], 0.0002)).status == "right"
    assert not lk.report("q", exact, size=2).warning


def test_labelled_answers_percentages_and_whole_numbers_earn_full_marks(tmp_path):
    group = Short(tmp_path)
    group.hand_in(work := group.worked("s0"), "s0.ipynb")
    assert list(RECEIPT.findall(shown(work, "q1"))[0][1].split('"')[1::2]) == [
        "Intercept",
        "z",
        "x",
    ]
    assert (group.grade()["s0"]["so far"], group.table("report")[0]["notes"]) == ("8", "")


def test_a_slip_in_any_number_is_charged_once(tmp_path):
    group = Short(tmp_path)
    slip = {"q1_answer": 'coef = pd.Series({"z": 7.25, "x": 1.75, "Intercept": 11.5})'}
    group.hand_in(group.worked("s0", **slip), "s0.ipynb")
    group.hand_in(group.worked("s1", **slip, q4_answer='at_one = coef["x"]'), "s1.ipynb")
    assert [row["so far"] for row in group.grade().values()] == ["6", "4"]
    assert "That is the slope." in group.feedback("s1")


@pytest.mark.slow
def test_every_usual_estimate_of_rho_is_accepted_at_two_decimals(tmp_path):
    group = Class(tmp_path, "weights", plain_roster(9))
    estimates = ["e.autocorr()", "round(np.corrcoef(e[1:], e[:-1])[0, 1], 2)", "e.autocorr() + 0.2"]
    for i in range(9):
        cells = group.answers(f"s{i}")
        fit = cells["q5_answer"].replace("rho =", "e =").removesuffix(".autocorr()")
        cells["q5_answer"] = f"{fit}\nrho = {estimates[i % 3]}"
        follows = {"a": "b"}.get(meant := group.decisions(f"s{i}")["q6"][0], meant)
        if i % 3 == 2:
            cells["q6_answer"] = f"belief = {group.letter('q6', follows)!r}"
        if i == 0:  # handed in whole, and retyped for the next question
            cells["q8_answer"] = cells["q8_answer"].replace("160, rho", "160, round(rho, 2)")
        group.hand_in(group.worked(f"s{i}", **cells), f"s{i}.ipynb")
    assert [row["so far"] for row in group.grade().values()] == ["19", "19", "17"] * 3
    rhos = [
        abs(group.assignment.data_and_keys(f"s{i}").keys["q5"].right[0]) for i in (0, 1, 3, 4, 6, 7)
    ]
    assert min(rhos) < 0.06 < 0.4 < max(rhos)


def test_an_earlier_answer_that_no_key_can_follow_is_reported(tmp_path):
    group = Class(tmp_path, "weights", plain_roster(1))
    group.hand_in(
        group.worked("s0", q5_answer="rho = 1.25", q8_answer="warming = [1, 2]"), "s0.ipynb"
    )
    assert "q8: Points were lost to an error. No key could" in group.grade()["s0"]["notes"]


def test_after_an_answer_that_no_key_can_follow_a_known_mistake_is_still_named(tmp_path):
    group = Class(tmp_path, "weights", plain_roster(1))
    said, (value,) = next(iter(group.assignment.data_and_keys("s0").keys["q8"].mistakes.items()))
    work = group.worked("s0", q5_answer="rho = 1.25", q8_answer=f"warming = {value}")
    group.hand_in(work, "s0.ipynb")
    group.grade()
    assert group.marks("s0")["q8"].verdict.message == said


def test_a_slip_whose_receipt_is_missing_does_not_cost_a_later_question(tmp_path):
    group = Class(tmp_path, "weights", plain_roster(1))
    work = group.worked("s0", q5_answer="rho = 0.05")
    cell(work, "q5").outputs = []
    group.hand_in(work, "s0.ipynb")
    assert "may follow from q5" in group.grade()["s0"]["notes"]
    waiting = [name for name, mark in group.marks("s0").items() if mark.computed is None]
    assert waiting[:2] == ["q5", "q8"]
    group.grade("--no-sandbox")
    assert [group.marks("s0")[name].verdict.status for name in waiting[:2]] == ["wrong", "right"]
    group.grade("--regrade", "s0")  # with no sandbox again, what the run found still stands
    assert [group.marks("s0")[name].verdict.status for name in waiting[:2]] == ["wrong", "right"]


def test_the_last_cell_says_what_will_be_marked_and_nothing_false(tmp_path, monkeypatch):
    group = Short(tmp_path)
    monkeypatch.setenv("JPY_SESSION_NAME", "not saved yet.ipynb")
    said = shown(group.worked("s0", q4_answer="at_one = 5"), "ready").splitlines()
    assert said[2:5] == [
        "  q2: your function",
        f"  q3: {group.assignment.data_and_keys('s0').keys['q3'].right[0]}%",
        "  q4: 5  Is 5 right to 3 significant digits? If you rounded further, give more digits.",
    ]
    assert said[6] == "Look again at q4."
    assert shown(group.worked("s0", False), "ready").count("Not answered.") == 4
    assert "Every computed answer is there" in shown(group.worked("s0"), "ready")


def test_the_last_cell_and_the_grader_agree_on_what_is_stale(tmp_path):
    group = Short(tmp_path)
    work = group.notebook("s0")
    code = [one for one in work.cells if one.cell_type == "code"]
    first_try = new_code_cell(
        "coef = pd.Series([1.0, 2, 3], ['Intercept', 'x', 'z'])", id="q1_answer"
    )
    order = [*code[:4], first_try, *code[5:-1], cell(work, "q1_answer"), cell(work, "q1"), code[-1]]
    said = shown(group.ran(work, order), "ready")
    assert "q4: 3  That is from its receipt, and its code has changed" in said
    assert "Look again at q4" in said
    group.hand_in(work, "s0.ipynb")
    row = group.grade()["s0"]
    assert row["so far"] == "6" and row["notes"].startswith("q4: Its code has changed since")


def test_an_answer_that_is_set_again_in_a_new_cell_is_pointed_out(tmp_path):
    group = Short(tmp_path)
    work = group.notebook("s0")
    work.cells.insert(at(work, "q4") + 1, new_code_cell("at_one = 1.234"))
    group.hand_in(group.ran(work), "s0.ipynb")
    line = shown(work, "ready").splitlines()[4]
    assert "its code has changed since" in line and "1.234" not in line
    assert group.grade()["s0"]["so far"] == "8"


@pytest.mark.parametrize("is_listed, points", [(False, "8"), (True, "6")])
def test_a_trial_below_the_last_cell_counts_only_if_that_lists_it(tmp_path, is_listed, points):
    group = Short(tmp_path)
    work = group.notebook("s0")
    work.cells.append(new_code_cell('lk.report("q4", 1.234)'))
    code = [one for one in work.cells if one.cell_type == "code"]
    group.hand_in(group.ran(work, code + [cell(work, "ready")] * is_listed), "s0.ipynb")
    assert ("q4: 1.234" in shown(work, "ready")) == is_listed
    row = group.grade()["s0"]
    assert (row["so far"], row["notes"]) == (points, "")


def test_a_trial_is_not_listed_because_it_begins_as_the_listed_answer_does(tmp_path):
    group = Short(tmp_path)
    work = group.notebook("s0")
    work.cells.append(new_code_cell('lk.report("q4", float(str(at_one)[:3]))'))
    group.hand_in(
        group.ran(work, [one for one in work.cells if one.cell_type == "code"]), "s0.ipynb"
    )
    assert group.grade()["s0"]["so far"] == "8"


def test_the_report_says_if_the_last_cell_lists_another_answer(tmp_path):
    group = Short(tmp_path)
    work = group.worked("s0")
    cell(work, "ready").outputs = cell(
        group.worked("s0", q4_answer="at_one = 1.5"), "ready"
    ).outputs
    group.hand_in(work, "s0.ipynb")
    row = group.grade()["s0"]
    assert row["so far"] == "8" and row["notes"].startswith("q4: The last cell lists another")


@pytest.mark.parametrize(
    "old, new",
    [
        ("100 *", "100.0 *"),
        ("data.y > 0)", "data.y > 0,)"),
        ("share =", "data = data[:9]\nshare ="),
    ],
)
def test_a_receipt_stands_whatever_is_done_to_the_code_afterwards(tmp_path, old, new):
    group = Short(tmp_path)
    work = group.worked("s0")
    cell(work, "q3_answer").source = cell(work, "q3_answer").source.replace(old, new)
    group.hand_in(work, "s0.ipynb")
    row = group.grade("--no-sandbox")["s0"]
    assert row["so far"] == "8" and row["notes"].startswith("q3: Its code has changed")


def test_an_empty_written_answer_is_pointed_out_and_a_note_is_not_taken_for_it(
    tmp_path, monkeypatch
):
    group = Short(tmp_path)
    monkeypatch.setenv("JPY_SESSION_NAME", "folder/mine.ipynb")
    for text, is_warned in [("My report.", False), (cell(group.handout, "q5").source, True)]:
        work = group.notebook("s0", q5=text)
        work.cells.append(new_markdown_cell("Remember to write this up."))
        nbformat.write(work, group.release / "mine.ipynb")
        assert ("q5: Its cell was empty" in shown(group.ran(work), "ready")) == is_warned
    group.hand_in(work, "s0.ipynb")
    assert group.grade()["s0"]["notes"] == "q5: Its written answer is empty."
    assert "Remember" not in group.feedback("s0")


@pytest.mark.slow
def test_the_ends_of_an_interval_may_come_in_either_order(tmp_path):
    group = Class(tmp_path, "insulation", plain_roster(1))
    group.hand_in(group.worked("s0", q5_answer="interval = test.interval[::-1]"), "s0.ipynb")
    assert group.grade()["s0"]["so far"] == "19"


def test_of_two_receipts_the_later_counts(tmp_path):
    group = Short(tmp_path)
    work = group.notebook("s0")
    early = new_code_cell('lk.report("q4", 1.234)')
    work.cells.insert(at(work, "q4") + 1, early)
    code = [one for one in work.cells if one.cell_type == "code"]
    group.hand_in(group.ran(work, [*code, cell(work, "q4")]), "s0.ipynb")
    assert group.grade()["s0"]["so far"] == "8"


def test_an_answer_under_another_name_is_not_a_silent_zero(tmp_path, capsys):
    group = Short(tmp_path)
    group.hand_in(group.worked("s0", q4_answer="mine = 5.125\nat_one = ..."), "s0.ipynb")
    note = "q4: Points were lost to an error. There is code, but it left no answer in `at_one`."
    assert group.grade()["s0"]["notes"] == note and note in capsys.readouterr().out


def test_a_receipt_from_before_a_restart_gives_way_to_a_newer_one(tmp_path):
    group = Short(tmp_path)
    work = group.worked("s0", q4_answer="at_one = 1.234")
    again = [
        new_code_cell(group.answers("s0")["q4_answer"]),
        new_code_cell(cell(work, "q4").source),
    ]
    needed = [cell(work, name) for name in ["lk", "student_id", "family_name", "data", "q1_answer"]]
    work.cells[2:2] = again
    group.hand_in(group.ran(work, needed + again), "s0.ipynb")
    assert group.grade()["s0"]["so far"] == "8"


@pytest.mark.parametrize(
    "code, more",
    [("%%time\n{}", ""), ("%%capture\n{}", ""), ("%time {}", ""), ("{}", '"""\nat_one = 1\n"""')],
)
def test_run_all_never_leaves_a_stale_receipt(tmp_path, code, more):
    group = Short(tmp_path)
    work = group.notebook("s0", q4_answer=code.format(group.answers("s0")["q4_answer"]))
    work.cells.insert(at(work, "q4"), new_code_cell(more))
    group.hand_in(group.ran(work), "s0.ipynb")
    assert group.grade()["s0"]["so far"] == "8"
    cell(work, "q1_answer").source += " * 2"
    group.hand_in(work, "s0.ipynb")
    assert "q1, q4: Its code has changed" in group.grade()["s0"]["notes"]


def test_an_edit_to_a_cell_that_changes_the_answer_in_place_is_seen(tmp_path):
    group = Short(tmp_path)
    work = group.notebook("s0")
    work.cells.insert(at(work, "q1"), change := new_code_cell("coef[:] = coef * 9"))
    group.ran(work)
    change.source = "coef[:] = coef * 1"
    group.hand_in(work, "s0.ipynb")
    assert "q1, q4: Its code has changed" in group.grade()["s0"]["notes"]


def test_labels_in_capitals_and_lists_of_whole_numbers():
    ends = WorkedKey([{"lower": 1.25, "upper": 2.25}], {}, [], 0.002)
    assert judge([{"Upper": 2.25, "Lower": 1.25}], ends).status == "right"
    rows = WorkedKey(lk.report("q", np.array([1037, 1038]), size=2).values, {}, [], 0.002)
    assert [judge([[x, x + 1]], rows).status for x in (1037.0, 1038)] == ["right", "wrong"]


def test_a_list_of_variables_is_carried_forward(tmp_path):
    group = Short(tmp_path)
    first, last = group.edit("q1_answer"), group.edit("q4_answer")
    first.source = first.source.replace("### END", "b0, b1, b2 = coef\n### END")
    last.source = last.source.replace('coef["Intercept"] + coef["x"]', "b0 + b1")
    group.edit("q1").source = 'lk.report("q1", [b0, b1, b2], size=3)'
    group.edit("q4_key").source = 'lk.exercise("q4", at_one)'
    group.assign(plain_roster(2))
    slip = {"q1_answer": "b0, b1, b2 = 1.25, 2.25, 3.25", "q4_answer": "at_one = b0 + b1"}
    group.hand_in(group.worked("s0", **slip), "s0.ipynb")
    assert group.grade()["s0"]["so far"] == "6"


def test_an_id_with_an_apostrophe(tmp_path):
    group = Short(tmp_path, "id,name\no'neil@example.org,Pat O'Neil\n")
    group.hand_in(group.worked("o'neil@example.org"), "Pat O'Neil_5_assignsubmission_file/a.ipynb")
    assert [(row["so far"], row["notes"]) for row in group.grade().values()] == [("8", "")]
