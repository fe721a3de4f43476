"""`lecturekit report`, on the project's notebook and on others."""

import re

import pytest
from nbformat.v4 import new_markdown_cell

import lecturekit as lk
from lecturekit.cli import main
from lecturekit.course import archive
from tests.support.editing import choose, own_notebook

pytestmark = pytest.mark.slow

PROJECT = "project/report.ipynb"


def report_of(path):
    assert main(["report", str(path)]) == 0
    return path.with_suffix(".html").read_text("utf-8")


def test_the_project_becomes_one_page_with_no_code_brief_or_working(folder):
    before = (folder / PROJECT).read_bytes()
    page = report_of(folder / PROJECT)
    fit = lk.ols("prestige ~ log(income) + education", lk.load("prestige")).robust("HC3")
    difference = lk.effect(fit, "income", 4000, 8000).tidy().iloc[0, 0]
    assert f"higher by {difference:.1f}" in page and page.count("data:image/png") == 2
    assert not re.search(r"lk\.|import |rubric|Check-up|<script|<link", page)
    assert (folder / PROJECT).read_bytes() == before


def test_it_runs_afresh_beside_its_data_and_leaves_out_what_is_private(tmp_path):
    private = new_markdown_cell("A doubt of mine", metadata={"tags": ["private"]})
    words = "# Wages <é>\n\nIt is $x^2$ <!-- or is it? -->\n\n$$y = 2$$"
    own_notebook(path := tmp_path / "a b é" / "r.ipynb", words, private, "print(open('n').read())")
    for text in ["first", "<b>second"]:
        (path.parent / "n").write_text(text, "utf-8")
        page = report_of(path)
    assert "&lt;b&gt;second" in page and page.count("<math") == 2 and "$" not in page
    assert not re.search("first|doubt|or is it", page.partition("<main>")[2])


def test_a_title_and_a_sum_of_money_read_as_they_do_in_jupyterlab(tmp_path):
    own_notebook(tmp_path / "r.ipynb", "# *Pay* & rank\n\n" + r"From \\$5 to \\$8.")
    page = report_of(tmp_path / "r.ipynb")
    assert "<title>Pay &amp; rank</title>" in page and "From $5 to $8." in page


def test_a_failing_cell_is_named_and_the_last_report_is_kept(tmp_path, capsys):
    own_notebook(path := tmp_path / "r.ipynb", "print(1)")
    page = report_of(path)
    own_notebook(path, "print(1)", "mean = total / 2", "print(2)")
    assert main(["report", str(path)]) == 1
    assert "mean = total / 2\n\nNameError: name 'total'" in capsys.readouterr().err
    assert path.with_suffix(".html").read_text("utf-8") == page


def test_a_page_that_is_not_ours_is_not_overwritten(tmp_path, capsys):
    own_notebook(tmp_path / "r.ipynb", "print(1)")
    (tmp_path / "r.html").write_bytes(b"mine")
    assert main(["report", str(tmp_path / "r.ipynb")]) == 1
    assert (tmp_path / "r.html").read_bytes() == b"mine" and "Rename it" in capsys.readouterr().err


def test_the_project_goes_with_its_lesson_and_an_instructor_is_told_of_their_own_words(
    folder, capsys
):
    choose(folder, [18])
    assert main(["pack", "a.zip"]) == 0
    assert PROJECT in archive.unzipped(folder / "a.zip") and PROJECT not in capsys.readouterr().out
    own_notebook(folder / PROJECT, "# My brief")
    assert main(["pack", "a.zip"]) == 0
    assert f"students get your {PROJECT}" in capsys.readouterr().out
