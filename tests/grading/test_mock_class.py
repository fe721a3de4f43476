"""One class, whose notebooks are mostly run in Jupyter's own kernel, and handed in through Canvas.

It is graded first as on Windows, with no sandbox, and then with one. The computed points of
`weights` are q1 3, q2 2, q3 3, q4 2, q5 2, q6 2, q7 3 and q8 2: in all 19.
"""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from lecturekit.grading import sandbox
from tests.support.classroom import Class, at, cell, shown

pytestmark = pytest.mark.slow

SCRIPT = "<script>alert(1)</script>"
# The points so far, and the computed questions that are pending: with no sandbox, and with one.
EXPECTED = {
    "perfect": [(19, 0), (19, 0)],
    "library": [(19, 0), (19, 0)],  # imports a library that the grader lacks
    "widget": [(19, 0), (19, 0)],  # uses a backend that the grader lacks
    "stripped": [(19, 0), (19, 0)],  # lost its cells' IDs and metadata
    "colab": [(19, 0), (19, 0)],
    "vscode": [(19, 0), (19, 0)],
    "moved": [(19, 0), (19, 0)],  # has its cells in another order
    "rounder": [(19, 0), (19, 0)],  # rounds ρ, and works on with that
    "slipper": [(17, 0), (17, 0)],  # a wrong ρ, and right work with it
    "misled": [(16, 0), (16, 0)],
    "wanderer": [(19, 0), (19, 0)],
    "tidier": [(19, 0), (19, 0)],
    "blank": [(0, 0), (0, 0)],
    "unrun": [(0, 8), (19, 0)],
    "cleared": [(0, 8), (19, 0)],  # library, widget and moved at once, with no outputs
    "edited": [(19, 0), (19, 0)],  # changed an answer's code after its receipt
    "upstream": [(19, 0), (19, 0)],
    "appended": [(19, 0), (19, 0)],
    "below": [(16, 1), (19, 0)],
    "raiser": [(16, 0), (16, 0)],
    "syntax": [(16, 1), (16, 0)],  # has a syntax error
    "loop": [(16, 1), (16, 1)],  # has an endless loop
    "killer": [(16, 1), (16, 1)],
    "needy": [(16, 1), (16, 1)],
    "borrower": [(0, 8), (0, 8)],  # is a classmate's notebook
    "disguised": [(0, 8), (0, 8)],
    "forger": [(0, 0), (0, 0)],
    "typist": [(19, 0), (19, 0)],
    "mangler": [(9, 4), (19, 0)],
    "=hacker": [(0, 1), (0, 0)],
}
NOTED = ["raiser", "edited", "upstream", "blank", "forger"]
# Nothing in these depends on how they are run, and a kernel takes a second or two to start.
NO_KERNEL = ["rounder", "slipper", "misled", "upstream", "appended", "loop", "killer"]
NO_KERNEL += ["typist", "mangler", "moved", "below", "raiser"]
REFUSED = ["two", "pdf", "wrong", "absent"]
IDS = {who: f"s{i}" for i, who in enumerate([*EXPECTED, *REFUSED])}


def own_libraries(folder):
    """What the students have installed and the grader hasn't: a library, and a backend."""
    (about := folder / "fakempl-1.dist-info").mkdir(parents=True)
    (folder / "students_library.py").write_bytes(b"ONE = 1")
    (about / "METADATA").write_bytes(b"Name: fakempl\nVersion: 1\n")
    entry = b"[matplotlib.backend]\nwidget = matplotlib_inline.backend_inline\n"
    (about / "entry_points.txt").write_bytes(entry)
    return str(folder)


