"""What is wrong with a practice problem's data, from the table alone, and without lecturekit.

The generator screens its samples by tests on the residuals of one line. This fits a full model for
every set of faults by maximum likelihood, and takes the one that an information criterion prefers.
"""

from itertools import combinations

import numpy as np
from scipy import stats

CHARGE = 8  # in 2 log L, for each fault
KINDS = ["curve", "variance", "scale", "outliers", "groups", "serial"]


def faults_in(data):
    y, x, z = (data[name].to_numpy(float) for name in "yxz")
    if (y == y.round()).all() and y.min() == 0:
        return {"counts"}
    sets = [set(kinds) for size in range(3) for kinds in combinations(KINDS, size)]
    same_site = data["site"].to_numpy()[:, None] == data["site"].to_numpy()
    best = max(sets, key=lambda kinds: score(kinds, y, x, z, same_site / same_site[0].sum()))
    return best | ({"collinear"} if 1 / (1 - np.corrcoef(x, z)[0, 1] ** 2) > 10 else set())


def score(kinds, y, x, z, site_mean):
    """2 log L at its best, less the charges."""
    n, slopes, jacobian = len(y), np.zeros(len(y)), 0
    if "scale" in kinds:
        if y.min() <= 0:
            return -np.inf
        middle = stats.gmean(y)  # which makes the logs of the slopes add up to zero
        y, slopes = middle * np.log(y), np.log(middle / y)
    table = np.column_stack([y, np.ones(n), x, z, *([x**2] if "curve" in kinds else [])])
    if "outliers" in kinds:  # up to three rows get a coefficient each, at Bonferroni's price
        gone = []
        for _ in range(3):
            size = np.abs(residuals(np.column_stack([table, np.eye(n)[:, gone]])))
            gone.append(size.argmax())
        table, jacobian = (
            np.column_stack([table, np.eye(n)[:, gone]]),
            -slopes[gone].sum() - 3 * np.log(n),
        )
    choices = [(table, 0)]  # each whitened table, with the log of its Jacobian
    if "variance" in kinds:
        logs = [k * (x - x.mean()) for k in (-0.28, -0.2, -0.12, 0.12, 0.2, 0.28)]
        choices = [(t * np.exp(w)[:, None], j) for t, j in choices for w in logs]
    if "groups" in kinds:
        shares, sites = (0.3, 0.55, 0.7, 0.8), np.trace(site_mean)
        choices = [
            (t - s * site_mean @ t, j + sites * np.log(1 - s)) for t, j in choices for s in shares
        ]
    if "serial" in kinds:
        choices = [
            (np.vstack([t[:1] * root, t[1:] - rho * t[:-1]]), j + np.log(root))
            for t, j in choices
            for rho, root in ((rho, np.sqrt(1 - rho**2)) for rho in (-0.3, 0.3, 0.5, 0.65, 0.8))
        ]
    fits = (2 * j - n * np.log(np.sum(residuals(t) ** 2)) for t, j in choices)
    return max(fits) + 2 * jacobian - CHARGE * len(kinds)


def residuals(table):
    return table[:, 0] - table[:, 1:] @ np.linalg.lstsq(table[:, 1:], table[:, 0])[0]


def odd_one_out(data, against, nine):
    """The panel with by far the plainest pattern, by tests of ranks and of shape; or None."""
    x, sites = data["x"].to_numpy(), data["site"].to_numpy()

    def p_value(r):
        if against == "site":
            return stats.kruskal(*(r[sites == site] for site in set(sites))).pvalue
        if against == "day":
            return stats.spearmanr(r[1:], r[:-1]).pvalue
        bend = stats.spearmanr(r, (x - x.mean()) ** 2).pvalue
        return min(bend, stats.spearmanr(np.abs(r), x).pvalue, stats.jarque_bera(r).pvalue ** 0.5)

    p = np.array([p_value(r) for r in nine])
    return p.argmin() + 1 if p.min() < 0.001 else None
