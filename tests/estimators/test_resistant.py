import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lecturekit as lk


def with_clump(n, share, seed=0):
    """The clump is far out in x, where it has the most pull."""
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(n, 3)), columns=["x", "z", "y"])
    data["y"] += 2 * data["x"] - data["z"]
    data.loc[: round(share * n) - 1, ["x", "y"]] += [10, -10]
    return data


@pytest.mark.parametrize("n", [60, 20_000])
@pytest.mark.parametrize("share", [0.05, 0.3])
def test_a_clump_of_high_leverage_has_no_say(n, share):
    data, k = with_clump(n, share), round(share * n)
    fit, clean = lk.resistant("y ~ x + z", data), lk.ols("y ~ x + z", data[k:])
    assert lk.ols("y ~ x + z", data).coef["x"] < 0
    assert (fit.weights[:k] == 0).all() and fit.weights[k:].median() > 0.9
    assert ((fit.coef - clean.coef).abs() < clean.se).all()
    assert fit.se.tolist() == approx(clean.se.tolist(), rel=0.2)
    assert (fit.cooks_distance[:k] == 0).all() and (fit.standardized_residuals[:k] < -5).all()


@pytest.mark.slow
def test_its_intervals_cover():
    fits = (lk.resistant("y ~ x + z", with_clump(40, 0.1, seed)) for seed in range(200))
    assert np.mean([lk.wald(fit, "x = 2").p_value > 0.05 for fit in fits]) == approx(0.95, abs=0.04)


def test_it_is_seeded_and_indifferent_to_units():
    data = with_clump(50, 0.2)
    fit = lk.resistant("y ~ x + z", data)
    assert fit.coef.equals(lk.resistant("y ~ x + z", data).coef)
    scaled = lk.resistant("1e-9 * y ~ I(x * 1e6 + 1e7) + z", data)
    assert scaled.weights.tolist() == approx(fit.weights.tolist(), abs=1e-4)


@pytest.mark.parametrize("n", [90, 9000])
def test_rare_levels_keep_their_coefficients(n):
    data = with_clump(n, 0.1).assign(g="common")
    data.loc[n - 4 :, "g"] = ["one", "three", "three", "three"]
    data.loc[n - 4 :, "y"] += [50, -30, -30, -30]
    fit = lk.resistant("y ~ x + z + g", data)
    assert fit.coef.iloc[:3].tolist() == approx([0, 2, -1], abs=0.4)
    assert fit.coef.iloc[3:].tolist() == approx([50, -30], abs=3)  # from one row and from three
    assert (fit.weights[n - 4 :] > 0.3).all()


def test_a_fit_through_most_of_the_rows_exactly_is_refused(refused):
    with refused("exactly on one fit", "lk.ols"):
        lk.resistant("y ~ x", {"x": range(10), "y": [1, 3, 5, 7, 0, 11, 13, 40, 17, 19]})


@pytest.mark.parametrize("spread", [0.5, 0.65, 0.7, 0.75, 1.2])
def test_ratings_get_a_real_standard_error_or_are_refused(spread):
    for seed in range(8):
        rng, treated = np.random.default_rng(seed), np.arange(200) % 2
        y = (3 + 0.5 * treated + rng.normal(0, spread, 200)).round().clip(1, 5)
        data = {"treated": treated, "y": y}
        try:
            fit = lk.resistant("y ~ treated", data)
        except lk.LecturekitError as error:
            assert "takes only a few values" in str(error) and spread < 1
        else:
            assert fit.se["treated"] > 0.7 * lk.ols("y ~ treated", data).se["treated"]


def test_hundreds_of_coefficients_are_refused_before_the_search(refused):
    data = {"g": np.arange(5000) % 500, "y": np.random.default_rng(0).normal(size=5000)}
    with refused("500 coefficients", "Merge levels"):
        lk.resistant("y ~ factor(g)", data)


def test_its_weights_are_not_taken_for_variances():
    fit = lk.resistant("y ~ x + z", with_clump(60, 0.1))
    widths = fit.predict(interval="prediction").eval("upper - lower")
    assert widths.between(3.9 * fit.sigma, 8 * fit.sigma).all()


@pytest.mark.parametrize(
    "call",
    [lk.boxcox, lk.anova, lk.breusch_pagan, lk.lack_of_fit, lk.simulate, lambda f: f.robust()],
)
def test_what_needs_least_squares_is_refused(refused, call):
    fit = lk.resistant("y ~ x", with_clump(30, 0.1))
    with refused("resistant fit"):
        call(fit)
