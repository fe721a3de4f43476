"""Each question, in a few versions. benchmarks/questions.py does the same for 200."""

import re
import shlex
from collections import Counter
from pathlib import Path

import pytest

from lecturekit.cli import parser
from lecturekit.exercises.bank import source
from lecturekit.markup import to_html
from lecturekit.quizzes.drawing import chosen
from tests.support.sitting import BANK, is_solved, versions


@pytest.mark.slow
@pytest.mark.parametrize("name", BANK)
def test_a_separate_solution_from_the_printed_page_gets_the_keys_answer(name):
    drawn = versions(name, range(12))
    assert all(map(is_solved, drawn[:3]))
    assert len({version.right for version in drawn}) > 2  # so it can't be learnt by heart
    for version in drawn[:3]:
        key = version.key
        assert len(key.mistakes) == len(version.mistakes) >= 2
        assert all(key.judge(value) == ("mistake", said) for said, value in key.mistakes.items())
        texts = [version.solution, *version.options, *version.feedback.values()]
        assert not re.search(r"[$`\\]|<code>|\bnan\b", to_html("\n\n".join(texts)))


def test_each_lesson_has_four_and_half_of_them_ask_for_a_judgement():
    choices = Counter(name[:2] for name in BANK if versions(name, [0])[0].options)
    for lesson in range(1, 19):
        assert len(source.of_lesson(lesson, BANK)) >= 4 and choices[f"{lesson:02}"] >= 2


def test_each_command_of_the_teaching_plans_can_be_drawn():
    notes = (Path(__file__).parents[2] / "docs/teaching-notes.md").read_text("utf-8")
    commands = re.findall(r"`lecturekit (quiz .*?)`", notes)
    assert len(commands) >= 10
    for options in (parser().parse_args(shlex.split(command)) for command in commands):
        assert len(chosen(BANK, options.lessons, [], options.questions, "")) == options.questions
