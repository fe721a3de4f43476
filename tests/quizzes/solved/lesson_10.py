"""Lesson 10's questions, solved from the printed page."""

import numpy as np


def flow_meter(page):
    sd = page.tables[0]["SD of the residuals"]
    k = 2 * np.log(sd.iloc[-1] / sd.iloc[0]) / np.log(sd.index[-1] / sd.index[0])
    return page.option({-2: "= x^2$", -1: "= x$", 1: "= 1/x$", 2: "= 1/x^2$"}[round(k)])


def lambs(page):
    curves, points = page.tables
    ages = int(page.number("# different ages"))
    row = points.loc[page.number("# unrelated lambs") - ages]
    pooled = page.number("deviation is # kg")
    for p, (curve, s) in enumerate(curves.iloc[:, 0].items(), start=2):
        if (s / pooled) ** 2 < row[f"numerator df {ages - p}"]:
            return page.option(curve)
    return page.option("None")


def second_round(page):
    k = 1 + page.number("the slope is #")
    return (page.number("that of a firm with #") / page.number("a firm with # staff,")) ** k


def three_nets(page):
    m = np.array([page.number(words) for words in ["catch #,", ", # and", "and # perch"]])
    share = (1 / m) / np.sum(1 / m)
    return 100 * (1 / m.sum()) / np.sum(share**2 / m)
