"""Lesson 1's questions, solved from the printed page."""

import numpy as np


def bricks(page):
    df = page.number("strength of # batches") - 4
    t = page.tables[0].loc[df, "upper 2.5% point of $t$"]
    return np.hypot(page.number(r"\\pm #"), t * page.number("s = #"))


def potatoes(page):
    b = page.tables[0]["estimate"]

    def fitted(soil):
        dose = page.number(f"on {soil} with a dose of #")
        return b["dose"] * dose + b["dose squared"] * dose**2 + b[f"soil is {soil}"]

    return fitted("loam") - fitted("sand")


def simulator(page):
    mean, sd, se, _ = page.tables[0]["result"]
    if abs(mean / page.number("against load is #") - 1) > 0.05:
        return page.option("A1")
    if abs(se / sd - 1) > 0.05:
        return page.option("A2")
    if abs(page.number(r"\| #% \|") - 99) > page.number("about # of a point"):
        return page.option("A3")
    return page.option("None")


def two_predictors(page):
    ss = page.tables[0]["residual sum of squares"]
    both = ss["girth and length"]
    s2 = both / (page.number("same # calves") - 3)
    point = page.number("degrees of freedom is #")
    girth, length = (ss["length"] - both) / s2 > point, (ss["girth"] - both) / s2 > point
    if girth and length:
        return page.option("Both")
    if girth or length:
        return page.option("Girth is needed" if girth else "Length is needed")
    assert (ss["none"] - max(ss["girth"], ss["length"])) / s2 > point
    return page.option("either can")
