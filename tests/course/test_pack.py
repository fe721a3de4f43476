"""What reaches students, in a pack and on the pages, and what becomes of their folders."""

import shutil
import subprocess
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

import lecturekit as lk
from lecturekit.cli import main
from lecturekit.course import archive, workspace
from lecturekit.exercises.log import LOG
from tests.support.editing import FIRST, choose, editing, own_notebook, place_of

WINDMILL = "07_linearizing.ipynb"
OUTLINE = b'title = "a"\n[[part]]\nlessons = [1]'


def packed(name="mine.zip"):
    assert main(["pack", f"../{name}"]) == 0
    return archive.unzipped(Path("..", name))


def start(*options):
    return main(["start", "../student", "--no-launch", *options])


def test_a_comment_in_a_question_does_not_cost_its_answer_the_kit_s_blank(folder):
    choose(folder, [7])
    with editing(folder, 7) as cells:
        cells[place_of(cells, "### Exercise 7.3")].source += "\n\n<!-- given: 10 -->"
        cells[place_of(cells, 'lk.check("7.3"')].source = 'speed = 4\nlk.check("7.3", speed)'
    assert b"speed = ..." in packed()[WINDMILL]


def test_a_glossary_that_was_saved_on_windows_is_packed_as_the_same_text(folder):
    choose(folder, [0, 7])
    before = packed()["glossary.md"]
    text = (folder / "glossary.md").read_text("utf-8")
    (folder / "glossary.md").write_text(text, "utf-8-sig", newline="\r\n")
    assert packed()["glossary.md"] == before


def test_no_note_answer_or_working_is_handed_out_or_published(folder, capsys):
    choose(folder, [0, 7])
    lk.solution("7.3")
    with editing(folder, 7) as cells:
        k = place_of(cells, 'lk.check("7.3"')
        cells[k].source = 'speed = "hush-hush answer"\nlk.check("7.3", speed)'
        cells.insert(k + 1, new_code_cell("'hush-hush working'", metadata={"slideshow": {}}))
        cells[
            place_of(cells, 'lk.check("7.1"')
        ].source = 'lk.check("7.1", {"V": "hush-hush", "K": ...})'
        worked = cells[place_of(cells, 'lk.check("7.4"')]
        worked.source = 'a = ...\na = "hush-hush"\nlk.check("7.4", a)'
        worked.outputs = [new_output("stream", text="Exercise 7.4. Right.")]
        cells.insert(k + 2, new_markdown_cell("Half of them miss this. It is hush-hush."))
        cells[4].source += '  # last year I read "data/marks.csv"'
        cells[0].source += "<!-- a hush-hush\nto myself -->"
        cells += [
            new_markdown_cell("hush-hush note", metadata={"slideshow": {"slide_type": "notes"}}),
            new_code_cell("'hush-hush'", metadata={"tags": ["Private"]}),
            new_raw_cell("hush-hush"),
            new_code_cell('lk.check("7.3", "hush-hush")'),
            new_code_cell('lk.solution("7.3")', outputs=[new_output("stream", text="hush-hush")]),
            new_code_cell("lk.progress()", outputs=[new_output("stream", text="hush-hush")]),
            new_code_cell("'an added example'"),
            new_markdown_cell("[Next week](next.ipynb), [above](#Summary), [plan](course.toml)"),
        ]
    for name, words in [("keys/07.md", "upside down"), ("glossary.md", "# Glossary")]:
        text = (folder / name).read_text("utf-8")
        (folder / name).write_text(text.replace(words, f"{words} <!-- hush-hush -->"), "utf-8")
    own_notebook(folder / "next.ipynb", "# hush-hush")
    for name in ["notes.md", "data/marks.csv", "lecturekit-grading/seed.json"]:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(b"hush-hush")

    files = packed()
    assert main(["export", "../out", "--stills"]) == 0
    pages = [path for path in folder.parent.glob("out/**/*.*") if "mathjax" not in path.parts]
    for name, content in (files | {path: path.read_bytes() for path in pages}).items():
        assert b"hush-hush" not in content and b"The exam is" not in content, name
    assert {name for name in files if not name.startswith("data/")} == {
        *[FIRST, WINDMILL, "keys/00.md", "keys/07.md", "glossary.md", "course.toml"]
    }
    assert "an added example'”) is new, and students get it" in capsys.readouterr().out
    assert b"an added example" in files[WINDMILL] and b"speed = ..." in files[WINDMILL]
    assert b"an added example" in (folder.parent / "out/07_linearizing.html").read_bytes()


def test_the_kits_own_lessons_lose_no_cell(folder, capsys):
    files = packed()
    assert files.keys() == workspace.course_files().keys() and "Note" not in capsys.readouterr().out
    for name in (name for name in files if name.endswith(".ipynb")):
        assert workspace.writing_in(files[name]) == workspace.writing_in(Path(name).read_bytes())


