"""Explorers under a real mouse and keyboard."""

import pytest
from driver import advance, open_notebook, run_deck, run_notebook, scroll_to, serve, wait_for_kernel
from playwright.sync_api import expect

SLIDERS = [
    ("08_box_cox.ipynb", "At λ = −2.00", "At λ = −1.95"),
    ("09_weighted_least_squares.ipynb", "With k = −1.0", "With k = −0.9"),
]
PIXELS = """async image => {
  await image.decode();
  return [...new Uint8Array(await (await fetch(image.src)).arrayBuffer())].join();
}"""


def drag_then_press(page, explorer, at_the_left_end, one_step_on):
    picture, handle = explorer.locator("img"), explorer.locator(".noUi-handle").first
    before = picture.evaluate(PIXELS)
    handle.hover()
    page.mouse.down()
    page.mouse.move(5, handle.bounding_box()["y"], steps=40)
    expect(explorer).to_contain_text(at_the_left_end)  # before the button is let go
    page.mouse.up()
    dragged = picture.evaluate(PIXELS)
    handle.press("ArrowRight")
    expect(explorer).to_contain_text(one_step_on)
    expect(explorer).to_be_visible()  # the key moved the slider, and not the slides
    assert len({before, dragged, picture.evaluate(PIXELS)}) == 3


@pytest.mark.parametrize("name, end, step", SLIDERS)
def test_a_slider_on_a_slide_and_then_in_the_notebook(browser, tmp_path, name, end, step):
    with serve(browser, tmp_path, "present", name[:2]) as page:
        run_deck(page)
        explorer = page.locator(".jp-deck-mod-onscreen .lk-explorer")
        while not explorer.count():
            advance(page)
        drag_then_press(page, explorer, end, step)
        explorer.get_by_role("button", name="Reset").press("Enter")
        expect(explorer).not_to_contain_text(step)
        explorer.locator("img").click()
        page.keyboard.press("PageDown")  # as a clicker does
        expect(explorer).to_have_count(0)
    with serve(browser, tmp_path, "start") as page:
        open_notebook(page, name)
        run_notebook(page)
        drag_then_press(page, scroll_to(page, ".lk-explorer"), end, step)
        assert not page.locator(".jp-Deck").count()


BURST = """explorer => {
  window.frames_shown = 0;
  new MutationObserver(changes => window.frames_shown += changes.length)
    .observe(explorer.querySelector('img'), {attributeFilter: ['src']});
  const handle = explorer.querySelector('.noUi-handle');
  for (let i = 0; i < 50; i++)
    handle.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowLeft'}));
}"""


def test_a_burst_of_moves_leaves_no_queue_of_frames(browser, tmp_path):
    with serve(browser, tmp_path, "present", "08") as page:
        run_deck(page)
        explorer = page.locator(".lk-explorer").first
        explorer.evaluate(BURST)
        expect(explorer).to_contain_text("At λ = −1.50")
        assert 1 <= page.evaluate("window.frames_shown") <= 3


def test_the_driver_waits_for_a_kernel_that_is_slow_to_start(browser, tmp_path):
    def hold_back(route):
        if route.request.method == "POST":
            page.wait_for_timeout(3000)
        route.continue_()

    with serve(browser, tmp_path, "start") as page:
        page.route("**/api/sessions?*", hold_back)
        open_notebook(page, "08_box_cox.ipynb")
        wait_for_kernel(page)
        assert "Python" in page.locator(".jp-Toolbar-kernelName").text_content()


def test_an_upload_with_decimal_commas_ends_in_a_fit(browser, tmp_path, electric):
    electric.to_csv(tmp_path / "mine.csv", sep=";", decimal=",", index=False)
    with serve(browser, tmp_path, "start") as page:
        open_notebook(page, "13_your_own_data.ipynb")
        run_notebook(page)
        explorer = scroll_to(page, ".lk-explorer")
        with page.expect_file_chooser() as chooser:
            explorer.get_by_text("Upload a file").click()
        chooser.value.set_files(tmp_path / "mine.csv")
        expect(explorer).to_contain_text("OLS: demand ~ usage")
        expect(explorer).to_contain_text("-0.83130")
