"""Whole lectures, in JupyterLab and from an exported page."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

import lecturekit as lk
from lecturekit.cli import main
from lecturekit.course.workspace import course_files
from tests.support.driver import open_notebook, opened, serve, wait_for_deck

LESSONS = {name: text for name, text in course_files().items() if re.match(r"\d\d_", name)}
SCREENS = [{"width": 1280, "height": 720}, {"width": 1920, "height": 1080}]
SLIDE = ".lk-slide:not([inert])"

# Everything on the screen that a class should not see. Sizes are for a screen 720 pixels high.
FAULTS = """slide => {
  const zoom = innerHeight / 720, faults = [];
  const all = selector => [...slide.querySelectorAll(selector)].filter(e => e.checkVisibility());
  const floor = slide.querySelector('footer').getBoundingClientRect().top + 4 * zoom;
  const parts = 'h1, h2, h3, p, li, pre, table, img, canvas, mjx-math, .math, .lk-control';
  for (const e of all(parts)) {
    const box = e.getBoundingClientRect();
    if (box.top < 0 || box.bottom > floor || box.left < 0 || box.right > innerWidth - 40 * zoom)
      faults.push('overflows: ' + (e.innerText || e.tagName));
  }
  for (const e of all('p, li, pre, td, p code, .lk-control'))
    if (parseFloat(getComputedStyle(e).fontSize) < (e.closest('.lk-stage') ? 20 : 22))
      faults.push('small: ' + e.innerText);
  // A figure is 96 pixels to the inch in a notebook, and its smallest words are of 9 points.
  for (const e of all('img[width]'))
    if (e.offsetWidth / e.getAttribute('width') * 12 < 15) faults.push('small figure: ' + e.alt);
  for (const e of all('.lk-picture'))
    if (e.offsetWidth < 760) faults.push('small explorer: ' + e.offsetWidth);
  for (const e of all('[role=alert]')) faults.push('raw: ' + e.innerText);
  const text = slide.innerText;
  if (/\\$|\\\\[a-z]{2}|[a-z]Error/.test(text) || all('mjx-merror, .noError').length)
    faults.push('raw: ' + text);
  return faults;
}"""


def of_the_slide(page, function):
    """In one trip to the browser, where a locator's `evaluate` takes three."""
    (found,) = page.evaluate(f"[...document.querySelectorAll('{SLIDE}')].map({function})")
    return found


def assert_faults(page, *kinds):
    for _ in range(50):  # mathematics and pictures are laid out a moment after they appear
        found = of_the_slide(page, FAULTS)
        if {fault.split()[0].strip(":") for fault in found} == set(kinds):
            return
        page.wait_for_timeout(100)
    raise AssertionError((place(page), found))


def place(page):
    """The slide's number, and how many of its cells are still to come."""
    return of_the_slide(
        page, "e => [parseInt(e.lastChild.textContent), e.querySelectorAll('.lk-later').length]"
    )


def drag_each_slider(page):
    canvas = page.locator(SLIDE).locator("canvas")
    canvas.wait_for()
    assert canvas.evaluate("e => e.width >= e.getBoundingClientRect().width - 1")  # so it is sharp
    for slider in page.locator(SLIDE).get_by_role("slider").all():
        before, box = slider.input_value(), slider.bounding_box()
        slider.hover()
        page.mouse.down()
        end = box["x"] + (box["width"] if before == "0" else 0)
        page.mouse.move(end, box["y"] + box["height"] / 2, steps=3)
        page.mouse.up()
        assert slider.input_value() != before
        expect(slider).to_be_focused()
    page.wait_for_function(
        "e => e.stage.shown === e.stage.frames.get(String(e.stage.at))",
        arg=page.locator(SLIDE).locator(".lk-stage").element_handle(),
    )


def lecture(page, name, needs_python=()):
    """Forward to the end and back again, with nothing but a clicker and the sliders."""
    cells = nbformat.reads(LESSONS[name].decode(), 4).cells
    kinds = [cell.metadata.slideshow.slide_type for cell in cells]
    steps = [cell for cell, kind in zip(cells, kinds, strict=True) if kind in ("slide", "fragment")]
    explorers = [
        kinds[: k + 1].count("slide")
        for k, cell in enumerate(cells)
        if cell.source.startswith("lk.explore.") and cell.source not in needs_python
    ]
    settings = "() => String([...document.querySelectorAll('.lk-deck input')].map(e => e.value))"
    wait_for_deck(page)
    for screen in SCREENS:
        page.set_viewport_size(screen)
        visited = []
        for _ in steps:
            visited.append(here := place(page))
            if not here[1] and here[0] in explorers:
                drag_each_slider(page)
            if not here[1]:
                assert_faults(page)
            before = page.evaluate(settings)
            page.keyboard.press("PageDown")
            assert page.evaluate(settings) == before
        assert len({tuple(each) for each in visited}) == len(steps)
        assert visited[-1] == [kinds.count("slide"), 0]
        for here in reversed(visited):
            assert place(page) == here
            page.keyboard.press("PageUp")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def lab(browser, home):
    with serve(browser, home, "present", "0") as page:
        yield page


