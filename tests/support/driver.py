"""The real command, served to a real browser. The benchmark of key presses uses this too."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import Error, expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE = 120_000  # ms. Only a broken run waits this long.
expect.set_options(timeout=PATIENCE)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@contextmanager
def serve(browser, home, *arguments, program="lecturekit"):
    """Run `lecturekit ARGUMENTS` as a user whose settings are in `home`, and open its link."""
    kinds = ["CONFIG", "DATA", "RUNTIME"]
    private = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in kinds} | {"BROWSER": "false"}
    (home / "CONFIG").mkdir(exist_ok=True)
    (home / "CONFIG" / "jupyter_server_config.json").write_bytes(
        b'{"ServerApp": {"open_browser": false}}'
    )
    with (home / "log").open("wb") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", program, *map(str, arguments)],
            **{"cwd": home, "env": os.environ | private},
            **{"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log},
        )
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(PATIENCE)
    page.server = server
    try:
        visit(page, home / "log")
        yield page
    finally:
        page.close()
        server.terminate()
        server.wait()


def visit(page, log):
    for _ in range(PATIENCE // 200):
        time.sleep(0.2)
        if link := re.search(rb"http://127.0.0.1:\d+\S*\?token=\w+", log.read_bytes()):
            try:
                return page.goto(link[0].decode())
            except Error:  # the link is printed just before the server listens
                continue
    raise AssertionError(log.read_text("utf-8"))


def open_notebook(page, name):
    page.goto(f"http://{urlsplit(page.url).netloc}/lab/tree/{name}?reset")


def wait_for_kernel(page):
    """The toolbar's circle is no guide: it says idle before there is a kernel at all."""
    expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")


def run_notebook(page):
    wait_for_kernel(page)
    page.click(".lm-MenuBar-itemLabel:text-is('Run')")
    page.click(".lm-Menu-itemLabel:text-is('Run All Cells')")
    page.wait_for_selector(".lk-explorer", state="attached")
    expect(page.locator(".jp-InputPrompt", has_text="[*]")).to_have_count(0)
    wait_for_kernel(page)


def scroll_to(page, selector):
    """JupyterLab may leave a cell undrawn until it is near the screen."""
    scroller, target = page.locator(".jp-WindowedPanel-outer:visible"), page.locator(selector).first
    for y in range(0, 40_000, 500):
        scroller.evaluate("(e, y) => e.scrollTop = y", y)
        page.wait_for_timeout(100)
        if target.is_visible():
            target.evaluate("e => e.scrollIntoView()")
            return target
    raise AssertionError(f"{selector} is nowhere in the notebook")


def wait_for_deck(page):
    """In JupyterLab it has run the lesson. On a page it has laid out its mathematics."""
    if page.url.startswith("file:"):
        page.evaluate("new Promise(done => MathJax.Hub.Register.StartupHook('End', done))")
    else:
        page.wait_for_selector(".lk-awake")


def notebook_of(folder, *sources):
    """A notebook of these code cells, by its name."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "mine.ipynb")
    return "mine.ipynb"


def opened(browser, path, **options):
    """An exported page, with no network, once its mathematics is laid out."""

    def fail(error):
        raise AssertionError(error)

    page = browser.new_context(offline=True, **options).new_page()
    page.on("pageerror", fail)
    page.goto(path.as_uri())
    page.evaluate("new Promise(done => MathJax.Hub.Register.StartupHook('End', done))")
    return page
