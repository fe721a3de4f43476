import pytest

from tests.support import driver


@pytest.fixture(scope="module")
def browser(lacking):
    if not driver.CHROMIUM:
        lacking("The browser tests need Chromium, and there is no `chromium` on PATH.")
    with driver.chromium() as running:
        yield running
