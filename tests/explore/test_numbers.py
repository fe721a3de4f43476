"""What the explorers and the plots' guides show, against theory or a separate computation."""

import re

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

import lecturekit as lk
from lecturekit.explore.groups import margins


def said(explorer, **setting):
    """The numbers in the sentence under the picture."""
    explorer.set(**setting)
    text = re.sub(r"HC\d", "", explorer.sentence).replace("−", "-")
    return [float(number) for number in re.findall(r"-?\d+\.?\d*", text)]


def moving(explorer, panel):
    return [line for line in explorer.figure.axes[panel].lines if line.get_animated()]


def plain_coverage(x, V, w, kind):
    """In per cent, by the textbook formulas on other random numbers."""
    n, root = len(x), np.sqrt(w)[:, None]
    X = root * np.c_[np.ones(n), x]
    Y = root * np.linalg.cholesky(V) @ np.random.default_rng(99).normal(size=(n, 20_000))
    A = np.linalg.inv(X.T @ X) @ X.T
    r, h = Y - X @ A @ Y, np.diag(X @ A)[:, None]
    classical = np.broadcast_to((r**2).sum(axis=0) / (n - 2), r.shape)
    omega = [classical, r**2, r**2 * n / (n - 2), r**2 / (1 - h), r**2 / (1 - h) ** 2][kind]
    return 100 * np.mean(np.abs(A[1] @ Y) <= stats.t.ppf(0.975, n - 2) * np.sqrt(A[1] ** 2 @ omega))


@pytest.mark.parametrize("k, n", [(3, 20), (0, 10)])
def test_sandwich(k, n):
    explorer, x = lk.explore.sandwich(), np.exp(0.45 * stats.norm.ppf((np.arange(n) + 0.5) / n))
    expected = [plain_coverage(x, np.diag(x**k), np.ones(n), kind) for kind in range(5)]
    assert said(explorer, k=k, n=n) == approx([n, *expected], abs=1.8)
    assert moving(explorer, 1)[1].get_xdata() == approx(expected, abs=1.8)


@pytest.mark.parametrize("true, assumed", [(2, 0), (2, 4), (2, 2)])
def test_wrong_weights(true, assumed):
    x = np.geomspace(1, 10, 60)
    X, V, w = np.c_[np.ones(60), x], np.diag(x**true), x ** float(-assumed)
    A = np.linalg.inv(X.T * w @ X) @ (X.T * w)
    efficiency = 100 * np.linalg.inv(X.T @ np.linalg.inv(V) @ X)[1, 1] / (A @ V @ A.T)[1, 1]
    numbers = said(lk.explore.wrong_weights(), true=true, assumed=assumed)
    assert numbers[0] == approx(efficiency, abs=0.5)
    assert numbers[1:] == approx([plain_coverage(x, V, w, kind) for kind in (0, 4)], abs=1.8)


@pytest.mark.parametrize("rho", [0.7, -0.7])
def test_autocorrelation(rho):
    x = np.arange(1.0, 51)
    X, V = np.c_[np.ones(50), x], rho ** np.abs(x[:, None] - x).astype(int)
    A = np.linalg.pinv(X)
    sd, usual = np.sqrt((A @ V @ A.T)[1, 1]), np.sqrt(np.trace(V - X @ A @ V) / 48 * A[1] @ A[1])
    best = np.sqrt(np.linalg.inv(X.T @ np.linalg.inv(V) @ X)[1, 1])
    numbers = said(lk.explore.autocorrelation(), rho=rho)
    expected = [plain_coverage(x, V, np.ones(50), kind) for kind in (0, 4)]
    assert numbers[:3] == approx([*expected, 95], abs=2.2)
    assert numbers[3] == approx(sd / usual, abs=0.13) and numbers[4] == approx(sd / best, abs=0.03)


