"""Where the check-up's advice ends, when faults come together or a column misleads."""

import re

import numpy as np
import pandas as pd
import pytest

import lecturekit as lk
from tests.support.made_up import FAULTS, ar1_errors, made_up
from tests.support.two_faults import CASES, covered, study

pytestmark = pytest.mark.slow


def kinds(report):
    return [finding.kind for finding in report.findings]


def reports(make, formula="y ~ x", tables=20, **options):
    made = (pd.DataFrame(make(np.random.default_rng(seed))) for seed in range(tables))
    return [lk.checkup(lk.ols(formula, data), **options) for data in made]


def nearly_all(outcomes):
    outcomes = list(map(bool, outcomes))
    return sum(outcomes) >= 0.85 * len(outcomes)


def power_law(rng, between=0.0):
    x, site = rng.uniform(1, 20, 120), np.arange(120) % 12
    errors = rng.normal(0, 0.22, 120) + rng.normal(0, between, 12)[site]
    return {"x": x, "site": site, "y": np.exp(3 + 0.9 * np.log(x) + errors)}


def with_a_slip(table):
    table["y"][17] *= 10
    return table


def test_one_mistyped_value_is_named_and_does_not_choose_the_scale():
    found = reports(lambda rng: with_a_slip(power_law(rng)))
    assert nearly_all(r.mended.formula == "log(y) ~ log(x)" and r.mended.n == 119 for r in found)
    assert nearly_all("predict row 17." in " ".join(repr(r).split()) for r in found)


@pytest.mark.parametrize("value", [0, -999])
def test_one_value_that_has_no_logarithm_does_not_rule_logarithms_out(value):
    def make(rng):
        x = rng.uniform(1, 10, 120)
        y = np.exp(1 + 0.3 * x + rng.normal(0, 0.3, 120))
        return {"x": x, "y": np.where(np.arange(120) == 17, value, y)}

    found = reports(make, tables=10)
    assert nearly_all(r.mended.formula == "log(y) ~ x" and r.mended.n == 119 for r in found)
    assert nearly_all("outliers" in kinds(report) for report in found)


@pytest.mark.parametrize("mean", [-50, 0])
def test_a_response_that_is_often_negative_keeps_its_rows(mean):
    def make(rng):
        x = rng.uniform(-1, 1, 40)
        return {"x": x, "y": mean + x + rng.normal(size=40)}

    assert nearly_all(report.mended.n == 40 for report in reports(make, tables=10))


def test_a_resistant_fit_on_the_wrong_scale_gets_its_good_rows_back():
    tables = (with_a_slip(power_law(np.random.default_rng(seed))) for seed in range(10))
    found = [lk.checkup(lk.resistant("y ~ x", table)) for table in tables]
    assert nearly_all(r.mended.n == 119 and set(kinds(r)) == {"scale", "outliers"} for r in found)
    assert not lk.checkup(lk.update(found[0].fit, "log(y) ~ log(x)")).findings


def test_an_outlier_after_ar2_ends_on_a_fit_that_can_bridge_the_gap():
    table = with_a_slip(power_law(np.random.default_rng(0)))
    mended = lk.checkup(lk.gls("log(y) ~ log(x)", table, ar=2)).mended
    assert mended.n == 119 and list(mended.correlation.index) == ["rho"]


def test_a_far_clump_among_groups_is_not_taken_for_a_bend():
    def make(rng):
        x, site = np.r_[rng.normal(13, 0.3, 7), rng.uniform(1, 10, 133)], np.arange(140) % 14
        y = 20 + 3 * x + rng.normal(0, 2, 140) + rng.normal(0, 2, 14)[site]
        return {"x": x, "site": site, "y": np.where(x > 11, rng.normal(30, 1, 140), y)}

    assert nearly_all(set(kinds(r)) == {"groups", "outliers"} for r in reports(make, tables=10))


