"""Lesson 18's questions, solved from the printed page."""

import numpy as np


def two_zeros(page):
    estimate = page.tables[0]["estimate"]
    shift = page.number("is the age less # years") - page.number("patient's age less # years")
    return estimate["$d$"] + shift * estimate["$x d$"]


def mussels(page):
    table = page.tables[0].to_numpy()
    estimate, covariance = table[:, 0], table[:, 1:]
    open_water, bay = estimate.cumsum()
    gradient = 2 * np.array([bay - open_water, bay])
    se = np.sqrt(gradient @ covariance @ gradient)
    return bay**2 - open_water**2 - page.number("Use # for") * se


def two_glues(page):
    times = np.array([line[:, 1] for line in page.panels[0].lines]).round(1)

    def mismatch(scale):
        a, b = np.diff(scale(times)).ravel()
        return abs(a - b) / (abs(a) + abs(b))

    scales = {"The square root": np.sqrt, "The logarithm": np.log, "The reciprocal": np.reciprocal}
    best = min(scales, key=lambda name: mismatch(scales[name]))
    return page.option(best if mismatch(scales[best]) < 0.03 else "No power")


def tomatoes(page):
    with_product, without = (page.tables[0][column] for column in page.tables[0])
    if abs(with_product["sun × grafted"]) > 2:
        return page.option("changes with the sun")
    sun, grafted = abs(without["sun"]) > 2, abs(without["grafted"]) > 2
    if sun and grafted:
        return page.option("one effect of grafting")
    return page.option("The sun matters" if sun else "Grafting matters")
