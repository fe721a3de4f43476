"""Lesson 2's questions, solved from the printed page."""

import numpy as np


def first_fault(page):
    """The trend, then the spread, by thirds of the plot; a lone point is set aside first."""
    x, r = page.panels[0].points.T
    second, largest = np.sort(abs(r))[-2:]
    lone = largest > 3.5 and largest > 1.5 * second
    r = r[np.argsort(x)]
    thirds = np.array_split(r[abs(r) < largest] if lone else r, 3)
    left, middle, right = (third.mean() for third in thirds)
    spreads = [third.std() for third in thirds]
    if abs((left + right) / 2 - middle) > 1:
        return page.option("wrong shape")
    if max(spreads) > 2 * min(spreads):
        return page.option("variance")
    return page.option("One row" if lone else "Nothing")


def marked_row(page):
    """Far to one side, with no company, and well off the line of the rest."""
    for panel in page.panels:
        (x, y), (xs, ys) = panel.points[-1], panel.points[:-1].T
        alone = abs(xs - x).min() > np.ptp(xs) / 2
        line = np.poly1d(np.polyfit(xs, ys, 1))
        if alone and abs(y - line(x)) > 4 * np.std(ys - line(xs)):
            return page.option(panel.title.capitalize())
    return page.option("None")


def misprint(page):
    gap = page.number("trains # km") - page.number("mean of # km")
    leverage = 1 / page.number("times of # runners") + gap**2 / page.number(r"\^2 = #")
    return leverage * (page.number("entered as #") - page.number("really #"))


def replicates(page):
    means, sds, fitted = page.tables[0].to_numpy().T
    lack = page.number("bakes # loaves") * np.sum((means - fitted) ** 2)
    return lack / (len(means) - 2) / np.mean(sds**2)
