"""From a press of "Another problem" to the painted picture, in JupyterLab.

Run: python benchmarks/practice.py
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1]))  # for tests.support
from tests.support import driver

PROBLEMS = 100
TIMED = """button => new Promise(done => {
  const start = performance.now();
  const wait = () => button.isConnected ? requestAnimationFrame(wait)
    : requestAnimationFrame(() => done(performance.now() - start));
  button.click();
  wait();
})"""

with TemporaryDirectory() as home, driver.chromium() as browser:
    name = driver.notebook_of(Path(home), "import lecturekit as lk\nlk.practice()")
    with driver.serve(browser, Path(home), "start", home) as page:
        driver.open_notebook(page, name)
        driver.run_notebook(page)
        desk, times = page.locator(".lk-practice"), []
        for _ in range(PROBLEMS):
            for _ in range(2 if desk.get_by_role("checkbox").count() else 1):
                desk.locator("fieldset:enabled button").last.click()
            times.append(desk.get_by_role("button", name="Another problem").evaluate(TIMED))
print(f"{PROBLEMS} problems: median {np.median(times):.0f} ms, slowest {max(times):.0f} ms")
