import os

import driver
import pytest


@pytest.fixture(scope="module")
def browser():
    if not driver.CHROMIUM:
        stop = pytest.fail if os.environ.get("LECTUREKIT_SKIP_NOTHING") else pytest.skip
        stop("The browser tests need Chromium, and there is no `chromium` on PATH.")
    with driver.chromium() as running:
        yield running
