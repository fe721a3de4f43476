"""Explorers under a real mouse and keyboard."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.driver import (
    notebook_of,
    open_notebook,
    run_notebook,
    scroll_to,
    serve,
    wait_for_kernel,
)

SLIDERS = [
    ("08_box_cox.ipynb", "At λ = −2.00", "At λ = −1.95"),
    ("09_weighted_least_squares.ipynb", "With k = −1.0", "With k = −0.9"),
]
PIXELS = "canvas => canvas.toDataURL()"


def drag_then_press(page, explorer, at_the_left_end, one_step_on):
    picture, slider = explorer.locator("canvas"), explorer.get_by_role("slider").first
    before = picture.evaluate(PIXELS)
    slider.hover()
    page.mouse.down()
    page.mouse.move(5, slider.bounding_box()["y"] + 9, steps=40)
    expect(explorer).to_contain_text(at_the_left_end)  # before the button is let go
    page.mouse.up()
    dragged = picture.evaluate(PIXELS)
    slider.press("ArrowRight")
    expect(explorer).to_contain_text(one_step_on)
    assert len({before, dragged, picture.evaluate(PIXELS)}) == 3


@pytest.mark.parametrize("name, end, step", SLIDERS)
def test_a_slider_in_the_notebook(browser, tmp_path, name, end, step):
    with serve(browser, tmp_path, "start") as page:
        open_notebook(page, name)
        run_notebook(page)
        drag_then_press(page, scroll_to(page, ".lk-explorer"), end, step)
        assert not page.locator(".lk-deck").count()


SLOW = """import time
import lecturekit as lk
from lecturekit.explore.controls import slider

seen = []

def draw(figure):
    def update(k):
        seen.append(k)
        time.sleep(0.6)
        return f"k is {k}"
    return update

explorer = lk.explore.Explorer("slow", {"k": slider("k", 0, 0, 99, 1)}, draw)
explorer"""
BURST = """slider => {
  for (let k = 1; k <= 50; k++) Object.assign(slider, {value: k}).dispatchEvent(new Event('input'));
}"""


def test_a_burst_of_moves_leaves_no_queue_and_python_knows_where_it_ended(browser, tmp_path):
    name = notebook_of(tmp_path, SLOW, "sorted(set(seen)), explorer.values")
    with serve(browser, tmp_path, "start", tmp_path) as page:
        open_notebook(page, name)
        run_notebook(page)
        page.get_by_role("slider").evaluate(BURST)
        expect(page.locator(".lk-sentence")).to_have_text("k is 50")
        page.locator(".jp-Cell .cm-content").last.press("Control+Enter")
        expect(page.locator(".jp-OutputArea").last).to_contain_text("([0, 1, 50], {'k': 50})")


def test_keys_in_a_menu_choose_an_option_and_leave_the_cell_alone(browser, tmp_path):
    name = notebook_of(tmp_path, "import lecturekit as lk\nlk.explore.your_data()")
    with serve(browser, tmp_path, "start", tmp_path) as page:
        open_notebook(page, name)
        run_notebook(page)
        weights, response = (
            page.get_by_label(re.compile(f"^{x}")) for x in ["weights", "response"]
        )
        weights.press("x")
        expect(page.locator(".lk-details")).to_contain_text("weights='poverty'")
        response.press("ArrowUp")
        expect(page.locator(".lk-details")).not_to_contain_text("murder ~")
        page.keyboard.press("m")
        expect(page.locator(".lk-details")).to_contain_text("murder ~")
        expect(response).to_be_focused()
        assert response.evaluate("e => getComputedStyle(e).outlineStyle") == "solid"
        assert page.locator(".jp-CodeCell").count() == 1
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.get_by_role("button", name="Copy the code").press("Enter")
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        assert "fit = lk.wls('murder ~" in page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize("name", ["08_box_cox.ipynb", "09_weighted_least_squares.ipynb"])
def test_on_a_laptop_an_explorer_that_was_just_run_is_all_in_view(browser, tmp_path, name):
    with serve(browser, tmp_path, "start") as page:
        page.set_viewport_size({"width": 1366, "height": 650})  # what the browser leaves of 768
        open_notebook(page, name)
        still = scroll_to(page, ".jp-RenderedImage:has(.jp-needs-light-background)")
        assert "still picture" in still.evaluate("e => getComputedStyle(e, '::before').content")
        run_notebook(page)
        scroll_to(page, ".lk-stage")
        cell = page.locator(".jp-CodeCell", has_text="lk.explore.").first
        cell.locator(".lk-stage").evaluate("e => e.classList.add('old')")
        cell.locator(".cm-content").press("Shift+Enter")
        stage = cell.locator(".lk-stage:not(.old)")
        for part in [".lk-controls", "canvas", ".lk-sentence"]:
            expect(stage.locator(part)).to_be_in_viewport(ratio=0.99)
        page.wait_for_timeout(1000)
        expect(stage).to_be_in_viewport(ratio=0.99)
        expect(page.locator(".jp-MarkdownCell.jp-mod-active")).not_to_be_in_viewport(ratio=0.3)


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


def upload(page, path):
    explorer = scroll_to(page, ".lk-explorer")
    with page.expect_file_chooser() as chooser:
        explorer.get_by_text("Upload a file").click()
    chooser.value.set_files(path)
    return explorer


def test_an_upload_with_decimal_commas_ends_in_a_fit(browser, tmp_path, electric):
    electric.to_csv(tmp_path / "mine.csv", sep=";", decimal=",", index=False)
    with serve(browser, tmp_path, "start") as page:
        open_notebook(page, "13_your_own_data.ipynb")
        run_notebook(page)
        explorer = upload(page, tmp_path / "mine.csv")
        expect(explorer).to_contain_text("OLS: demand ~ usage")
        expect(explorer).to_contain_text("−0.83130")


def test_a_large_upload_reaches_a_server_that_we_did_not_start(browser, tmp_path, electric):
    # Long labels take the file past Jupyter's 10 MB for a message, and keep the fit quick.
    table = electric.sample(1200, replace=True, random_state=0).assign(remark="x" * 10_000)
    table.to_csv(tmp_path / "mine.csv", index=False)
    name = notebook_of(tmp_path, "import lecturekit as lk\nlk.explore.your_data()")
    options = ["--ip=127.0.0.1", "--allow-root"]
    with serve(browser, tmp_path, *options, program="jupyterlab") as page:
        open_notebook(page, name)
        run_notebook(page)
        explorer = upload(page, tmp_path / "mine.csv")
        expect(explorer).to_contain_text("OLS: demand ~ usage")
        expect(explorer).to_contain_text("1,200 rows")


def test_two_views_agree_and_after_a_restart_they_say_that_they_are_asleep(browser, tmp_path):
    made = "import lecturekit as lk\nexplorer = lk.explore.median_mean()\nexplorer"
    name = notebook_of(tmp_path, made, "explorer")
    with serve(browser, tmp_path, "start", tmp_path) as page:
        page.set_viewport_size({"width": 1280, "height": 1500})
        open_notebook(page, name)
        run_notebook(page)
        sliders, asleep = page.get_by_role("slider"), page.locator(".lk-asleep").first
        expect(sliders).to_have_count(2)
        sliders.first.press("End")
        expect(page.locator(".lk-sentence")).to_contain_text(["With σ = 1.50"] * 2)
        assert sliders.first.input_value() == sliders.last.input_value()
        page.wait_for_timeout(2500)
        expect(asleep).to_be_hidden()
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        sliders.first.press("Home")
        expect(asleep).to_be_visible()
