"""Lesson 4's questions, solved from the printed page."""

import re

import numpy as np


def tails(panel):
    """How far a Q–Q plot reaches past its line at the two limits of a 99% interval."""
    low, high = np.interp([-2.58, 2.58], *np.sort(panel.points, axis=0).T)
    return -low - 2.58, high - 2.58


def limits(page):
    below, above = (reach > 0 for reach in tails(page.panels[0]))
    if below == above:
        return page.option("Too often, both" if below else "Too seldom, both")
    return page.option("Too often below" if below else "Too often above")


def three_days(page):
    counts = np.array([page.number(f"# times on {day}") for day in ["Mon", "Tues", "Wednes"]])
    return np.sum(1 / counts) / 9 * counts.sum()


def top_dose(page):
    doses = re.search(r"each of (\d+), (\d+) and (\d+)", page.text).groups()
    x = [*map(float, doses)] * int(page.number("doses # tanks")) + [page.number("tank at #")]
    squares = (x - np.mean(x)) ** 2
    return 100 * squares[-1] / squares.sum()


def two_intervals(page):
    qq, leverages = page.panels
    if np.abs(tails(qq)).max() < 0.6:
        return page.option("Neither")
    return page.option("Both" if leverages.points[:, 1].max() > 0.2 else "Only the prediction")
