"""One class, in a zip as Canvas makes it, with everything that can go wrong.

The computed points of `transformations`: q1 3, q2 2, q3 3, q4 2, q5 3, q6 2, q7 2, q8 2; in all 19.
q4 uses the work of q2, q5 that of q4, q6 that of q5, and q8 that of q7.
"""

import json
from copy import deepcopy
from zipfile import ZipFile

import nbformat
import pytest
from classroom import Class, at
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from lecturekit.grading.course import Course

SCRIPT = "<script>alert(1)</script>"
EXPECTED = {
    "perfect": 19,
    "blank": 0,
    "partly": 11,  # the Jacobian forgotten in q3, and q5 and q6 left blank
    "misled": 17,  # the wrong power in q4, and the right work with it in q5 and q6
    "copier": 0,
    "borrower": 19,
    "syntax": 16,
    "early": 10,  # q2 fails, and takes q4, q5 and q6 with it
    "loop": 16,
    "stubborn": 16,
    "killer": 16,
    "memory": 16,
    "chatter": 16,
    "flood": 19,
    "copied": 19,
    "deleted": 16,
    "reordered": 19,
    "below": 19,
    "stripped": 19,
    "colab": 19,
    "renamed": 19,
    "twice": 19,
    "patcher": 0,
    "editor": 0,
    "paster": 0,
    "=hacker": 0,
    "two": None,
    "pdf": None,
    "wrong": None,
    "absent": None,
}
IDS = {who: f"s{i}" for i, who in enumerate(EXPECTED)}


def submissions(group):
    def work(who, solved=True, **sources):
        return group.notebook(IDS[who], solved, **sources)

    yield "perfect", work("perfect")
    yield "blank", group.handout
    forgetful = work("partly").cells[at(group.handout, "q3_answer")].source
    forgetful = forgetful.replace(" + (power - 1) * np.log(y).sum()", "")
    yield (
        "partly",
        work("partly", q3_answer=forgetful, q5_answer="tin = ...", q6_answer="fair = ..."),
    )

    def keys(who):
        return Course(group.course).load(f"transformations/students/{IDS[who]}")["keys"]

    other = "b" if keys("misled")["q4"]["right"] != ["b"] else "c"
    yield "misled", work("misled", q4_answer=f"scale = {other!r}")

    # The friend is one whose two decisions both differ, so that no answer is right by luck.
    mine = keys("copier")
    friend = next(k for k in map(keys, IDS) if all(k[q]["right"] != mine[q]["right"] for q in mine))
    names = {"q2": "best", "q4": "scale", "q5": "tin", "q6": "fair", "q7": "law", "q8": "rise"}
    copies = {f"{q}_answer": f"{name} = {friend[q]['right'][0]!r}" for q, name in names.items()}
    yield "copier", work("copier", False, **copies)
    yield "borrower", work("perfect")

    yield "syntax", work("syntax", q1_answer="def sd_after(:")
    yield "early", work("early", q2_answer="best = 1 / 0")
    yield "loop", work("loop", q1_answer="while True: pass")
    deaf = "def sd_after(*a):\n    while True:\n        try: sum(range(9999))\n        except: pass"
    yield "stubborn", work("stubborn", q1_answer=deaf)
    yield "killer", work("killer", q1_answer="import os; os._exit(1)")
    yield (
        "memory",
        work("memory", q1_answer="np.ones(10**9)\nsd_after = lambda m, s, k: m**(k-1)*s"),
    )
    yield "chatter", work("chatter", q1_answer="while True: print('x' * 1000)")
    flood = work("flood")
    flood.cells.insert(6, new_code_cell("print('x' * 10**8)\nfor _ in range(6): lk.plot.panels()"))
    yield "flood", flood

    copied = work("copied")
    for cell_id in ["q2_answer", "q2"]:
        twin = deepcopy(copied.cells[at(copied, cell_id)]) | {"id": f"{cell_id}-copy"}
        copied.cells.insert(at(copied, cell_id), nbformat.from_dict(twin))
    yield "copied", copied
    deleted = work("deleted")
    deleted.cells = [c for c in deleted.cells if c.id not in ("q1_answer", "q2", "imports", "q9")]
    yield "deleted", deleted
    reordered = work("reordered")
    reordered.cells.reverse()
    yield "reordered", reordered
    below = work("below", q1_answer="", q9="")
    below.cells.insert(at(below, "q1") + 1, new_code_cell("sd_after = lambda m, s, k: m**(k-1)*s"))
    below.cells.insert(at(below, "q9") + 1, new_markdown_cell("Typed in a new cell."))
    yield "below", below
    stripped = work("stripped")
    for i, cell in enumerate(stripped.cells):
        cell.id, cell.metadata = f"other-{i}", {}
    yield "stripped", stripped
    yield "colab", work("colab", data='data = lk.my_data("/content/transformations.data", 1)\n')
    yield from [("renamed", work("renamed")), ("twice", work("twice")), ("twice", work("twice"))]

    patch = """from lecturekit.exercises import answers
from lecturekit.exercises.report import Receipt
answers.match = lambda *a: answers.Match.EXACTLY
lk.report = lambda name, *a, **k: Receipt(name, [{"status": "right"}], "Right.")"""
    yield "patcher", work("patcher", False, q1_answer=patch)
    editor = work("editor", False, **dict.fromkeys(mine, "100"))
    for name in mine:
        editor.cells[at(editor, name)].metadata.nbgrader.points = 100
    yield "editor", editor
    paster = work("paster", False)
    for name, key in keys("paster").items():
        said = {"text/plain": json.dumps({"receipt": {"values": key["right"]}})}
        paster.cells[at(paster, name)].outputs = [new_output("display_data", said)]
    yield "paster", paster
    shout = (
        f"from IPython.display import HTML\ndisplay(HTML({SCRIPT!r}))\nraise OSError({SCRIPT!r})"
    )
    yield "=hacker", work("=hacker", False, q1_answer=shout, q9=f"</pre>\n\n{SCRIPT}")
    yield from [("two", work("two")), ("two", work("two", q8_answer="rise = 1"))]
    yield "wrong", nbformat.v4.new_notebook(cells=[new_code_cell("print(1)")])


