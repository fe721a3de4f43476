"""From a key press to the new picture in Chromium, beside interactive_output.

Run: python benchmarks/browser.py [EXPLORER ...]
"""

import sys
from base64 import b64encode
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Locator, Page

import lecturekit as lk
from lecturekit.explore.frame import Stage

sys.path.append(str(Path(__file__).resolve().parents[1]))  # for tests.support
from tests.support import driver
from tests.support.every import EXPLORERS

HERE = Path(__file__).resolve().parent
FOLDERS = [str(HERE), str(HERE.parent)]  # for the notebook's imports
EVERY = {name: make for name, make in EXPLORERS.items() if "," not in name}
EVERY["your_data"] = lk.explore.your_data
TARGETS = {("boxcox", "power"): 20, ("weights", "k"): 20}  # and 8 for any other control
# The usual way gets a slider over the same values, whatever the kind of control.
SET_UP = """import sys
sys.path += {folders!r}
import ipywidgets as widgets
import lecturekit as lk
from tests.support.every import EXPLORERS
from explorers import usual_way

explorer = (EXPLORERS | {{"your_data": lk.explore.your_data}})[{name!r}]()
explorer.set(**{start!r})
twins = []
for name in {controls!r}:
    options = list(enumerate(explorer.stops[name].values))
    twin = widgets.SelectionSlider(options=options, value=explorer.values[name])
    twins.append(widgets.VBox([twin, usual_way(explorer, name, twin)]).add_class("usual"))
widgets.VBox([explorer, *twins])
"""
# The simulations are at their largest, and every setting can be drawn.
STARTS = {
    "error_laws": {"n": 200},
    "sandwich": {"n": 500},
    "stabilize": {"family": "binomial: μ(1 − μ/100)"},
    "your_data": {"weights": "1/x", "method": "time: Newey–West errors"},
}
# Each times the next key press, until the frame in which its picture is painted.
WATCH = """(box, isOurs) => {
  const frame = () => new Promise(requestAnimationFrame);
  const before = box.querySelector('img')?.src;
  const pressed = new Promise(done => window.onKey = done);
  const drawn = isOurs && new Promise(done => box.addEventListener('drawn', done, {once: true}));
  window.took = null;
  pressed.then(async start => {
    let image;
    if (isOurs) await drawn;
    else {
      while (!(image = box.querySelector('img')) || image.src === before) await frame();
      await image.decode();
    }
    await frame();
    await new Promise(done => scheduler.postTask(done));  // which runs once that frame is painted
    window.took = performance.now() - start;
  });
}"""
ON_KEY = "addEventListener('keydown', event => window.onKey?.(event.timeStamp), true)"


def press(page: Page, box: Locator, control: Locator, is_ours: bool, step: int) -> float:
    """One step along a control, after the quarter of a second that a hand takes to move."""
    control.scroll_into_view_if_needed()
    control.focus()
    page.bring_to_front()
    page.wait_for_timeout(250)
    kind = control.evaluate("e => e.type ?? 'range'")
    keys = {"checkbox": ["Space"] * 2, "range": ["ArrowLeft", "ArrowRight"]}
    box.evaluate(WATCH, is_ours)
    page.keyboard.press(keys.get(kind, ["ArrowUp", "ArrowDown"])[step > 0])
    return page.wait_for_function("window.took", polling=100, timeout=20_000).json_value()


def walk(place: int, count: int, presses: int = 5) -> list[int]:
    step, steps = 1 if place < count / 2 else -1, []
    for _ in range(presses):
        step = step if 0 <= place + step < count else -step
        place += step
        steps.append(step)
    return steps


def as_page(explorer: lk.explore.Explorer) -> str:
    frames = b64encode(explorer.for_page()).decode()
    script = f'<script type="module">{Stage._esm}\nwakePage()</script>'
    return f'<style>{Stage._css}</style><figure data-frames="{frames}"></figure>{script}'


def compare(lab: Page, home: Path, name: str) -> None:
    explorer = EVERY[name]()
    explorer.set(**STARTS.get(name, {}))
    controls = list(explorer.stops)
    if name == "your_data":
        controls = ["response", "scale", "against", "by", "weights", "form of urban"]
    source = SET_UP.format(
        folders=FOLDERS, name=name, start=STARTS.get(name, {}), controls=controls
    )
    driver.open_notebook(lab, driver.notebook_of(home, source))
    driver.run_notebook(lab)
    pages = [lab]
    if name != "your_data":
        pages.append(lab.context.browser.new_page())
        pages[1].add_init_script(ON_KEY)
        (home / "page.html").write_text(as_page(explorer), "utf-8")
        pages[1].goto((home / "page.html").as_uri())
    for j, control in enumerate(controls):
        k, usual = list(explorer.stops).index(control), lab.locator(".usual").nth(j)
        times = []
        for page in pages:
            stage = page.locator(".lk-stage")
            stage.locator("canvas").wait_for()
            at = stage.evaluate("(e, k) => [e.stage.at[k], e.stage.plan.controls[k].count]", k)
            if explorer.stops[control].kind == "menu":
                at[1] = max(min(at[1], 5), at[0] + 1)  # some last options can't always be drawn
            ours = stage.locator(".lk-control :is(input, select)").nth(k)
            times.append(median([press(page, stage, ours, True, step) for step in walk(*at)]))
            if page is lab:
                handle = usual.locator(".noUi-handle")
                theirs = median([press(lab, usual, handle, False, step) for step in walk(*at)])
        target = TARGETS.get((name, control), 8)
        ratios = "".join(f"{time:8.0f} ms{theirs / time:6.1f}x" for time in times)
        verdict = "" if theirs / max(times) >= target else ", missed"
        print(f"{name + ', ' + control:32}{theirs:6.0f} ms{ratios:36}  (target {target}x{verdict})")
    for page in pages[1:]:
        page.close()


if __name__ == "__main__":
    print(f"{'':32}{'usual way':>9}{'in the notebook':>18}{'on a page':>18}")
    with TemporaryDirectory() as folder, driver.chromium() as browser:
        for name in sys.argv[1:] or EVERY:
            with driver.serve(browser, Path(folder), "start", folder) as lab:
                lab.add_init_script(ON_KEY)
                compare(lab, Path(folder), name)
