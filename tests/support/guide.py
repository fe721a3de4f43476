"""A short assignment, written by the guide's plainest rules: no truth, and nothing varied."""

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

GENERATOR = """def generate(rng):
    table = pd.DataFrame(rng.normal(size=(40, 2)).round(2), columns=["x", "z"])
    return table.assign(y=(3 + 2 * table.x - 5 * table.z + rng.normal(size=40)).round(2))

data = generate(np.random.default_rng(0))"""
QUESTIONS = [  # the blank's frame, the solution, the key's arguments and the report's
    ("{}", 'coef = lk.ols("y ~ x + z", data).coef', "coef", "coef, size=3"),
    (
        "def kth(v, k):\n{}",
        "    return np.sort(v)[k]",
        'kth, {"From the top.": lambda v, k: -kth(-v, k)}, lambda rng: (rng.normal(size=9), 2)',
        "kth, example=([3, 1, 2], 1)",
    ),
    ("{}", "share = 100 * np.mean(data.y > 0) + 0.125", "share", "share"),
    (
        "{}",
        'at_one = coef["Intercept"] + coef["x"]',
        'at_one, {"That is the slope.": coef["x"]}',
        "at_one",
    ),
]
ANSWERS = {
    "q1_answer": 'coef = lk.ols("y ~ z + x", data).coef',
    "q2_answer": "def kth(v, k):\n    return sorted(v)[k]",
    "q3_answer": 'share = f"{100 * np.mean(data.y > 0) + 0.125}%"',
    "q4_answer": 'at_one = coef["Intercept"] + coef["x"]',
    "q5": "My report.",
}


def graded(cell, name, points=None, solution=False):
    flags = {"grade": points is not None, "solution": solution, "locked": not solution}
    cell.metadata.nbgrader = {"grade_id": name, "schema_version": 3, "task": False, **flags}
    cell.metadata.nbgrader.update({} if points is None else {"points": points})
    cell.id = name
    return cell


def source():
    cells = [
        new_markdown_cell(r"# Short: $\frac{{a}}{{b}}$", id="intro"),
        new_code_cell("import numpy as np\nimport pandas as pd\nimport lecturekit as lk", id="lk"),
        new_code_cell(GENERATOR, id="generator", metadata={"tags": ["generator"]}),
    ]
    for number, (frame, solution, key, report) in enumerate(QUESTIONS, 1):
        name, indent = f"q{number}", "    " if "def" in frame else ""
        marked = f"{indent}### BEGIN SOLUTION\n{solution}\n{indent}### END SOLUTION"
        cells += [
            new_markdown_cell(f"### Question {number}", id=f"{name}_prompt"),
            graded(new_code_cell(frame.format(marked)), f"{name}_answer", solution=True),
            new_code_cell(
                f'lk.exercise("{name}", {key})', id=f"{name}_key", metadata={"tags": ["key"]}
            ),
            graded(new_code_cell(f'lk.report("{name}", {report})'), name, points=2),
        ]
    cells.append(graded(new_markdown_cell("A full answer."), "q5", points=4, solution=True))
    return new_notebook(cells=cells)
