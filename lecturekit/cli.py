"""The `lecturekit` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from . import lab, workspace
from .errors import LecturekitError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="lecturekit", description="A course on what to do when a linear model fails."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    command = commands.add_parser(
        "start",
        help="open the course in JupyterLab",
        description="Copy the lessons and data to a working folder and open JupyterLab there. "
        "Files already in the folder are never overwritten.",
    )
    command.add_argument(
        "folder",
        nargs="?",
        default="lecturekit-course",
        metavar="DIR",
        help="the working folder (default: %(default)s)",
    )
    command.add_argument("--no-launch", action="store_true", help="only copy the files")
    command.set_defaults(run=start)
    options = parser.parse_args(arguments)
    # A console that can't show a folder's name shouldn't stop the course from opening.
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        options.run(options)
    except LecturekitError as error:
        print(f"lecturekit: {error}", file=sys.stderr)
        return 1
    return 0


def start(options: argparse.Namespace) -> None:
    folder = Path(options.folder).expanduser()
    try:
        report = workspace.fill(folder)
    except OSError as error:
        raise LecturekitError(
            f"The course can't be copied to {folder}: {error.strerror}. "
            "Name a folder that you can write to: lecturekit start DIR"
        ) from None
    print(f"Your working folder is {folder.resolve()}")
    print(f"Files added: {len(report.added)}." if report.added else "Nothing was missing.")
    for name in report.outdated:
        print(f"{name} has changed in the course since it was copied here.")
    for name in report.foreign:
        print(f"{name} was here already, and differs from the course's file of that name.")
    if report.outdated or report.foreign:
        print("Yours is untouched. To get the new one, rename yours and run this command again.")
    if not options.no_launch:
        print("Opening JupyterLab. To stop it, save your work and press Ctrl+C twice here.")
        lab.launch(folder, workspace.FIRST_LESSON)
