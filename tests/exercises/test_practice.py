import json
import zlib
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
import statsmodels.formula.api as smf

import lecturekit as lk
from lecturekit.diagnosis.wording import KINDS
from lecturekit.exercises import log
from lecturekit.exercises.practice.choosing import next_seed, problem_for
from lecturekit.exercises.practice.deal import FROM, PAIRS, TO, deal, plan_for
from lecturekit.exercises.practice.faults import FAULTS, REMEDIES, remedies_for
from lecturekit.exercises.practice.mending import interval
from tests.support.second_opinion import faults_in, odd_one_out


def first(faults, form="diagnosis"):
    return next(seed for seed in range(9999) if plan_for(seed) == (form, faults))


@pytest.mark.slow
def test_the_evidence_supports_the_answer_to_a_thousand_problems():
    seen = Counter()
    for seed in range(1000):
        problem = problem_for(seed)
        assert faults_in(problem.sample.data) == set(problem.faults), seed
        if problem.form == "lineup":
            found = odd_one_out(problem.sample.data, problem.against, problem.nine)
            assert found == (problem.real if problem.faults else None), seed
        seen[problem.faults] += 1
    assert set(seen) == {(), *((kind,) for kind in FAULTS), *PAIRS}


def test_the_kinds_are_those_of_the_check_up():
    assert set(FAULTS) == {"counts", "collinear", *(words.kind for words in KINDS.values())}


@pytest.mark.slow
@pytest.mark.parametrize("faults", [(), *((kind,) for kind in FAULTS), ("scale", "serial")])
def test_every_right_remedy_holds_the_truth_about_as_often_as_it_says(faults):
    problem = problem_for(first(faults))
    choices = [choice for size in range(3) for choice in combinations(REMEDIES, size)]
    right = [each for each in choices if "Your remedy is right." in problem.reply(1, each).html]
    assert remedies_for(faults) in right
    samples = [deal(np.random.default_rng(seed), faults) for seed in range(50)]
    for choice in right:
        assert sum(interval(s.data, choice).holds(s.change) for s in samples) >= 43, choice


def test_the_intervals_are_those_of_statsmodels():
    data = problem_for(first(("counts",))).sample.data
    contrast = f"{TO - FROM} * x + {TO**2 - FROM**2} * I(x ** 2)"
    theirs = smf.ols("y ~ x + I(x**2) + z", data).fit(cov_type="HC3", use_t=True).t_test(contrast)
    ours = interval(data, ("square", "sandwich"))
    assert [ours.lower, ours.upper] == pytest.approx(theirs.conf_int()[0])
    ends = data.head(2).assign(x=[FROM, TO], z=FROM).reset_index(drop=True)
    means = smf.poisson("y ~ x + z", data).fit(disp=0).predict(ends)
    assert interval(data, ("poisson",)).estimate == pytest.approx(means[1] - means[0], rel=1e-4)


@pytest.mark.parametrize(
    "faults, question, choice, is_right, words",
    [
        ((), 0, (), True, "the very model"),
        ((), 0, ("curve",), False, "no more than chance"),
        (("scale",), 0, ("curve", "variance"), False, "an echo"),
        (("curve", "groups"), 0, ("curve",), False, "You missed this: rows from one site"),
        (("curve", "groups"), 1, ("square", "cluster"), True, "with your remedy"),
        (("variance", "groups"), 1, ("cluster",), True, "with your remedy"),
        (("variance", "groups"), 1, ("sandwich",), False, "with the right remedy"),
        (("collinear",), 1, (), True, "rightly so"),
        (("collinear",), 1, ("drop",), False, "gets the credit"),
        (("counts",), 1, ("log",), False, "no logarithm"),
    ],
)
def test_replies(faults, question, choice, is_right, words):
    html = problem_for(first(faults)).reply(question, choice).html
    assert ("lk-verdict lk-right" in html) == is_right and words in html


@pytest.mark.parametrize(
    "faults, advised, not_advised",
    [
        ((), ["sandwich", "cluster", "ar"], ["square", "resistant", "keep"]),  # lessons 5 and 13
        (("counts",), ["sandwich poisson"], ["sandwich"]),  # lesson 12
        (("scale",), ["sandwich log", "sandwich poisson"], ["poisson", "square sandwich"]),
        (("scale", "groups"), ["poisson cluster"], ["sandwich poisson"]),
        (("curve",), ["square sandwich"], ["sandwich"]),
        (("variance",), ["cluster"], ["ar"]),
        (("serial",), ["sandwich ar"], ["sandwich", "cluster"]),  # lessons 11 and 15
        (("groups",), ["sandwich cluster"], ["sandwich", "ar"]),
        (("outliers",), ["resistant"], ["sandwich", "sandwich resistant"]),
        (("collinear",), ["sandwich keep"], ["sandwich drop"]),
    ],
)
def test_what_the_lessons_advise_is_right_but_no_precaution_replaces_a_remedy(
    faults, advised, not_advised
):
    problem = problem_for(first(faults))
    said = {words: problem.reply(1, tuple(words.split())).html for words in advised + not_advised}
    assert [words for words in said if "Your remedy is right." in said[words]] == advised


def test_a_seed_gives_one_problem_and_no_seed_a_new_one():
    assert lk.practice(5).data.equals(lk.practice(5).data)
    assert not lk.practice().data.equals(lk.practice().data)
    shown = json.loads(zlib.decompress(lk.practice(first(("serial",))).shown))
    assert set(shown) == {"seed", "story", "questions", "plan", "again"}


def test_bad_requests(refused):
    with refused("whole number"):
        lk.practice(-1)
    with refused("Did you mean 'lineup'"):
        lk.practice(form="line-up")


def test_what_is_missed_comes_back_until_it_is_learnt(folder):
    def share():
        rng, events = np.random.default_rng(0), log.events(folder)
        seeds = (next_seed(rng, events, None, list(FAULTS)) for _ in range(150))
        return np.mean(["serial" in plan_for(seed)[1] for seed in seeds])

    usual, widget = share(), lk.practice(first(("serial",)))
    for _ in range(2):
        widget.answer(widget, {"choices": [[], []]}, [])
    assert share() > 2.5 * usual and "serial 0 of 4" in repr(lk.progress())
    for _ in range(2):
        widget.answer(widget, {"choices": [["serial"], ["ar"]]}, [])
    assert share() == usual