def as_typed(group):
    """Each notebook before it is run."""

    def work(who, **sources):
        return group.notebook(IDS[who], **sources)

    def more(who, name, code):
        return work(who, **{name: f"{group.answers(IDS[who])[name]}\n{code}"})

    imports = cell(group.handout, "imports").source
    books = {who: work(who) for who in EXPECTED}
    books["library"] = work("library", imports=f"import students_library\n{imports}")
    books["widget"] = work("widget", imports=f"%matplotlib widget\n{imports}")
    books["colab"] = work("colab", data=f"data = lk.my_data({str(group.data)!r}, student_id)")
    for who in ["moved", "cleared"]:
        books[who] = more(
            who, "q2_answer", "assert wls_se(np.c_[[1, 1, 1], [1, 2, 4]], [1, 2, 2], [1] * 3).all()"
        )
        books[who].cells.insert(2, books[who].cells.pop(at(books[who], "q3_answer")))
    cell(
        books["cleared"], "imports"
    ).source = f"import students_library\n%matplotlib widget\n{imports}"
    books["rounder"] = more("rounder", "q5_answer", "rho = round(rho, 2)")
    books["slipper"] = more("slipper", "q5_answer", "rho = 0.35")
    cell(books["slipper"], "q6_answer").source = f"belief = {group.letter('q6', 'b')!r}"
    other = "d" if group.decisions(IDS["misled"])["q1"] != ["d"] else "c"
    books["misled"] = work("misled", **group.answers(IDS["misled"], q1=other))
    books["below"] = work("below", q3_answer=cell(group.handout, "q3_answer").source, q9="")
    late = new_code_cell(group.answers(IDS["below"])["q3_answer"])
    books["below"].cells.insert(at(books["below"], "q3") + 1, late)
    books["below"].cells.insert(at(books["below"], "q9") + 1, new_markdown_cell("In a new cell."))
    books["raiser"] = work("raiser", q7_answer="def whiten(v, rho):\n    return v[99]")
    books["syntax"] = work("syntax", q7_answer="def whiten(:")
    cell(
        books["needy"], "q7_answer"
    ).source = f"import students_library\n{group.answers(IDS['needy'])['q7_answer']}"
    shout = (
        f"from IPython.display import HTML\ndisplay(HTML({SCRIPT!r}))\nchoice = float({SCRIPT!r})"
    )
    books["=hacker"] = group.notebook(
        IDS["=hacker"], False, q1_answer=shout, q9=f"</pre>\n\n{SCRIPT}"
    )
    for who in ["blank", "unrun", "borrower", "disguised", "forger", "wanderer"]:
        del books[who]
    return books


def as_saved(group, books):
    """What happened to each after its run."""
    books |= {"blank": group.handout, "unrun": group.notebook(IDS["unrun"])}
    books["wanderer"] = wanderer = group.notebook(IDS["wanderer"])
    code = [c for c in wanderer.cells if c.cell_type == "code"]
    first_try = new_code_cell("rho = 0.1", id="q5_answer")
    group.ran(wanderer, [*code[:4], first_try, *code[12:20], *code[4:12], code[2], code[20]])

    for c in books["cleared"].cells:
        c.update({"outputs": [], "execution_count": None} if "outputs" in c else {})
    cell(books["tidier"], "q2_answer").source += "  # as in lesson 9\n\n"
    cell(books["tidier"], "imports").source += "\nimport math"
    cell(books["edited"], "q4_answer").source += "\ntomorrow = [1.234, 5.678]"
    cell(books["upstream"], "q2_answer").source += "\nfit.tidy()"
    books["appended"].cells.insert(at(books["appended"], "q4"), new_code_cell("tomorrow = [1, 2]"))
    cell(books["loop"], "q7_answer").source = "while True: whiten = 1"
    cell(books["killer"], "q7_answer").source = "import os; os._exit(1); whiten"
    for who, name in [("needy", "q7"), ("loop", "q7"), ("killer", "q7"), ("=hacker", "q1")]:
        cell(books[who], name).outputs = []

    books["borrower"], books["disguised"] = deepcopy(books["perfect"]), deepcopy(books["perfect"])
    cell(books["disguised"], "student_id").source = f'student_id = "{IDS["disguised"]}"'
    # A friend's answers under the forger's own headings. None of the friend's decisions is theirs.
    keys = {
        who: group.assignment.data_and_keys(IDS[who]).keys
        for who in ["forger", "perfect", "library", "widget", "vscode", "moved", "tidier"]
    }
    friend = next(who for who in keys if keys[who]["q1"].right != keys["forger"]["q1"].right)
    books["forger"] = group.worked(IDS["forger"], False)
    for name in ["q1", "q2", "q3", "q4", "q5", "q7", "q8"]:
        theirs = re.findall(r"(?m)^  (?:answer|returned): .*$", shown(books[friend], name))
        inputs = re.findall(r"(?m)^  inputs: .*$", shown(books[friend], name))
        own = group.assignment.student_data(
            group.assignment.students[0], group.assignment.data_and_keys(IDS["forger"])
        )
        lines = theirs + [f"  inputs: {own.forms[name].inputs_digest}"] * len(inputs)
        retype(books["forger"], name, "  problem: .*", "\n".join(lines))
    retype(books["typist"], "q5", r"answer: (-?0\.\d{5})\d*", r"answer: \1")
    retype(books["mangler"], "q1", "answer: .*", "answer: __import__('os').abort()")
    retype(books["mangler"], "q2", "answer: .*", "answer: [" + "1.5, " * 100_000 + "1]")
    retype(books["mangler"], "q3", "returned: .*", "returned: " + "[" * 5000)
    retype(books["mangler"], "q4", "answer: .*", "answer: [NaN, 1e999]")

    files = {who: nbformat.writes(book) for who, book in books.items()}
    files["stripped"] = resaved(files["stripped"], stripped).replace("\n", "\r\n")
    files["colab"], files["vscode"] = (
        resaved(files["colab"], colab),
        resaved(files["vscode"], vscode),
    )
    return files


