"""A student alone with JupyterLab: exercises, coming back, and practice."""

import nbformat
from playwright.sync_api import expect

from lecturekit.exercises import keyfile, log
from tests.support.driver import (
    notebook_of,
    open_notebook,
    run_notebook,
    scroll_to,
    serve,
    wait_for_kernel,
)

LESSON = "09_weighted_least_squares.ipynb"
SECRETS = ["Set the derivative", "estimate = np.average", "The answer is 11"]  # of exercise 9.1


def run_in(cell, source):
    cell.locator(".cm-content").fill(source)
    cell.locator(".cm-content").press("Control+Enter")
    return cell.locator(".jp-OutputArea")


def answer_cell(page, name="9.1"):
    place = scroll_to(page, f""".jp-CodeCell:has-text('lk.check("{name}"')""")
    index = place.get_attribute("data-windowed-list-index")
    return page.locator(f'.jp-CodeCell[data-windowed-list-index="{index}"]')


def expect_words(element, pseudo, words):
    """Words that a style sheet puts there."""
    says = f"e => getComputedStyle(e, '{pseudo}').content.includes('{words}')"
    element.page.wait_for_function(says, arg=element.element_handle())


def expect_in_view(desk):
    for part in [desk.locator(".lk-picture"), desk.locator("fieldset:enabled")]:
        expect(part).to_be_in_viewport(ratio=0.99)


def test_nothing_gives_an_answer_until_it_is_asked_for(browser, tmp_path):
    entry = keyfile.find("9.1", None)
    assert all(secret in entry.hint + entry.solution for secret in SECRETS)
    with serve(browser, tmp_path, "start") as page:
        open_notebook(page, LESSON)
        wait_for_kernel(page)
        cell = answer_cell(page)
        cell.locator(".cm-content").press("Control+Enter")  # on a fresh kernel
        expect(cell).to_contain_text("NameError")
        cell.locator(".cm-content").click()
        for _ in range(8):
            page.keyboard.press("ArrowDown")
            assert not [secret for secret in SECRETS if secret in page.content()]
        page.keyboard.press("Escape")
        page.keyboard.press("Control+f")
        search, count = page.get_by_placeholder("Find"), ".jp-DocumentSearch-index-counter"
        for secret in SECRETS:
            search.fill("laboratories")
            expect(page.locator(count)).not_to_have_text("-/-")
            search.fill(secret)
            expect(page.locator(count)).to_have_text("-/-")
        page.keyboard.press("Escape")

        cell = answer_cell(page)
        hint = run_in(cell, 'import lecturekit as lk\nlk.hint("9.1")')
        expect(hint.locator("mjx-container")).to_have_count(1)
        hint.get_by_text("Hint for exercise 9.1").dblclick()
        expect(hint).to_contain_text(SECRETS[0])
        assert not [secret for secret in SECRETS[1:] if secret in page.content()]
        solution = run_in(cell, 'lk.solution("9.1")')
        expect(solution).to_contain_text(SECRETS[2])
        expect(solution).not_to_contain_text("$")


def test_coming_back_opens_the_last_exercise_and_says_how_to_make_it_run(browser, folder, tmp_path):
    log.record(folder, "9.3", "wrong")
    with serve(browser, tmp_path, "start", folder) as page:
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        expect(page.get_by_role("heading", name="Exercise 9.3")).to_be_in_viewport()
        wait_for_kernel(page)
        assert not page.locator(".Toastify__toast").count()
        assert not [url for url in asked if "/api/news" in url or "/api/update" in url]

        cell = answer_cell(page, "9.3")
        source = 'len(w)\nlk.check("9.3", ...)'
        output = run_in(cell, source).locator(".jp-OutputArea-output")
        expect(output).to_contain_text("NameError")
        expect_words(output, "::after", advice := "Run All Above Selected Cell")
        page.click(".lm-MenuBar-itemLabel:text-is('Run')")
        page.click(f".lm-Menu-itemLabel:text-is('{advice}')")
        expect(run_in(cell, source)).to_contain_text("Not answered yet.")
        assert not page.locator(".lk-forgotten").count() and len(log.events(folder)) == 1


def test_practice_by_keyboard_is_marked_remembered_and_dealt_again(browser, folder, tmp_path):
    name = notebook_of(folder, 'import lecturekit as lk\nlk.practice(4, "diagnosis")')
    with serve(browser, tmp_path, "start", folder) as page:
        open_notebook(page, name)
        run_notebook(page)
        desk = page.locator(".lk-practice")
        for words in ["Rows from one site", "x and z are nearly"]:
            desk.get_by_label(words).press("Space")
        desk.get_by_role("button", name="That is my answer").press("Enter")
        expect(desk).not_to_contain_text("diagnosis is")  # until the remedy is chosen too
        desk.get_by_label("Drop z").press("Space")
        desk.locator("fieldset").last.get_by_role("button").press("Enter")
        expect(desk.get_by_text("Your diagnosis is right.")).to_be_in_viewport()
        expect(desk).to_contain_text("Your remedy isn't the right one.")
        expect(desk.locator(".lk-interval")).to_have_count(3)
        said = [(event.name, event.what) for event in log.events(folder)]
        assert said.count(("practice groups", "right")) == 1
        assert said.count(("practice collinear", "wrong")) == 1

        page.keyboard.press("Enter")
        expect(desk).not_to_contain_text("Problem 4.")
        expect(desk.locator("fieldset")).to_have_count(1)
        with page.expect_response(
            lambda reply: reply.request.method == "PUT" and name in reply.url
        ):
            page.keyboard.press("Control+s")
    (output,) = nbformat.read(folder / name, 4).cells[0].outputs
    assert list(output.data) == ["text/plain"]  # so it can't reopen as a broken widget


def test_practice_fits_a_laptop_survives_double_clicks_and_says_when_it_is_asleep(
    browser, folder, tmp_path
):
    calls = ['lk.practice(4, "diagnosis")', 'lk.practice(3, "lineup")', "lk.practice(1, lesson=8)"]
    name = notebook_of(folder, *(f"import lecturekit as lk\n{call}" for call in calls))
    with serve(browser, tmp_path, "start", folder) as page:
        page.set_viewport_size({"width": 1366, "height": 650})  # 768, less the browser's own bars
        open_notebook(page, name)
        wait_for_kernel(page)
        cells, desks = page.locator(".cm-content"), page.locator(".lk-practice")
        cells.nth(0).press("Shift+Enter")
        expect_in_view(desk := desks.first)
        desk.get_by_role("button", name="Nothing is wrong").click()
        expect_in_view(desk)
        for target in [desk.get_by_text("Drop z"), desk.get_by_text("Leave the fit")]:
            target.hover()  # wherever the second click of a double click may land
            page.mouse.down(click_count=2)
            page.mouse.up(click_count=2)
        assert not desk.locator(":checked").count() and target.is_enabled()
        cells.nth(1).press("Shift+Enter")
        expect_in_view(desks.nth(1))
        cells.nth(2).press("Shift+Enter")
        expect(row := page.locator(".lk-asking")).to_be_visible()

        desk.hover()
        page.wait_for_timeout(2000)
        expect(asleep := desk.get_by_text("this problem is asleep")).to_be_hidden()
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        expect_words(row, "::before", "is asleep")
        row.hover()
        desk.hover()
        expect(asleep).to_be_in_viewport()
