"""Tables from known models, sound or with one fault, for the tests and benchmarks."""

import numpy as np
import pandas as pd
from scipy import signal

FAULTS = ["counts", "groups", "serial", "outliers", "scale", "curve", "variance", "collinear"]


def ar1_errors(rng: np.random.Generator, n: int, rho: float) -> np.ndarray:
    shocks = rng.normal(size=n) * np.r_[1, np.full(n - 1, np.sqrt(1 - rho**2))]
    return signal.lfilter([1], [1, -rho], shocks)


def made_up(
    rng: np.random.Generator, n: int, fault: str = "", size: float = 1
) -> tuple[str, pd.DataFrame]:
    """A formula and a table. The design varies too, and has columns that the model doesn't use.

    At size 1 a fault is one that a statistician would want to hear of.
    """
    laws = [
        lambda: rng.uniform(1, 10, n),
        lambda: rng.normal(size=n),
        lambda: rng.lognormal(1, 0.6, n),
        lambda: rng.permutation(np.arange(n) % 6) + 1.0,
    ]
    count = rng.integers(1, 3 if n < 25 else 5)
    data = pd.DataFrame({f"x{j}": laws[rng.integers(4)]() for j in range(1, count + 1)})
    if fault == "collinear":
        data["twin"] = data["x1"] + rng.normal(0, data["x1"].std() / np.sqrt(n), n)
    z = ((data - data.mean()) / data.std()).to_numpy()
    mean = z @ (rng.uniform(0.7, 1.5, z.shape[1]) * rng.choice([-1, 1], z.shape[1]))
    if n >= 25 and rng.random() < 0.4:
        data["arm"] = rng.permutation(np.array(list("abc"))[np.arange(n) % 3])
        mean += 0.8 * (data["arm"] == "b").to_numpy()
    formula, e, x = "y ~ " + " + ".join(data), rng.normal(size=n), z[:, 0]
    site = rng.permutation(np.arange(n) % max(5, round(n**0.5)))
    data = data.assign(site=[f"s{s}" for s in site], year=1900 + np.arange(n))
    data = data.assign(sex=rng.choice(["f", "m"], n), age=rng.integers(20, 60, n))
    match fault:
        case "groups":
            e += size * rng.normal(size=n)[site]
        case "serial":
            e = ar1_errors(rng, n, 0.7 * size)
        case "outliers":
            clump = np.argsort(x)[-max(2, n // 15) :] if rng.random() < 0.5 else rng.choice(n, 3)
            e[clump] += size * 9 * rng.choice([-1, 1]) * max(1, np.sqrt(n / 100 / len(clump)))
        case "curve":
            bend = x**2 - np.polyval(np.polyfit(x, x**2, 1), x)
            mean += size * bend / bend.std()
        case "variance":
            e *= np.exp(size * 2.2 * (pd.Series(x).rank().to_numpy() / n - 0.5))
    y = mean + e + rng.choice([0, 12, 100])
    if fault == "scale":
        y = np.exp(size * (mean + e / 2) / mean.std() * 0.8)
    if fault == "counts":
        y = rng.poisson(np.exp(1 + 0.6 * mean / mean.std()))
    return formula, data.assign(y=y)
