"""Which working folder a notebook is in, and so where its keys and the student's progress are."""

import sys
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

RECORD = ".lecturekit.json"
KEYS_FOLDER = "keys"
QUESTIONS = "questions"
OUTLINE = "course.toml"
PACK = ".lecturekit-pack.zip"  # the one that the folder was last started from
CACHE = ".lecturekit-cache"


def working_folder() -> Path | None:
    """The nearest one at or above the notebook, even if the student has since changed directory."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    for start in [Path(), Path(getattr(shell, "starting_dir", ""))]:
        with suppress(OSError):
            here = start.resolve()
            for folder in [here, *here.parents]:
                for mark in marks(folder):
                    # Keys are code, so take none from a folder above that someone else set up.
                    if folder == here or mark.stat().st_uid == here.stat().st_uid:
                        return folder
    return None


def marks(folder: Path) -> list[Path]:
    """Either will do, since a hidden file is easily lost when a folder is passed on."""
    return [*folder.glob(RECORD), *folder.glob(f"{KEYS_FOLDER}/[0-9][0-9].md")]


def course_folder() -> Path:
    """The lessons and keys as they were installed."""
    return Path(str(files("lecturekit.notebooks")))
