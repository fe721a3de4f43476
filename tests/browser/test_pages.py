import re

import pytest
from playwright.sync_api import expect

from lecturekit.course import workspace
from lecturekit.course.report import write_report
from tests.support.driver import opened

# Whatever is wider than its box must scroll there, with a shadow to say so.
CUT_OFF = """() => [...document.querySelectorAll('main *')].filter(e => {
  if (e.getBoundingClientRect().right <= innerWidth) return false;
  if (e.closest('.MJX_Assistive_MathML')) return false;  // which only a screen reader is given
  const box = e.closest('div.output, figure') ?? e.parentElement.closest('.MathJax_Display, table');
  const style = box && getComputedStyle(box);
  return !(style?.overflowX === 'auto' && style.backgroundImage.includes('gradient'));
}).map(e => e.textContent.slice(0, 60))"""


SMALLEST_FIGURE = """() => Math.min(1, ...[...document.querySelectorAll('figure > img')].map(
  e => e.offsetWidth / e.getAttribute('width')))"""


def test_every_page_renders_offline_and_on_a_phone_is_whole_or_plainly_scrollable(browser, pages):
    phone = browser.new_context(offline=True, viewport={"width": 360, "height": 700})
    page, problems = phone.new_page(), []
    page.on("requestfailed", lambda request: problems.append(request.url))
    lessons = {path.stem for path in workspace.course_folder().glob("*.ipynb")}
    assert {path.stem for path in pages} == lessons | {
        "index",
        "search",
        "glossary",
        "data",
        "practice",
    }
    for path in pages:
        page.goto(path.as_uri())
        page.evaluate("new Promise(done => MathJax.Hub.Register.StartupHook('End', done))")
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert not page.evaluate(CUT_OFF), path.name
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
        assert page.evaluate(SMALLEST_FIGURE) > 0.7, path.name
        text = page.evaluate("""() => {
          document.querySelectorAll('pre, code').forEach(e => e.remove());
          return document.body.innerText;
        }""")
        assert "$" not in text and "\\" not in text, path.name
        assert not page.locator(".noError, .merror, .MathJax_Error").count(), path.name
        assert page.locator(".MathJax").count() or path.stem in (
            "index",
            "search",
            "data",
            "practice",
        )
        assert not set(problems) - {"about:blank"}, path.name


PIXELS = "canvas => canvas.toDataURL()"


@pytest.mark.parametrize("lesson", [*range(13), *range(14, 18)])
def test_every_control_of_every_explorer_works_offline(browser, pages, lesson):
    page = opened(browser, pages[lesson])
    assert pages[lesson].stat().st_size < 2_000_000
    expect(page.locator(".lk-stage canvas")).to_have_count(2 if lesson == 8 else 1)
    for stage in page.locator(".lk-stage").all():
        canvas, reset = stage.locator("canvas"), stage.get_by_role("button", name="Reset")
        start = canvas.evaluate(PIXELS)
        for control in stage.locator("input, select").all():
            seen = {start}
            for key in (
                ["Space"] if control.get_attribute("type") == "checkbox" else ["End", "Home"]
            ):
                control.press(key)
                seen.add(canvas.evaluate(PIXELS))
            assert len(seen) > 1
            reset.click()
            assert canvas.evaluate(PIXELS) == start
        assert stage.evaluate(
            "e => e.stage.frames.size === e.stage.plan.controls.reduce((n, c) => n * c.count, 1)"
        )


def test_the_button_for_the_best_lambda_goes_to_the_peak(browser, pages):
    stage = opened(browser, pages[8]).locator(".lk-stage").nth(1)
    stage.get_by_role("button", name="best λ").click()
    expect(stage).to_contain_text("At λ = −0.37 the log-likelihood is 0.00 below its peak")


def test_the_page_for_your_own_file_says_how_to_get_python(browser, pages):
    page = opened(browser, pages[13])
    expect(page.locator("figcaption")).to_contain_text("so it needs Python")
    expect(page.locator("figcaption")).to_contain_text("lecturekit start")


def test_the_projects_outline_prints_within_the_two_pages_that_its_rubric_allows(browser, folder):
    page = browser.new_page()
    page.goto(write_report(folder / "project/report.ipynb").as_uri())
    for paper in ["A4", "Letter"]:
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 2
    page.close()