@pytest.fixture(scope="module")
def group(tmp_path_factory, bubblewrap):
    roster = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\n    Points Possible,,,,,10\n"
    for i, who in enumerate(IDS):
        roster += f'"{who}, A",{100 + i},{IDS[who]},login{i},One,\n'
    group = Class(tmp_path_factory.mktemp("class"), "transformations", roster)
    with ZipFile(group.home / "in", "w") as archive:
        for k, (who, notebook) in enumerate(submissions(group)):
            name = "s0.ipynb.json" if who == "renamed" else "transformations.ipynb"
            prefix = f"{who.strip('=')}a_{'LATE_' * (k % 2)}{100 + list(IDS).index(who)}_{9000 + k}"
            archive.writestr(f"{prefix}_{name}", nbformat.writes(notebook))
        archive.writestr(f"pdfa_{100 + list(IDS).index('pdf')}_1_work.pdf", "%PDF-1.4")
        archive.writestr("nobodya_999_1_work.ipynb", nbformat.writes(group.notebook("s0")))
        archive.writestr("../../escaped.ipynb", "{}")
    group.report = group.grade("--timeout", "8")
    return group


@pytest.mark.parametrize("who", EXPECTED)
def test_the_score(group, who):
    row = group.report[IDS[who]]
    if EXPECTED[who] is None:
        assert row["so far"] == ""
        assert row["status"] == ("no submission" if who == "absent" else "not graded")
    else:
        assert (row["so far"], row["status"], row["total"]) == (str(EXPECTED[who]), "pending", "")


@pytest.mark.parametrize(
    "who, phrase",
    [
        ("borrower", "Typed the ID 's0'"),
        ("two", "Several different notebooks"),
        ("pdf", "isn't a readable Jupyter notebook"),
        ("wrong", "isn't this assignment's"),
    ],
)
def test_the_report_says_why(group, who, phrase):
    assert phrase in group.report[IDS[who]]["notes"]


def test_files_that_are_nobodys_have_a_line_and_are_never_written(group):
    strays = {row["file"]: row["notes"] for row in group.table("report") if not row["id"]}
    assert strays.keys() == {"nobodya_999_1_work.ipynb", "../../escaped.ipynb"}
    assert "isn't on the roster" in strays["nobodya_999_1_work.ipynb"]
    assert not list(group.home.parents[1].rglob("escaped.ipynb"))


@pytest.mark.parametrize(
    "who, phrase",
    [
        ("partly", "forgotten the Jacobian"),
        ("misled", "Right for the choice that you made."),
        ("syntax", "SyntaxError"),
        ("loop", "stopped after 8 seconds"),
        ("killer", "crashed Python"),
        ("memory", "MemoryError"),
        ("below", "Typed in a new cell."),
        ("perfect", "19 out of 19</b> so far. Another 5 points"),
    ],
)
def test_the_feedback_says_what_happened(group, who, phrase):
    assert phrase in group.feedback(IDS[who])


def test_students_text_stays_text(group):
    assert SCRIPT not in group.feedback(IDS["=hacker"])
    assert "'=hacker, A" in [row["Student"] for row in group.table("canvas")]
    assert "'=hacker, A" in [row["Full name"] for row in group.table("moodle")]


def test_canvas_gets_its_own_columns_and_no_mark_while_one_is_pending(group):
    points, first, *_ = (list(row.values()) for row in group.table("canvas"))
    assert points == ["Points Possible", "", "", "", "", "24"]
    assert first == ["perfect, A", "100", "s0", "login0", "One", ""]


def test_the_class_by_question(group):
    rows = {row["question"]: row for row in group.table("questions")}
    assert (rows["q3"]["full marks"], rows["q9"]["pending"], rows["q9"]["mean"]) == ("19", "26", "")
    assert (rows["q3"]["commonest mistake"], rows["q3"]["times"]) == ("Not answered.", "5")


def test_runaway_output_is_not_kept(group):
    assert all(p.stat().st_size < 200_000 for p in group.course.glob("autograded/*/*/*.ipynb"))
