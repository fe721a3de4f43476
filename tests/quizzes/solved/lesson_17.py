"""Lesson 17's questions, solved from the printed page."""

import numpy as np


def exchange_rates(page):
    estimate, se = page.tables[0].to_numpy().T
    t = abs(estimate / se)
    return page.option(rf"/\hat\beta_{t.argmin() + 1}" if t.min() < 3 else "None")


def reefs(page):
    n, closed = page.number("each of # reefs"), page.number("which # are closed")
    return page.number("makes # bootstrap") * (1 - closed / n) ** n


def small_experiment(page):
    predictors = ["temperature", "pressure", "stirring speed", "time"]
    n, p = page.number("makes # runs"), 1 + sum(name in page.text for name in predictors)
    return page.number("standard error of #") * np.sqrt((n - p) / n)


def three_ways(page):
    x, r = page.panels[0].points.T
    ovens = np.array([r[x == each] for each in np.unique(x)])
    if ovens.mean(axis=1).var() > ovens.var(axis=1).mean():  # whole columns miss zero
        return page.option("Drawing ovens")
    quarters = np.array([part.std() for part in np.array_split(ovens, 4)])
    ends_over_middle = quarters[[0, 3]].mean() / quarters[[1, 2]].mean()
    if ends_over_middle > 1.5:
        return page.option("residuals gives a clearly smaller")
    if ends_over_middle < 1 / 1.5:
        return page.option("residuals gives a clearly larger")
    return page.option("about the same")
