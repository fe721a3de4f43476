"""Lesson 7's questions, solved from the printed page."""

from itertools import permutations

import numpy as np


def birds(page):
    area = 1 - page.number("is #% smaller") / 100
    return 100 * (1 - area ** page.number(r"\+ # \\log x"))


def ceiling(page):
    shortfall = page.number(r"y = # -") * (1 - page.number("reach #%") / 100)
    return page.number(r"frac\{#\}") / shortfall


def rowers(page):
    for (name, one), (_, other) in permutations(page.tables[0].iterrows(), 2):
        if one["response"] == other["response"] and one["$s$"] > other["$s$"]:
            return page.option(f"Model {name:.0f}")
    return page.option("No model")


def is_straight(panel):
    """No dot is further from a ruler than a fifteenth of the plot's height."""
    x, y = panel.points.T
    return max(abs(y - np.polyval(np.polyfit(x, y, 1), x))) < np.ptp(y) / 15


def three_plots(page):
    rules = {
        ("log lead", "distance"): "further metre",
        ("log lead", "log distance"): "distance takes the same percentage",
        ("lead", "log distance"): "same amount",
    }
    straight = [rules[panel.ylabel, panel.xlabel] for panel in page.panels if is_straight(panel)]
    (words,) = straight or ["none"]
    return page.option(words)
