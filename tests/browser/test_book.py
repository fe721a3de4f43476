"""Finding one's way about the exported pages, and reading them in the dark."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from lecturekit.cli import main
from lecturekit.course import archive
from lecturekit.exercises import keyfile
from tests.support.driver import opened
from tests.support.editing import own_notebook


def test_the_front_page_has_a_live_explorer_every_exercise_and_the_pack(browser, pages):
    page = opened(browser, pages[0].with_name("index.html"))
    page.get_by_role("button", name="best λ").click()
    expect(page.locator(".lk-stage")).to_contain_text("At λ = 0.55")
    listed = [text.split()[0] for text in page.locator(".contents span a").all_inner_texts()]
    names = [name for number in range(19) for name in keyfile.of_lesson(str(number), None)]
    assert [name for name in listed if name != "slides"] == names
    with page.expect_download() as download:
        page.get_by_role("link", name="download the course").click()
    assert "keys/08.md" in archive.unzipped(download.value.path())


def test_a_search_leads_to_the_term_and_the_term_to_its_explanation(browser, pages):
    page = opened(browser, pages[0])
    assert not [w for w in ["Shift", "kernel", "three dots"] if w in page.inner_text("main")]
    page.get_by_role("searchbox").fill("Leverages")
    page.keyboard.press("Enter")
    page.locator("#lk-found a").first.click()
    expect(page.locator("dfn:target")).to_have_text("Leverage")
    page.locator("dfn:target ~ a").click()
    page.wait_for_url("**/02_*")
    page.wait_for_load_state()
    page.evaluate("new Promise(done => MathJax.Hub.Register.StartupHook('End', done))")
    expect(page.get_by_role("heading", name="Leverage is a row's hold")).to_be_in_viewport()
    expect(page.locator(".sections [aria-current]")).to_have_text("Residuals are not errors")


@pytest.mark.parametrize(
    "words, first",
    [
        ("box-cox jacobian", "Jacobian"),
        ("heteroskedasticity", "Heteroscedastic"),
        ("<img src=x> (", None),
    ],
    ids=["a hyphen for a dash", "another spelling", "text stays text"],
)
def test_what_a_search_finds(browser, pages, words, first):
    page = opened(browser, pages[0].with_name("search.html"))
    page.get_by_role("searchbox").fill(words)
    expect(page.get_by_role("status")).to_contain_text(words)
    found = page.locator("#lk-found a").all_inner_texts()
    assert any(first in title for title in found) if first else not found


def test_no_search_comes_upon_a_hint_or_a_solution(pages):
    words = (pages[0].parent / "lecturekit/sections.js").read_text("utf-8")
    for text in ["Turn both sides of the law upside down", "near the fastest wind in the data"]:
        assert text in pages[7].read_text("utf-8") and text not in words


@pytest.mark.parametrize(
    "name", ["5.3", "8.1", "8.4", "9.3", "11.3", "14.4", "16.3", "17.3", "9.2"]
)
def test_an_exercise_that_needs_python_says_so_and_offers_the_notebook(pages, name):
    lesson = pages[int(name.partition(".")[0])]
    box = lesson.read_text("utf-8").partition(f'id="answer-{name}"')[2].partition("</div>")[0]
    notebook = f"lecturekit/notebooks/{lesson.stem}.ipynb"
    assert "needs Python" in box and notebook in box and (lesson.parent / notebook).is_file()


def test_on_a_phone_the_menu_opens_and_leads_to_a_section(browser, pages):
    page = opened(browser, pages[7], viewport={"width": 390, "height": 800})
    expect(page.get_by_role("heading", level=1)).to_be_in_viewport()
    page.get_by_text("Menu").click()
    page.get_by_role("link", name="The general form").click()
    expect(page.get_by_role("heading", name="The general form")).to_be_in_viewport()


def test_in_the_dark_a_figure_is_no_white_slab(browser, pages):
    page = opened(browser, pages[7], color_scheme="dark")
    shot = Image.open(BytesIO(page.locator("figure > img").first.screenshot())).convert("L")
    assert np.median(shot) < 40 and np.max(shot) > 150


def test_colour_and_cancelling_are_typeset(browser, tmp_path):
    tex = r"$\textcolor{red}{a} \cancel{b} {\color{blue} c} \boldsymbol{d}$"
    own_notebook(tmp_path / "01_a.ipynb", f"# A\n\n{tex}")
    assert main(["export", str(tmp_path / "out"), "--folder", str(tmp_path), "--stills"]) == 0
    page = opened(browser, tmp_path / "out/01_a.html")
    formula = page.locator(".MathJax nobr")
    assert "\\" not in formula.inner_text() and formula.locator(".menclose").count() == 1
    expect(formula.locator(".mi").first).to_have_css("color", "rgb(255, 0, 0)")