def present(lab, name):
    lab.set_viewport_size(SCREENS[0])
    lab.evaluate("sessionStorage.clear()")
    open_notebook(lab, name)


@pytest.mark.parametrize("name", LESSONS)
def test_a_whole_lecture_in_jupyterlab_leaves_the_notebook_unchanged(lab, home, name):
    present(lab, name)
    lecture(lab, name)
    model = lab.evaluate("jupyterapp.shell.currentWidget.context.model.toJSON()")
    saved = nbformat.reads(LESSONS[name].decode(), 4).cells
    said = [(cell["source"], cell.get("execution_count")) for cell in model["cells"]]
    assert said == [(cell.source, cell.get("execution_count")) for cell in saved]
    assert (home / "lecturekit-course" / name).read_bytes() == LESSONS[name]
    expect(lab.locator(".lk-bar")).not_to_contain_text("failed")


def deck_page(browser, pages, name):
    return opened(browser, pages[0].with_name(name.replace(".ipynb", ".slides.html")))


@pytest.mark.parametrize("name", LESSONS)
def test_a_whole_lecture_from_a_page_with_no_network(browser, pages, name):
    page = deck_page(browser, pages, name)
    lecture(page, name, needs_python=["lk.explore.your_data()"])
    page.context.close()


@pytest.fixture(params=["JupyterLab", "page"])
def deck(request, browser):
    """Lesson 0, in each form."""
    if request.param == "page":
        page = deck_page(browser, request.getfixturevalue("pages"), "00_start_here.ipynb")
    else:
        present(page := request.getfixturevalue("lab"), "00_start_here.ipynb")
    wait_for_deck(page)
    yield page
    if request.param == "page":
        page.context.close()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_stray_clicks_and_keys_break_nothing(deck):
    press(deck, "2", "Enter")
    text = deck.locator(".lk-screen").text_content()
    deck.mouse.click(8, 400)
    deck.locator(SLIDE).locator("p").first.dblclick()
    press(deck, "x", "d", "d", "a", "m", "Enter", "Shift+Enter", "Delete", "b")
    expect(deck.locator(".lk-black")).to_have_count(1)
    press(deck, "PageDown")
    assert place(deck) == [2, 1] and not deck.locator(".lk-black").count()
    press(deck, "PageDown")
    assert place(deck) == [2, 0] and deck.locator(".lk-screen").text_content() == text
    assert not deck.evaluate("window.jupyterapp?.shell.currentWidget.context.model.dirty")


def test_one_key_shows_this_slides_code_and_a_clicker_comes_back(deck):
    press(deck, "6", "Enter", "PageDown")
    here = place(deck)
    for key, back in [("Escape", "PageDown"), ("c", "Escape")]:
        press(deck, key)
        code = deck.locator(".jp-mod-active .cm-content, .lk-code-view pre")
        expect(code).to_contain_text("lk.plot.residuals(line")
        expect(code).to_be_in_viewport()
        press(deck, back)
        expect(deck.locator(SLIDE)).to_be_visible()
        assert place(deck) == here


def test_code_that_is_run_live_has_the_lessons_variables_and_reaches_the_slide(lab, home):
    present(lab, "00_start_here.ipynb")
    wait_for_deck(lab)
    press(lab, "2", "Enter", "c")
    cell = lab.locator(".jp-CodeCell.jp-mod-active")
    cell.locator(".cm-content").fill('lk.ols("dc_output ~ log(wind_speed)", windmill)')
    press(lab, "Control+Enter")
    expect(cell.locator("table")).to_contain_text("log(wind_speed)")
    press(lab, "PageDown")
    expect(lab.locator(SLIDE).locator("table")).to_contain_text("log(wind_speed)")
    name = "00_start_here.ipynb"
    assert (home / "lecturekit-course" / name).read_bytes() == LESSONS[name]
    lab.evaluate("jupyterapp.shell.currentWidget.context.model.dirty = false")


def test_after_a_reload_the_explorer_wakes_in_place(deck):
    press(deck, "4", "Enter")
    deck.reload()
    wait_for_deck(deck)
    assert place(deck) == [4, 0]
    slide = deck.locator(SLIDE)
    before = slide.locator(".lk-sentence").inner_text()
    slide.get_by_role("slider").press("ArrowRight")
    expect(slide.locator(".lk-sentence")).not_to_have_text(before)
    assert place(deck) == [4, 0]  # the arrow was the slider's


def test_slides_are_numbered_and_keys_reach_any_slide_or_the_next_lesson(deck):
    expect(deck.locator(SLIDE).locator("footer")).to_have_text("1 / 7")
    press(deck, "o")
    deck.locator(".lk-menu").get_by_role("button", name="The map").click()
    assert place(deck)[0] == 7
    press(deck, "n")
    expect(deck.locator(SLIDE).locator("h1")).to_contain_text("1. Least squares")
    press(deck, "1", "2", "Enter")
    assert place(deck)[0] == 12