def test_groups_are_kept_when_a_bend_is_put_down_to_a_far_clump():
    def make(rng):
        x, site = np.r_[rng.normal(13, 0.3, 7), rng.uniform(1, 10, 153)], rng.integers(15, size=160)
        y = 20 + 2 * x + rng.normal(0, 1.6, 160) + rng.normal(0, 1.4, 15)[site]
        return {"x": x, "site": site, "y": np.where(x > 11, rng.normal(30, 1, 160), y)}

    assert nearly_all(report.mended.groups for report in reports(make))


def test_groups_that_are_listed_in_turn_are_not_a_series():
    def make(rng):
        x, person = rng.normal(size=300), np.arange(300) // 20
        drift = rng.normal(size=(15, 20)).cumsum(axis=1).ravel()
        return {"x": x, "person": person.astype(str), "y": x + drift}

    assert nearly_all(kinds(report)[0] == "groups" for report in reports(make, tables=10))


def test_a_curve_between_the_simple_forms_gets_a_supple_one():
    def make(rng):
        x = rng.uniform(1, 10, 200)
        return {"x": x, "y": -30 * np.exp(-x / 3) + rng.normal(size=200)}

    assert nearly_all(report.mended.p == 4 for report in reports(make))


def test_odd_unused_columns_and_groups_in_the_index():
    data = pd.DataFrame(power_law(np.random.default_rng(0), between=0.3)).set_index("site")
    data = data.assign(lists=[[1]] * 120, far=[np.inf, 1, 2] * 40, none=np.nan)
    report = lk.checkup(lk.ols("log(y) ~ log(x)", data))
    assert kinds(report) == ["groups"] and report.findings[0].plot().axes[0].get_xlabel() == "site"


def test_groups_do_not_hide_a_wrong_scale():
    ends = [report.mended for report in reports(lambda rng: power_law(rng, between=0.22))]
    assert nearly_all(
        (fit.formula, fit.cov_type, fit.n) == ("log(y) ~ log(x)", "clustered HC3", 120)
        for fit in ends
    )


def test_groups_end_on_a_random_intercept_that_is_clustered_too():
    data = pd.DataFrame(power_law(np.random.default_rng(0), between=0.3))
    mended = lk.checkup(lk.ols("log(y) ~ log(x)", data)).mended
    expected = lk.gls("log(y) ~ log(x)", data, groups="site").robust("HC3", cluster="site")
    assert mended.tidy().to_numpy() == pytest.approx(expected.tidy().to_numpy())


@pytest.mark.parametrize("how", ["weighted", "copied"])
def test_groups_that_can_take_no_random_intercept_are_still_clustered(how):
    data = pd.DataFrame(power_law(np.random.default_rng(0), between=0.3))
    fit = lk.wls("log(y) ~ log(x)", data, weights="1/sqrt(x)")
    if how == "copied":
        fit = lk.ols("log(y) ~ log(x)", pd.concat([data.assign(site=range(120))] * 3))
    mended = lk.checkup(fit, groups="site").mended
    assert (mended.method, mended.cov_type) == (fit.method, "clustered HC3")


@pytest.mark.parametrize("kind", ["groups", "serial"])
def test_dependent_rows_and_a_slip_are_both_dealt_with(kind):
    def make(rng):
        x, site = rng.normal(size=120), rng.permutation(120) % 12
        errors = ar1_errors(rng, 120, 0.7)
        if kind == "groups":
            errors = rng.normal(size=120) + rng.normal(size=12)[site]
        return with_a_slip({"x": x, "site": site, "t": range(120), "y": 30 + x + errors})

    ends = [report.mended for report in reports(make)]
    allowed = [fit.groups if kind == "groups" else fit.timeline for fit in ends]
    assert nearly_all(allowed) and all(17 not in fit.y.index for fit in ends)


@pytest.mark.parametrize("clinics, least, most", [(8, 0.9, 0.1), (4, 0.6, 0.2)])
def test_a_treatment_that_is_given_by_clinic_ends_clustered(clinics, least, most):
    def make(rng):
        clinic = np.repeat(np.arange(clinics), rng.integers(8, 50, clinics))
        x, errors = rng.normal(size=(2, len(clinic)))
        y = x + errors + rng.normal(size=clinics)[clinic]
        return {"x": x, "trt": clinic % 2, "clinic": clinic, "y": y}

    ends = [report.mended for report in reports(make, "y ~ x + trt", 40)]
    assert np.mean([fit.cov_type == "clustered HC3" for fit in ends]) >= least
    assert np.mean([lk.wald(fit, "trt").p_value < 0.05 for fit in ends]) <= most


