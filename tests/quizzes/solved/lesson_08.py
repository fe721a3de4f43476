"""Lesson 8's questions, solved from the printed page."""

import numpy as np

NAMES = {1: "as it is", 0.5: "square root", 0: "logarithm", -1: "reciprocal"}


def four_powers(page):
    mean = page.number("times is # hours")
    sums = page.tables[0]["residual sum of squares"].rename({"½": 0.5})
    scaled = {power: ss / mean ** (2 * (power - 1)) for power, ss in sums.items()}
    return page.option(NAMES[min(scaled, key=scaled.get)])


def profile(page):
    powers, heights = page.panels[0].lines[0].T
    drop = {k: heights.max() - np.interp(k, powers, heights) for k in [1, 0, 0.5, -0.5, -1, 2, -2]}
    inside = [k for k in drop if drop[k] < 3.84 / 2]
    return page.option(NAMES[inside[0] if inside[0] in (1, 0) else min(inside, key=drop.get)])


def rents(page):
    power = page.number(r"\\lambda = #")
    fitted = page.number(r"= # \+") + page.number(r"\+ #\\,x") * page.number("flat of # square")
    return (1 + power * fitted) ** (1 / power)


def wells(page):
    sums = page.tables[0]["residual sum of squares"]
    return page.number("of # wells") * np.log(sums.loc[0] / sums.min())
