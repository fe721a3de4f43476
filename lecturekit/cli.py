"""The `lecturekit` command. Each step imports what it needs, so that --help is quick."""

import argparse
import errno
import sys
from collections.abc import Callable, Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from . import __version__
from .errors import LecturekitError, check_between, listing
from .exercises.folder import OUTLINE, course_folder
from .exercises.outline import Outline, outline_of

Options = argparse.Namespace
FOLDER = "lecturekit-course"
COURSE = "lecturekit-grading"
TIMEOUT = 30
SETTINGS = ["out_of", "answers", "lessons"]  # the options of `grade` that are remembered
STOP = "To stop it, save your work and press Ctrl+C twice here."


def main(arguments: Sequence[str] | None = None) -> int:
    # A console that can't show a folder's name, or a λ, shouldn't stop any command.
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    options = parser().parse_args(arguments)
    # jsonschema does without this if it must, and it would add 1.5 seconds to reading a notebook.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        options.run(options)
    except LecturekitError as error:
        print(f"lecturekit: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        mend = "Name a file or folder that you may use, and close it in any other program."
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            mend = "Make room, and run the same command again. Nothing that was saved is lost."
        where = f"{error.filename}: " if error.filename else ""
        print(f"lecturekit: {where}{error.strerror}. {mend}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nlecturekit: stopped. Run the same command to carry on.", file=sys.stderr)
        return 130
    return 0


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="lecturekit", description="A course on what to do when a linear model fails."
    )
    top.add_argument("--version", action="version", version=f"lecturekit {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[Options], None]) -> Callable[..., object]:
        words = run.__doc__ or ""
        sub = commands.add_parser(run.__name__, help=words.partition("\n")[0], description=words)
        sub.set_defaults(run=run)
        return sub.add_argument

    add = command(start)
    add("folder", nargs="?", default=FOLDER, type=path, metavar="DIR", help=f"default: {FOLDER}")
    add("--from", dest="pack", type=path, metavar="PACK.zip", help="your instructor's course")
    add("--no-launch", action="store_true", help="only copy the files")
    add = command(report)
    add("notebook", type=path, metavar="NOTEBOOK.ipynb")
    where = f"the folder with your lessons (default: this one if it has any, else {FOLDER})"
    add = command(present)
    add("lesson", metavar="LESSON", help="a lesson's number, such as 08, or any notebook's path")
    add("--folder", type=path, help=where)
    add = command(check)
    add("--folder", type=path, help=where)
    add = command(pack)
    add("target", type=path, metavar="PACK.zip", help="the file to write")
    add("--folder", type=path, help=where)
    add = command(export)
    add("target", type=path, metavar="DIR", help="where to write the pages")
    add("--no-solutions", action="store_true", help="leave out the worked solutions")
    add("--stills", action="store_true", help="run no code, and show the explorers as pictures")
    add("--folder", type=path, help=where)

    add = command(assign)
    add("source", type=path, metavar="SOURCE.ipynb", help="the instructor's version")
    add("--roster", type=path, required=True, metavar="FILE", help="the class list")
    add("--remove", action="append", default=[], metavar="ID", help="drop an earlier student")
    add("--encoding", default="utf-8", help="the roster's, if it isn't UTF-8")
    course = {"type": path, "default": COURSE, "metavar": "DIR", "help": f"default: {COURSE}"}
    add("--course", **course)
    add = command(grade)
    add("name", metavar="NAME", help="the assignment: its notebook's name, without .ipynb")
    add("submissions", nargs="?", type=path, metavar="SUBMISSIONS", help="a zip or a folder")
    add("--course", **course)
    each = {"action": "append", "default": [], "metavar": "ID"}
    add("--accept", **each, help="mark work that has a classmate's ID or receipts in it")
    add("--regrade", **each, help="mark this student again, though nothing has changed")
    add("--out-of", type=float, metavar="POINTS", help="scale the totals to upload to this maximum")
    add("--answers", action=argparse.BooleanOptionalAction, help="show right answers in feedback")
    add("--lessons", metavar="URL", help="where your exported pages are, for the feedback's links")
    add(
        "--timeout", type=float, default=TIMEOUT, metavar="SECONDS", help="for a cell (default: 30)"
    )
    add("--no-sandbox", action="store_true", help="run notebooks that lack receipts as you")
    add = command(mark)
    add("--course", **course)
    add = command(quiz)
    add("name", metavar="NAME", help="its title, and its folder's name")
    add("--lessons", nargs="+", default=[], metavar="N", help="draw from these lessons' questions")
    add("--include", nargs="+", default=[], metavar="QUESTION", help="such as 07_ceiling")
    add("--questions", type=int, metavar="COUNT", help="how many in all (default: every one)")
    add("--versions", type=int, default=1, metavar="COUNT", help="default: 1")
    add("--course", **course)
    return top


def path(text: str) -> Path:
    return Path(text).expanduser()


def start(options: Options) -> None:
    """Open the course in JupyterLab.

    The lessons are copied to a working folder, and it opens where you left off. A file with your
    work in it is never overwritten.
    """
    fill(options.folder, options.pack)
    if not options.no_launch:
        from .course import cells, lab, workspace

        notebook, exercise = workspace.left_off(options.folder)
        place = f", at exercise {exercise}" if exercise else ""
        print(f"Opening {notebook.name} in JupyterLab{place}. {STOP}")
        lab.launch(notebook, cells.cell_of(exercise, notebook))


def report(options: Options) -> None:
    """Run a notebook, and write its words and results beside it, as a page with no code."""
    from .course.report import write_report

    print(f"Your report is {write_report(options.notebook).resolve()}")
    print("For a PDF, open it in a browser and print it.")


def present(options: Options) -> None:
    """Open a lesson as slides, and run its code."""
    from .course import lab, workspace

    notebook = path(options.lesson)
    if not (notebook.suffix == ".ipynb" and notebook.is_file()):
        folder = working_folder(options)
        if not has_course(folder):
            fill(folder)
        notebook = workspace.find_lesson(options.lesson, folder)
    print(f"Presenting {notebook.resolve()}. {STOP}")
    lab.present(notebook)


def check(options: Options) -> None:
    """Run a course's lessons, and list what is broken in them."""
    from .course import edition, running

    outline = chosen_course(options)
    editions = edition.editions_of(outline)
    with running.started([*map(running.job_for, editions)], outline.folder) as wait:
        from .course import check, needs

        faults = check.faults_in(outline, editions, wait())
    say(editions, [*needs.needs_left_out(outline, editions), *needs.to_reread(editions)])
    if faults:
        print("\nTo mend:", *faults, sep="\n")
        raise LecturekitError(f"Things to mend: {len(faults)}.")
    print("Nothing is broken.")


def pack(options: Options) -> None:
    """Put a course in one file for students, without your notes, answers or progress."""
    from .course import edition, pack

    outline = chosen_course(options)
    editions = edition.editions_of(outline)
    pack.write_pack(outline, editions, options.target)
    say(editions)
    print("Packing runs no lesson, so run `lecturekit check` if you haven't since your last edit.")
    print(f"Give students {options.target.resolve()}, which has {len(editions)} lessons.")
    print(f'They run: lecturekit start --from "{options.target.name}"')


def export(options: Options) -> None:
    """Write the course as a book of HTML pages and slides, live with no Python or network."""
    from .course import edition, running

    outline = chosen_course(options)
    editions = edition.editions_of(outline)
    jobs = [running.practice_job(outline, editions), *map(running.job_for, editions)]
    solutions = not options.no_solutions
    with running.started([] if options.stills else jobs, outline.folder) as wait:
        from .course import export

        faults = export.write_pages(outline, editions, wait, options.target, solutions)
    say(editions)
    if faults:
        print("\nTo mend:", *faults, sep="\n")
        print(f"The pages are written, but mend these before you publish them: {len(faults)}.")
    print(f"Open {(options.target / export.INDEX).resolve()}")


def assign(options: Options) -> None:
    """Make an assignment's hand-out, with its own data for each student."""
    check_installed()
    from .grading import assign, course, roster

    listed = roster.read_roster(options.roster, options.encoding)
    home = course.Course(options.course)
    folder = assign.assign(options.source, listed, options.remove, home)
    print(f"Hand out the two files in {folder}")
    print(f"Keep the rest of {home.root} private, and back it up.")


def grade(options: Options) -> None:
    """Grade a class's submissions, and write the marks and the feedback.

    Without SUBMISSIONS, it brings the work already handed in up to date.
    """
    check_installed()
    from .grading import course, grade, session

    check_between("--timeout", options.timeout, 0, 86_400, "30")
    if options.out_of is not None:
        check_between("--out-of", options.out_of, 0, 100_000, "100")
    home = course.Course(options.course)
    home.check_assigned()
    hidden = [home.root, options.submissions or home.root, Path.home(), Path.cwd()]
    rules = session.Rules(options.timeout, None if options.no_sandbox else hidden)
    settings = {key: value for key in SETTINGS if (value := vars(options)[key]) is not None}
    name, download = options.name.removesuffix(".ipynb"), options.submissions
    with home.held():
        grade.grade(home, name, rules, download, options.accept, options.regrade, **settings)


def mark(options: Options) -> None:
    """Mark written answers in the browser, one question at a time."""
    check_installed()
    from .grading import course, grade, server, session

    home = course.Course(options.course)
    home.check_assigned()
    rules = session.Rules(TIMEOUT, [home.root, Path.home(), Path.cwd()])
    grade.refresh(home, rules)
    server.serve(home)
    grade.refresh(home, rules)


def quiz(options: Options) -> None:
    """Make a quiz or an exam in many versions: on paper with its key, and for Canvas and Moodle."""
    check_installed()
    from .course.workspace import is_plain_name
    from .exercises.bank.source import bank_in
    from .grading.course import Course
    from .quizzes import drawing, quiz

    if not is_plain_name(options.name) or "/" in options.name:
        raise LecturekitError(f'{options.name!r} can\'t name a folder. Try one such as "Week 3".')
    if not (options.lessons or options.include):
        raise LecturekitError("Say what it is on, as with --lessons 5 8 or --include 07_ceiling.")
    check_between("--versions", options.versions, 0, 1001, "30")
    home = Course(options.course)
    bank = bank_in(home.root)
    named = [name.removesuffix(".md") for name in options.include]
    with home.held():
        secret = f"{home.seed()} {options.name}"
        names = drawing.chosen(bank, options.lessons, named, options.questions, secret)
        questions = drawing.drawn([bank[name] for name in names], options.versions, secret)
        kept = quiz.write_quiz(folder := home.root / "quizzes" / options.name, questions)
    if kept:
        print(f"This differs from the quiz that had that name, which is now in {kept}")
    print(f"Its questions are {listing(names, len(names))}.")
    print(f"The paper, the key and the two uploads are in {folder}")


def check_installed() -> None:
    needed = ["filelock", "sqlalchemy", "threadpoolctl"]
    if missing := [name for name in needed if not find_spec(name)]:
        raise LecturekitError(
            f'This needs {missing[0]}. In the checkout, run: pip install -e ".[grading]"'
        )


def has_course(folder: Path) -> bool:
    return (folder / OUTLINE).is_file() or bool(outline_of(folder).lessons)


def working_folder(options: Options) -> Path:
    return options.folder or (Path() if has_course(Path()) else Path(FOLDER))


def chosen_course(options: Options) -> Outline:
    folder = working_folder(options)
    if not (options.folder or has_course(folder)):
        folder = course_folder()
    print(f"Reading the lessons in {folder.resolve()}")
    return outline_of(folder)


def say(editions: list, more: Iterable[str] = ()) -> None:
    for note in [*(note for edition in editions for note in edition.notes), *more]:
        print(f"Note: {note}")


def fill(folder: Path, pack: Path | None = None) -> None:
    from .course import workspace

    try:
        report = workspace.fill(folder, pack)
    except OSError as error:
        raise LecturekitError(
            f"The course can't be copied to {folder}: {error.strerror}. "
            "Name a folder that you can write to: lecturekit start DIR"
        ) from None
    print(f"Your working folder is {folder.resolve()}")
    print(f"Files added: {len(report.added)}." if report.added else "Nothing was missing.")
    if report.updated:
        print(f"Brought up to date, since they had no work in them: {listing(report.updated)}")
    for name, yours in report.outdated.items():
        why = "" if yours == name else f" It goes with {yours}, which has your changes."
        print(f"{name} has changed in the course since it was copied here.{why}")
    for name in report.foreign:
        print(f"{name} was here already, and differs from the course's file of that name.")
    if report.outdated or report.foreign:
        print("Yours is untouched. To get the new one, rename yours and run this command again.")