def test_the_files_that_a_lesson_names_go_with_it(folder):
    code = "import tools\nread('data/our data.csv'); read(Path('data') / 'b.csv'); read('../c.csv')"
    own_notebook(folder / "mine.ipynb", "[It's here](my%20notes.pdf), isn't it", code)
    wanted = {"tools.py", "data/our data.csv", "data/b.csv", "my notes.pdf"}
    for name in [*wanted, "../c.csv"]:
        (folder / name).touch()
    choose(folder, ["mine.ipynb"])
    assert packed().keys() - workspace.course_files().keys() == wanted | {"mine.ipynb"}


@pytest.mark.parametrize("name", ["20_homework.ipynb", "homework/one.ipynb"])
def test_an_assignments_source_is_refused(folder, capsys, name):
    (folder / "homework").mkdir()
    shutil.copy(workspace.course_folder() / "assignments/weights.ipynb", folder / name)
    own_notebook(folder / "19_mine.ipynb", f"[homework]({name})")
    assert main(["pack", "../a.zip"]) == 1 and f"{name} is an assign" in capsys.readouterr().err


def test_a_later_pack_adds_and_renews_and_keeps_work(folder, monkeypatch):
    student = folder.parent / "student"
    choose(folder, [7, 0])
    packed()
    assert start("--from", "../mine.zip") == 0
    with editing(student, 7) as cells:
        cells[place_of(cells, 'lk.check("7.4"')].source = 'lk.check("7.4", "d")'
    work = (student / WINDMILL).read_bytes()
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir(student)
        lk.check("7.4", "d")
    choose(folder, [7, 0], [8])
    for number in [0, 7]:
        with editing(folder, number) as cells:
            cells[0].source += " Corrected."
    packed()
    assert start("--from", "../mine.zip") == 0
    (folder.parent / "mine.zip").unlink()
    (student / "08_box_cox.ipynb").unlink()
    assert start() == 0  # it remembers which course it is
    assert sorted(path.name[:2] for path in student.glob("*.ipynb")) == ["00", "07", "08"]
    assert (student / WINDMILL).read_bytes() == work
    assert b"Corrected." in (student / FIRST).read_bytes()
    monkeypatch.chdir(student)
    assert list(lk.progress().exercises.items())[3:5] == [("7.4", "solved"), ("0.1", "")]


def test_an_instructors_progress_reaches_nobody_by_git(folder):
    (folder / ".gitignore").write_bytes(b"mine")
    workspace.fill(folder)
    lk.solution("7.3")
    subprocess.run(["git", "init", "-q"], check=True)
    added = subprocess.check_output(["git", "add", "--all", "--dry-run"], text=True)
    assert WINDMILL in added and LOG not in added and (folder / LOG).exists()
    assert (folder / ".gitignore").read_bytes().startswith(b"mine\n")


def zip_of(folder, files):
    with ZipFile(folder.parent / "a.zip", "w", ZIP_DEFLATED) as made:
        for name, content in files.items():
            made.writestr(name, content)
    return "--from", "../a.zip"


@pytest.mark.parametrize("name", ["../x", "a/../../x", "/x", "..\\x", "C:x", "C:/x", "\\\\host\\x"])
def test_an_archive_cannot_write_outside_the_folder(folder, capsys, name):
    assert start(*zip_of(folder, {"course.toml": OUTLINE, name: b""})) == 1
    assert "outside the folder" in capsys.readouterr().err
    assert not (folder.parent / "student").exists()


def test_nor_through_a_link(folder, capsys):
    (folder.parent / "student").mkdir()
    (folder.parent / "student/data").symlink_to(folder)
    assert start(*zip_of(folder, {"course.toml": OUTLINE, "data/x": b""})) == 1
    assert "A link leads" in capsys.readouterr().err and not (folder / "x").exists()


def test_one_that_was_zipped_again_gives_the_same_and_nothing_hidden(folder):
    files = {"course.toml": OUTLINE, "01_a.ipynb": b"{}", LOG: b"x", ".git/config": b"x"}
    again = {f"mine/{name}": content for name, content in files.items()} | {"__MACOSX/x": b""}
    assert start(*zip_of(folder, again)) == 0
    names = {path.name for path in (folder.parent / "student").iterdir()}
    assert {name for name in names if "lecturekit." not in name} == {
        *["course.toml", "01_a.ipynb", ".gitignore", ".lecturekit-pack.zip"]
    }


def test_what_is_no_pack_or_too_large_is_refused(folder, capsys, monkeypatch):
    monkeypatch.setattr(archive, "MOST_BYTES", 1000)
    for files, cause in [({"a": b""}, "isn't a pack"), ({"a": bytes(1001)}, "A pack may hold")]:
        assert start(*zip_of(folder, files)) == 1 and cause in capsys.readouterr().err
    for name, cause in [("glossary.md", "can't be unzipped"), ("data", "is a folder")]:
        assert start("--from", name) == 1 and cause in capsys.readouterr().err


def test_pack_overwrites_only_a_pack(folder, capsys):
    assert main(["pack", WINDMILL]) == 1 and "overwritten" in capsys.readouterr().err
    assert (folder / WINDMILL).read_bytes() == workspace.course_files()[WINDMILL]
