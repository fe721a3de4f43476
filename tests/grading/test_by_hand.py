"""The rubric, and what is done with a marker's entries."""

import pytest

from lecturekit.grading.by_hand import (
    AboveMaximum,
    MarkForm,
    give,
    open_paper,
    papers,
    version_of,
)
from lecturekit.grading.rubric import change_item, read_rubric
from lecturekit.grading.server import last_graded
from tests.support.classroom import Class, Short, plain_roster

pytestmark = pytest.mark.usefixtures("no_sandbox")
GUIDE = "- (1) The estimate.\n- (3 points) Its interval.\n- (-0.5) Too long.\n\nBe kind."


@pytest.fixture
def group(tmp_path):
    group = Short(tmp_path, plain_roster(3))
    group.edit("q5").source = GUIDE
    group.assign(plain_roster(3))
    for student in ["s0", "s1", "s2"]:
        group.hand_in(group.worked(student), f"{student}.ipynb")
    group.grade()
    return group


def edit_item(group, question, key, points, words):
    """From a page that is up to date."""
    shown = read_rubric(group.assignment)[question].get(key)
    return change_item(group.assignment, question, key, points, words, repr(shown))


def scores(group):
    return [group.marks(student)["q5"].score for student in ["s0", "s1", "s2"]]


def test_changing_an_item_changes_every_paper_that_has_it(group):
    group.mark_by_hand("s0", "q5", None, items="012")
    group.mark_by_hand("s1", "q5", None, items="1")
    group.mark_by_hand("s2", "q5", None, items="2")
    assert scores(group) == [3.5, 3, 0]
    edit_item(group, "q5", "1", "1,5", "A sound *interval*.")
    assert scores(group) == [2, 1.5, 0]
    group.grade()
    assert "<strong>+1.5</strong> A sound <em>interval</em>." in group.feedback("s1")
    edit_item(group, "q5", "1", "1", "")
    assert scores(group) == [0.5, None, 0]
    assert "has been removed from the rubric" in group.grade()["s1"]["notes"]


@pytest.mark.parametrize("words", ["Reworded.", ""], ids=["changed", "removed"])
def test_one_marker_never_undoes_another_s_change_to_an_item(group, refused, words):
    group.mark_by_hand("s0", "q5", None, items="01")
    shown = repr(read_rubric(group.assignment)["q5"]["1"])
    version = edit_item(group, "q5", "1", "2", words)
    with refused("someone else has changed this item"):
        change_item(group.assignment, "q5", "1", "3", "Its interval!", shown)
    assert scores(group)[0] == (3 if words else 1)
    change_item(group.assignment, "q5", "1", "1", "The first marker goes on.", version)
    assert scores(group)[0] == 2


def test_items_are_read_however_their_points_are_typed_and_their_lines_are_wrapped(group):
    group.edit("q5").source = (
        "- (+1) The estimate,\n  with its units,\nin words.\n* (0,5) Half.\n+ (.5) Half again.\n"
        "- (−1 point) Too long.\n- Not an item.\n\nBe kind."
    )
    group.assign(plain_roster(3))
    items = read_rubric(group.assignment)["q5"].values()
    assert [(item.points, item.words) for item in items] == [
        (1, "The estimate, with its units, in words."),
        (0.5, "Half."),
        (0.5, "Half again."),
        (-1, "Too long."),
    ]


def test_beside_a_typed_score_the_feedback_has_the_items_without_their_points(group):
    group.mark_by_hand("s0", "q5", 2, items="01")
    group.grade()
    assert "Its interval." in group.feedback("s0") and "+3" not in group.feedback("s0")


def test_items_that_are_in_use_do_not_move_with_the_source(group):
    group.mark_by_hand("s0", "q5", None, items="0")
    group.edit("q5").source = f"- (4) Everything.\n{GUIDE}"
    group.assign(plain_roster(3))
    assert group.grade()["s0"]["total"] == "9"


def test_an_item_can_be_added_to_a_computed_question(group):
    edit_item(group, "q1", "", "-0.5", "No working.")
    group.mark_by_hand("s0", "q1", None, items=read_rubric(group.assignment)["q1"])
    assert group.marks("s0")["q1"].score == 1.5


def test_a_question_with_no_rubric_has_its_points_as_an_item_to_take_points_off(group):
    group.edit("q5").source = "Be kind."
    group.assign(plain_roster(3))
    edit_item(group, "q5", "", "-1", "No units.")
    group.mark_by_hand("s0", "q5", None, items=read_rubric(group.assignment)["q5"])
    assert scores(group)[0] == 3


def test_marking_opens_on_what_was_last_graded_and_not_on_what_was_last_set(group):
    Class(group.home, "next", plain_roster(3), source=group.source)
    assert last_graded(group.assignment.course) == "short"


def test_a_typed_score_may_have_a_comma_and_is_never_guessed(group, refused):
    group.mark_by_hand("s0", "q5", "2,5")
    for typed, phrase in [
        ("2 5", "isn't a number"),
        ("nan", "isn't a number"),
        ("-1", "below zero"),
    ]:
        with refused(phrase):
            group.mark_by_hand("s0", "q5", typed)
    with pytest.raises(AboveMaximum, match="worth 4. Give 1 more"):
        group.mark_by_hand("s0", "q5", 5)
    assert scores(group)[0] == 2.5
    give(
        group.assignment,
        "s0",
        "q5",
        MarkForm(version_of(group.marks("s0")["q5"]), (), "5", "", True),
    )
    group.mark_by_hand("s0", "q5", 5, "Which isn't asked again.")
    assert group.grade()["s0"]["total"] == "13"


def test_a_mark_never_goes_to_work_that_the_marker_has_not_seen(group, refused):
    shown = group.marks("s0")["q5"]
    group.hand_in(group.worked("s0", q5="Rewritten."), "s0.ipynb")
    group.grade()
    with refused("Not saved", "handed in again"):
        group.mark_by_hand("s0", "q5", 4, shown=shown)
    assert scores(group)[0] is None


def test_one_marker_never_overwrites_another_unseen(group, refused):
    shown = group.marks("s0")["q5"]
    group.mark_by_hand("s0", "q5", 1, "Mine.")
    with refused("marked by someone else"):
        group.mark_by_hand("s0", "q5", 4, shown=shown)
    assert group.marks("s0")["q5"].hand.comment == "Mine."


def test_two_markers_are_given_different_papers_until_none_is_left(group):
    students = papers(group.assignment)
    first, second, third = (open_paper(group.assignment, "q5") for _ in range(3))
    assert [first, second, third] == list(students)
    for alias in [first, third]:
        group.mark_by_hand(students[alias].id, "q5", 0)
    assert open_paper(group.assignment, "q5") == second
    group.mark_by_hand(students[second].id, "q5", 0)
    assert open_paper(group.assignment, "q5") == ""


def test_a_paper_that_was_chosen_from_the_list_is_not_the_next_for_anyone(group):
    first, second, _ = papers(group.assignment)
    assert open_paper(group.assignment, "q5", first) == first
    assert open_paper(group.assignment, "q5") == second