def test_error_laws():
    explorer = lk.explore.error_laws()
    _, slope, new, leverage = said(explorer, law="normal", n=10)
    x = np.linspace(0, 1, 10) ** 3
    assert [slope, new] == approx([1, 1], abs=0.4)  # exact, with normal errors
    assert leverage == approx(0.1 + (1 - x.mean()) ** 2 / (10 * x.var()), abs=0.005)
    # With many rows the slope is normal, and a new y keeps its own tails.
    _, slope, new, _ = said(explorer, law="Laplace", n=200)
    tails = 200 * stats.laplace(scale=0.5**0.5).sf(stats.t.ppf(0.995, 198))
    assert [slope, new] == approx([1, tails], abs=0.5)
    for panel, law in enumerate([stats.laplace(scale=0.5**0.5), stats.norm()]):
        middles, heights = moving(explorer, panel)[0].get_data()
        assert heights == approx((law.cdf(middles + 0.1) - law.cdf(middles - 0.1)) / 0.2, abs=0.05)
    said(explorer, law="skew-normal")
    above, below = moving(explorer, 2)[1].get_xdata()[2:]
    assert above > 1.2 and below < 0.1


def test_median_mean():
    explorer, law = lk.explore.median_mean(), stats.lognorm(1)
    assert said(explorer, sigma=1) == approx([1, law.mean(), 100 - 100 / law.mean()], abs=0.4)
    grid, density = moving(explorer, 1)[0].get_data()
    assert density == approx(law.pdf(grid))
    assert integrate.trapezoid(density, grid) == approx(law.cdf(4.5), abs=0.002)


def test_stabilize():
    explorer = lk.explore.stabilize()
    assert said(explorer, family="gamma: μ²")[0] == approx(9.5**2, rel=0.15)
    mu, theory = moving(explorer, 1)[0].get_data()
    assert theory == approx(mu**2 / stats.gmean(mu**2))
    assert moving(explorer, 1)[1].get_ydata() == approx(theory, rel=0.15)


def test_influence():
    explorer = lk.explore.influence()
    numbers = said(explorer, across=18, up=2)
    x, y = explorer.figure.axes[0].lines[0].get_data()
    X, y = np.c_[np.ones(21), np.r_[x, 18]], np.r_[y, 2]
    both = [np.linalg.lstsq(X[:n], y[:n])[0] for n in (21, 20)]
    h, r = (X @ np.linalg.pinv(X))[-1, -1], y - X @ both[0]
    cook = np.sum((X @ (both[0] - both[1])) ** 2) / (2 * r @ r / 19)
    assert numbers[1] == approx(r[-1] / np.sqrt(r @ r / 19 * (1 - h)), abs=0.05)
    assert [numbers[0], *numbers[2:]] == approx([h, cook, both[0][1], both[1][1]], abs=0.005)


def test_polynomial(electric):
    explorer = lk.explore.polynomial(lk.ols("demand ~ usage", electric), extend=6000)
    cubic = np.polynomial.Polynomial.fit(electric.usage, electric.demand, 3)
    r_squared = np.corrcoef(cubic(electric.usage), electric.demand)[0, 1] ** 2
    assert said(explorer, degree=3) == approx([3, r_squared, 6000, cubic(6000)], rel=0.005)
    grid, curve = moving(explorer, 0)[0].get_data()
    assert curve == approx(cubic(grid))


@pytest.mark.parametrize("b", [0.001, 0.005])
def test_slope(electric, b):
    centred = electric - electric.mean()
    squares = np.sum((centred.demand - b * centred.usage) ** 2)
    explorer = lk.explore.slope(lk.ols("demand ~ usage", electric))
    assert said(explorer, b=b) == approx([b, squares], rel=0.005)


def test_car_model(cars):
    explorer = lk.explore.car_model(cars)
    explorer.set(**explorer.presets["Model 3"])
    assert said(explorer)[-3] == 0.869  # as published


def trend_of(x, y):
    fit = lk.ols("y ~ 1", {"x": x, "y": y})
    ax = lk.plot.residuals(fit, against="x").axes[0]
    (curve,) = (line for line in ax.lines if len(line.get_xdata()) == 30)
    return *curve.get_data(), fit.standardized_residuals.to_numpy()