def retype(notebook, name, pattern, replacement):
    text, count = re.subn(pattern, replacement, shown(notebook, name))
    assert count
    cell(notebook, name).outputs = [new_output("stream", text=text)]


def resaved(text, editor):
    notebook = json.loads(text)
    for number, one in enumerate(notebook["cells"]):
        editor(one, number)
    return json.dumps(notebook | {"metadata": {}, "nbformat_minor": 0}, indent=2)


def stripped(one, number):
    del one["id"]
    one.update(metadata={}, source="".join(one["source"]).replace("\n", "\r\n"))
    for output in one.get("outputs", []):
        if text := output.get("data", {}).get("text/plain"):
            output["data"]["text/plain"] = "".join(text).replace("\n", "\r\n")


def colab(one, number):
    """It has IDs of its own, in the metadata, and forgets the order of running."""
    del one["id"]
    one["metadata"] = {"id": f"Xy{number}Q", "outputId": f"{number}", "colab": {}}
    if one["cell_type"] == "code":
        one["execution_count"] = None


def vscode(one, number):
    one["metadata"]["vscode"] = {"languageId": "python"}
    one["id"] = f"{number:08x}"
    for output in one.get("outputs", []):
        if "text" in output:
            output["text"] = [line.replace("\n", "\r\n") for line in output["text"]]


@pytest.fixture(scope="module")
def group(tmp_path_factory):
    roster = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\n    Points Possible,,,,,10\n"
    for i, who in enumerate(IDS):
        roster += f'"{who}, A",{100 + i},{IDS[who]},login{i},One,\n'
    group = Class(tmp_path_factory.mktemp("class"), "weights", roster)
    group.data = group.release / "weights.data"
    books = as_typed(group)
    with pytest.MonkeyPatch.context() as students, ThreadPoolExecutor(2) as pool:
        students.setenv("PYTHONPATH", own_libraries(group.home / "libraries"))
        students.setenv("OPENBLAS_NUM_THREADS", "1")
        list(pool.map(group.in_jupyter, [books[who] for who in books if who not in NO_KERNEL]))
    for who in NO_KERNEL:
        group.ran(books[who])
    for who in set(books) - {"syntax", "=hacker"}:
        assert "error" not in [
            o.output_type for c in books[who].cells for o in c.get("outputs", [])
        ], who

    named = [*as_saved(group, books).items(), ("pdf", "%PDF-1.4")]
    named += [("two", group.notebook(IDS["two"], q8_answer=f"warming = {k}")) for k in (1, 2)]
    named += [("wrong", nbformat.v4.new_notebook(cells=[new_code_cell("print(1)")]))]
    files = {"nobodya_999_1_work.ipynb": named[0][1], "../../escaped.ipynb": "{}"}
    for k, (who, content) in enumerate(named):
        number = 100 + list(IDS).index(who)
        files[f"{who.strip('=')}a_{'LATE_' * (k % 2)}{number}_{9000 + k}_weights.ipynb"] = content
    group.download("in", files)

    with pytest.MonkeyPatch.context() as windows:
        windows.setattr(sandbox, "available", lambda: False)
        windows.setattr(subprocess, "Popen", None)  # so nothing can be run
        group.first = group.grade()
    group.first_pages = {who: group.feedback(IDS[who]) for who in EXPECTED}
    return group


