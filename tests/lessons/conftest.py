from pathlib import Path

import nbformat
import pytest

FOLDER = Path(__file__).parents[2] / "notebooks"


@pytest.fixture(params=sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture
def cells(path):
    return nbformat.read(path, as_version=4).cells


@pytest.fixture
def printed():
    """All the text that a lesson's cells were saved with."""

    def of(number):
        (path,) = FOLDER.glob(f"{number:02}_*.ipynb")
        outputs = [o for cell in nbformat.read(path, 4).cells for o in cell.get("outputs", [])]
        return "\n".join(o.get("text") or o.data["text/plain"] for o in outputs)

    return of
