"""A course of some of the lessons, in the instructor's own order."""

import re
from html import unescape
from urllib.parse import unquote

import pytest

import lecturekit as lk
from lecturekit.cli import main
from lecturekit.course import lab
from lecturekit.exercises.outline import outline_of
from lecturekit.exercises.practice.choosing import problems_for_page
from lecturekit.exercises.practice.faults import taught_in
from tests.support.editing import choose, own_notebook

ORDER = [0, 2, 14, 7, 8, 5, 9, 16]


def numbers(names):
    return [int(name[:2]) for name in names]


@pytest.fixture
def eight(folder):
    choose(folder, ORDER[:3], ORDER[3:])
    return folder


def test_start_does_not_put_the_other_lessons_back(eight, capsys):
    for path in [*eight.glob("*.ipynb"), *eight.glob("keys/*")]:
        path.unlink()
    assert main(["start", ".", "--no-launch"]) == 0
    for pattern in ["*.ipynb", "keys/*"]:
        assert sorted(numbers(path.name for path in eight.glob(pattern))) == sorted(ORDER)
    assert "course.toml" not in capsys.readouterr().out


def test_the_pages_are_that_course_and_no_link_is_dead(eight):
    assert main(["export", "../out", "--stills"]) == 0
    pages = {path.name: path.read_text("utf-8") for path in eight.parent.glob("out/*.html")}
    contents = pages["index.html"].partition('id="contents"')[2]
    assert numbers(re.findall(r'<li><a href="(\d\d_)', contents)) == ORDER
    assert len(pages) == 2 * len(ORDER) + 4
    assert all(words in pages["index.html"] for words in ["Regression II", "Département", "Week 2"])
    for name, html in pages.items():
        assert "When a linear model fails" not in html
        for link, anchor in re.findall(r'href="(?!https?:)([^"#]*)#?([^"]*)"', html):
            assert (eight.parent / "out" / unquote(link or name)).is_file(), (name, link)
            ids = re.findall(r' id="([^"]+)', pages.get(link or name, ""))
            assert not anchor or unquote(unescape(anchor)) in map(unquote, map(unescape, ids))
    assert "least squares from lesson 1 and" in pages["07_linearizing.html"]
    assert 'rel="next" href="14_several' in pages["02_diagnostics.html"]
    assert (
        "08_box_cox.slides.html"
        in re.search(r'"next": .*?\]', pages["07_linearizing.slides.html"])[0]
    )
    the_map = pages["00_start_here.html"].partition('class="map"')[2].partition("</div>")[0]
    assert numbers(re.findall(r'href="(\d\d_)', the_map)) == ORDER
    assert (
        "Leverage</dfn>" in pages["glossary.html"] and "whitening</" not in pages["glossary.html"]
    )


def test_progress_and_present_follow_it(eight, monkeypatch, capsys):
    lk.check("2.3", 4)
    progress = lk.progress()
    assert numbers(lesson.path.name for lesson in progress.lessons) == ORDER
    assert "1.1" not in progress.exercises and "14.1" in progress.exercises
    monkeypatch.setattr(lab, "present", lambda path: print(path.name))
    assert (main(["present", "14"]), main(["present", "3"])) == (0, 1)
    assert "00_start_here, 02_diagnostics, 14_several" in capsys.readouterr().err


@pytest.mark.slow
def test_practice_deals_only_what_the_course_teaches(folder):
    choose(folder, [7])
    assert {kind for _ in range(12) for kind in lk.practice().problem.kinds} <= {"curve", "sound"}
    dealt = problems_for_page(taught_in(outline_of(folder)))["problems"]
    assert {kind for problem in dealt for kind in problem["kinds"]} == {"curve", "sound"}


def test_an_own_notebook_takes_its_place_with_its_exercises(folder):
    own_notebook(folder / "our survey.ipynb", "# Café", 'lk.check("our.1", ...)')
    key = '## Exercise our.1\n### Solution\n```python\nlk.check("our.1", 2.5)\n```'
    (folder / "keys/our.md").write_text(key, "utf-8")
    choose(folder, ["9", "our survey.ipynb", "05_sandwich"])
    assert lk.check("our.1", 2.5).status == "right"
    _, mine, _ = lk.progress().lessons
    assert (mine.title, mine.exercises) == ("Café", {"our.1": "solved"})


@pytest.mark.parametrize("has_the_kits_file", [True, False])
def test_until_it_is_changed_the_course_is_every_numbered_notebook(folder, has_the_kits_file):
    if not has_the_kits_file:
        (folder / "course.toml").unlink()
    (folder / "03_cars.ipynb").unlink()
    for name in ["05_mine", "20_more", "scratch"]:
        own_notebook(folder / f"{name}.ipynb", "# Mine")
    assert outline_of(folder).lessons == sorted(folder.glob("[0-9]*.ipynb"))


@pytest.mark.parametrize(
    "content, cause",
    [
        (b'title = "a"\n[[part]]\nlessons = [08]', "no 0 in front"),
        (b'title = "a"\n[[part]]\nlesson = [8]', "unknown field `lesson`"),
        (b"[[part]]\nlessons = [8]", "required field `title`"),
        (b'title = "a"\n[[part]]\nlessons = [8, "08_box_cox.ipynb"]', "08_box_cox.ipynb twice"),
        (b'title = "a"\n[[part]]\nlessons = [8, 31, "../x.ipynb"]', "lists 31, ../x, which"),
        (b'title = "a"\npart = []', "has no lessons"),
        ('title = "é"'.encode("cp1252"), "UTF-8"),
    ],
)
def test_a_faulty_outline_is_refused_with_its_cause(folder, capsys, content, cause):
    (folder / "course.toml").write_bytes(content)
    assert main(["pack", "../a.zip"]) == 1 and cause in capsys.readouterr().err


def test_an_outline_may_be_saved_by_notepad(folder):
    (folder / "course.toml").write_bytes(
        b'\xef\xbb\xbftitle = "a"\r\n[[part]]\r\nlessons = [8]\r\n'
    )
    assert [path.name for path in outline_of(folder).lessons] == ["08_box_cox.ipynb"]
