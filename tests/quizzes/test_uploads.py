"""The files for Canvas and Moodle, read back as XML."""

import re
import time
from base64 import b64decode
from dataclasses import replace
from html import unescape
from io import BytesIO
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import pytest
from PIL import Image

from lecturekit.errors import LecturekitError
from lecturekit.exercises.bank.source import read
from lecturekit.exercises.bank.version import version_of
from lecturekit.quizzes.canvas import canvas_zip
from lecturekit.quizzes.moodle import moodle_xml

ODD = "a <b>c</b> & d ]]> e"
NUMBER = """```python
answer = -float(rng.integers(200, 900))
```
## Question
Is $a<b$ in `=pd.DataFrame({"x": [1.5]}).size` row?

`=pd.DataFrame({"x": [1.5]})`

$$c<d$$
## Solution
It is `=answer`.
## Check
- `-answer` Mind the sign.
"""
CHOICE = f"""```python
from matplotlib.figure import Figure
answer = "Yes {ODD}"
```
## Question
Asked {ODD}

`=Figure(figsize=(2, 1))`
## Solution
Solved {ODD}

`=Figure(figsize=(1, 1))`
## Check
- `answer` It is.
- `"No"` Not so {ODD}
- `"Perhaps"` Decide.
"""


@pytest.fixture(scope="module")
def questions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")
    paths = [folder / "01_telltale.md", folder / "02_telltale.md"]
    for path, text in zip(paths, [NUMBER, CHOICE], strict=True):
        path.write_text(text, "utf-8")
    return [[version_of(read(path), seed) for seed in range(3)] for path in paths]


def in_canvas(questions, title="Quiz"):
    """The archive, its questions and its settings, found as Canvas finds them."""
    archive = ZipFile(BytesIO(canvas_zip(title, questions)))
    manifest = fromstring(archive.read("imsmanifest.xml"))
    listed = [file.get("href") for file in manifest.findall(".//{*}file")]
    assert sorted([*listed, "imsmanifest.xml"]) == sorted(archive.namelist())
    quiz = fromstring(archive.read(listed[0])).find("{*}assessment")
    return archive, quiz, fromstring(archive.read(f"{quiz.get('ident')}/assessment_meta.xml"))


def in_moodle(questions, kind, title="Quiz"):
    return fromstring(moodle_xml(title, questions)).findall(f"question[@type='{kind}']")


def seen(element):
    """What a browser would show of the first HTML in it."""
    html = element.findtext(".//{*}mattext") or element.findtext("text")
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def range_of(item):
    return float(item.findtext(".//{*}vargte")), float(item.findtext(".//{*}varlte"))


def changed(questions, **changes):
    return [[replace(questions[0][0], **changes)]]


def test_canvas_picks_one_version_of_each_question_for_one_point(questions):
    groups = in_canvas(questions)[1].findall("{*}section/{*}section")
    assert [len(group.findall("{*}item")) for group in groups] == [3, 3]
    for group in groups:
        assert group.findtext(".//{*}selection_number") == "1"
        assert group.findtext(".//{*}points_per_item") == "1"


def test_canvas_neither_publishes_the_quiz_nor_shows_its_answers(questions):
    settings = in_canvas(questions)[2]
    names = ["available", "show_correct_answers", "hide_results"]
    assert [settings.findtext(f"{{*}}{name}") for name in names] == ["false", "false", "always"]


def test_canvas_accepts_only_the_tolerance_and_explains_mistakes_after_the_solution(questions):
    items = in_canvas(questions[:1])[1].findall(".//{*}item")
    for item, version in zip(items, questions[0], strict=True):
        assert range_of(item) == pytest.approx((1.01 * version.right, 0.99 * version.right))
        assert len(item.findall(".//{*}setvar")) == 1
        assert seen(item.find("{*}itemfeedback[@ident='general_fb']")) == (
            f"{version.solution} If you got {-version.right:g}: Mind the sign."
        )


def test_canvas_scores_the_right_option_and_answers_each_wrong_one(questions):
    items = in_canvas(questions[1:])[1].findall(".//{*}item")
    for item, version in zip(items, questions[1], strict=True):
        options = {
            label.get("ident"): seen(label) for label in item.findall(".//{*}response_label")
        }
        said = {note.get("ident"): seen(note) for note in item.findall("{*}itemfeedback")}
        outcomes = {}
        for rule in item.findall(".//{*}respcondition"):
            link = rule.find("{*}displayfeedback")
            outcome = rule.findtext("{*}setvar") or said[link.get("linkrefid")]
            outcomes[options.get(rule.findtext(".//{*}varequal"))] = outcome
        assert list(options.values()) == version.options
        assert outcomes == {None: f"Solved {ODD}", f"Yes {ODD}": "100", **version.feedback}


def test_a_small_answer_is_still_right_once_canvas_has_rounded_it(questions):
    low, high = range_of(in_canvas(changed(questions, right=0.00123))[1])
    assert (low, high) == pytest.approx((0.0012, 0.00123 * 1.01))


def test_an_answer_that_canvas_would_round_to_nothing_is_refused(questions):
    with pytest.raises(LecturekitError, match=r"01_telltale\.md.*smaller units"):
        canvas_zip("Quiz", changed(questions, right=0.00002))


