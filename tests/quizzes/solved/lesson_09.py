"""Lesson 9's questions, solved from the printed page."""

import numpy as np


def beam(page):
    x, w = page.tables[0].to_numpy(float)
    centre = np.sum(w * x) / np.sum(w)
    return page.number(r"\$s = #") / np.sqrt(np.sum(w * (x - centre) ** 2))


def new_job(page):
    t = page.tables[0].loc[page.number("that # jobs") - 2, "upper 2.5% point of $t$"]
    own = page.number(r"\$s = #") ** 2 * page.number("At # square metres")
    return t * np.sqrt(own + page.number("standard error of #") ** 2)


def two_methods(page):
    table = page.tables[0]
    sd = table["SD of slopes"]
    (honest,) = table.index[abs(table["mean standard error"] / sd - 1) < 0.1]
    return page.option(f"{sd.idxmin()} is the more precise, and only {honest}")


def two_residual_plots(page):
    x, r = page.panels[1].points.T
    near, middle, far = np.array_split(r[np.argsort(x)], 3)
    if abs(middle.mean() - far.mean()) > 2 * np.sqrt((middle.var() + far.var()) / 2):
        return page.option("fit a curve")
    if far.std() > 1.7 * near.std():
        return page.option("faster")
    return page.option("more slowly" if near.std() > 1.7 * far.std() else "Keep both")
