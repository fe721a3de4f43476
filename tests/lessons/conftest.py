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
    """The saved output of the one cell that has this code, or its lines that start so."""

    def of(number, code, start):
        (path,) = FOLDER.glob(f"{number:02}_*.ipynb")
        cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        found = [cell for cell in cells if code in cell.source]
        assert len(found) == 1, f"{len(found)} cells of {path.name} have {code!r}"
        (cell,) = found
        text = "\n".join(o.get("text") or o.data["text/plain"] for o in cell.outputs)
        return "\n".join(line for line in text.splitlines() if line.startswith(start))

    return of
