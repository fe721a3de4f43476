"""`lecturekit quiz`, and an instructor's own questions."""

import re
from html import unescape
from pathlib import Path

import matplotlib
import pytest

import lecturekit as lk
from lecturekit.cli import main
from lecturekit.exercises.bank import source
from lecturekit.exercises.bank.version import version_of
from lecturekit.quizzes.drawing import chosen
from tests.support.sitting import BANK, versions

GUIDE = (Path(__file__).parents[2] / "docs/quizzes.md").read_text("utf-8")
MINE = re.search(r"(?s)````markdown\n(.*?)````", GUIDE)[1]
CHOICE = """```python
answer = str(rng.choice(["<b>a & b</b>", "]]> $x<y$"]))
```
## Question
Is <script>1</script> so, at −`=-1e-9:.2f` or $`=-2.5`$?

`=pd.DataFrame({"a|b": [0.1, -0.25], "c": ["x", "y"]})`
## Solution
Yes.
## Check
- `"<b>a & b</b>"` Not the first.
- `"]]> $x<y$"` Not the second.
"""


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (home := tmp_path / "lecturekit-grading/questions").mkdir(parents=True)
    (home / "20_mine.md").write_text(MINE, "utf-8")
    (home / "20_choice.md").write_text(CHOICE, "utf-8")
    return home.parent


def made(course, *options):
    assert main(["quiz", "Week é", "--lessons", "20", "--course", str(course), *options]) == 0
    return {path.name: path.read_bytes() for path in (course / "quizzes/Week é").glob("[!.]*")}


def sheets(files, name="paper.html"):
    return re.findall(r"(?s)<section>.*?</section>", files[name].decode())


def test_a_second_run_is_the_same_and_a_make_up_is_one_more_version(course):
    first = made(course, "--versions", "5")
    assert first.keys() == {"paper.html", "key.html", "canvas.zip", "moodle.xml"}
    assert made(course, "--versions", "5") == first
    assert sheets(made(course, "--versions", "6"))[:5] == sheets(first)
    assert len(list(course.glob("quizzes/*"))) == 1


def test_a_desktops_windows_are_never_used(course):
    matplotlib.use("template")
    made(course)
    assert matplotlib.get_backend() == "agg"


def test_another_course_gets_other_numbers(course):
    first = made(course, "--versions", "5")
    (course / "lecturekit/seed.json").unlink()
    assert sheets(made(course, "--versions", "5")) != sheets(first)


def test_a_key_that_may_have_been_used_is_never_overwritten(course, capsys):
    first = made(course)
    (course / "questions/20_mine.md").write_text(MINE.replace("Two lab", "2 lab"), "utf-8")
    assert made(course) != first and "Week é.earlier-1" in capsys.readouterr().out
    assert (course / "quizzes/Week é.earlier-1/key.html").read_bytes() == first["key.html"]


def test_the_key_answers_its_own_paper_and_the_paper_gives_nothing_away(course):
    files = made(course, "--versions", "8")
    table, *solutions = sheets(files, "key.html")
    rows = re.findall(r"<tr><th>\d+</th><td>(\w)</td><td>([\d.]+)</td>", table)
    for paper, worked, (letter, number) in zip(sheets(files), solutions, rows, strict=True):
        a, b, sd = map(int, re.search(r"report (\d+) and (\d+).*? and (\d+)", paper).groups())
        assert float(number) == pytest.approx((a * sd**2 + b) / (sd**2 + 1), rel=1e-3)
        option = re.search(rf"<b>{letter}\.</b>(<p>.*?</p>)", paper)[1]
        assert option in worked
        assert not re.search("weighted mean|plain mean|20_mine|Not the", paper)


def test_a_questions_text_stays_text(course):
    files = made(course)
    for name in ["paper.html", "key.html"]:
        assert not re.search(r"<script|<b>a ", files[name].decode())
    paper = unescape(files["paper.html"].decode())
    assert "Is <script>1</script> so, at −0.00 or" in paper and "<b>a & b</b>" in paper
    assert re.findall(r"<t[hd][^>]*>(.*?)</t", paper) == ["a|b", "c", "0.10", "x", "−0.25", "y"]


