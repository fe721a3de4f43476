"""Lesson 12's questions, solved from the printed page."""

import numpy as np


def junctions(page):
    estimate, se = page.tables[0].loc["unlit"]
    return np.exp(estimate + page.number("Use # for") * se * np.sqrt(page.number(r"s\^2 = #")))


def lice(page):
    fitted = page.number(r"line is \$#") + page.number(r"\+ #\\,x") * page.number("at # °C")
    return np.exp(fitted) * page.number(r"e\^\{r_i\}\$ is #") - 1


def two_policies(page):
    table = page.tables[0]
    fitted, sd = table["fitted log of the cost"], table["SD of the residuals"]
    median, mean = fitted.idxmax(), (fitted + sd**2 / 2).idxmax()
    return page.option(f"{median} claims have the higher median, and {mean.lower()}")


def two_shops(page):
    widths, lopsided = [], []
    for panel in page.panels:
        r = np.repeat(panel.bars[:, 0], panel.bars[:, 1].astype(int))
        left, right = abs(np.quantile(r, [0.01, 0.99]))
        widths.append(left + right)
        lopsided.append(max(left / right, right / left) > 1.5)
    sd = max(widths) / 4.7  # 98% of a bell is within 2.33 SD of its middle
    if np.exp(sd**2 / 2) < 1.05:
        return page.option("no correction")
    if max(widths) > 1.5 * min(widths):
        return page.option("separate")
    return page.option("One smearing" if all(lopsided) else "One lognormal")
