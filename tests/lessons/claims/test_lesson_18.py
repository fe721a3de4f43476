"""What lesson 18 says that a plot shows, or doesn't, held against a test."""

import lecturekit as lk
from tests.support.patterns import bend, outlier

heating, wool = lk.load("heating"), lk.load("wool")


def test_the_yarns_lines_are_parallel_in_logs_and_not_on_either_side():
    fits = [f"boxcox(cycles, {power}) ~ length * amplitude + load" for power in (1, 0, -1)]
    plain, logged, reciprocal = (lk.ols(fit, wool).tidy()["p_value"].iloc[-1] for fit in fits)
    assert plain < 0.05 < logged and reciprocal < 0.05


def test_the_logarithm_bends_the_houses_residuals_and_leaves_its_lines_nearly_parallel():
    fit = lk.ols("log(gas) ~ temperature * insulated", heating)
    assert bend(fit, heating["temperature"]) < 0.05 < fit.tidy()["p_value"].iloc[-1]


def test_the_houses_two_lines_leave_a_slight_bend_and_one_outlier():
    fit = lk.ols("gas ~ temperature * insulated", heating)
    assert bend(fit, heating["temperature"]) < 0.05
    assert outlier(fit) < 0.05 < outlier(lk.update(fit, without=[54]))
