"""The check-up, on the course's data and on tables with a known fault."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from pytest import approx

import lecturekit as lk
from tests.support.made_up import FAULTS, ar1_errors, made_up


def kinds(fit, **options):
    return [finding.kind for finding in lk.checkup(fit, **options).findings]


def table(fault="", n=200, seed=0, size=1):
    return made_up(np.random.default_rng(seed), n, fault, size)


def run(code, fit, data):
    namespace = {"lk": lk, "fit": fit, "data": data}
    exec(code, namespace)
    return namespace


def followed(fit, data, **options):
    """The fit on which the steps end. Their code gives it in turn, and the last gives it alone."""
    report, now = lk.checkup(fit, **options), fit
    steps = [one.code for one in report.findings if one.kind not in ("counts", "collinear")]
    for code in steps:
        now = run(code, now, data)["fit"]
    for end in [now, run(steps[-1] if steps else "", fit, data)["fit"]]:
        assert end.tidy().equals(report.mended.tidy())
    return now


@pytest.mark.parametrize(
    "name, formula, end, errors",
    [
        ("electric", "demand ~ usage", "sqrt(demand) ~ usage", "classical"),
        ("windmill", "dc_output ~ wind_speed", "dc_output ~ I(1/wind_speed)", "classical"),
        ("engel", "food ~ income", "log(food) ~ log(income)", "HC3"),
        ("crime", "murder ~ poverty", "log(murder) ~ poverty", "classical"),
        ("co2", "co2 ~ year", "co2 ~ year + I(year^2) + I(year^3)", "classical"),
        ("stars", "light ~ temperature", "light ~ temperature", "classical"),
    ],
)
def test_it_reaches_the_lessons_analyses(name, formula, end, errors):
    data = lk.load(name)
    fit = followed(lk.ols(formula, data), data)
    assert (fit.formula, fit.cov_type) == (end, errors)
    assert (fit.method == "GLS") == (name == "co2")
    assert (fit.n < len(data)) == (name == "stars")


def test_it_shows_the_runner_up_only_when_the_data_cannot_choose():
    data = lk.load("co2")
    fit = lk.ols("co2 ~ year", data)
    report = lk.checkup(fit)
    assert run(report.runner_up, fit, data)["fit"].formula == "co2 ~ year + I(year^2)"
    assert "A close second" in repr(report)
    assert "close second" not in repr(lk.checkup(lk.ols("flow ~ year", lk.load("nile"))))


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_it_names_a_planted_fault_and_its_code_mends_it(fault):
    right = 0
    for seed in range(10):
        formula, data = table(fault, seed=seed)
        before, fit = data.copy(), lk.ols(formula, data)
        if not (findings := lk.checkup(fit).findings):
            continue
        first = findings[0]
        right += first.kind == fault
        after = run(first.code, fit, data)["fit"]
        assert (after is fit) == (first.kind in ("counts", "collinear"))
        assert after is fit or first.kind not in kinds(after)
        assert data.equals(before) and fit.tidy().equals(lk.ols(formula, data).tidy())
    assert right >= 9 and first.plot().axes


@pytest.mark.slow
@pytest.mark.parametrize("n", [15, 40, 150])
def test_it_is_quiet_about_sound_fits(n):
    assert np.mean([bool(kinds(lk.ols(*table(n=n, seed=seed)))) for seed in range(150)]) <= 0.07


@pytest.mark.parametrize("fault", ["groups", "serial", "curve", "variance"])
def test_a_trifle_is_not_reported_because_the_table_is_large(fault):
    assert kinds(lk.ols(*table(fault, n=30_000, size=0.08))) == []


def test_a_clump_is_not_taken_for_a_curve_nor_a_curve_for_a_clump():
    rng = np.random.default_rng(0)
    x, e = np.r_[rng.uniform(0, 10, 30), 14, 14.5, 15], rng.normal(size=33)
    clump = lk.ols("y ~ x", {"x": x, "y": x + e - 9 * (x > 12)})
    assert lk.wald(lk.update(clump, "y ~ x + I(x^2)"), "I(x^2)").p_value < 1e-4
    (finding,) = lk.checkup(clump).findings
    assert (finding.kind, "curve" in finding.echoes) == ("outliers", True)
    assert kinds(lk.ols("y ~ x", {"x": x, "y": x + e - 0.2 * x**2})) == ["curve"]


def test_a_scale_that_only_rides_on_a_logged_predictor_is_no_echo():
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 30, 80)
    fit = lk.ols("y ~ x", {"x": x, "y": 20 + 8 * np.log(x) + rng.normal(size=80)})
    (finding,) = lk.checkup(fit).findings
    assert finding.kind == "curve" and "scale" not in finding.echoes


def test_a_missing_interaction_and_a_missing_factor():
    _, data = table()
    is_m = data["sex"] == "m"
    data = data.assign(x=data["age"], y=np.random.default_rng(1).normal(size=200))[
        ["x", "y", "sex"]
    ]
    crossed, shifted = data.assign(y=data.y + is_m * data.x / 5), data.assign(y=data.y + 3 * is_m)
    assert followed(lk.ols("y ~ x + sex", crossed), crossed).formula == "y ~ x + sex + x:sex"
    assert followed(lk.ols("y ~ x", shifted), shifted).formula == "y ~ x + factor(sex)"


def test_a_measurement_that_is_left_out_is_not_taken_for_groups():
    formula, data = table(n=400)
    assert kinds(lk.ols(formula, data.assign(y=data["y"] + data["age"] / 4))) == []


def test_time_is_found_in_shuffled_rows_with_gaps_or_in_the_index():
    formula, data = table("serial")
    expected = lk.gls(formula, data.drop([50, 51]), ar=1, order="year").se.tolist()
    data = data.drop([50, 51]).sample(frac=1, random_state=0)
    dated = data.set_index(pd.to_datetime(data["year"], unit="D")).drop(columns="year")
    for shuffled in [data, dated.rename_axis(None)]:
        assert followed(lk.ols(formula, shuffled), shuffled).se.tolist() == approx(expected, 1e-4)
    uneven = lk.ols(formula, data.assign(year=(data["year"] - 1800) ** 3))
    assert (kinds(uneven), kinds(uneven, order="year")) == ([], ["serial"])


@pytest.mark.parametrize("slip", [None, " S3"])
def test_a_missing_or_misspelt_label_hides_no_groups(slip):
    formula, data = table("groups")
    data.loc[5, "site"] = slip
    assert followed(lk.ols(formula, data), data).cov_type == "clustered HC3"
    data = data.assign(y=data["y"] + 9 * (data["sex"] == "m")).drop(columns="site")
    data.loc[5, "sex"] = None
    fit = followed(lk.ols(formula, data), data)
    assert fit.formula.endswith("factor(sex)") and fit.n == 199


@pytest.mark.parametrize("by", ["state", "year"])
@pytest.mark.parametrize("rho, expected", [(0.9, ["groups"]), (0, [])])
def test_a_panel_with_a_dummy_for_each_group_may_still_need_clusters(by, rho, expected):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        [(s, 2000 + t) for s in range(40) for t in range(20)], columns=["state", "year"]
    )
    data["law"] = data["year"] > rng.integers(2003, 2025, 40)[data["state"]]
    data["y"] = np.concatenate([ar1_errors(rng, 20, rho) + rng.normal() for _ in range(40)])
    assert kinds(lk.ols("y ~ law + factor(state)", data.sort_values(by, kind="stable"))) == expected


def test_rows_that_were_left_out_stay_out():
    data = lk.load("engel")
    end = followed(lk.update(lk.ols("food ~ income", data), without=137), data)
    assert end.formula == "log(food) ~ log(income)" and 137 not in end.y.index


def test_a_table_sorted_by_its_response_is_not_a_series():
    formula, data = table()
    assert kinds(lk.ols(formula, data.drop(columns="year").sort_values("y"))) == []


def test_counts_and_yes_or_no_go_to_statsmodels():
    rng = np.random.default_rng(0)
    x, clinic = rng.normal(size=2000), np.arange(2000) % 50
    mean = np.exp(0.5 * x + rng.normal(0, 0.5, 50)[clinic])
    data = pd.DataFrame({"x": x, "clinic": clinic, "y": rng.poisson(mean)})
    data["ill"] = rng.random(2000) < 1 / (1 + np.exp(-x))
    for response, slope, errors in [
        ("y", 0.5, "cluster"),
        ("log(y + 1)", 0.5, "cluster"),
        ("ill", 1, "HC0"),
        ("ill + 1", 1, "HC0"),
    ]:
        fit = lk.ols(f"{response} ~ x", data)
        (finding,) = lk.checkup(fit).findings
        glm = run(finding.code, fit, data)["glm"]
        assert (finding.kind, finding.lesson, glm.cov_type) == ("counts", 12, errors)
        assert glm.params["x"] == approx(slope, abs=0.15)


def test_a_count_is_known_by_its_skew_even_if_its_mean_hardly_changes():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=200), "y": rng.negative_binomial(6, 0.55, 200)})
    assert kinds(lk.ols("y ~ x", data)) == ["counts"]


def test_whole_numbers_are_not_always_counts():
    formula, data = table()
    assert kinds(lk.ols(formula, data.assign(y=(3 * (data.y - data.y.mean()) + 40).round()))) == []


METHODS = {
    "intercept only": lambda f, d: lk.ols("y ~ 1", d),
    "no intercept": lambda f, d: lk.ols(f + " - 1", d),
    "weights": lambda f, d: lk.wls(f, d, d["age"]),
    "HC3": lambda f, d: lk.ols(f, d).robust(),
    "clusters": lambda f, d: lk.ols(f, d).robust(cluster="site"),
    "HAC": lambda f, d: lk.ols(f, d).robust("HAC"),
    "groups": lambda f, d: lk.gls(f, d, groups="site"),
    "series": lambda f, d: lk.gls(f, d, ar=1),
    "given": lambda f, d: lk.gls(f, d, lk.ar1(len(d), 0.1)),
    "resistant": lk.resistant,
}


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_step_runs_after_every_kind_of_fit(method):
    for seed, fault in enumerate(FAULTS):
        formula, data = table(fault, n=90, seed=seed)
        data.loc[[7, 40], "y"] = np.nan
        fit = method(formula, data.set_axis([f"r{i}" for i in range(90)]))
        data = data.set_axis([f"r{i}" for i in range(90)])
        for finding in lk.checkup(fit).findings:
            fit = run(finding.code, fit, data)["fit"]
            plt.close(finding.plot())


def test_names_stay_text_in_the_code_and_on_the_page():
    name = '<b>it\'s "$x$"</b>\\'
    _, data = table("groups")
    data = pd.DataFrame({name: data["site"], "x 1": data["x1"], "y": data["y"]})
    fit = lk.ols("y ~ `x 1`", data)
    report = lk.checkup(fit)
    assert run(report.findings[0].code, fit, data)["fit"].cov_type == "clustered HC3"
    InteractiveShell.instance()
    with capture_output() as shown:
        report._ipython_display_()
    html = "".join(output.data.get("text/html", "") for output in shown.outputs)
    assert "&lt;b&gt;it" in html and "<b>it" not in html
    assert sum("image/png" in output.data for output in shown.outputs) == len(report.findings)


def test_it_says_what_it_cannot_see(windmill):
    text = " ".join(repr(lk.checkup(lk.ols("dc_output ~ I(1/wind_speed)", windmill))).split())
    for words in ["finds nothing", "No unused column marks groups", "time order", "With 25 rows"]:
        assert words in text


@pytest.mark.parametrize(
    "call, phrase",
    [
        (lambda f, d: lk.checkup(d), "needs a fitted model"),
        (lambda f, d: lk.checkup(f, groups="sit"), "Did you mean 'site'"),
        (lambda f, d: lk.checkup(f, groups=d["site"]), "a column's name"),
        (lambda f, d: lk.checkup(f, order="age"), "repeats"),
        (lambda f, d: lk.checkup(lk.ols("y ~ x1", d[:6])), "too little"),
    ],
)
def test_refusals(refused, call, phrase):
    formula, data = table()
    with refused(phrase):
        call(lk.ols(formula, data), data)
