"""Lesson 3's questions, solved from the printed page."""

import numpy as np


def four_models(page):
    misses = {
        k: row["deviance"] if row["response"] == "cost" else page.number(f"# for model {k:.0f}")
        for k, row in page.tables[0].iterrows()
    }
    return page.option(f"Model {min(misses, key=misses.get):.0f}")


def next_step(page):
    """The triangles are drawn last."""
    (fitted, r), (age, r_by_age) = (panel.points.T for panel in page.panels)
    if abs(r[-5:].mean()) > 2:
        return page.option("dummy")
    young, _, old = np.array_split(r_by_age[np.argsort(age)], 3)
    if abs(old.mean() - young.mean()) > 1:
        return page.option("age as a predictor")
    low, _, high = np.array_split(r[np.argsort(fitted)], 3)
    return page.option("log scale" if high.std() > 2 * low.std() else "Keep")


def same_rent(page):
    b = page.tables[0]["estimate"]
    return 100 * (np.exp(b["in the centre"] / b["log of floor area"]) - 1)


def trawlers(page):
    model = "model 1" if "nothing else is known" in page.text else "model 2"
    elasticity = page.tables[0].loc["log of engine power", model]
    return 100 * ((1 + page.number("engine #% more") / 100) ** elasticity - 1)