@pytest.mark.parametrize(
    "right, tolerance, typed, is_right",
    [(1234567, 0.01, 1234567, True), (1234567, 0.01, 1234568, False), (1.004, 0.001, 1.0, True)],
)
def test_a_count_is_exact_and_three_digits_suffice(questions, right, tolerance, typed, is_right):
    quiz = changed(questions, right=right, tolerance=tolerance)
    low, high = range_of(in_canvas(quiz)[1])
    answer = in_moodle(quiz, "numerical")[0].find("answer")
    gap = abs(typed - float(answer.findtext("text")))
    assert (low <= typed <= high) == (gap <= float(answer.findtext("tolerance"))) == is_right


def test_moodle_has_a_category_for_each_question(questions):
    kinds = [question.get("type") for question in fromstring(moodle_xml("Quiz", questions))]
    assert kinds == ["category", *["numerical"] * 3, "category", *["multichoice"] * 3]
    assert len({c.findtext("category/text") for c in in_moodle(questions, "category")}) == 2


def test_moodle_knows_the_right_number_and_each_mistake(questions):
    for question, version in zip(in_moodle(questions, "numerical"), questions[0], strict=True):
        right, wrong = question.findall("answer")
        for answer, mark, value in [(right, "100", version.right), (wrong, "0", -version.right)]:
            assert (answer.get("fraction"), float(answer.findtext("text"))) == (mark, value)
            assert float(answer.findtext("tolerance")) == pytest.approx(0.01 * abs(value))
        assert seen(wrong.find("feedback")) == "Mind the sign."
        assert seen(question.find("generalfeedback")) == version.solution


def test_moodle_scores_the_right_option_and_answers_each_wrong_one(questions):
    for question, version in zip(in_moodle(questions, "multichoice"), questions[1], strict=True):
        assert [seen(answer) for answer in question.findall("answer")] == version.options
        assert [seen(a) for a in question.findall("answer[@fraction='100']")] == [f"Yes {ODD}"]
        wrong = question.findall("answer[@fraction='0']")
        assert {seen(a): seen(a.find("feedback")) for a in wrong} == version.feedback


def test_pictures_are_packed_and_shown_at_two_thirds_of_their_width(questions):
    archive, quiz, _ = in_canvas(questions[1:])
    html = "".join(quiz.find(".//{*}item").itertext())
    links = re.findall(r'src="\$IMS-CC-FILEBASE\$/(.*?)" width="(\d+)"', html)
    shown = [(archive.read(path), width) for path, width in links]
    question = in_moodle(questions, "multichoice")[0]
    for field in (question.find("questiontext"), question.find("generalfeedback")):
        link = re.search(r'src="@@PLUGINFILE@@/(.*?)" width="(\d+)"', field.findtext("text"))
        shown.append((b64decode(field.findtext(f"file[@name='{link[1]}']")), link[2]))
    sizes = [(Image.open(BytesIO(png)).width, int(width)) for png, width in shown]
    assert sizes == [(288, 192), (144, 96)] * 2


def test_formulas_are_left_for_mathjax_and_tables_bring_their_own_rules(questions):
    for html in (
        in_canvas(questions)[1].findtext(".//{*}mattext"),
        in_moodle(questions, "numerical")[0].findtext("questiontext/text"),
    ):
        assert r"\(a&lt;b\)" in html and "$$c&lt;d$$" in html
        assert re.search(r'<td style="border:.*padding:.*text-align:right">1\.5<', html)


def test_markup_in_a_title_or_a_prompt_stays_text(questions):
    title = f'/"é" {ODD}'
    _, quiz, settings = in_canvas(questions[1:], title)
    assert quiz.get("title") == settings.findtext("{*}title") == title
    assert seen(quiz) == seen(in_moodle(questions, "multichoice")[0].find("questiontext"))
    assert seen(quiz) == f"Asked {ODD}"
    path = in_moodle(questions, "category", title)[0].findtext("category/text")
    _, _, name, _ = re.split(r"(?<!/)/(?!/)", path)
    assert "<" not in name and unescape(name.replace("//", "/")).strip().startswith(title)


def test_no_name_gives_a_question_s_file_away(questions):
    archive = in_canvas(questions)[0]
    files = [moodle_xml("Quiz", questions), *map(archive.read, archive.namelist())]
    assert not any(b"telltale" in file for file in files)
    assert "telltale" not in str(archive.namelist())


def test_the_same_quiz_gives_the_same_bytes_on_another_day(questions, monkeypatch):
    before = canvas_zip("Quiz", questions), moodle_xml("Quiz", questions)
    monkeypatch.setattr(time, "time", lambda: 2e9)
    again = [[version_of(v.source, k) for k, v in enumerate(versions)] for versions in questions]
    assert (canvas_zip("Quiz", again), moodle_xml("Quiz", again)) == before


def test_quizzes_that_differ_share_no_identifier_or_category(questions):
    names = []
    for title, quiz in [("A", questions), ("B", questions), ("A", changed(questions, right=1.5))]:
        assessment = in_canvas(quiz, title)[1]
        parts = assessment.findall("{*}section/{*}section") + assessment.findall(".//{*}item")
        names += [part.get("ident") for part in [assessment, *parts]]
        names += [c.findtext("category/text") for c in in_moodle(quiz, "category", title)]
    assert len(set(names)) == len(names)
