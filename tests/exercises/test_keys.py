"""Keys in their own files: as a student meets them, and as an instructor edits them."""

import subprocess
import sys

import pytest

import lecturekit as lk

MINE = """# Mine

```python
price = 1234.5
```

## Exercise 20.1: doubling

### Hint

Try $2x$, café.

### Solution

```python
print("working")
lk.check("20.1", 2 * price)
```

### Check

- `price` You forgot
  to double it.
"""


def test_a_check_needs_no_cell_above_it(tmp_path):
    script = "import lecturekit as lk; y = n = np = None; print(lk.check('8.1', 8.6).status)"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert done.stdout.strip() == b"right" and not list(tmp_path.iterdir())


def test_help_is_rendered_and_comes_only_when_asked_for(folder):
    assert "8.6" not in lk.check("8.1", 1)._repr_html_() + lk.hint("8.1")._repr_markdown_()
    assert r"$\ell(\lambda)$" in lk.hint("8.1")._repr_markdown_()
    assert "wins by 8.6" in lk.solution(8.1)._repr_markdown_()


@pytest.mark.parametrize("encoding, newline", [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_an_instructors_edit_counts_at_once(folder, capsys, encoding, newline):
    (folder / "keys/20.md").write_text(MINE, encoding, newline=newline)
    assert lk.check("20.1", 2469).status == "right" and not capsys.readouterr().out
    assert lk.check("20.1", 1234.5).message == "You forgot to double it."
    assert lk.hint("20.1").text == "Try $2x$, café."
    (folder / "keys/20.md").write_text(MINE.replace("2 * price", "3 * price"), "utf-8")
    assert lk.check("20.1", 2469).status == "wrong"


@pytest.mark.parametrize(
    "content, cause",
    [
        (MINE.encode("cp1252"), "UTF-8"),
        (MINE.replace("2 * price", "2 * prize").encode(), "its solution. NameError"),
        (MINE.replace("= 1234.5", "= = 1234.5").encode(), "above its hint. SyntaxError"),
        (MINE.replace('lk.check("20.1", ', "(").encode(), "must end with a line that calls"),
        (MINE.replace("`price`", "`2 * price`").encode(), "own answer is refused"),
        (MINE.replace("`price`", "price").encode(), "between backticks"),
        ((MINE + MINE).encode(), "two exercises called 20.1"),
        (MINE.replace("## Exercise 20.1", "## Exercise 2.1").encode(), "belongs in 02.md"),
        (MINE.replace("# Hint", "# Hints").encode(), "the headings Hints, Solution, Check"),
        ((MINE + "\n### Solution\n").encode(), "once each"),
        (MINE.replace('check("20.1"', 'check("20.2"').encode(), 'calls lk.check("20.1"'),
        (MINE.replace("```python\nprint", "```\nprint").encode(), "between a line ```python"),
        ((MINE + "\n```python\ntolerence = 0.1\n```").encode(), "Did you mean tolerance"),
        ((MINE + "\n```python\ntolerance = '1%'\n```").encode(), "must be a number"),
    ],
    ids=range(14),
)
def test_a_faulty_key_names_the_cause_and_not_the_answer(folder, content, cause):
    (folder / "keys/20.md").write_bytes(content)
    feedback = lk.check("20.1", 1)
    assert feedback.status == "unclear" and cause in feedback.message
    assert "20.md" in feedback.message and "1234" not in feedback.message.replace(str(folder), "")
    assert lk.check("9.1", 11).status == "right"


def test_the_keys_are_found_from_a_subfolder_and_without_the_hidden_record(folder, monkeypatch):
    (folder / "keys/20.md").write_text(MINE, "utf-8")
    (folder / ".lecturekit.json").unlink()
    monkeypatch.chdir(folder / "data")
    assert lk.check("20.1", 2469).status == "right"


def test_a_notebooks_own_key_comes_first(folder, refused):
    lk.exercise("9.1", 5.0)
    assert lk.check("9.1", 5).status == "right" and not lk.check("9.1", 11).note
    with refused("sets its own key"):
        lk.solution("9.1")


def test_markdown_may_be_written_in_its_other_usual_ways(folder):
    other = MINE.replace("## Exercise 20.1", "### Exercise 20.2").replace('"20.1"', '"20.2"')
    other = other.replace("2 * price", "3 * price").replace("```python", "```py")
    (folder / "keys/20.md").write_text(MINE + other.replace("\n  to", "\nto"), "utf-8")
    assert lk.check("20.1", 2469).status == lk.check("20.2", 3703.5).status == "right"
    assert lk.check("20.2", 1234.5).message == "You forgot to double it."


@pytest.mark.parametrize("name", ["1.9", "1,1", "01.1", "Exercise 1.1"])
def test_a_mistyped_name_is_answered_with_the_lessons_own(name):
    assert "That lesson has 1.1, 1.2, 1.3, 1.4." in lk.check(name, 1).message


def test_outside_a_working_folder_a_check_says_that_nothing_is_kept(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "no progress is kept" in repr(lk.check("9.1", 11))
    assert "is nan" in lk.check("9.1", float("nan")).message
