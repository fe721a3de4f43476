"""Made-up tables whose true effect of x, from 2 to 4, is known. A benchmark uses them too."""

import numpy as np
import pandas as pd

import lecturekit as lk

BACK = {"y": lambda z: z, "log(y)": np.exp, "sqrt(y)": np.square, "1/y": np.reciprocal}
# The response, the terms, the kind of errors, and the number of rows.
CASES = {
    "logged": ("log(y)", "x + z + a", "even", 40),
    "rooted": ("sqrt(y)", "x + z + a", "even", 40),
    "reciprocal": ("1/y", "x + z + a", "even", 40),
    "weighted": ("y", "x + z + a", "weighted", 40),
    "logged, with HC3": ("log(y)", "x + z + a", "funnel", 100),
    "rooted, and clustered": ("sqrt(y)", "x + z + a", "grouped", 240),
    "rooted, clustered, with group dummies": (
        "sqrt(y)",
        "x + z + factor(g)",
        "grouped",
        240,
    ),
    "logged, and interacting": ("log(y)", "x * a + x * z", "even", 60),
    "reciprocal, and interacting": ("1/y", "x * a + x * z", "even", 60),
}


def fit_and_truth(name, rng):
    response, terms, errors, n = CASES[name]
    g = np.arange(n) % 30
    data = pd.DataFrame({"x": rng.uniform(1, 5, n), "z": rng.normal(size=n), "g": g})
    data["a"] = rng.permutation(np.resize(["p", "q", "r"], n))
    has_dummies = "(g)" in terms
    is_p = (data["a"] == "p") & (not has_dummies)
    slope = 0.3 + ("*" in terms) * (0.2 * is_p + 0.05 * data["z"])
    rest = 3 + 0.2 * data["z"] + 0.3 * is_p
    noise = rng.normal(0, 0.4, n)
    if errors in ("weighted", "funnel"):
        noise *= data["x"] / 3
    if errors == "grouped":
        data["x"] += rng.normal(0, 0.5, 30)[g]
        shared = rng.normal(0, 0.3, 30)[g]
        if has_dummies:
            rest += shared
        else:
            noise += shared
    data["y"] = BACK[response](rest + slope * data["x"] + noise)
    formula = f"{response} ~ {terms}"
    fit = lk.wls(formula, data, "1/x^2") if errors == "weighted" else lk.ols(formula, data)
    if errors in ("funnel", "grouped"):
        fit = fit.robust("HC3", cluster="g" if errors == "grouped" else None)
    start, end = (BACK[response](np.mean(rest + slope * x)) for x in (2, 4))
    return fit, np.array([end - start, end / start])


def coverage(name, replications, seed):
    """Of the 95% intervals for the difference, and for the ratio."""
    rng = np.random.default_rng(seed)
    hits = []
    for _ in range(replications):
        fit, truth = fit_and_truth(name, rng)
        found = lk.effect(fit, "x", 2, 4).tidy()
        hits.append((found["lower"] <= truth) & (truth <= found["upper"]))
    return np.mean(hits, axis=0)


def coverage_when_noisy(replications, seed):
    """Of two groups of five, ten times apart, in which each median is known to a factor of 3."""
    rng = np.random.default_rng(seed)
    hits = []
    for _ in range(replications):
        data = {"y": rng.lognormal(0, 1.2, 10) * np.repeat([1, 10], 5), "a": list("pppppqqqqq")}
        found = lk.effect(lk.ols("log(y) ~ a", data), "a", "p", "q").tidy()
        hits.append((found["lower"] <= [9, 10]) & (found["upper"] >= [9, 10]))
    return np.mean(hits, axis=0)


def false_alarms(groups, size, replications, seed):
    """How often lk.wald rejects each term of y ~ x * a at 5%, with a sandwich, in pure noise."""
    rng = np.random.default_rng(seed)
    g = np.arange(groups * size) // size
    p_values = []
    for _ in range(replications):
        x, noise = rng.normal(size=(2, len(g)))
        a = rng.permutation(np.resize(list("pqrs"), len(g)))
        data = {"x": x, "a": a, "g": g, "y": noise + rng.normal(0, 0.6, groups)[g]}
        fit = lk.ols("y ~ x * a", data).robust("HC3", cluster="g" if size > 1 else None)
        p_values.append(lk.wald(fit)["p_value"])
    return np.mean(np.array(p_values) < 0.05, axis=0)
