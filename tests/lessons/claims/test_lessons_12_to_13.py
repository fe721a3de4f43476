"""What lessons 12 and 13 say of their plots, and of the check-up's score."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lecturekit as lk
from lecturekit.diagnosis.columns import Columns
from lecturekit.diagnosis.search import Search
from lecturekit.diagnosis.steps import code_for
from tests.support.patterns import bend, funnel, not_normal, outlier

LOGS = "log(food) ~ log(income)"


@pytest.fixture
def budgets():
    return lk.load("engel")


def test_about_half_of_the_lognormal_points_lie_above_the_median():
    z = np.random.default_rng(0).standard_normal(250)  # as the explorer draws them
    assert stats.binomtest(int((z > 0).sum()), len(z)).pvalue > 0.05


def test_engels_line_has_a_curve_a_funnel_and_heavy_tails(budgets):
    line = lk.ols("food ~ income", budgets)
    assert max(bend(line), funnel(line), not_normal(line)) < 0.05


def test_after_logarithms_some_funnel_and_an_outlier_remain(budgets):
    model = lk.ols(LOGS, budgets)
    assert max(funnel(model), outlier(model)) < 0.05


def test_the_arch_after_logarithms_rests_on_two_households(budgets):
    assert bend(lk.ols(LOGS, budgets)) < 0.05 < bend(lk.ols(LOGS, budgets.drop([104, 137])))


def test_the_gap_between_the_poorer_and_richer_halves_may_be_chance(budgets):
    budgets = budgets.assign(poorer=budgets["income"] < budgets["income"].median())
    halves = lk.ols(f"{LOGS} * poorer", budgets).robust("HC3")
    assert halves.tidy()["p_value"].iloc[-1] > 0.05


def test_along_dates_the_checkup_would_report_that_neighbours_are_alike(budgets):
    dated = budgets.assign(day=pd.date_range("1853-01-01", periods=len(budgets)))
    kinds = [[f.kind for f in lk.checkup(lk.ols(LOGS, t)).findings] for t in (budgets, dated)]
    assert "serial" not in kinds[0] and "serial" in kinds[1]


@pytest.mark.parametrize(
    ("row", "formula"),
    [("with the square", "food ~ income + I(income^2)"), ("logarithms of both", LOGS)],
)
def test_a_gain_worked_by_hand_is_the_checkups_own(budgets, printed, row, formula):
    search = Search(Columns(lk.ols("food ~ income", budgets), None, None))
    search.run()
    scores = {code_for(search, one, search.changes(one)): one.score for one in search.seen}
    gain = search.first.score - scores[f'fit = lk.ols("{formula}", data)']
    assert printed(13, "def misfit", row).split()[-1] == f"{gain:.1f}"


@pytest.mark.parametrize("predictors", ["poverty", "poverty + urban"])
def test_the_district_of_columbia_is_an_outlier_until_the_logarithm_is_taken(predictors):
    plain, logged = (
        lk.ols(f"{response} ~ {predictors}", lk.load("crime"))
        for response in ("murder", "log(murder)")
    )
    assert outlier(plain) < 0.05 < outlier(logged)
