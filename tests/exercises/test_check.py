import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import lecturekit as lk


def status(right, answer, mistakes=None, **options):
    lk.exercise("test", right, mistakes, **options)
    return lk.check("test", answer).status


@pytest.mark.parametrize(
    "answer",
    [
        2 / 3,
        0.67,
        0.667,
        0.666,
        "2/3",
        " 0.667 ",
        "66.7%",
        Fraction(2, 3),
        np.float32(2 / 3),
        [2 / 3],
        pd.Series({"x": 2 / 3}),
        pd.DataFrame([[2 / 3]]),
    ],
)
def test_forms_of_a_number(answer):
    assert status(2 / 3, answer) == "right"


@pytest.mark.parametrize("answer", [0.7, 1, 0, 0.66, 0.66000001, -2 / 3, np.nan, np.inf])
def test_numbers_that_are_not_a_fair_rounding(answer):
    assert status(2 / 3, answer) == "wrong"


def test_small_and_large_numbers_are_rounded_by_significant_digits():
    assert [status(3.447e-7, a) for a in (3.4e-7, 3e-7, 0)] == ["right", "wrong", "wrong"]
    assert [status(1128.4, a) for a in (1128, 1100, 1000)] == ["right", "right", "wrong"]


def test_a_count_is_exact():
    assert [status(198, a) for a in (198.0, 200, 198.2)] == ["right", "wrong", "wrong"]


def test_rounding_does_not_hide_a_near_mistake():
    verdicts = [status(1.7904, a, {"n for n − p": 1.7682}) for a in (1.79, 1.77, 1.8)]
    assert verdicts == ["right", "mistake", "unclear"]


def test_arrays_go_by_label_when_they_have_labels():
    right = pd.Series({"a": 28.0451, "b": -0.0312})
    for answer in [
        right[::-1],
        right.to_dict(),
        right.to_frame(),
        right.values[:, None],
        (28.05, -0.03),
    ]:
        assert status(right, answer) == "right"
    assert status(right, right.values[::-1]) == "wrong"
    assert status(right, [28.05, 0.03]) == "wrong"
    assert status(right, [1, 2, 3]) == "unclear"


def test_tables():
    right = pd.DataFrame({"low": [1.234, 2.345], "high": [5.678, 6.789]}, ["x", "y"])
    for answer in [right.iloc[::-1, ::-1], right.T, right.values, right.round(2), right.to_dict()]:
        assert status(right, answer) == "right"
    assert status(right, right.values.T) == "wrong"


def test_choices():
    for answer in ["ac", "CA", "a, c", "(a) and (c)", ["c", "a"], {"a", "c"}]:
        assert status("ac", answer) == "right"
    assert [status("b", a) for a in ("B.", "a", "banana", 2)] == [
        "right",
        "wrong",
        "unclear",
        "unclear",
    ]


def test_a_fit_is_the_same_model_however_it_is_written(electric):
    right = lk.wls("sqrt(demand) ~ usage + I(usage^2)", electric, "1/usage")
    same = lk.wls("boxcox(demand, 0.5) ~ poly(usage, 2)", electric[::-1], "1000/usage")
    assert status(right, same) == "right"
    others = [
        right.robust(),
        lk.wls(right.formula, electric, "usage"),
        lk.wls("log(demand) ~ poly(usage, 2)", electric, "1/usage"),
        lk.wls("sqrt(demand) ~ usage + I(usage^3)", electric, "1/usage"),
        lk.wls(right.formula, electric[1:], "1/usage"),
    ]
    assert {status(right, other) for other in others} == {"wrong"}
    assert status(right, right.coef) == "unclear"


def inputs(rng):
    return (rng.normal(size=500),)


def test_a_function_is_tried_on_fresh_inputs():
    def spoils_its_argument(x):
        x -= x.mean()
        return np.mean(x**2)

    assert status(np.var, spoils_its_argument, inputs=inputs) == "right"
    assert status(np.var, lambda x: np.var(x, ddof=1), inputs=inputs) == "wrong"
    memorized = np.var(*inputs(np.random.default_rng(0)))
    assert status(np.var, lambda x: memorized, inputs=inputs) == "wrong"
    assert status(np.var, memorized, inputs=inputs) == "unclear"


