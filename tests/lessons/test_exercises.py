"""Each lesson is worked through as a student would: blanks, mistakes, then the printed solution."""

import re
from numbers import Real

import pytest

import lecturekit as lk
from lecturekit.cli import main
from lecturekit.course.cells import exercises_in, printed, tags
from lecturekit.exercises import keyfile

pytestmark = pytest.mark.slow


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


def test_nothing_is_broken_in_the_untouched_course(pages, capsys):
    """Among much else, each solution is worked in its lesson, so its key must match the lesson."""
    assert main(["check", "--folder", str(pages[0].parents[1] / "course")]) == 0
    assert capsys.readouterr().out.splitlines()[1:] == ["Nothing is broken."]


def test_every_exercise(path, cells):
    answers = [cell for cell in cells if "answer" in tags(cell)]
    assert all("Not answered yet" in printed(cell.outputs) for cell in answers)  # nbval reruns them
    names = [name for cell in answers for name in exercises_in(cell)]
    for name in names:
        check_the_mistakes(name)
        assert (
            len(lk.hint(name).text) > 20 and len(keyfile.CODE.findall(lk.solution(name).text)) == 1
        )
    lesson = int(path.name[:2])
    assert names == [f"{lesson}.{i + 1}" for i in range(len(names))]
    assert len(names) >= (4 if lesson else 1)


def test_no_lesson_holds_a_key_a_hint_or_a_solution(path, cells):
    text = "\n".join(cell.source + str(cell.get("outputs", "")) for cell in cells)
    assert not re.search(r"lk\.exercise|<summary>(Hint|Solution)|Solution to|\bRight\.", text)
    for entry in keyfile.of_lesson(path.name[:2], None).values():
        parts = [entry.hint, *entry.solution.split("\n\n"), *keyfile.key_of(entry).mistakes]
        assert not [part for part in parts if len(part) > 40 and part in text]
