"""lk.effect beside marginaleffects, and its intervals' coverage. Run: python benchmarks/effects.py

It needs `pip install -e ".[benchmarks]"`.
"""

import sys
from pathlib import Path

import marginaleffects
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from timing import race

import lecturekit as lk

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # for tests.support
from tests.support.effects import CASES, coverage, coverage_when_noisy, false_alarms


def speed(n: int, terms: str, rounds: int) -> None:
    """From a fit to the difference and its interval. Ours gives the ratio as well."""
    rng = np.random.default_rng(n)
    data = pd.DataFrame({"x": rng.uniform(1, 5, n), "z": rng.normal(size=n)})
    data["a"] = pd.Categorical(rng.choice(["p", "q", "r"], n))
    data["y"] = 5 + data["x"] * (1 + (data["a"] == "p")) + rng.normal(size=n)
    fit = lk.ols(f"y ~ {terms}", data).robust("HC3")
    model = smf.ols(f"y ~ {terms}", data).fit(cov_type="HC3")

    def ours() -> pd.DataFrame:
        return lk.effect(fit, "x", 2, 4).tidy()

    def theirs() -> object:
        return marginaleffects.avg_comparisons(model, variables={"x": [2, 4]})

    estimate, lower, _ = ours().loc["difference"]
    np.testing.assert_allclose(estimate, theirs()["estimate"][0])
    np.testing.assert_allclose(estimate - lower, 1.96 * theirs()["std_error"][0], rtol=0.01)
    race(f"y ~ {terms}, n = {n:,}", ours, theirs, rounds, 5)


if __name__ == "__main__":
    for n, rounds in [(200, 30), (10**5, 5)]:
        for terms in ["x + z + a", "x * a + x * z"]:
            speed(n, terms, rounds)
    for name in CASES:
        difference, ratio = coverage(name, replications=4000, seed=2024)
        print(f"{name}: the difference {difference:.1%}, the ratio {ratio:.1%}", flush=True)
    difference, ratio = coverage_when_noisy(replications=4000, seed=2024)
    print(f"ten noisy rows: the difference {difference:.1%}, the ratio {ratio:.1%}")
    for groups, size in [(40, 1), (100, 1), (12, 10), (40, 5)]:
        shares = ", ".join(f"{share:.1%}" for share in false_alarms(groups, size, 4000, seed=2024))
        print(f"lk.wald rejects x, a and x:a, in {groups} groups of {size}: {shares}", flush=True)