def test_a_students_error_is_shown_as_theirs():
    def broken(x):
        return {}["<b>"]

    lk.exercise("test", np.var, inputs=inputs)
    feedback = lk.check("test", broken)
    assert "KeyError" in feedback.message and 'return {}["<b>"]' in feedback.message
    assert "lecturekit" not in feedback.message and "&lt;b&gt;" in feedback._repr_html_()


@pytest.mark.parametrize("blank", [..., None, "", "...", [..., 1], {"a": ...}])
def test_a_blank_gets_a_prompt(blank):
    assert status(1.5, blank) == status("a", blank) == "blank"
    # A function that returns None has forgotten `return`.
    assert status(np.var, lambda x: blank, inputs=inputs) == (
        "unclear" if blank is None else "blank"
    )


@pytest.mark.parametrize("name", ["no such exercise", "8.9", "99.1", "../8.1", ""])
def test_a_missing_key_says_what_to_do(name):
    assert "There is no key" in lk.check(name, 1).message


def test_a_function_may_round_its_result():
    def spread(x):
        return np.array([100 * x.std(), x.mean() / 1e4])

    assert status(spread, lambda x: spread(x).round(4), inputs=inputs) == "right"
    assert status(spread, lambda x: (1.001 * spread(x)).round(4), inputs=inputs) == "wrong"
    assert status(np.mean, lambda x: round(x.mean()), inputs=inputs) == "wrong"


def scaled_ss(X, y, lam, at_zero):
    z = (y**lam - 1) / lam if lam else at_zero(y)
    return np.linalg.lstsq(X, z / np.exp(np.log(y).mean()) ** (lam - 1))[1][0]


def forgets_return(X, y):
    X.sum()


@pytest.mark.parametrize(
    "arguments, named",
    [
        (("1.2", forgets_return), "End it with `return`"),
        (("8.2", lambda X, y, power: scaled_ss(X, y, power, np.log10)), "not when power = 0."),
        (("8.2", lambda X, y, lam: 1 / float(lam)), "ZeroDivisionError when lam = 0:"),
        (("9.3", 0, 95), "decimals with a point"),
        (("9.3", (0, 95)), "decimals with a point"),
        (("9.3", "0,95"), "decimals with a point"),
        (("12.3", "d"), "there is more to choose"),
        (("5.4", "bd"), "Part of that is right"),
        (("1.3", "a", "d"), "Only one option"),
        (("9.3", "1e999999999"), "isn't the answer"),
    ],
)
def test_each_slip_in_a_call_of_check_is_named(arguments, named):
    feedback = lk.check(*arguments)
    assert named in feedback.message and feedback.status not in ("right", "blank")


def test_an_answer_may_come_in_parts():
    assert lk.check("5.4", "a", "d").status == lk.check("1.4", 6.7, 13.8).status == "right"
    assert lk.check("8.2", lambda X, y, lam: scaled_ss(X, y, lam, np.log)).status == "right"


def test_a_large_entry_does_not_excuse_a_small_one():
    answers = [[691, 0.0036], [691, 0], [691.45, 0], [691.5, 0.004]]
    assert [status([691.45, 0.0036], a) for a in answers] == ["right", "wrong", "wrong", "wrong"]
    assert status([691.45, 1.4], [691, 1]) == "wrong"


@pytest.mark.parametrize("left", ["demand - usage", "demand + usage/1000", "usage - demand"])
def test_the_same_residuals_do_not_make_the_same_fit(electric, left):
    right = lk.ols("demand ~ usage", electric)
    assert status(right, lk.ols(f"{left} ~ usage", electric)) == "wrong"


def test_a_percentage_is_read_as_the_right_answer_is_meant():
    assert lk.check("6.4", "8.4%").status == lk.check("3.2", "37.7%").status == "right"


def test_other_forms_that_students_use(small):
    test = lk.wald(lk.ols("y ~ x", small), "x")
    lk.exercise("t", test.statistic)
    assert lk.check("t", test).status == "right"
    lk.exercise("t", 37.7)
    assert lk.check("t", "37.7%").status == "right"
    assert lk.check("t", 37.2).status == "wrong" and "close" in lk.check("t", 37.2).message
    lk.exercise("t", np.sqrt, inputs=lambda rng: (rng.uniform(size=4),))
    assert lk.check("t", math.sqrt).status == "right"
    assert lk.check("t", math.exp).status == "wrong"
