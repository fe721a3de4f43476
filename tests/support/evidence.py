"""Which options a careful student could defend, by other tests than the assignments' own."""

from itertools import combinations

import numpy as np
from scipy import stats

import lecturekit as lk
from lecturekit.assignment.data_file import from_csv

REJECTED = 0.005


def follows(values, column):
    """The p-value of a straight-line trend, with its sign."""
    found = stats.linregress(column, values)
    return np.sign(found.slope) * (found.pvalue < REJECTED)


def sides(fit, term, value):
    """Whether the term is below, at or above the value, at the 1% level or the 10%."""
    ends = [fit.tidy(level).loc[term] for level in (0.9, 0.99)]
    return sorted({"a" if e.upper < value else "c" if e.lower > value else "b" for e in ends})


def clean(fit, columns):
    rows, r = fit.augment(), fit.standardized_residuals.to_numpy()
    bends = [follows(r, (rows[c] - rows[c].mean()) ** 2) for c in columns[:1]]
    funnels = [follows(np.abs(r), rows[c].rank()) for c in columns]
    return not any([*bends, *funnels, follows(r[1:], r[:-1]), np.abs(r).max() > 4.5])


def diagnostics(data):
    full = lk.ols("minutes ~ distance + parcels", data)
    rows = full.cooks_distance.index[full.cooks_distance > 0.5].tolist()
    fit = lk.ols(full.formula, data.drop(rows))
    size, kept = fit.standardized_residuals.abs(), data.drop(rows)
    by_distance, by_parcels = (follows(size, kept[c].rank()) for c in ["distance", "parcels"])
    seen = [not (by_distance or by_parcels), by_distance > 0, by_parcels > 0, by_distance < 0]
    patterns = [letter for letter, is_seen in zip("abcd", seen, strict=True) if is_seen]
    return {"q3": rows, "q4": patterns, "q7": sides(fit.robust(), "distance", data.attrs["rate"])}


def transformations(data):
    powers = dict(zip("abcd", [1, 0.5, 0, -1], strict=True))
    low, high = lk.boxcox(lk.ols("drying ~ thickness", data), level=1 - REJECTED).interval
    fits = {k: lk.ols(f"gloss ~ boxcox(polish, {p})", data) for k, p in powers.items()}
    least = min(fit.deviance for fit in fits.values())
    return {
        "q4": [k for k, power in powers.items() if low <= power <= high],
        "q7": [k for k, fit in fits.items() if fit.n * np.log(fit.deviance / least) < 20],
    }


def weights(data):
    rules = dict(zip("abcd", ["vats^0", "1/fat^2", "vats", "1/vats"], strict=True))
    sizes = {
        k: lk.wls("cheese ~ fat", data, w).standardized_residuals.abs() for k, w in rules.items()
    }
    r = lk.ols("store ~ day", data).residuals.to_numpy()
    return {
        "q1": [
            k for k, s in sizes.items() if not any(follows(s, data[c]) for c in ["fat", "vats"])
        ],
        "q6": ["abc"[int(follows(r[1:], r[:-1]))]],
    }


def capstone(data):
    first = lk.ols("harvest ~ water + dose", data)
    fits = {
        "a": lk.ols("harvest ~ log(water) + dose", data),
        "b": lk.ols("log(harvest) ~ water + dose", data),
        "c": lk.wls(first.formula, data, "1/dose^2"),
        "d": lk.gls(first.formula, data, lk.ar1(len(data), first.residuals.autocorr())),
        "e": lk.ols(first.formula, data.drop(first.residuals.abs().idxmax())),
    }
    mended = [k for k, fit in fits.items() if clean(fit, ["water", "dose"])]
    return {"q3": mended, "q6": sorted({s for k in mended for s in sides(fits[k], "dose", 0)})}


def insulation(data):
    """Each fault by a test of its own, in the model that mends the others."""
    forms = ["area + age", "log(area) + age", "area + log(age)"]
    fits = [lk.resistant(f"bill ~ loft + wall + {form}", data, seed=1) for form in forms]
    kept = data[min(fits, key=lambda fit: fit.sigma).weights > 0.02]
    straight, *bent = (lk.ols(fit.formula, kept) for fit in fits)
    best = min(bent, key=lambda fit: fit.deviance)
    is_bent = straight.n * np.log(straight.deviance / best.deviance) > 10
    fit = best if is_bent else straight
    by_estate = lk.anova(fit, lk.ols(f"{fit.formula} + estate", kept)).p_value < REJECTED
    found = [by_estate, len(kept) < len(data), is_bent, kept["loft"].corr(kept["wall"]) > 0.9]
    pairs = zip("abcdef", combinations(range(4), 2), strict=True)
    final = fit.robust("HC3", cluster="estate") if by_estate else fit
    ends = [lk.wald(final, "loft + wall", level).interval for level in (0.9, 0.99)]
    return {
        "q3": [letter for letter, pair in pairs if pair == tuple(np.flatnonzero(found))],
        "q6": sorted({"a" if high < 0 else "c" if low > 0 else "b" for low, high in ends}),
    }


def first_verdict(name, csv, chosen):
    """What the usual table says, with nothing mended, lettered as the verdict's options are."""
    data = from_csv(csv).rename(columns={option: name for name, option in chosen.items()})
    formula, terms, value = {
        "diagnostics": ("minutes ~ distance + parcels", ["distance"], chosen.get("rate", 2)),
        "capstone": ("harvest ~ water + dose", ["dose"], 0),
        "insulation": ("bill ~ loft + wall + area + age", ["loft", "wall"], 0),
    }[name]
    table = lk.ols(formula, data).tidy().loc[terms]
    return "a" if (table["upper"] < value).any() else "c" if (table["lower"] > value).any() else "b"


def decisions(name, csv, chosen):
    """For each decision, every answer that the evidence allows, lettered as in the source."""
    data = from_csv(csv).rename(columns={option: name for name, option in chosen.items()})
    data.attrs["rate"] = chosen.get("rate", 2)
    return globals()[name](data)