def test_it_prints_one_slide_to_a_sheet(deck):
    sheets = re.findall(rb"/Type\s*/Page\b", deck.pdf(prefer_css_page_size=True))
    assert len(sheets) == deck.locator(".lk-slide").count() == 7


@pytest.mark.usefixtures("no_practice_problems")
def test_an_instructors_crowded_slide_fits_in_both_forms(browser, lab, home, tmp_path):
    words = "## Mine\n\n" + "Many words. " * 30 + r"$$\sum_i \frac{y_i}{w_i}$$" * 2
    plot = "import lecturekit as lk\nlk.plot.diagnostics(lk.ols('flow ~ year', lk.load('nile')))"
    cells = [new_markdown_cell(words), new_code_cell(plot)]
    cells[0].metadata.slideshow = {"slide_type": "slide"}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    for path in [home / "lecturekit-course" / "mine.ipynb", tmp_path / "01_mine.ipynb"]:
        nbformat.write(new_notebook(cells=cells, metadata=kernel), path)
    assert main(["export", str(tmp_path / "out"), "--folder", str(tmp_path)]) == 0
    present(lab, "mine.ipynb")
    for page in [lab, opened(browser, tmp_path / "out" / "01_mine.slides.html")]:
        wait_for_deck(page)
        for part in ["h2", "img"]:
            expect(page.locator(SLIDE).locator(part)).to_be_in_viewport(ratio=1)
        assert_faults(page, "small")


def test_the_walk_would_notice_a_fault(browser, pages):
    page = deck_page(browser, pages, "00_start_here.ipynb")
    page.locator(SLIDE).locator("h1").evaluate("e => e.innerText = 'words $x$ '.repeat(3000)")
    assert_faults(page, "overflows", "raw", "small")


def test_after_the_key_for_code_enter_edits_the_cell_and_letters_are_typed(lab):
    present(lab, "00_start_here.ipynb")
    wait_for_deck(lab)
    count = "jupyterapp.shell.currentWidget.context.model.cells.length"
    before = lab.evaluate(count)
    press(lab, "6", "Enter", "c")
    cell = lab.locator(".jp-CodeCell.jp-mod-active")
    expect(cell).to_be_focused()
    press(lab, "Enter")
    expect(cell.locator(".cm-content")).to_be_focused()
    press(lab, "x")
    expect(cell.locator(".cm-content")).to_contain_text("xlk.plot.residuals")
    assert lab.evaluate(count) == before
    lab.evaluate("jupyterapp.shell.currentWidget.context.model.dirty = false")


SHOWN_AGAIN = [
    ("# Vote\n\nIs $x^2$ large?\n\n- yes\n- no", "Vote"),
    ("## Explore", ""),
    ("import lecturekit as lk\nlk.explore.clump()", "clump"),
    ("## Answer <!-- show: vote --> <!-- show: clump; across = 17.5; up = 3; size = 20 -->", ""),
    ("## Slips <!-- show: gone --> <!-- show: clump; up = 99 --> <!-- show: clump; u = 1 -->", ""),
]


@pytest.mark.usefixtures("no_practice_problems")
def test_a_slide_shows_a_cell_again_and_an_explorer_at_its_setting(
    browser, lab, home, tmp_path, capsys
):
    """That setting is none of those that a page would otherwise offer."""
    cells = []
    for source, tag in SHOWN_AGAIN:
        new, kind = (new_markdown_cell, "slide") if source[0] == "#" else (new_code_cell, "-")
        cells.append(new(source, metadata={"tags": tag.split(), "slideshow": {"slide_type": kind}}))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    for path in [home / "lecturekit-course" / "again.ipynb", tmp_path / "01_mine.ipynb"]:
        nbformat.write(new_notebook(cells=cells, metadata=kernel), path)
    assert main(["export", str(tmp_path / "out"), "--folder", str(tmp_path)]) == 0
    assert "This shows gone, but no cell on a slide has that tag" in capsys.readouterr().out
    explorer = lk.explore.clump()
    opening = explorer.sentence
    explorer.set(across=17.5, up=3, size=20)
    present(lab, "again.ipynb")
    for page in [lab, opened(browser, tmp_path / "out" / "01_mine.slides.html")]:
        wait_for_deck(page)
        press(page, "3", "Enter")
        slide = page.locator(SLIDE)
        expect(slide.locator(".lk-sentence")).to_have_text(explorer.sentence)
        expect(slide.locator("mjx-container, span.MathJax")).to_have_count(1)
        assert_faults(page)
        slide.get_by_role("button", name="Reset").click()
        expect(slide.locator(".lk-sentence")).to_have_text(opening)
        slide.get_by_role("slider").first.press("End")
        press(page, "PageUp")
        expect(slide.locator(".lk-sentence")).to_have_text(opening)
        press(page, "End")
        expect(slide.get_by_role("alert")).to_contain_text(
            ["has the tag gone", "up can't be 99. It takes 0", "It has across, up, size"]
        )