def test_classes_are_clustered_by_their_schools_if_those_differ():
    def make(rng, between):
        room, x = np.arange(600) // 10, rng.normal(size=600)
        shifts = rng.normal(size=60)[room] + between * rng.normal(size=12)[room // 5]
        labels = {"room": room.astype(str), "school": (room // 5).astype(str)}
        return {"x": x, "y": x + shifts + rng.normal(size=600), **labels}

    for between, unit in [(1.5, "school"), (0, "room")]:
        found = reports(lambda rng, between=between: make(rng, between), tables=10)
        assert nearly_all(report.mended.groups.name == unit for report in found)


@pytest.mark.parametrize("order", [None, "date"])
@pytest.mark.parametrize("spelling", ["moved", "%d/%m/%Y", "%b %d, %Y"])
def test_a_series_is_found_by_its_dates_however_they_are_written(spelling, order):
    rng, dates = np.random.default_rng(0), pd.Series(pd.date_range("2022", periods=150, freq="7D"))
    data = pd.DataFrame({"x": rng.normal(size=150), "y": ar1_errors(rng, 150, 0.8)})
    expected = lk.gls("y ~ x", data, ar=1).correlation["rho"]
    dates[70] += pd.Timedelta(days=6 * (spelling == "moved"))
    data["date"] = dates if spelling == "moved" else dates.dt.strftime(spelling)
    report = lk.checkup(lk.ols("y ~ x", data.sort_values("x")), order=order)
    assert kinds(report) == ["serial"]
    assert report.mended.correlation["rho"] == pytest.approx(expected, abs=1e-4)


def test_a_rating_is_not_a_count():
    def make(rng):
        x = rng.normal(size=200)
        return {"x": x, "y": (5 + 1.2 * x + rng.normal(0, 1.3, 200)).round().clip(1, 10)}

    assert nearly_all(not report.findings for report in reports(make))


@pytest.mark.parametrize("labels", [False, None], ids=["numbers", "text"])
def test_bands_of_the_response_are_not_groups(labels):
    def make(rng):
        x, errors = rng.normal(size=(2, 200))
        return {"x": x, "y": x + errors, "decile": pd.qcut(x + errors, 10, labels=labels)}

    assert nearly_all(not report.findings for report in reports(make))
    assert nearly_all("groups" not in kinds(r) for r in reports(lambda g: with_a_slip(make(g))))


@pytest.mark.parametrize("fault", FAULTS)
def test_asking_again_finds_nothing_new_or_says_that_it_has_finished(fault):
    for seed in range(4):
        report = lk.checkup(lk.ols(*made_up(np.random.default_rng(seed), 150, fault)))
        again = lk.checkup(report.mended).findings
        assert all("has finished" in finding.remedy for finding in again)


def test_a_series_with_a_longer_memory_is_mended_once():
    rng, errors = np.random.default_rng(0), np.zeros(200)
    for i in range(2, 200):
        errors[i] = 1.1 * errors[i - 1] - 0.5 * errors[i - 2] + rng.normal()
    data = pd.DataFrame({"t": range(200), "y": errors})
    for fit in [lk.ols("y ~ t", data), lk.gls("y ~ t", data, ar=1)]:
        mended = lk.checkup(fit).mended
        assert list(mended.correlation.index) == ["phi1", "phi2"]
        assert not lk.checkup(mended).findings


@pytest.mark.parametrize("fault", ["scale", "curve", "groups", "serial", "outliers"])
def test_rows_that_were_left_out_and_a_sandwich_are_kept(fault):
    formula, data = made_up(np.random.default_rng(1), 150, fault)
    fit = lk.update(lk.ols(formula, data), without=[3, 4]).robust()
    report, names = lk.checkup(fit), {"lk": lk, "fit": fit, "data": data}
    assert fault in kinds(report)
    for finding in report.findings:
        exec(finding.code, names)
        assert not {3, 4} & set(names["fit"].y.index) and "HC3" in names["fit"].cov_type


def test_the_plots_of_a_field_trial_are_not_made_a_fixed_interaction():
    def make(rng):
        plot, nitro = np.arange(72) // 4, np.arange(72) % 4
        y = 80 + 15 * nitro + rng.normal(0, 10, 18)[plot] + rng.normal(0, 12, 72)
        labels = {"block": pd.Categorical(plot // 3), "variety": pd.Categorical(plot % 3)}
        return {"nitro": nitro, "y": y, **labels}

    for report in reports(make, "y ~ nitro + variety + block", 10):
        assert "variety:block" not in report.mended.formula
        assert "can't judge whether the combinations" in " ".join(report.limits)


def test_it_never_contradicts_box_cox_in_silence():
    def make(rng):
        x = rng.uniform(0, 1, 40)
        return {"x": x, "y": np.exp(x + rng.normal(0, 0.3, 40))}

    disagreements = 0
    for report in reports(make, tables=40):
        low, high = lk.boxcox(report.fit).interval
        if not low < 1 < high and "scale" not in kinds(report):
            disagreements += 1
            assert "lk.boxcox(fit) puts λ" in " ".join(report.limits)
    assert disagreements > 0


def test_each_finding_cites_the_lesson_that_teaches_it():
    def crossed(rng):
        x, z, errors = rng.normal(size=(3, 100))
        return {"x": x, "z": z, "y": x * z + errors / 2}

    assert reports(crossed, "y ~ x + z", 1)[0].findings[0].lesson == 18
    lessons = {"counts": 12, "groups": 15, "serial": 11, "outliers": 16, "scale": 8, "curve": 7}
    for fault, lesson in (lessons | {"variance": 5, "collinear": 14}).items():
        first = lk.checkup(lk.ols(*made_up(np.random.default_rng(0), 300, fault))).findings[0]
        assert (first.kind, first.lesson) == (fault, lesson)


NAMES = ["time", "anno", "visits", "id", "count", "subject", "month", "day", "year", "n", "t", "q"]


def disguised(rng, formula, data):
    """With other names, units and orders of the rows, the columns and the terms."""
    names = dict(zip(data, rng.permutation(NAMES).tolist(), strict=False))
    left, right = re.sub(r"\w+", lambda word: names[word[0]], formula).split(" ~ ")
    numbers = data.select_dtypes("number")
    data = data.assign(**numbers * 10 ** rng.uniform(-4, 4, numbers.shape[1]))
    data = data.rename(columns=names).iloc[*map(rng.permutation, data.shape)]
    return f"{left} ~ {' + '.join(rng.permutation(right.split(' + ')))}", data


@pytest.mark.parametrize("seed", range(36))
def test_the_findings_do_not_depend_on_names_units_or_order(seed):
    def outcome(formula, data):
        report = lk.checkup(lk.ols(formula, data))
        fit = report.mended
        return kinds(report), fit.method, fit.cov_type, fit.p, set(fit.y.index)

    rng = np.random.default_rng(seed)
    if seed < len(CASES):
        found = study(rng, CASES[seed])
        formula, data = found.formula, found.data
    else:
        formula, data = made_up(rng, 100, ["", *FAULTS][seed - len(CASES)])
    assert outcome(*disguised(rng, formula, data)) == outcome(formula, data)


def test_following_the_advice_covers_nearly_as_well_as_knowing_the_truth():
    studies = [study(np.random.default_rng(k), CASES[k % len(CASES)]) for k in range(270)]
    firsts = [lk.ols(one.formula, one.data) for one in studies]
    checked = [lk.checkup(fit) for fit in firsts]
    first, mended, averaged, knowing = (
        np.mean([covered(fit, one)[0] for fit, one in zip(fits, studies, strict=True)])
        for fits in [firsts, [r.mended for r in checked], checked, [s.knowing for s in studies]]
    )
    # The benchmark has tables enough for a finer test.
    assert first < 0.75 and mended > knowing - 0.04
    assert averaged > max(mended, knowing - 0.02)
