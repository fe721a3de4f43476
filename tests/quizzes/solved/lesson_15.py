"""Lesson 15's questions, solved from the printed page."""

import numpy as np


def factories(page):
    slopes, t = page.tables
    moves = slopes.loc["slope"].to_numpy() - page.number("The slope is #")
    return t.loc[len(moves) - 1, "upper 2.5% point of $t$"] * np.sqrt(moves @ moves)


def herds(page):
    lines = page.panels[0].lines
    within = np.mean([np.polyfit(*line.T, 1)[0] for line in lines])
    between = np.polyfit(*np.transpose([line.mean(axis=0) for line in lines]), 1)[0]
    first, second = (
        "positive" if slope > 0 else "negative" for slope in [within, between - within]
    )
    return page.option(rf"is {first}, and that of $\bar x_g$ is {second}")


def trays(page):
    verdicts = []
    for panel in page.panels:
        tray, given = panel.points.T
        means = np.array([given[tray.round() == each].mean() for each in set(tray.round())])
        verdicts.append("narrow" if means.std() > given.std() / 2 else "wide")
    water, fertilizer = verdicts
    return page.option(
        f"Both are too {water}" if water == fertilizer else f"Water's is too {water}"
    )


def villages(page):
    shift = page.number("shifts have a standard deviation of #")
    own = page.number("errors have a standard deviation of #")
    rho = shift**2 / (shift**2 + own**2)
    design_effect = 1 + (page.number("of # children") - 1) * rho
    return page.number("standard error of #") * np.sqrt(design_effect)
