import shutil

import nbformat
from playwright.sync_api import expect

from tests.support.classroom import Class
from tests.support.driver import open_notebook, serve, wait_for_kernel


def choose(page, menu, item):
    page.click(f".lm-MenuBar-itemLabel:text-is('{menu}')")
    page.click(f".lm-Menu-itemLabel:text-is('{item}')")


def test_what_jupyterlab_saves_is_marked_as_the_last_cell_says(browser, tmp_path, no_sandbox):
    group = Class(tmp_path, "weights", "id,name\ns0,Ann Lee\n")
    folder = shutil.copytree(group.release, tmp_path / "work")
    cells = group.answers("s0") | {"family_name": 'family_name = "Lee"'}
    cells["q4_answer"] += "\ntomorrow = [92, 120]"
    nbformat.write(group.notebook("s0", **cells), path := folder / "mine.ipynb")
    with serve(browser, tmp_path, "start", folder) as page:
        open_notebook(page, "mine.ipynb")
        wait_for_kernel(page)
        choose(page, "Run", "Run All Cells")
        expect(page.locator(".jp-Notebook:visible")).to_contain_text("Look again at q4.")
        wait_for_kernel(page)
        with page.expect_response(
            lambda reply: reply.request.method == "PUT" and "mine" in reply.url
        ):
            choose(page, "File", "Save Notebook")
    group.hand_in(nbformat.read(path, 4), "s0.ipynb")
    assert [(row["so far"], row["notes"]) for row in group.grade().values()] == [("17", "")]
