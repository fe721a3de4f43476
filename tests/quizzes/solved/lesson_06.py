"""Lesson 6's questions, solved from the printed page."""

import numpy as np


def line_at(page, x):
    return page.number(r"\{y\} = # \+") + page.number(r"\+ #\\,x") * x


def braking(page):
    root = line_at(page, page.number("at # km"))
    return 2 * root * page.number(r"\$s = #")


def drying(page):
    lower = line_at(page, page.number("At # °C")) - page.number("reaches # either")
    return 1 / lower**2


def four_ponds(page):
    mean, sd = page.tables[0].to_numpy().T
    slopes = {"as it is": 1, "root": mean**-0.5, "logarithm": 1 / mean, "reciprocal": mean**-2}
    uneven = {name: max(sd * slope) / min(sd * slope) for name, slope in slopes.items()}
    return page.option(min(uneven, key=uneven.get))


def right_over_left(panel, groups):
    """The spread of the last group of dots, over that of the first."""
    x, r = panel.points.T
    first, *_, last = np.array_split(r[np.argsort(x)], groups)
    return last.std() / first.std()


def orchard(page):
    funnel, sites = right_over_left(page.panels[0], 5), right_over_left(page.panels[1], 2)
    if not 0.5 < sites < 2:
        return page.option("no power")
    if funnel > 2:
        return page.option("logarithm")
    if funnel < 0.5:
        return page.option("Go back")
    return page.option("Keep")
