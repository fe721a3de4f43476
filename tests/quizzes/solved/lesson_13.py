"""Lesson 13's questions, solved from the printed page."""

import numpy as np


def next_step(page):
    flow, r = page.panels[0].points.T
    in_order = page.panels[1].points[:, 1]
    if np.corrcoef(in_order[1:], in_order[:-1])[0, 1] > 0.5:  # long runs
        return page.option("AR errors")
    low, middle, high = np.array_split(r[np.argsort(flow)], 3)
    curve = abs((low.mean() + high.mean()) / 2 - middle.mean()) > 0.7
    funnel = np.diff(high).std() > 2 * np.diff(low).std()  # the band's thickness at each end
    if curve:
        return page.option("logarithm" if funnel else "square")
    return page.option("HC3")


def other_choices(page):
    table = page.tables[0]
    for analysis, (_, low, high) in table.iterrows():
        if low <= 1 <= high:
            return page.option("towns" if "town" in analysis else "richest")
    return page.option("rises" if table["slope"].iloc[0] > 1 else "falls")


def per_kilogram(page):
    times = page.number("of # kg use for") / page.number("of # kg uses")
    return page.number("uses # mg") * times ** (page.number("slope is #") - 1)


def snow(page):
    summary = page.tables[0].reset_index().iloc[0]
    codes = page.number("occurs # times")
    total = summary["count"] * summary["mean"] - codes * summary["minimum"]
    return total / (summary["count"] - codes)
