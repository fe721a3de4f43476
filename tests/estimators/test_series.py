"""Newey–West errors, AR(p) errors, and what counts as time."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import signal, stats

import lecturekit as lk


def series(n=60, rho=0.6, seed=0):
    x, shocks = np.random.default_rng(seed).normal(size=(2, n))
    return pd.DataFrame({"x": x, "y": x + signal.lfilter([1], [1, -rho], shocks)})


GAP = [20, 21, 22, 41]
BOTH = [
    lambda d, **options: lk.gls("y ~ x", d, ar=1, **options),
    lambda d, **options: lk.ols("y ~ x", d).robust("HAC", lags=4, **options),
]


def test_newey_west_by_its_formula_with_gaps():
    data = series().assign(t=range(60)).drop(GAP)
    fit = lk.ols("y ~ x", data)
    X, r, t = fit.X.to_numpy(), fit.residuals.to_numpy(), data["t"].to_numpy()
    Sigma = np.maximum(1 - np.abs(t[:, None] - t) / 5, 0) * np.outer(r, r) * 56 / 54
    expected = np.linalg.pinv(X) @ Sigma @ np.linalg.pinv(X).T
    assert fit.robust("HAC", lags=4, order="t").cov.to_numpy() == approx(expected)


def test_newey_west_with_lags_has_fewer_df_and_says_that_it_is_plain():
    fit = lk.ols("y ~ x", series(100)).robust("HAC", lags=13)
    assert fit.cov_type == "13-lag HAC" and "isn't prewhitened" in repr(fit)
    df, row = 98 / np.sum((1 - np.abs(np.arange(-13, 14)) / 14) ** 2), fit.tidy().loc["x"]
    assert row["upper"] == approx(row["estimate"] + stats.t.ppf(0.975, df) * row["se"])
    assert lk.wald(fit, "x").df == (1, approx(df))


def test_the_default_newey_west_is_prewhitened_by_its_formula():
    data = series().assign(t=range(60)).drop(GAP)
    fit = lk.ols("y ~ x", data.sample(frac=1, random_state=0)).robust("HAC", order="t")
    plain, rho = lk.ols("y ~ x", data), lk.gls("y ~ x", data, ar=1, order="t").correlation["rho"]
    apart = np.subtract.outer(*[data["t"].to_numpy()] * 2)
    L = np.tril(rho ** np.abs(apart))
    shocks = np.linalg.solve(L, plain.residuals) / (1 - plain.leverage.to_numpy())
    Sigma = L @ (np.maximum(1 - np.abs(apart) / 10, 0) * np.outer(shocks, shocks)) @ L.T
    expected = np.linalg.pinv(plain.X) @ Sigma @ np.linalg.pinv(plain.X).T
    assert fit.cov_type == "prewhitened 9-lag HAC"
    assert fit.cov.to_numpy() == approx(expected, rel=1e-4)


def test_ar1_is_gls_with_its_v():
    data = series()
    fit = lk.gls("y ~ x", data, ar=1)
    given = lk.gls("y ~ x", data, lk.ar1(60, fit.correlation["rho"]))
    assert (fit.beta, fit.cov.to_numpy()) == (approx(given.beta), approx(given.cov.to_numpy()))
    assert fit.augment().to_numpy() == approx(given.augment().to_numpy())
    assert fit.aic == approx(given.aic + 2)
    assert lk.boxcox(fit, shift=9).lambda_hat == approx(lk.boxcox(given, shift=9).lambda_hat)


MONTHS = pd.date_range("2010", periods=60, freq="MS")
TIMES = {
    "year": 1950 + np.arange(60),
    "time": (1950 + np.arange(60) / 12).round(2),
    "monthly": pd.date_range("2001-01-31", periods=60, freq="ME"),
    "trading": pd.bdate_range("2024-01-03", periods=60),
    "local": pd.date_range("2024-03-01", periods=60, tz="Europe/Rome"),
    "as text": pd.date_range("2024-01-01", periods=60, freq="7D").strftime("%Y-%m-%d"),
    "quarters": pd.period_range("1990Q1", periods=60, freq="Q"),
    "four weeks": pd.date_range("2020", periods=60, freq="28D"),
    "day first": pd.date_range("2024-01-01", periods=60).strftime("%d/%m/%Y"),
    "month first": pd.date_range("2024-01-01", periods=60).strftime("%m/%d/%Y"),
    "dotted": pd.date_range("2024-01-01", periods=60, freq="7D").strftime("%d.%m.%Y %H:%M"),
    "firsts": MONTHS.strftime("%d/%m/%Y"),
    "other firsts": MONTHS.strftime("%m/%d/%Y"),
    "short month": MONTHS.shift(4).strftime("%b %Y"),
    "long month": MONTHS.shift(4).strftime("%B %Y"),
    "with an M": MONTHS.strftime("%YM%m"),
    "as Excel shows": MONTHS.strftime("%b-%y"),
    "joined": MONTHS.strftime("%b%Y"),
    "Q first": pd.period_range("1990Q1", periods=60, freq="Q").strftime("Q%q %Y"),
    "with a Q": pd.period_range("1990Q1", periods=60, freq="Q").astype(str),
    "obs": np.arange(60),
}


@pytest.mark.parametrize("method", BOTH, ids=["AR", "HAC"])
@pytest.mark.parametrize("name", TIMES)
def test_a_gap_is_kept_or_refused_and_never_closed(refused, method, name):
    data = series().assign(**{name: TIMES[name]})
    assert method(data).se.tolist() == approx(method(series()).se.tolist())
    expected = method(data.assign(y=data["y"].mask(data.index.isin(GAP)))).se.tolist()
    short = data.drop(GAP).reset_index(drop=True)
    closed = method(short, order=range(len(short))).se.tolist()
    assert closed != approx(expected, rel=1e-3)
    with refused(f"order={name!r}", "order=range(len(data))"):
        method(short)
    shuffled = short.sample(frac=1, random_state=1)
    assert method(shuffled, order=name).se.tolist() == approx(expected, rel=1e-5)


@pytest.mark.parametrize("method", BOTH, ids=["AR", "HAC"])
@pytest.mark.parametrize(
    "name", ["firsts", "short month", "with an M", "day first", "as Excel shows"]
)
def test_rows_sorted_by_the_alphabet_are_not_taken_for_a_series(refused, method, name):
    data = series().assign(when=TIMES[name])[::-1].sort_values("when", key=lambda s: s.str[::-1])
    with refused("order='when'"):
        method(data.reset_index(drop=True))


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%d/%m/%y"])
def test_dates_with_two_meanings_are_refused(refused, spelling):
    days = pd.date_range("2010-01-01", periods=900)
    data = series().assign(when=days[days.day <= 12][:60].strftime(spelling))
    for options in [{}, {"order": "when"}]:
        with refused("when", "pd.to_datetime", "format="):
            lk.gls("y ~ x", data, ar=1, **options)


@pytest.mark.parametrize("name", ["day", "giorno", "time", "month"])
def test_numbers_are_numbers_whatever_they_are_called(name):
    days = np.r_[1:60, 100:160, 200:260]
    whole = series(260)
    expected = lk.gls("y ~ x", whole.assign(y=whole["y"].where(whole.index.isin(days))), ar=1)
    data = whole.loc[days].assign(**{name: days}).reset_index(drop=True)
    assert lk.gls("y ~ x", data, ar=1, order=name).se.tolist() == approx(expected.se.tolist())


k = np.arange(60)
CODES = {
    "1990.1": 1990 + k // 4 + (k % 4 + 1) / 10,
    "2010.01": 2010 + k // 12 + (k % 12 + 1) / 100,
    "19901": 10 * (1990 + k // 4) + k % 4 + 1,
    "201001": MONTHS.strftime("%Y%m").astype(int),
    "20200101": pd.date_range("2020", periods=60).strftime("%Y%m%d").astype(int),
    "0800": 100 * (8 + k // 6) + 10 * (k % 6),
}


@pytest.mark.parametrize("method", BOTH, ids=["AR", "HAC"])
@pytest.mark.parametrize("code", CODES)
def test_a_code_for_a_period_is_refused_with_a_conversion_that_works(refused, method, code):
    data = series().assign(when=CODES[code])
    for options in [{}, {"order": "when"}]:
        with refused("looks like a code", "order='rank(when)'", "pd.to_datetime"):
            method(data, **options)
    data["y"] = data["y"].mask(data.index.isin(GAP))
    expected = method(data.drop(columns="when")).se.tolist()
    shuffled = data.sample(frac=1, random_state=0)
    assert method(shuffled, order="rank(when)").se.tolist() == approx(expected, rel=1e-5)


def test_one_date_that_is_moved_does_not_make_a_weekly_series_daily(refused):
    data = series().assign(when=pd.date_range("2024", periods=60, freq="7D"))
    data.loc[30, "when"] += pd.Timedelta(days=6)
    with refused("isn't evenly spaced", "order='rank(when)'"):
        lk.gls("y ~ x", data, ar=1, order="when")


@pytest.mark.parametrize("method", BOTH, ids=["AR", "HAC"])
def test_rows_dropped_beforehand_or_out_of_order(refused, method):
    with refused("order=data.index"):
        method(series().drop(GAP))
    dated = series().assign(year=TIMES["year"])
    with refused("order='year'"):
        method(dated.sort_values("x"))
    assert method(dated[::-1]).se.tolist() == approx(method(dated).se.tolist(), rel=1e-5)


@pytest.mark.parametrize("method", BOTH, ids=["AR", "HAC"])
def test_several_series_are_not_taken_for_one(refused, method):
    panel = series().assign(firm=np.arange(60) // 12, year=2000 + np.arange(60) % 12)
    for data in [panel, panel.set_index(["firm", "year"]), panel.rename(columns={"year": "anno"})]:
        with refused(" repeats", "cluster="):
            method(data)
    monthly = series().assign(year=2000 + np.arange(60) // 12, month=1 + np.arange(60) % 12)
    assert method(monthly).se.tolist() == approx(method(series()).se.tolist())


@pytest.mark.parametrize(
    "call, phrases",
    [
        (lambda d: lk.gls("y ~ x", d, ar=0.5), ["order of the autoregression", "lk.ar1"]),
        (lambda d: lk.gls("y ~ x", d.drop(9), ar=2, order="t"), ["gaps", "ar=1"]),
        (lambda d: lk.gls("y ~ x", d, ar=1, order=d["t"] // 2), ["repeats", "cluster="]),
        (lambda d: lk.gls("y ~ x", d, ar=1, order="x"), ["isn't evenly spaced", "order='rank(x)'"]),
        (lambda d: lk.gls("y ~ x", d[:7], ar=2), ["too few"]),
        (lambda d: lk.gls("2 * t ~ I(t + 1)", d, ar=1), ["fits exactly"]),
        (lambda d: lk.gls("y ~ x", d, groups="t", order="t"), ["needs ar=1"]),
        (lambda d: lk.ols("y ~ x", d).robust("HAC", lags=60), ["0 to 59"]),
        (lambda d: lk.ols("y ~ x", d).robust("HAC", lags=2.5), ["whole number"]),
    ],
)
def test_refusals(refused, call, phrases):
    with refused(*phrases):
        call(series().assign(t=range(60)))


@pytest.mark.slow
def test_random_walks_are_seldom_called_related():
    found = []
    for seed in range(300):
        walks = pd.DataFrame(np.random.default_rng(seed).normal(size=(60, 2)).cumsum(axis=0))
        fits = lk.ols("`0` ~ `1`", walks), lk.gls("`0` ~ `1`", walks, ar=1)
        found.append([lk.wald(fit, "1").p_value < 0.05 for fit in fits])
    ols, gls = np.mean(found, axis=0)
    assert ols > 0.6 and gls < 0.09


def test_a_long_series_needs_no_square_matrix():
    fit = lk.gls("y ~ x", series(100_000), ar=2)
    assert fit.correlation.tolist() == approx([0.6, 0], abs=0.01)
