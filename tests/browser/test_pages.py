import pytest

from lecturekit.cli import main


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    assert main(["export", str(folder)]) == 0
    return sorted(folder.glob("*.html"))


def test_exported_pages_render_offline(browser, pages):
    page, problems = browser.new_context(offline=True).new_page(), []
    page.on("requestfailed", lambda request: problems.append(request.url))
    assert len(pages) == 17
    for path in pages:
        page.goto(path.as_uri())
        page.evaluate("new Promise(done => MathJax.Hub.Register.StartupHook('End', done))")
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        text = page.evaluate("""() => {
          document.querySelectorAll('pre, code').forEach(e => e.remove());
          return document.body.innerText;
        }""")
        assert "$" not in text and "\\" not in text, path.name
        assert not page.locator(".noError, .merror, .MathJax_Error").count(), path.name
        assert page.locator(".MathJax").count() or path.name in ("index.html", "data.html")
        assert not set(problems) - {"about:blank"}, path.name
