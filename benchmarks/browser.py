"""From a key press to the new picture in Chromium, beside interactive_output.

Run: python benchmarks/browser.py
"""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat
from playwright.sync_api import Locator, Page

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "tests" / "browser"))
import driver  # noqa: E402

SET_UP = f"""import sys
sys.path.append({str(HERE)!r})
import ipywidgets as widgets
from explorers import usual_way
import lecturekit as lk

fit = lk.ols("demand ~ usage", lk.load("electric"))

def pair(explorer, name):
    ours = explorer.controls[name]
    twin = widgets.FloatSlider(ours.value, min=ours.min, max=ours.max, step=ours.step)
    usual = widgets.VBox([twin, usual_way(explorer, name, twin)])
    return widgets.HBox([explorer.add_class(name), usual.add_class(name + "-usual")])
"""
# Times the next key press, until a picture with another source has been decoded and painted.
WATCH = """box => {
  const before = box.querySelector('img').src;
  window.took = new Promise(done => addEventListener('keydown', async event => {
    const frame = () => new Promise(requestAnimationFrame);
    let image;
    while (!(image = box.querySelector('img')) || image.src === before) await frame();
    await image.decode();
    await frame();
    done(performance.now() - event.timeStamp);
  }, {once: true, capture: true}));
}"""


def press(page: Page, box: Locator) -> float:
    box.evaluate(WATCH)
    box.locator(".noUi-handle").first.press("ArrowRight")
    took = page.evaluate("window.took")
    page.wait_for_timeout(200)
    return took


if __name__ == "__main__":
    with TemporaryDirectory() as name, driver.chromium() as browser:
        home = Path(name)
        for explorer, control in [("boxcox", "power"), ("weights", "k")]:
            cell = nbformat.v4.new_code_cell(
                f"{SET_UP}pair(lk.explore.{explorer}(fit), {control!r})"
            )
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            nbformat.write(
                nbformat.v4.new_notebook(cells=[cell], metadata=kernel), home / "b.ipynb"
            )
            with driver.serve(browser, home, "start", home) as page:
                driver.open_notebook(page, "b.ipynb")
                driver.run_notebook(page)
                boxes = [page.locator(f".{control}"), page.locator(f".{control}-usual")]
                times = [[press(page, box) for box in boxes] for _ in range(16)]
            ours, theirs = map(median, zip(*times[1:], strict=True))
            print(f"{explorer:10}{ours:6.0f} ms{theirs:6.0f} ms{theirs / ours:6.1f}x  (target 4x)")
