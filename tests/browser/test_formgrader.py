import re
from urllib.parse import urlsplit

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from lecturekit.grading import sandbox
from tests.support.classroom import Class, at
from tests.support.driver import serve

TRAP = "<img src=x onerror=window.ran=1><script>window.ran=1</script> `$\\href{javascript:1}{x}$"
PROMPT = re.compile("Type any comments")


@pytest.fixture(scope="module")
def group(tmp_path_factory):
    """Made once, since it runs two notebooks. Only one test may give it marks."""
    (home := tmp_path_factory.mktemp("marking") / "a%20b?c").mkdir()
    group = Class(home, "transformations", f"id,name\ns0,Ann {TRAP}\ns1,Bo\n")
    for student in ["s0", "s1"]:
        notebook = group.notebook(student, q9=f"</pre>\n\n{TRAP}")
        shout = f"from IPython.display import HTML\nprint({TRAP!r})\nHTML({TRAP!r})"
        added = [shout, "lk.plot.diagnostics(model)"]
        notebook.cells[at(notebook, "q6_prompt") : 0] = map(new_code_cell, added)
        notebook.cells.insert(3, new_markdown_cell(TRAP))
        group.hand_in(group.in_jupyter(notebook), f"{student}.ipynb")
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr(sandbox, "available", lambda: False)
        assert group.grade()["s0"]["status"] == "pending"
    return group


def open_first(page):
    page.get_by_role("link", name="transformations").click()
    page.wait_for_url("**/gradebook/transformations*")
    page.locator("table").get_by_role("link", name="transformations").click()
    page.get_by_role("link", name="Submission #1").click()
    expect(page.locator("#q1")).to_have_attribute("placeholder", "3")


def test_what_is_typed_is_saved_however_the_page_is_left(browser, group):
    with serve(browser, group.home, "mark", "--course", group.course) as page:
        open_first(page)
        for box, text, leave in [
            ("#q9", "3.5", lambda: page.keyboard.press("Control+.")),
            ("#q9-comment", "Well put.", lambda: page.keyboard.press("Control+,")),
            ("#q9-comment", "Too long.", lambda: page.click("li.next a")),
            ("#q9", "2", page.reload),
        ]:
            expect(page.locator("#q1")).to_have_attribute("placeholder", "3")
            expect(page.locator("#q9-comment")).to_have_attribute("placeholder", PROMPT)
            page.wait_for_function("MathJax.loaded")  # which moves the focus
            page.click(box)
            page.keyboard.type(text)
            with page.expect_navigation():
                leave()
        expect(page.locator("#q1")).to_have_attribute("placeholder", "3")
    assert sorted(row["transformations"] for row in group.table("canvas")[1:]) == ["21", "22.5"]
    pages = {row["total"]: group.feedback(row["id"]) for row in group.table("report")}
    assert "Too long." in pages["22.5"] and "Well put." in pages["21"]


def test_the_formgrader_runs_nothing_and_needs_no_network(browser, group):
    with serve(browser, group.home, "mark", "--course", group.course) as page:
        hosts = set()
        page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        page.route("https://**", lambda route: route.abort())
        open_first(page)
        for is_first in [True, False]:  # they come in a random order, and one has the odd name
            expect(page.locator(".nbgrader_cell", has=page.locator("#q9"))).to_contain_text(TRAP)
            expect(page.locator(".MathJax").first).to_be_visible()
            page.wait_for_function("MathJax.loaded")
            assert page.locator("pre .MathJax, nav .MathJax").count() == 0
            assert page.evaluate("window.ran") is None
            if is_first:
                with page.expect_navigation():
                    page.click("li.next a")
        assert page.get_by_alt_text("the student's figure").evaluate("e => e.naturalWidth") > 100
        assert page.evaluate("window.ran") is None and hosts <= {"127.0.0.1", None}
        assert page.locator(".live-notebook a[href]").count() == 0

        def status(method, path):
            call = """([method, path]) => fetch(path, {method,
                headers: {"X-CSRFToken": getCookie("_xsrf")}}).then(reply => reply.status)"""
            return page.evaluate(call, [method, path])

        assert status("GET", "/formgrader/api/status") == 200
        for method, path in [
            ("POST", "/formgrader/api/submission/transformations/s0/autograde"),
            ("POST", "/api/kernels"),
            ("GET", "/api/contents"),
            ("GET", "/lab"),
        ]:
            assert status(method, path) == 404, path
