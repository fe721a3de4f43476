import re
from html import unescape
from urllib.parse import unquote

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lecturekit.cli import main
from lecturekit.course import lab, workspace
from lecturekit.course.cells import read
from lecturekit.exercises import keyfile
from lecturekit.exercises.outline import outline_of
from tests.support.editing import FIRST, choose, editing, own_notebook


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A working folder cut down to two lessons, and the current folder above it."""
    monkeypatch.chdir(tmp_path)
    workspace.fill(folder := tmp_path / "lecturekit-course")
    for path in outline_of(folder).lessons[2:]:
        path.unlink()
    return folder


def messages_for_mistakes(lesson):
    """Only a key has these, whereas a page may show the hint and the solution."""
    keys = map(keyfile.key_of, keyfile.of_lesson(lesson, None).values())
    return [message for key in keys for message in key.mistakes]


@pytest.mark.slow
def test_the_pages_are_linked_described_and_free_of_keys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["export", "é pages", "--stills"]) == 0
    pages = list((tmp_path / "é pages").glob("*.html"))
    expected = {"index", "search", "glossary", "data"}
    for lesson in outline_of(workspace.course_folder()).lessons:
        expected |= {lesson.stem, f"{lesson.stem}.slides"}
    assert {path.stem for path in pages} == expected
    for path in pages:
        html = path.read_text("utf-8")
        for link in re.findall(r'(?:href|src)="(?!data:|#|https?:)([^"?#]+)', html):
            assert (path.parent / unquote(link)).is_file(), (path.name, link)
        assert not re.search(r'src="https?:', html)
        assert html.count("<img") == len(re.findall(r'alt="[^"]{20,}"', html))
        assert "in place of the three dots" not in html
        if path.name[0].isdigit():
            text, messages = unescape(html), messages_for_mistakes(path.name[:2])
            assert messages and not [message for message in messages if message in text]
        assert ('alt="The explorer for' in html) == path.name[0].isdigit()


def test_solutions_can_be_left_out(course):
    page = course.parent / "out" / "01_least_squares.html"
    for flags, count in [([], 4), (["--no-solutions"], 0)]:
        assert main(["export", "out", "--stills", *flags]) == 0
        html = page.read_text("utf-8")
        assert (html.count(">Solution</summary>"), html.count(">Hint</summary>")) == (count, 4)
        assert ("From 6.7 to 13.8" in html) == bool(count)


def test_no_solution_comes_along_with_what_was_asked_for_in_a_notebook(course):
    def shown(code):
        return new_code_cell(code, outputs=[new_output("stream", text="a secret")])

    folded = "<details><summary>Hint</summary>a nudge</details><details>a secret</details>"
    cells = [shown(f'lk.{call}("1.1", "a secret")') for call in ["solution", "check", "exercise"]]
    cells += [new_markdown_cell(folded, metadata={"tags": ["solution"]})]
    nbformat.write(new_notebook(cells=cells), course / "05_mine.ipynb")
    assert main(["export", "out", "--stills", "--no-solutions"]) == 0
    html = (course.parent / "out/05_mine.html").read_text("utf-8")
    assert "a secret" not in html and "a nudge" in html


def test_the_instructors_own_version_is_exported(course):
    notebook = read(path := course / FIRST)
    notebook.cells[0].source = "# Mine & <b>\n\nMy own welcome."
    nbformat.write(notebook, path)
    main(["export", "out", "--stills"])
    assert "My own welcome" in (course.parent / "out/00_start_here.html").read_text("utf-8")
    assert "Mine &amp; &lt;b&gt;" in (course.parent / "out/index.html").read_text("utf-8")


def test_linked_files_and_every_kind_of_output_come_along(course):
    (course / "my files").mkdir()
    for name in ["my files/é.png", "notes.pdf", "../private.txt"]:
        (course / name).write_bytes(name.encode())
    links = (
        '![a](my%20files/é.png) [b](<./notes.pdf>) <img src="my files/é.png"> [c](../private.txt)'
    )
    pasted = new_markdown_cell(
        "![d](attachment:a%20b.png)", attachments={"a b.png": {"image/png": "QQ=="}}
    )
    kinds = {"text/latex": "$x^2 < 1$", "text/markdown": "**bold**", "image/svg+xml": "<svg/>"}
    outputs = [
        new_output("display_data", {k: v, "text/plain": "<raw repr>"}) for k, v in kinds.items()
    ]
    cells = [new_markdown_cell(links), pasted, new_code_cell("1", outputs=outputs)]
    nbformat.write(new_notebook(cells=cells), course / "05_mine.ipynb")
    assert main(["export", "out", "--stills"]) == 0
    html = (course.parent / "out/05_mine.html").read_text("utf-8")
    copies = re.findall(r'="(lecturekit/files/[^"]+)', html)
    contents = [(course.parent / "out" / unquote(link)).read_text("utf-8") for link in copies]
    assert contents == ["my files/é.png", "notes.pdf", "my files/é.png"]
    assert not list((course.parent / "out").rglob("private.txt"))
    for part in [
        "data:image/png;base64,QQ==",
        "$x^2 &lt; 1$",
        "<strong>bold",
        "data:image/svg+xml,",
    ]:
        assert part in html
    assert '<pre class="output' not in html


@pytest.mark.usefixtures("no_practice_problems")
def test_an_explorer_that_cannot_be_run_stays_a_still_and_says_why(course, capsys):
    (course / "01_least_squares.ipynb").unlink()
    notebook = read(path := course / FIRST)
    notebook.cells = [cell for cell in notebook.cells if "lk.explore." in cell.source]
    nbformat.write(notebook, path)
    assert main(["export", "out"]) == 0
    html = (course.parent / "out/00_start_here.html").read_text("utf-8")
    assert "NameError" in capsys.readouterr().out
    assert 'alt="The explorer for' in html and 'data-frames="' not in html


@pytest.mark.slow
@pytest.mark.usefixtures("no_practice_problems")
def test_a_page_shows_what_the_code_gives_now(course, capsys):
    stale = new_code_cell("print('new' * 2)", outputs=[new_output("stream", text="oldold")])
    key = 'import lecturekit as lk; lk.exercise("own", 4321.0)'
    own_notebook(course / "20_mine.ipynb", "# It is 1.25", stale, key, 'lk.check("own", 4321)')
    choose(course, [20])
    assert main(["export", "out"]) == 0
    html = (course.parent / "out/20_mine.html").read_text("utf-8")
    assert "newnew" in html and "oldold" not in html and "print 1.25" in capsys.readouterr().out
    assert '<form data-name="own"' in html and "4321.0" not in html and ", 4321" not in html


def test_a_notebook_may_not_take_the_name_of_a_page_of_the_book(course, capsys):
    own_notebook(course / "practice.ipynb", "# Mine")
    choose(course, ["practice"])
    assert main(["export", "out", "--stills"]) == 1 and "rename" in capsys.readouterr().err


@pytest.mark.parametrize("has_its_list", [True, False])
def test_what_is_withdrawn_goes_and_only_our_own_files_are_removed(course, has_its_list):
    out = course.parent / "out"
    (course / "sheet.pdf").touch()
    with editing(course, 1) as cells:
        cells[0].source += " [sheet](sheet.pdf)"
    assert main(["export", "out", "--stills"]) == 0
    mine = [out / name for name in ["02_mine.html", "copy.html", "lecturekit/mine.txt"]]
    for path in mine:
        path.write_bytes((out / "index.html").read_bytes() * (path.stem == "copy"))
    if not has_its_list:
        (out / "lecturekit/written.json").unlink()
    choose(course, [0])
    assert main(["export", "out", "--stills", "--no-solutions"]) == 0
    assert not list(out.glob("01_*")) and all(path.exists() for path in mine)
    if has_its_list:
        assert not [*out.rglob("01_*"), *out.rglob("*.zip"), *out.rglob("*.pdf")]


def test_another_file_is_never_overwritten(course, capsys):
    (mine := course.parent / "index.html").write_bytes(b"my home page")
    assert main(["export", "."]) == 1
    assert mine.read_bytes() == b"my home page" and "overwritten" in capsys.readouterr().err
    assert list(course.parent.glob("*.html")) == [mine]


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b"\xff\xfe", b'{"nbformat": 4}'])
def test_a_damaged_lesson_is_named(course, capsys, content):
    (course / "05_mine.ipynb").write_bytes(content)
    assert main(["export", "out"]) == 1
    assert "05_mine.ipynb isn't a Jupyter notebook" in capsys.readouterr().err


def test_present_finds_a_lesson_however_it_is_named(course, monkeypatch, capsys):
    opened, lesson = [], course / "01_least_squares.ipynb"
    monkeypatch.setattr(lab, "present", lambda path: opened.append(path.resolve()))
    (course / "01_a_backup.ipynb").touch()
    for name in ["1", "01", lesson.stem, lesson.name, str(lesson)]:
        assert main(["present", name]) == 0
    monkeypatch.chdir(course)
    assert main(["present", "1"]) == 0
    assert opened == [lesson.resolve()] * 6
    assert main(["present", "99"]) == 1 and "01_least_squares" in capsys.readouterr().err
