"""Each lesson is worked through as a student would: blanks, mistakes, then the printed solution."""

import ast
import re
from numbers import Real

import matplotlib.pyplot as plt
import pytest

import lecturekit as lk
from lecturekit.exercises.check import KEYS


def run(source, namespace):
    """Run a cell, and return the value of its last line."""
    tree = ast.parse(source)
    last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "cell", "exec"), namespace)
    return eval(compile(ast.Expression(last.value), "cell", "eval"), namespace) if last else None


def check_the_mistakes(name):
    key = KEYS[name]
    assert key.mistakes, name
    for message, mistake in key.mistakes.items():
        feedback = lk.check(name, mistake)
        assert (feedback.status, feedback.message) == ("mistake", message), name
        if isinstance(key.right, Real):
            numbers = map(float, re.findall(r"\d+\.?\d*", message))
            assert key.right not in [pytest.approx(number, rel=0.02) for number in numbers], name
        elif isinstance(key.right, str):
            assert not re.search(rf'["(]{key.right}[")]|option {key.right}\b', message), name
    if isinstance(key.right, Real):
        assert lk.check(name, float(f"{key.right:.3g}")).status == "right", name


def test_every_exercise(path, cells):
    namespace, solved = {}, []
    with plt.rc_context():
        for cell in cells:
            tags = cell.metadata.get("tags", [])
            if "key" in tags:
                assert cell.metadata.jupyter.source_hidden
            if cell.cell_type == "code" and not cell.source.startswith("lk.explore."):
                result = run(cell.source, namespace)
            if "answer" in tags:
                assert result.status == "blank", result
                check_the_mistakes(result.name)
            if "solution" in tags:
                assert re.findall("<summary>(.*)</summary>", cell.source) == ["Hint", "Solution"]
                (code,) = re.findall(r"```python\n(.*?)```", cell.source, re.DOTALL)
                feedback = run(code, namespace)
                assert (feedback.name, feedback.status) == (result.name, "right"), feedback
                solved.append(feedback.name)
    lesson = int(path.name[:2])
    assert solved == [f"{lesson}.{i + 1}" for i in range(len(solved))]
    assert len(solved) >= (4 if lesson else 1)
