"""`lecturekit check`, on a course that has been edited. tests/lessons runs it on the kit's own."""

import io
from contextlib import redirect_stdout

import pytest
from nbformat.v4 import new_code_cell

import lecturekit as lk
from lecturekit.cli import main
from lecturekit.course import running, workspace
from lecturekit.course.numbers import Number, claims_in, values_in
from tests.support.editing import choose, editing, own_notebook, place_of

KEYS = """## Exercise my.1
### Solution
```python
lk.check("my.1", 5.0)
```
## Exercise my.3
### Solution
```python
lk.check("my.3", nowhere)
```
## Exercise my.4
```python
size = 2.0
```
### Solution
```python
lk.check("my.4", size)
```
"""
MINE = [
    "# Mine\n\n**You need** [lesson 7](07_linearizing.ipynb) and [sandwiches](05_sandwich.ipynb).",
    "import lecturekit as lk\n\nprint(2 / 3, lk.load('nile').shape)",
    "# It is 0.67 and not 0.71, in [the paper](paper.pdf), [below](#Gone). <!-- given: 2.5 -->",
    "# With 2.5, in 1985, [above](#Mine), [on the web](https://example.org/1.5)",
    "print('the next is an answer')",
    'answer = ...\nanswer = 5\nlk.check("my.1", answer)',
    *[f'lk.check("my.{k}", ...)' for k in [2, 3, 4]],
]


@pytest.fixture(scope="module")
def said(tmp_path_factory):
    """Lesson 7 with other data, an exercise deleted and a section cut, after one's own notebook."""
    workspace.fill(folder := tmp_path_factory.mktemp("edited"))
    choose(folder, ["mine.ipynb", 7, "cut.ipynb"])
    own_notebook(folder / "mine.ipynb", *MINE)
    own_notebook(folder / "cut.ipynb", "print(cut_away)", "# It prints 0.25")
    (folder / "keys/my.md").write_text(KEYS, "utf-8")
    (folder / "data/nile.csv").write_bytes(b"year,flow\n1,2")
    other = lk.load("windmill").iloc[3:].eval("dc_output = dc_output + 0.3 * wind_speed**0.5")
    other.to_csv(folder / "data/turbine.csv", index=False)
    with editing(folder, 7) as cells:
        first = cells[place_of(cells, 'lk.load("windmill")')]
        first.source = first.source.replace('load("windmill")', 'read_table("data/turbine.csv")')
        del cells[place_of(cells, "Exercise 7.1") : place_of(cells, "## Where the error goes")]
        cells[place_of(cells, "## Summary")].source += " See `bent`."
        del cells[place_of(cells, "## The general form") : place_of(cells, "## Summary")]
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    with redirect_stdout(printed := io.StringIO()):
        assert main(["check", "--folder", str(folder)]) == 1
    assert all(path.read_bytes() == content for path, content in before.items())
    return printed.getvalue().splitlines()


@pytest.mark.slow
@pytest.mark.parametrize(
    "place, fault",
    [
        ("keys/07.md", "The key to 7.1 has no exercise"),
        ("07_linearizing.ipynb, cell 57", "The solution to 7.3, worked here, is marked wrong"),
        ("07_linearizing.ipynb, cell 5 ", "What is saved isn't what this cell now shows"),
        ("07_linearizing.ipynb, cell 1 ", "don't print 25."),
        ("07_linearizing.ipynb, cell 8 ", "don't print 0.8745."),
        ("07_linearizing.ipynb, cell 54", "don't print 3.33."),
        ("glossary.md, under “Spline”", "#A-line-that-bends-at-knots is dead"),
        ("07_linearizing.ipynb, cell 74", "This reads data/windmill.csv"),
        ("07_linearizing.ipynb, cell 70", "This names bent, which no cell now makes"),
        ("course.toml", "mine.ipynb comes before 07_linearizing.ipynb"),
        ("Note: mine.ipynb", "leans on lesson 5,"),
        ("Note: 07_linearizing.ipynb", "no longer has “The general form”, the table windmill."),
        ("  mine.ipynb, cell 1", "# Mine"),
        ("mine.ipynb, cell 2", "data/nile.csv has been changed"),
        ("mine.ipynb, cell 3", "don't print 0.71."),
        ("mine.ipynb, cell 3", "paper.pdf is dead"),
        ("mine.ipynb, cell 3", "#Gone is dead"),
        ("cut.ipynb, cell 1", "fails. NameError: name 'cut_away'"),
        ("mine.ipynb, cell 6", "This cell answers my.1"),
        ("mine.ipynb, cell 7", "my.2 has no key. Write one in keys/my.md"),
        ("mine.ipynb, cell 8", "in keys/my.md has a fault in its solution"),
        ("mine.ipynb, cell 9", "The solution to my.4 fails here"),
    ],
)
def test_each_fault_is_named_at_its_place(said, place, fault):
    assert [line for line in said if line.startswith(place) and fault in line], "\n".join(said)


@pytest.mark.slow
def test_a_mark_of_a_given_number_holds_for_its_own_cell_and_nothing_else_is_blamed(said):
    (line,) = (line for line in said if line.startswith("mine.ipynb, cell 4"))
    assert "don't print 2.5." in line
    assert len([line for line in said if line.startswith("mine.ipynb")]) == 9
    assert not [line for line in said if "0.25" in line]  # which its failing cell would print


