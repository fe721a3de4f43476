import shutil
from base64 import b64encode
from contextlib import ExitStack, contextmanager
from io import BytesIO
from urllib.parse import urlsplit

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image
from playwright.sync_api import Dialog, expect

from lecturekit.grading.by_hand import papers
from lecturekit.grading.intake import take_in
from tests.support.classroom import Class, at
from tests.support.driver import PATIENCE, serve

TRAP = "<img src=x onerror=window.ran=1><script>window.ran=1</script> `$\\href{javascript:1}{x}$"
REPORT = " ".join(["The interval for the power leaves out one."] * 37)  # 300 words


def screenshot():
    """Over 400 KB, in the cell's own text, as Colab pastes it."""
    noise = np.random.default_rng(0).integers(256, size=(300, 480, 3), dtype=np.uint8)
    Image.fromarray(noise).save(file := BytesIO(), "png")
    return f"![image.png](data:image/png;base64,{b64encode(file.getvalue()).decode()})"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    (home := tmp_path_factory.mktemp("marking") / "a%20b é").mkdir()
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
    group.aliases = {student.id: alias for alias, student in papers(group.assignment).items()}
    shutil.copytree(group.course, home / "unmarked")
    return group


@pytest.fixture
def group(graded):
    shutil.rmtree(graded.course)
    shutil.copytree(graded.home / "unmarked", graded.course)
    return graded


@pytest.fixture(scope="module")
def running():
    """A server keeps nothing in memory, so tests share one until one of them stops it."""
    with ExitStack() as stack:
        yield stack, []


@pytest.fixture
def page(browser, group, running):
    stack, pages = running
    if not pages or pages[-1].server.poll() is not None:
        pages.append(stack.enter_context(serve(browser, group.home, "mark", "--course", "course")))
        shutil.rmtree(group.assignment.private / "opened")
    page = browser.new_page(storage_state=pages[-1].context.storage_state())
    page.server = pages[-1].server
    page.set_default_timeout(PATIENCE)
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(pages[-1].url.partition("?")[0])
    yield page
    page.close()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def show(page, group, student):
    page.goto(f"{page.url.partition('?')[0]}?paper={group.aliases[student]}")


@contextmanager
def slow_reply(page):
    """The next request is answered only once everything has been typed."""
    held = []
    page.route("**/mark?*", lambda route: held.append(route), times=1)
    yield
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()


def test_what_is_typed_before_its_box_has_opened_is_text_and_not_commands(page, group):
    first, second, _ = group.aliases
    with slow_reply(page):
        page.keyboard.type("2cOf 1 use\ns3\n")
    expect(page.locator("h1")).to_contain_text("3 of 3")
    one, other = (group.marks(student)["q9"] for student in (first, second))
    assert (one.score, one.hand.comment, other.score) == (1, "Of 1 use", 3)


def test_keys_for_the_next_paper_never_go_to_one_that_could_not_be_left(page, group):
    with slow_reply(page):
        page.keyboard.type("s2x\nf")
    expect(page.locator("#status")).to_contain_text("isn't a number")
    press(page, "c")
    expect(page.locator("[name=comment]")).to_be_focused()
    assert group.marks(next(iter(group.aliases)))["q9"].score is None


def test_a_comment_is_added_to_whatever_has_been_clicked(page, group):
    group.mark_by_hand("s1", "q9", None, "Good.")
    show(page, group, "s1")
    page.keyboard.type("c But")
    page.locator("#new").press_sequentially("Half an item")
    page.click("[name=comment]")
    page.keyboard.type(" half as long.")
    page.click("#answer summary")
    press(page, "Enter")
    expect(page.locator("h1")).not_to_contain_text("Bo")
    mark = group.marks("s1")["q9"]
    assert (mark.score, mark.hand.comment) == (None, "Good. But half as long.")


def test_an_item_is_not_removed_without_asking(page, group):
    group.mark_by_hand("s1", "q9", None, items="0")
    for is_meant, score in [(False, 1), (True, None)]:
        page.once("dialog", Dialog.accept if is_meant else Dialog.dismiss)
        page.locator("[name=words]").first.clear()
        press(page, "Escape")
        expect(page.locator("#status")).to_have_text("Saved.")
        assert group.marks("s1")["q9"].score == score


def test_a_class_is_marked_by_a_few_keys_and_survives_the_server(page, group):
    first, second, third = group.aliases
    press(page, "f", "Enter", "f", "3", "Enter", "2", "c")  # with no wait between papers
    expect(page.locator("[name=comment]")).to_be_focused()
    page.keyboard.type("See $\\hat\\lambda$. 1 f 0")
    expect(page.locator("#status")).to_have_text("Saved.")
    page.server.kill()
    page.server.wait()
    press(page, "Escape", "1", "Enter")
    expect(page.locator("#status")).to_contain_text("Not saved")
    rows = group.grade(download=None)
    assert [rows[student]["total"] for student in (first, second, third)] == ["24", "23", "20"]
    assert "<mi>λ</mi>" in group.feedback(third) and "1 f 0" in group.feedback(third)


def test_a_page_that_has_been_overtaken_saves_nothing_and_says_so(page, group):
    group.hand_in(group.worked("s1", q9="Rewritten."), "../late/s1.ipynb")
    take_in(group.assignment, group.home / "late")  # as far as a running `grade` may have got
    show(page, group, "s1")
    expect(page.locator("#answer")).to_contain_text(REPORT)
    group.grade(download=None)
    press(page, "f", "Enter")
    expect(page.locator("#status")).to_contain_text("handed in again")
    assert group.marks("s1")["q9"].score is None


def test_a_mark_for_a_paper_that_is_not_in_the_course_is_refused_in_words(page, group):
    show(page, group, "s1")
    page.evaluate(
        "alias => document.body.dataset.place = document.body.dataset.place.replace(alias, 'gone')",
        group.aliases["s1"],
    )
    press(page, "f")
    expect(page.locator("#status")).to_contain_text("no longer in the course")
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


def test_scores_items_and_names(page, group):
    show(page, group, "s1")
    for part in ["#answer pre:not(.printed)", "#evidence table", "#mark", ".keys"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    right = group.assignment.data_and_keys("s1").keys["q8"].right[0]
    expect(page.locator("#evidence")).to_contain_text(f"{right:.5g}")

    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    for typed, leave, status in [
        ("2,5", "Escape", "Saved."),
        ("9", "Enter", "Not saved. Type another score."),
    ]:
        press(page, "s")
        expect(page.locator("[name=score]")).to_be_focused()
        press(page, *typed, leave)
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
