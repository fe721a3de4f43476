"""Lesson 14's questions, solved from the printed page."""

import numpy as np


def clinic(page):
    r, h = page.number("r_i = #"), page.number("h_i = #")
    rest = page.number("squares is #") - r**2 / (1 - h)
    s = np.sqrt(rest / (page.number("of # patients") - 1 - 4))
    return r / (s * np.sqrt(1 - h))


def one_batch(page):
    (panel,) = page.panels
    x, y = panel.points.T
    r = y - np.polyval(np.polyfit(*panel.lines[0].T, 1), x)
    if abs(x[-1]) < abs(x[:-1]).max():  # the cross is drawn last
        return page.option("shrink")
    if abs(r[-1]) < r[:-1].std():
        return page.option("grow")
    return page.option("fall" if x[-1] * r[-1] > 0 else "rise")


def rowers(page):
    table = page.tables[0]
    height, span = abs(table["estimate"] / table["standard error"]) > 2
    if height and span:
        return page.option("Each of the two")
    if height or span:
        return page.option("Height adds" if height else "Arm span adds")
    together = page.number("F = #") > page.number(r"that \$F\$ is #")
    return page.option("At least one" if together else "no good evidence")


def three_feeds(page):
    (maize, se_maize), (oats, se_oats) = page.tables[0].loc[["maize", "oats"]].to_numpy()
    variance = se_maize**2 + se_oats**2 - 2 * page.number("estimates is #")
    return (maize - oats) / np.sqrt(variance)
