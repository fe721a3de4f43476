"""A problem's data. They are drawn until each fault is plain, and nothing else seems wrong."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from ...estimators.simulation import make_ar1
from .evidence import Evidence
from .faults import FAULTS

ROWS = 80
SITES = 8
# The question is how the mean of y changes between these values of x
FROM = 5
TO = 9
# Two faults go together only if each leaves the other's signs, and their remedies can be combined.
PAIRS = [
    ("curve", "variance"),
    ("curve", "outliers"),
    ("curve", "groups"),
    ("curve", "serial"),
    ("curve", "collinear"),
    ("variance", "groups"),
    ("variance", "collinear"),
    ("scale", "groups"),
    ("scale", "serial"),
    ("scale", "collinear"),
    ("outliers", "collinear"),
    ("groups", "collinear"),
    ("serial", "collinear"),
]
IN_A_LINEUP = ["curve", "variance", "scale", "outliers", "groups", "serial"]
FORMS = ["diagnosis", "lineup"]
# The p-values of a fault by itself, of one among others, and of one that isn't there.
PLAIN = 1e-5
VISIBLE = 1e-3
QUIET = 0.15


@dataclass(frozen=True, repr=False)
class MadeUpData:
    data: pd.DataFrame
    change: float  # the true one
    evidence: Evidence


def plan_for(seed: int, form: str | None = None) -> tuple[str, tuple[str, ...]]:
    """A problem's form and its faults, which are quick to know without its data."""
    rng = np.random.default_rng([seed, 0])
    if form is None:
        form = "lineup" if rng.random() < 0.3 else "diagnosis"
    share = rng.random()
    if share < 0.15:
        return form, ()
    if form == "lineup":
        return form, (IN_A_LINEUP[rng.integers(len(IN_A_LINEUP))],)
    if share < 0.7:
        return form, (list(FAULTS)[rng.integers(len(FAULTS))],)
    return form, PAIRS[rng.integers(len(PAIRS))]


def deal(rng: np.random.Generator, faults: tuple[str, ...]) -> MadeUpData:
    while True:
        x, z, site = predictors(rng, faults)
        evidence = Evidence(x, z, site)
        for _ in range(20):
            if drawn := response(rng, faults, x, z, site, evidence):
                y, change = drawn
                columns = {"y": y, "x": x, "z": z, "day": np.arange(1, ROWS + 1)}
                data = pd.DataFrame(columns | {"site": np.array(list("ABCDEFGH"))[site]})
                return MadeUpData(data, change, evidence)


def predictors(rng: np.random.Generator, faults: tuple[str, ...]) -> tuple[np.ndarray, ...]:
    """Dependent errors do their harm when x, too, is alike within a site or on nearby days."""
    site = rng.permutation(np.arange(ROWS) % SITES)
    u = rng.normal(size=ROWS)
    if "groups" in faults:
        u = 0.8 * u + 0.6 * rng.normal(size=SITES)[site]
    if "serial" in faults:
        u = wandering(u, 0.6)
    x = 10 * special.ndtr((u - u.mean()) / u.std())
    z = rng.uniform(0, 10, ROWS)
    if "collinear" in faults:
        z = x + rng.normal(0, rng.uniform(0.25, 0.45), ROWS)
    return x.round(2), z.round(2), site


def response(
    rng: np.random.Generator,
    faults: tuple[str, ...],
    x: np.ndarray,
    z: np.ndarray,
    site: np.ndarray,
    evidence: Evidence,
) -> tuple[np.ndarray, float] | None:
    """y and the true change, if this draw makes a fair problem."""
    noise = rng.normal(size=ROWS)
    way = rng.choice([-1, 1])
    if not is_fair(evidence(noise), ()):
        return None
    slope = way * rng.uniform(0.45, 0.7)
    other = way * rng.uniform(0.15, 0.25)
    bend = rng.choice([-1, 1]) * rng.uniform(0.1, 0.2) if "curve" in faults else 0
    # A funnel that opens towards the steep end of a bend would call for another scale.
    opens = -np.sign(bend) * way if bend else rng.choice([-1, 1])
    sd = np.exp(opens * rng.uniform(0.17, 0.24) * (x - FROM)) if "variance" in faults else 1
    wild = np.argsort(x)[-3:] if rng.random() < 0.4 else rng.choice(ROWS, 3, replace=False)
    tau = rng.uniform(0.8, 1.3)
    rho = rng.uniform(0.6, 0.85)
    parts = {
        "curve": bend * (x - FROM) ** 2,
        "variance": (sd - 1) * noise,
        "outliers": np.isin(np.arange(ROWS), wild) * rng.choice([-1, 1]) * rng.uniform(6, 9),
        "groups": tau * rng.normal(size=SITES)[site],
        "serial": wandering(noise, rho) - noise,
    }
    parts = {kind: part for kind, part in parts.items() if kind in faults}
    if not all(is_fair(evidence(noise + part), (kind,)) for kind, part in parts.items()):
        return None

    mean = slope * (x - FROM) + other * (z - FROM)
    y = mean + noise + sum(parts.values())
    change = (TO - FROM) * (slope + bend * (TO - FROM))
    if "scale" in faults:
        spread = 1 + tau**2 if "groups" in faults else 1  # the variance of an error
        y = 20 * np.exp(0.35 * y)
        change = 20 * np.expm1(0.35 * change)
        change *= np.exp(0.35**2 * spread / 2)  # from the median to the mean
    elif "counts" in faults:
        y = rng.poisson(2 * np.exp(0.4 * mean))
        change = 2 * np.expm1(0.4 * change)
    else:
        y += rng.choice([0, 15, 40])
    y = y.round(2)
    is_positive = y.min() > 0
    if "counts" in faults and is_positive:
        return None
    if is_positive and parts.keys() & {"curve", "variance", "outliers"}:
        logged = evidence(np.log(y))  # which must not be an equally good answer
        if any(logged[kind] > 0.01 for kind in parts):
            return None
    return (y, float(change)) if is_fair(evidence(y), faults, VISIBLE) else None


def wandering(noise: np.ndarray, rho: float) -> np.ndarray:
    """An AR(1) series with the same variance as the noise."""
    series = noise.copy()
    make_ar1(series[None], rho)
    return series


def is_fair(p: dict[str, float], faults: tuple[str, ...], plain: float = PLAIN) -> bool:
    """Each fault shows plainly, and there is no sign of another, except as an echo."""
    shown = set(faults)
    if "scale" in faults:
        shown |= {"curve", "variance"}
    echoes = {echo for fault in faults for echo in FAULTS[fault].echoes}
    for kind, p_value in p.items():
        if kind in shown:
            # Outliers swell s and so hide one another, and Bonferroni's bound is strict.
            is_as_wanted = p_value < (0.01 if kind == "outliers" else plain)
        else:
            is_as_wanted = kind in echoes or p_value > QUIET
        if not is_as_wanted:
            return False
    return True
