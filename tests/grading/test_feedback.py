"""What a student gets back."""

import json
from html import unescape
from zipfile import ZipFile

import pytest

from lecturekit.markup import to_html
from tests.support.classroom import Class, Short, plain_roster

pytestmark = pytest.mark.usefixtures("no_sandbox")


@pytest.fixture(scope="module")
def group(tmp_path_factory):
    """One student gives the classical standard error, and the other rounds to two digits."""
    group = Class(tmp_path_factory.mktemp("class"), "diagnostics", plain_roster(2))
    slip = group.answers("s0")["q6_answer"].replace(".robust()", "")
    group.hand_in(group.worked("s0", q6_answer=slip), "s0.ipynb")
    rounded = group.answers("s1", style=".2g")["q6_answer"]
    group.hand_in(group.worked("s1", q6_answer=rounded), "s1.ipynb")
    return group


def part(group, student, title):
    parts = unescape(group.feedback(student)).split("<h2>")
    return next(text for text in parts if text.startswith(title))


def test_it_has_the_question_the_answer_the_slip_and_where_to_read(group):
    group.grade()
    lost = part(group, "s0", "6.")
    for phrase in [
        "Whatever you found in question 4, give the HC3",
        "Your answer: standard error 0.",
        "Those use the classical standard error.",
        'href="05_sandwich.ipynb#We-need-only-estimate-the-meat"',
    ]:
        assert phrase in lost
    assert "rounded too far" in part(group, "s1", "6.")
    earned = part(group, "s0", "4.")
    assert "Right." in earned and "href" not in earned
    assert earned.partition("Your answer: ")[2][1:6] == ". It "  # the option's own words


def test_the_right_answers_are_there_only_once_they_are_asked_for(group):
    right = f"{group.assignment.data_and_keys('s0').keys['q6'].right[0]['se']:.5g}"
    for flags, is_there in [([], 0), (["--answers"], 1), ([], 1), (["--no-answers"], 0)]:
        group.grade(*flags)
        assert (f"The right answer: standard error {right}" in group.feedback("s0")) == is_there
        assert (right in group.feedback("s0")) == is_there


def test_links_can_go_to_the_courses_pages(group):
    group.grade("--lessons", "https://example.org/course/")
    assert 'href="https://example.org/course/05_sandwich.html#We-need' in group.feedback("s0")
    group.grade("--lessons", "")
    assert 'href="05_sandwich.ipynb#' in group.feedback("s0")


def test_a_comment_is_markdown_and_tex_but_never_html(tmp_path):
    group = Short(tmp_path)
    group.download("in", {"student0_5_9_a.ipynb": group.worked("s0", q5="*Mine* costs $5 or $6.")})
    group.grade()
    group.mark_by_hand("s0", "q5", 1, r"**Good**: $\hat\beta$, <script>x</script>")
    group.grade()
    page = group.feedback("s0")
    assert "<strong>Good</strong>" in page and "<mi>β</mi>" in page and "<script>" not in page
    assert "*Mine*" in page
    with ZipFile(group.course / "reports" / "short" / "canvas-feedback.zip") as archive:
        text = json.loads(archive.read(archive.namelist()[0]))["cells"][0]["source"]
    assert "\n\n" + r"**Good**: $\hat\beta$" in text and "<script>" not in text
    assert "$5" not in text  # which Jupyter would take for TeX


@pytest.mark.parametrize(
    "text", [r"$\text{<img src=x>}$", r"$\href{javascript:1}{x}$", "[x](javascript:1)", "$<img x^$"]
)
def test_no_formula_or_link_can_carry_a_script(text):
    assert "<img" not in to_html(text) and 'href="javascript' not in to_html(text)