def test_each_lesson_has_its_share_and_named_questions_are_in():
    for secret in "abcde":
        names = chosen(BANK, ["5", "8", "9"], ["07_ceiling"], 9, secret)
        lessons = [name[:2] for name in names]
        assert names[0] == "07_ceiling" and lessons[1:] == sorted(lessons[1:])
        assert sorted(map(lessons.count, ["05", "08", "09"])) == [2, 3, 3]
        assert sum(bool(versions(name, [0])[0].options) for name in names) in (4, 5)
        assert chosen(BANK, ["7", "8"], ["07_ceiling"], 2, secret)[1].startswith("08")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["a"], "Say what it is on"),
        (["../a", "--lessons", "20"], "can't name a folder"),
        (["a", "--lessons", "21"], "No question is on lesson 21"),
        (["a", "--include", "20_min"], "Did you mean '20_mine'"),
        (["a", "--lessons", "20", "--questions", "3"], "there are 2"),
        (["a", "--lessons", "20", "--versions", "0"], "--versions must be"),
    ],
)
def test_what_cannot_be_made_is_refused(course, capsys, arguments, cause):
    assert main(["quiz", *arguments]) == 1 and cause in capsys.readouterr().err
    assert not (course / "quizzes").exists()


@pytest.mark.parametrize(
    "old, new, line, cause",
    [
        ("sd = int(", "sd = nit(", 3, "NameError"),
        ("sd = int(", "sd = = int(", 3, "SyntaxError"),
        ("`=second`", "`=secnd`", 10, "NameError"),
        ("`=answer:.3g`", "`=[answer]`", 14, "a list isn't a number"),
        ("- `(first + second) / 2`", "- (first + second) / 2", 18, "between backticks"),
        ("`(first + second) / 2`", "`(first + second / 2`", 18, "SyntaxError"),
        ("`(first + second) / 2`", "`'a'`", 18, "of the answer's kind"),
        ("`(first + second) / 2`", "`answer`", 18, "too close"),
        ("`=second`", "`=second + 0.4:.0f`", 10, "Round it as you draw it"),
        ("`=second`", "`=np.random.random()`", 1, "every random number from `rng`"),
        ("## Solution", "## Answer", 12, "needs the headings"),
        ("answer = ", "result = ", 1, "must set `answer`"),
        ("```python", "```", 1, "between a line ```python"),
    ],
)
def test_a_broken_question_is_named_with_its_line(course, capsys, old, new, line, cause):
    (course / "questions/20_mine.md").write_text(MINE.replace(old, new), "utf-8")
    assert main(["quiz", "a", "--lessons", "20"]) == 1
    said = capsys.readouterr().err
    assert f"20_mine.md, line {line}:" in said and cause in said


def test_a_file_saved_on_windows_is_the_same_question(course):
    path = course / "questions/20_mine.md"
    before = version_of(source.read(path), 1)
    path.write_text(MINE, "utf-8-sig", newline="\r\n")
    after = version_of(source.read(path), 1)
    assert (after.prompt, after.feedback) == (before.prompt, before.feedback)


def test_practice_deals_each_question_names_a_mistake_and_counts_a_first_try(folder):
    (folder / "questions").mkdir()
    (folder / "questions/07_mine.md").write_text(MINE, "utf-8")
    widget = lk.practice(seed=1, lesson=7)
    dealt = []
    for _ in range(5):
        dealt.append((version := widget.version).source.name)
        wrong = next(iter(version.feedback))
        for value, verdict in [(wrong, "Not yet."), (version.right, "Right.")]:
            assert "Right." not in widget.said.value
            widget.answer.value = str(version.as_given(value))
            widget.check()
            assert verdict in widget.said.value and "can't tell" not in widget.said.value
        widget.deal()
    assert sorted(dealt) == sorted(["07_mine", *source.of_lesson(7, BANK)])
    assert "questions on lesson 7: 0 of 5" in repr(lk.progress())