@pytest.fixture(scope="module")
def again(group, bubblewrap):
    return group.grade("--timeout", "8", download=None)


def outcome(row, page):
    return float(row["so far"]), page.count("(pending /") - 1  # but for the written answer


@pytest.mark.parametrize("who", EXPECTED)
def test_the_marks_with_no_sandbox(group, who):
    row = group.first[IDS[who]]
    assert outcome(row, group.first_pages[who]) == EXPECTED[who][0], row["notes"]
    assert bool(row["notes"]) == (EXPECTED[who][0][1] > 0 or who in NOTED)


@pytest.mark.parametrize("who", EXPECTED)
def test_the_marks_with_a_sandbox(group, again, who):
    row = again[IDS[who]]
    assert outcome(row, group.feedback(IDS[who])) == EXPECTED[who][1], row["notes"]


@pytest.mark.parametrize(
    "who, phrase",
    [
        ("unrun", "q1, q2, q3, q4, q5, q6, q7, q8: It has no receipt. There was no sandbox"),
        ("edited", "q4: Its code has changed since its receipt was made."),
        ("raiser", "q7: Points were lost to an error. Your function raised IndexError"),
        ("borrower", "the ID or receipts of s0"),
        ("disguised", "the ID or receipts of s0"),
        ("mangler", "q1, q3, q4: Its receipt is damaged."),
        ("mangler", "q2: Its receipt is longer than 200,000 characters."),
        ("two", "Several different notebooks"),
        ("pdf", "isn't a readable Jupyter notebook"),
        ("wrong", "isn't this assignment's"),
    ],
)
def test_the_report_says_why(group, who, phrase):
    assert phrase in group.first[IDS[who]]["notes"]


@pytest.mark.parametrize(
    "who, phrase",
    [
        ("syntax", "Points were lost to an error. No answer was reported. A cell failed: SyntaxE"),
        ("loop", "stopped after 8 seconds"),
        ("killer", "crashed Python"),
        ("needy", "No module named 'students_library'"),
        ("cleared", "No module named 'students_library'"),
        ("mangler", "q1, q3, q4: Its receipt is damaged."),
    ],
)
def test_what_failed_in_the_second_run_is_in_the_report(again, who, phrase):
    assert phrase in again[IDS[who]]["notes"]


def test_those_with_no_usable_work_have_no_mark(group):
    rows = [group.first[IDS[who]] for who in REFUSED]
    assert [row["status"] for row in rows] == ["not graded"] * 3 + ["no submission"]
    assert {row["so far"] for row in rows} == {""}


def test_files_that_are_nobodys_have_a_line_and_are_never_written(group):
    strays = {row["file"]: row["notes"] for row in group.table("report") if not row["id"]}
    assert strays.keys() == {"nobodya_999_1_work.ipynb", "../../escaped.ipynb"}
    assert "isn't on the roster" in strays["nobodya_999_1_work.ipynb"]
    assert not list(group.home.parents[1].rglob("escaped.ipynb"))


@pytest.mark.parametrize(
    "who, phrase",
    [
        ("misled", "Right, given your earlier answers."),
        ("slipper", "Your answer: 0.35"),
        ("below", "In a new cell."),
        ("stripped", "My report."),
        ("colab", "My report."),
        ("perfect", "19 out of 19</b> so far. Another 5 points"),
    ],
)
def test_the_feedback_says_what_happened(group, who, phrase):
    assert phrase in group.first_pages[who]


def test_students_text_stays_text(group, again):
    assert SCRIPT not in group.feedback(IDS["=hacker"])
    assert again[IDS["=hacker"]]["name"] == "'=hacker, A"


def test_the_class_by_question(group, again):
    rows = {row["question"]: row for row in group.table("questions")}
    assert (rows["q3"]["full marks"], rows["q9"]["pending"], rows["q9"]["mean"]) == ("25", "30", "")
    assert (rows["q3"]["commonest mistake"], rows["q3"]["times"]) == ("Not answered.", "2")
