"""Lesson 11's questions, solved from the printed page."""

import numpy as np


def admissions(page):
    r = page.panels[0].lines[0][:, 1]
    heights = page.panels[1].bars[:, 1]
    outside = abs(heights) > 2 / np.sqrt(len(r))
    if outside[11] and heights.argmax() == 11:
        return page.option("each month")
    if outside[:3].any():
        return page.option("AR(2)")
    early, _, late = (third.std() for third in np.array_split(r, 3))
    return page.option("variance" if max(early / late, late / early) > 1.7 else "nothing")


def heating(page):
    x, y = page.tables[0].to_numpy(float)
    r = y - (page.number(r"\\hat y = #") - page.number(r"- #\\,x") * x)
    return r[1] - page.number(r"\\rho = #") * r[0]


def kiln(page):
    rho = page.number(r"\\rho = #")
    variance = page.number("deviation of # °C") ** 2 / (1 - rho**2)
    return np.sqrt(2 * variance * (1 - rho ** page.number("# hours apart")))


def meadow(page):
    likelihood, lower = (max(panel.lines, key=len) for panel in page.panels)
    plausible = likelihood[likelihood[:, 1] > -1.92, 0]
    above = np.interp(plausible, *lower.T) > 0
    if above.all():
        return page.option("excludes zero at every")
    return page.option("at some" if above.any() else "includes zero at every")