def test_the_trend_curve_is_a_local_line():
    x = np.random.default_rng(0).uniform(0, 10, 200)
    grid, curve, r = trend_of(x, 3 * x)
    assert curve == approx(np.polyval(np.polyfit(x, r, 1), grid), abs=1e-6)
    grid, curve, r = trend_of(x, (x - 5) ** 2)
    for at, height in zip(grid, curve, strict=True):
        near = stats.norm(at, 0.45 * np.sqrt(np.mean((x - at) ** 2))).pdf(x)
        assert height == approx(np.polyval(np.polyfit(x, r, 1, w=near**0.5), at), abs=1e-6)
    assert curve[0] > 1 > -0.7 > curve[15]


def test_the_qq_band_holds_each_ordered_value_95_times_in_100(electric):
    ax = lk.plot.qq(lk.ols("demand ~ usage", electric)).axes[0]
    outline = ax.collections[0].get_paths()[0]
    at = stats.norm.ppf((np.arange(53) + 0.5) / 53) * (1 - 1e-9)
    ordered = np.sort(np.random.default_rng(0).normal(size=(20_000, 53)))
    for i in [0, 5, 26, 52]:
        inside = outline.contains_points(np.c_[np.full(20_000, at[i]), ordered[:, i]])
        assert inside.mean() == approx(0.95, abs=0.006)


def test_the_groups_explorers_shortcuts_use_the_packages_own_standard_errors():
    rng, x, m = np.random.default_rng(0), np.linspace(-1, 2, 6), 5
    means = lk.simulate(np.column_stack([np.ones(6), x]), sd=1, replications=1, seed=0)
    own = rng.normal(size=(m, 6))
    own -= own.mean(axis=0)
    rows = {"x": np.tile(x, m), "y": (means.y[0] + own).ravel(), "g": np.tile(list("abcdef"), m)}
    fit = lk.ols("y ~ x", rows)
    fits = [fit, *(fit.robust(kind, cluster="g") for kind in ["HC1", "HC3"])]
    fits.append(lk.ols("y ~ x", {"x": x, "y": means.y[0]}))
    df = [28, 5, 5, 4]  # the lesson comes to the groups that count only after this explorer
    expected = [stats.t.ppf(0.975, df[j]) * f.se["x"] for j, f in enumerate(fits)]
    assert np.ravel(margins(means, np.sum(own**2, keepdims=True)[0], m)) == approx(expected)


def test_the_collinearity_explorer_has_the_textbooks_variances():
    explorer = lk.explore.collinearity()
    explorer.set(correlation=0.95)
    one, total = (1 / (50 * (1 - 0.95**2))) ** 0.5, (2 / (50 * 1.95)) ** 0.5
    assert all(
        words in explorer.sentence
        for words in ["10.3", f"{one:.2f} for either", f"{total:.2f} for their sum"]
    )


def test_a_far_clump_takes_hubers_line_and_not_the_mm_estimate():
    explorer = lk.explore.clump()
    for place, is_huber_misled in [("above the line", False), ("far, off the line", True)]:
        explorer.set(**explorer.presets[place])
        _, huber, mm = map(float, re.findall(r"-?\d\.\d\d", explorer.sentence.replace("−", "-")))
        assert abs(mm - 0.5) < 0.1 and (abs(huber - 0.5) > 0.3) == is_huber_misled


def test_resampled_residuals_give_the_classical_error_and_rows_the_sandwich(electric):
    explorer = lk.explore.resamples(fit := lk.ols("demand ~ usage", electric))
    for resample, kind in [("residuals", "classical"), ("rows", "HC0")]:
        explorer.set(resample=resample, count=2000)
        sd = float(re.search(r"deviation of ([\d.]+\d)", explorer.sentence)[1])
        assert sd == approx(fit.robust(kind).se["usage"], rel=0.1)
