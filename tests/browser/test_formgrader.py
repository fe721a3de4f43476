import pytest
from classroom import Class
from driver import serve
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

TRAP = "<img src=x onerror=window.ran=1><script>window.ran=1</script> `$\\href{javascript:1}{x}$"


@pytest.mark.usefixtures("bubblewrap")
def test_a_mark_given_in_the_formgrader_reaches_the_csv(browser, tmp_path):
    group = Class(tmp_path, "transformations", f"id,name\ns0,Ann {TRAP}\n")
    notebook = group.notebook("s0", q9=f"</pre>\n\n{TRAP}")
    notebook.cells[
        1
    ].source += f"\nfrom IPython.display import HTML\nprint({TRAP!r})\nHTML({TRAP!r})"
    notebook.cells.insert(3, new_markdown_cell(TRAP))
    group.hand_in(notebook, "s0.ipynb")
    assert group.grade()["s0"]["status"] == "pending"
    with serve(browser, tmp_path, "mark", "--course", group.course) as page:
        page.route("https://**", lambda route: route.abort())  # nbgrader asks for MathJax
        page.get_by_role("link", name="transformations").click()
        page.wait_for_url("**/gradebook/transformations*")
        page.locator("table").get_by_role("link", name="transformations").click()
        page.get_by_role("link", name="Submission #1").click()
        expect(page.locator(".nbgrader_cell", has=page.locator("#q9"))).to_contain_text(TRAP)
        expect(page.locator("#q1")).to_have_attribute("placeholder", "3")
        with page.expect_response("**/api/grade/*"):
            page.fill("#q9", "3.5")
            page.keyboard.press("Tab")
        assert page.evaluate("window.ran") is None
    assert group.table("canvas")[1]["transformations"] == "22.5"
