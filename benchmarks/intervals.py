"""Coverage of 95% intervals when rows are dependent. Run: python benchmarks/intervals.py"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import lecturekit as lk

sys.path.append(str(Path(__file__).resolve().parents[1]))  # for tests.support
from tests.support.made_up import ar1_errors

REPLICATIONS = 4000
Method = Callable[[pd.DataFrame], pd.DataFrame]  # gives `lower` and `upper` for each coefficient


def report(name: str, make: Callable, methods: dict[str, Method], term: str = "x") -> None:
    """In every table, the true coefficient of `term` is zero."""
    hits = dict.fromkeys(methods, 0)
    for seed in range(REPLICATIONS):
        data = make(np.random.default_rng(seed))
        for label, method in methods.items():
            row = method(data).loc[term]
            hits[label] += row["lower"] <= 0 <= row["upper"]
    shares = ", ".join(f"{label} {count / REPLICATIONS:.1%}" for label, count in hits.items())
    print(f"{name}: {shares}", flush=True)


def grouped(sizes: np.ndarray, rho: float) -> Callable:
    """x is constant within groups."""
    g = np.repeat(np.arange(len(sizes)), sizes)

    def make(rng: np.random.Generator) -> pd.DataFrame:
        x, u = rng.normal(size=(2, len(sizes)))
        y = np.sqrt(rho) * u[g] + np.sqrt(1 - rho) * rng.normal(size=len(g))
        return pd.DataFrame({"x": x[g], "g": g, "y": y})

    return make


def few_treated(count: int) -> Callable:
    make = grouped(np.full(40, 10), 0.3)
    return lambda rng: make(rng).assign(x=lambda data: 1 * (data["g"] < count))


def joint_tests() -> None:
    """Of the eleven coefficients of a month, in white noise."""
    for n in (60, 120, 180, 240, 600):
        ways = {"HC3": {}, "HAC": {"kind": "HAC"}, "clustered by year": {"cluster": "year"}}
        data, shares = pd.DataFrame({"year": np.arange(n) // 12, "m": np.arange(n) % 12}), []
        ys = np.random.default_rng(n).normal(size=(REPLICATIONS // 2, n))
        fits = [lk.ols("y ~ factor(m)", data.assign(y=y)) for y in ys]
        for label, options in ways.items():
            try:
                tests = [lk.wald(fit.robust(**options), "factor(m)") for fit in fits]
                shares.append(f"{label} {np.mean([test.p_value < 0.05 for test in tests]):.1%}")
            except lk.LecturekitError:
                shares.append(f"{label} refused")
        print(f"a month's test rejects, in {n} rows: {', '.join(shares)}", flush=True)


def lesson_11(rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame({"t": (np.arange(1959, 2002) - 1980) / 10, "y": ar1_errors(rng, 43, 0.7)})


def long_memory(rng: np.random.Generator) -> pd.DataFrame:
    """Half of the variance is a slow swing, and half is noise, so AR(1) is the wrong model."""
    return pd.DataFrame({"x": range(200), "y": ar1_errors(rng, 200, 0.9) + rng.normal(size=200)})


def random_walks(rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(rng.normal(size=(60, 2)).cumsum(axis=0), columns=["x", "y"])


def in_series(formula: str) -> dict[str, Method]:
    return {
        "OLS": lambda d: lk.ols(formula, d).tidy(),
        "HAC": lambda d: lk.ols(formula, d).robust("HAC").tidy(),
        "AR(1) by REML": lambda d: lk.gls(formula, d, ar=1).tidy(),
    }


IN_GROUPS: dict[str, Method] = {
    "HC3": lambda d: lk.ols("y ~ x", d).robust("HC3").tidy(),
    "clustered HC3": lambda d: lk.ols("y ~ x", d).robust("HC3", cluster="g").tidy(),
    "random intercept": lambda d: lk.gls("y ~ x", d, groups="g").tidy(),
    "bootstrap": lambda d: lk.bootstrap(lk.ols("y ~ x", d), cluster="g", resamples=999).interval(),
}

if __name__ == "__main__":
    for G in (6, 20):
        report(f"{G} groups of 20, rho 0.3", grouped(np.full(G, 20), 0.3), IN_GROUPS)
        uneven = np.geomspace(4, 50, G).astype(int)
        report(f"{G} groups of 4 to 50, rho 0.3", grouped(uneven, 0.3), IN_GROUPS)
    for count in (2, 4, 6, 20):
        report(f"{count} of 40 groups treated", few_treated(count), IN_GROUPS)
    joint_tests()
    report("a trend, with a long memory", long_memory, in_series("y ~ x"))
    report("lesson 11's design", lesson_11, in_series("y ~ t + I(t^2)"), "I(t^2)")
    report("two random walks", random_walks, in_series("y ~ x"))