@pytest.mark.parametrize(
    "prose, printed, is_borne_out",
    [
        ("−0.24", "-0.2361", True),
        ("0.23", "0.2361", False),
        ("0.9800", "0.98", True),
        (r"$87.5\%$", "0.8746", True),
        ("87.5", "0.8746", False),
        ("1,128.0", "F = 1128", True),
        ("0.00035", "3.45e-04", True),
    ],
)
def test_a_number_may_be_a_rounding_of_what_is_printed(prose, printed, is_borne_out):
    (number,) = claims_in(f"In exercise 1.3 and `1.5`, it is {prose}.")
    assert number.is_among(values_in(printed)) == is_borne_out


def test_a_number_that_a_far_cell_has_by_chance_is_still_missed_from_the_near_one():
    near, far = ([0.4967], [0.001]), ([0.5], [0.5])
    assert Number("0", ".50", "").has_gone([near, far])
    assert not Number("0", ".50", "").has_gone([far, near])


@pytest.mark.slow
def test_only_what_has_changed_is_run_again(folder, monkeypatch):
    ran = []
    run = running.run
    monkeypatch.setattr(running, "run", lambda job: ran.append(job.name) or run(job))
    choose(folder, [20, 21])
    own_notebook(folder / "20_a.ipynb", "# A", "print(open('data/a.txt').read())")
    own_notebook(folder / "21_b.ipynb", "# B", "1")

    def reruns():
        ran.clear()
        main(["check"])
        return sorted(name[:2] for name in ran)

    assert reruns() == ["20", "21"]
    assert reruns() == ["20"]  # which fails
    (folder / "data/a.txt").write_bytes(b"1")
    assert reruns() == ["20"]
    with editing(folder, 20) as cells:
        cells[0].source += ", reworded"
    assert reruns() == []
    (folder / "data/a.txt").write_bytes(b"2")
    with editing(folder, 21) as cells:
        cells.append(new_code_cell("2"))
    assert reruns() == ["20", "21"]


@pytest.mark.slow
def test_a_key_that_has_fallen_behind_its_exercise_is_named(folder, capsys):
    choose(folder, [7])
    with editing(folder, 7) as cells:
        law = cells[place_of(cells, "### Exercise 7.1")]
        law.source = law.source.replace("0.06", "0.08") + "<!-- given: 0.02 -->"
        starts = ["import numpy", "### Exercise 7.1", 'lk.check("7.1"', "terms = {", "other = lk"]
        starts += ["### Exercise 7.3", "speed = ..."]
        cells[:] = [cells[place_of(cells, start)] for start in starts]
    key = folder / "keys/07.md"
    key.write_text(key.read_text("utf-8").replace("(0.25 * b0)", "(0.2 * b0)"), "utf-8")
    assert main(["check"]) == 1
    said = capsys.readouterr().out
    assert "7.1 no longer says 0.06, but its key" in said and "answer to 7.3 has changed" in said


@pytest.mark.slow
def test_rows_and_counts_that_other_data_leave_behind_are_named_in_reworded_text_too(
    folder, capsys
):
    choose(folder, [6])
    lk.load("electric").iloc[5:].to_csv(folder / "data/town.csv", index=False)
    with editing(folder, 6) as cells:
        first = cells[place_of(cells, 'lk.load("electric")')]
        first.source = first.source.replace('load("electric")', 'read_table("data/town.csv")')
        row = place_of(cells, "row 25")
        count = next(k for k, cell in enumerate(cells) if "53 " in cell.source)
        for k in (row, count):
            cells[k].source += " A remark of my own."

    def said_of(k):
        main(["check"])
        return [line for line in capsys.readouterr().out.splitlines() if f"cell {k + 1} (" in line]

    assert any("names the kit's row 25," in line for line in said_of(row))
    assert any("don't print 53" in line for line in said_of(count))
    with editing(folder, 6) as cells:
        cells[row].source += "<!-- given: 25 -->"
    assert not any("row 25" in line for line in said_of(row))


@pytest.mark.slow
@pytest.mark.parametrize("rows, is_named", [(53, False), (48, True)])
def test_a_table_s_size_is_checked_though_no_cell_prints_it(folder, capsys, rows, is_named):
    choose(folder, [8])
    lk.load("electric").tail(rows).to_csv(folder / "data/town.csv", index=False)
    with editing(folder, 8) as cells:
        for cell in cells:
            cell.source = cell.source.replace('load("electric")', 'read_table("data/town.csv")')
    main(["check"])
    said = [line for line in capsys.readouterr().out.splitlines() if ", cell 1 (" in line]
    assert any("don't print 53." in line for line in said) == is_named


@pytest.mark.slow
def test_a_cell_that_stops_the_kernel_is_named(folder, capsys):
    choose(folder, [20])
    own_notebook(folder / "20_a.ipynb", "1", "import os; os._exit(1)", "2")
    assert main(["check"]) == 1
    (fault,) = (line for line in capsys.readouterr().out.splitlines() if "20_a" in line)
    assert "cell 2" in fault and "stopped the kernel" in fault
