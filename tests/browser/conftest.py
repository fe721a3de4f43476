import pytest
from filelock import FileLock

from lecturekit.cli import main
from tests.support import driver


@pytest.fixture(scope="module")
def browser(lacking):
    if not driver.CHROMIUM:
        lacking("The browser tests need Chromium, and there is no `chromium` on PATH.")
    with driver.chromium() as running:
        yield running


@pytest.fixture(scope="session")
def pages(tmp_path_factory, worker_id):
    """Exported once, by whichever worker first needs them."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "pages"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            assert main(["export", str(folder)]) == 0
    return sorted(path for path in folder.glob("*.html") if ".slides" not in path.name)
