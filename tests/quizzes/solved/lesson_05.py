"""Lesson 5's questions, solved from the printed page."""

import numpy as np


def size(r):
    """How far the dots lie from zero."""
    return np.sqrt(np.mean(r**2))


def clinics(page):
    residual, total = page.tables[0].loc["the first fit's squared residual"]
    return page.number("of # patients") * (1 - residual / total)


def delivery(page):
    x, r = page.panels[0].points.T
    near = r[np.argsort(abs(x - page.number("of # km")))[:25]]
    if abs(near.mean()) > near.std():  # nearly all on one side of zero
        return page.option("well away")
    if size(near) > 1.4 * size(r):
        return page.option("too narrow")
    if size(near) < size(r) / 1.4:
        return page.option("too wide")
    return page.option("about right")


def five_beams(page):
    x, r, h = page.tables[0].reset_index().to_numpy().T
    d = x - x.mean()
    return np.sqrt(np.sum((d * r / (1 - h)) ** 2)) / np.sum(d**2)


def thermometer(page):
    x, r = page.panels[0].points.T
    quarters = np.array([size(part) for part in np.array_split(r[np.argsort(x)], 4)])
    if quarters.max() < 1.5 * quarters.min():
        return page.option("are alike")
    ends_over_middle = size(quarters[[0, 3]]) / size(quarters[[1, 2]])
    if ends_over_middle > 1.5:
        return page.option("too small")
    if ends_over_middle < 1 / 1.5:
        return page.option("too large")
    return page.option("differ, but")
