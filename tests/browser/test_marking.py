import shutil
from base64 import b64encode
from copy import copy
from io import BytesIO
from urllib.parse import urlsplit

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image
from playwright.sync_api import expect

from lecturekit.grading.assignment import Assignment
from lecturekit.grading.by_hand import papers
from lecturekit.grading.course import Course
from tests.support.classroom import Class, at
from tests.support.driver import serve

TRAP = "<img src=x onerror=window.ran=1><script>window.ran=1</script> `$\\href{javascript:1}{x}$"
REPORT = " ".join(["The interval for the power leaves out one."] * 37)  # 300 words


def screenshot():
    """Over 400 KB, in the cell's own text, as Colab pastes it."""
    noise = np.random.default_rng(0).integers(256, size=(300, 480, 3), dtype=np.uint8)
    Image.fromarray(noise).save(file := BytesIO(), "png")
    return f"![image.png](data:image/png;base64,{b64encode(file.getvalue()).decode()})"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    home = tmp_path_factory.mktemp("marking")
    group = Class(home, "transformations", f"id,name\ns0,Ann {TRAP}\ns1,Bo\ns2,Cy\n")
    notebook = group.notebook("s0", q9=f"</pre>\n\n{TRAP} {screenshot()}")
    shout = f"from IPython.display import HTML\nprint({TRAP!r})\nHTML({TRAP!r})"
    added = [shout, "lk.plot.diagnostics(model)"]
    notebook.cells[at(notebook, "q6_prompt") : 0] = map(new_code_cell, added)
    notebook.cells.insert(3, new_markdown_cell(TRAP))
    group.hand_in(group.in_jupyter(notebook), "s0.ipynb")
    for student in ["s1", "s2"]:
        group.hand_in(group.worked(student, q9=REPORT), f"{student}.ipynb")
    assert {row["so far"] for row in group.grade().values()} == {"19"}
    return group


@pytest.fixture
def group(graded, tmp_path):
    group = copy(graded)
    group.home = shutil.copytree(graded.home, tmp_path / "a%20b é")
    group.course = group.home / "course"
    group.assignment = Assignment.open(Course(group.course), group.name)
    group.aliases = {student.id: alias for alias, student in papers(group.assignment).items()}
    return group


@pytest.fixture
def page(browser, group):
    with serve(browser, group.home, "mark", "--course", group.course) as page:
        page.set_viewport_size({"width": 1366, "height": 768})
        yield page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def show(page, group, student):
    page.goto(f"{page.url.partition('?')[0]}?paper={group.aliases[student]}")


def test_a_class_is_marked_by_a_few_keys_and_survives_the_server(page, group):
    first, second, third = group.aliases
    press(page, "f", "Enter", "f", "3", "Enter", "2", "c")  # with no wait between papers
    expect(page.locator("[name=comment]")).to_be_focused()
    page.keyboard.type("See $\\hat\\lambda$. 1 f 0")
    expect(page.locator("#status")).to_have_text("Saved.")
    page.server.kill()
    press(page, "Escape", "1", "Enter")
    expect(page.locator("#status")).to_contain_text("Not saved")
    rows = group.grade(download=None)
    assert [rows[student]["total"] for student in (first, second, third)] == ["24", "23", "20"]
    assert "<mi>λ</mi>" in group.feedback(third) and "1 f 0" in group.feedback(third)


def test_scores_items_and_names(page, group):
    show(page, group, "s1")
    for part in ["#answer pre:not(.printed)", "#evidence table", "#mark", ".keys"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    right = group.assignment.data_and_keys("s1").keys["q8"].right[0]
    expect(page.locator("#evidence")).to_contain_text(f"{right:.5g}")

    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    for typed, status in [("2,5", "Saved."), ("9", "Not saved. Type another score.")]:
        press(page, "s")
        expect(page.locator("[name=score]")).to_be_focused()
        press(page, *typed, "Escape")
        expect(page.locator("#status")).to_have_text(status)
        assert group.marks("s1")["q9"].score == 2.5
    assert asked == ["The question is worth 5. Give 4 more, as a bonus?"]

    press(page, "1", "a")
    expect(page.locator("#new")).to_be_focused()
    page.keyboard.type("Neat.\n")
    expect(page.locator("[name=items]")).to_have_count(6)
    press(page, "6")
    expect(page.locator("#total")).to_have_text("2")
    page.locator("[name=points]").first.fill("0,5")
    press(page, "Escape")
    expect(page.locator("#total")).to_have_text("1.5")

    expect(page.locator("h1")).to_contain_text("Bo")
    press(page, "h", "l")
    expect(page.locator("h1")).to_contain_text("2 of 3 still to mark")
    assert "Bo" not in page.content() and "s1" not in page.url
    page.server.terminate()
    page.server.wait()
    assert [row["transformations"] for row in group.table("canvas")] == ["24", "20.5"]


def test_a_page_that_has_been_overtaken_saves_nothing_and_says_so(page, group):
    show(page, group, "s1")
    group.hand_in(group.worked("s1", q9="Rewritten."), "s1.ipynb")
    group.grade()
    press(page, "f", "Enter")
    expect(page.locator("#status")).to_contain_text("handed in again")
    assert group.marks("s1")["q9"].score is None


def test_the_page_runs_nothing_and_needs_no_network(browser, page, group):
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    show(page, group, "s0")
    for part in ["h1", "#answer", "#evidence"]:
        expect(page.locator(part)).to_contain_text(TRAP)
    for part, width in [("#answer", 480), ("#evidence", 500)]:
        assert page.locator(f"{part} img").evaluate("e => e.naturalWidth") >= width
    assert page.evaluate("window.ran") is None and hosts <= {"127.0.0.1", None}

    site = f"http://{urlsplit(page.url).netloc}"
    for path in ["/api/kernels", "/api/contents", "/files/lecturekit/seed.json", "/lab"]:
        assert page.request.get(site + path, headers={"Referer": page.url}).status == 404, path
    assert page.request.post(page.url).status == 403  # without the form's own secret
    stranger = browser.new_page()
    stranger.goto(page.url)
    assert "/login" in stranger.url
    stranger.close()
