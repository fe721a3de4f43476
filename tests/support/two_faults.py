"""Tables with no fault, one or two, and what an analyst who knew the truth would fit to each."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

import lecturekit as lk
from lecturekit.diagnosis.report import Report
from tests.support.made_up import ar1_errors

FAULTS = ["scale", "bend", "funnel", "groups", "series", "slip", "clump"]
CLASHES = [{"groups", "series"}, {"slip", "clump"}]  # two of a kind
PAIRS = [pair for pair in combinations(FAULTS, 2) if set(pair) not in CLASHES]
CASES = [(), *((fault,) for fault in FAULTS), *PAIRS]

# One power in five, and one bend in five, is a truth that the search doesn't have as a candidate.
POWERS = [0, 0, 0.5, -1, 0.3]
BENDS = [*["log(x)", "I((x - 3)^2)", "I(1/x)", "log(x)"] * 2, "exp(-x/2.5)", "I(x/(x + 2))"]
SHAPES = {
    "log(x)": np.log,
    "I((x - 3)^2)": lambda x: (x - 3) ** 2,
    "I(1/x)": lambda x: -1 / x,
    "exp(-x/2.5)": lambda x: -np.exp(-x / 2.5),
    "I(x/(x + 2))": lambda x: x / (x + 2),
    "x": lambda x: x,
}


@dataclass(frozen=True)
class Study:
    data: pd.DataFrame
    formula: str  # the first that anyone would try
    knowing: lk.Fit
    points: pd.DataFrame
    medians: np.ndarray  # the truth, at those points
    is_candidate: bool  # whether the search has the true mean among its choices


def study(rng: np.random.Generator, faults: tuple[str, ...]) -> Study:
    n = int(rng.choice([60, 120, 240]))
    x = rng.uniform(1, 10, n) if rng.random() < 0.6 else rng.lognormal(1.4, 0.5, n).clip(1, 14)
    site = rng.integers(rng.choice([10, 15, 25]), size=n)
    data = pd.DataFrame({"x": x, "z": rng.normal(size=n), "site": [f"s{s}" for s in site]})
    data = data.assign(day=np.arange(n), sex=rng.choice(["f", "m"], n), age=rng.integers(20, 60, n))
    term = str(rng.choice(BENDS)) if "bend" in faults else "x"
    shape, slope = SHAPES[term], rng.uniform(2, 4)
    points = pd.DataFrame({"x": np.quantile(x, [0.1, 0.5, 0.9]), "z": 0.0})

    def mean(rows: pd.DataFrame) -> np.ndarray:
        return (slope * (shape(rows["x"]) - shape(x).mean()) / shape(x).std() + rows["z"]).values

    e = rng.normal(size=n) if rng.random() < 0.8 or not faults else rng.standard_t(6, n) / 1.22
    if "series" in faults:
        e = ar1_errors(rng, n, rng.uniform(0.5, 0.85))
        if rng.random() < 0.2:  # a moving average, which isn't a candidate either
            e = np.convolve(rng.normal(size=n + 3), np.full(4, 0.5), "valid")
    if "groups" in faults:
        share = rng.uniform(0.25, 0.6)
        e = np.sqrt(1 - share) * e + np.sqrt(share) * rng.normal(size=25)[site]
    sd = np.ones(n)
    if "funnel" in faults:
        sd = x ** rng.uniform(0.6, 1) if rng.random() < 0.7 else np.where(x > np.median(x), 3, 1.0)
        sd = sd / np.sqrt(np.mean(sd**2))
    eta, bad = mean(data) + sd * e, np.zeros(0, dtype=int)
    if "clump" in faults:
        bad = rng.choice(np.argsort(x)[-n // 5 :], n // 20, replace=False)
        eta[bad] -= rng.uniform(6, 9) * sd[bad]
    power = float(rng.choice(POWERS)) if "scale" in faults else 1.0
    low, span = eta.min(), np.ptp(eta)

    def back(eta: np.ndarray) -> np.ndarray:
        share = (eta - low) / span  # y runs over a factor of 30, or of 8 for a reciprocal
        if power == 0:
            return 5 * 30**share
        top = {1: 6, -1: 8}.get(power, 30)
        return 5 * (1 + share * (top**power - 1)) ** (1 / power)

    y = back(eta)
    if "slip" in faults:
        bad = rng.integers(n, size=1)
        y[bad] *= 10
    data["y"] = y
    formula, good = f"boxcox(y, {power}) ~ {term} + z", data.drop(bad)
    if "series" in faults:
        knowing = lk.gls(formula, good, ar=1, order="day")
        knowing = knowing.robust("HC3") if "funnel" in faults else knowing
    elif "funnel" in faults:
        knowing = lk.wls(formula, good, np.delete(sd, bad) ** -2)
        knowing = knowing.robust(cluster="site") if "groups" in faults else knowing
    else:
        knowing = (
            lk.gls(formula, good, groups="site") if "groups" in faults else lk.ols(formula, good)
        )
    return Study(
        data,
        "y ~ x + z",
        knowing,
        points,
        back(mean(points)),
        power != POWERS[-1] and term not in BENDS[-2:],
    )


def covered(fit: lk.Fit | Report, study: Study) -> tuple[float, np.ndarray]:
    """The share of the three medians that its 95% intervals hold, and their widths."""
    points = study.points.assign(sex="f")  # in case the fit has taken that in
    if isinstance(fit, Report):
        found = fit.predict(points)
    else:
        found = fit.predict(points, "confidence", scale="original")
    holds = (found["lower"] <= study.medians) & (study.medians <= found["upper"])
    return holds.mean(), (found["upper"] - found["lower"]).to_numpy()
