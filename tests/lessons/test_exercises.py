"""Each lesson is worked through as a student would: blanks, mistakes, then the printed solution."""

import ast
import re
from numbers import Real

import matplotlib.pyplot as plt
import pytest

import lecturekit as lk
from lecturekit.exercises import keyfile

pytestmark = pytest.mark.slow


def run(source, namespace):
    """Run a cell, and return the value of its last line."""
    tree = ast.parse(source)
    last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "cell", "exec"), namespace)
    return eval(compile(ast.Expression(last.value), "cell", "eval"), namespace) if last else None


def check_the_mistakes(name):
    entry = keyfile.find(name, None)
    key = keyfile.key_of(entry)
    assert len(key.mistakes) == entry.check.count("\n- ") + entry.check.startswith("- ") > 1, name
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
    if key.inputs:  # a function may round its result
        rounded = lk.check(name, lambda *arguments: key.right(*arguments).round(4))
        assert rounded.status == "right", name


def test_every_exercise(path, cells):
    """The solution is pasted into the lesson, so its key's own set-up must match the lesson's."""
    namespace, solved = {}, []
    with plt.rc_context():
        for cell in cells:
            if cell.cell_type == "code" and not cell.source.startswith("lk.explore."):
                result = run(cell.source, namespace)
            if "answer" in cell.metadata.get("tags", []):
                assert result.status == "blank", result
                check_the_mistakes(result.name)
                assert len(lk.hint(result.name).text) > 20
                (code,) = keyfile.CODE.findall(lk.solution(result.name).text)
                feedback = run(code, namespace)
                assert (feedback.name, feedback.status) == (result.name, "right"), feedback
                solved.append(feedback.name)
    lesson = int(path.name[:2])
    assert solved == [f"{lesson}.{i + 1}" for i in range(len(solved))]
    assert solved == list(keyfile.of_lesson(path.name[:2], None))
    assert len(solved) >= (4 if lesson else 1)


def test_no_lesson_holds_a_key_a_hint_or_a_solution(path, cells):
    text = "\n".join(cell.source + str(cell.get("outputs", "")) for cell in cells)
    assert not re.search(r"lk\.exercise|<summary>(Hint|Solution)|Solution to|\bRight\.", text)
    for entry in keyfile.of_lesson(path.name[:2], None).values():
        parts = [entry.hint, *entry.solution.split("\n\n"), *keyfile.key_of(entry).mistakes]
        assert not [part for part in parts if len(part) > 40 and part in text]
