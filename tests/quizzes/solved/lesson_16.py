"""Lesson 16's questions, solved from the printed page."""

import numpy as np


def assays(page):
    r = page.tables[0].loc["residual"]
    u = r[page.number("does sample # get")] / (r.abs().median() / 0.6745)
    return max(1 - (u / 4.685) ** 2, 0) ** 2


def low_weights(page):
    (panel,) = page.panels
    x, y = panel.points.T
    r = y - np.interp(x, *panel.lines[0].T)
    triangles = r[np.argmin(np.diff(x)) + 1 :]  # drawn after the circles, from the left again
    if abs(triangles.mean()) > 2 * triangles.std():
        return page.option("kind of lorry")
    r = r[np.argsort(x)]
    if any(abs(np.sign(end).sum()) == 6 and abs(end).min() > 2 for end in [r[:6], r[-6:]]):
        return page.option("curve")
    light, _, heavy = (np.median(abs(third)) for third in np.array_split(r, 3))
    return page.option("variance" if heavy > 3 * light else "look up")


def three_lines(page):
    points, crosses = page.panels[0].points, int(page.number("the # mussels that are marked"))
    (x, y), (age, length) = points[:-crosses].T, points[-crosses:].mean(axis=0)
    miss = length - np.polyval(np.polyfit(x, y, 1), age)
    if abs(miss) < np.ptp(y) / 2 or abs(age - x.mean()) < np.ptp(x) / 10:
        return page.option("Least squares, Huber's")
    return page.option("but not least squares" if x.min() < age < x.max() else "neither")


def two_pulls(page):
    x, r = page.tables[0].to_numpy().T
    first, second = np.clip(r / page.number("s = #"), -1.345, 1.345) * x
    return first / second
