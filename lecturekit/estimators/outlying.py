"""Which rows might be outliers, and how many of them (lesson 16).

r holds the residuals, and Q is from X = QR, so a row's leverage h is its sum of squares in Q.
"""

import numpy as np
from scipy import special

from .resistant import best_start

SAMPLE = 300  # rows are enough to find where the bulk of them lie
ROWS_EACH = 10  # for each coefficient, if that makes a larger sample
STARTS = 100  # random trial fits. With a fifth of the rows bad and p = 10, about ten are clean
MOST = 3  # one row in this many. More would be a second population, and not outliers
DIGITS = 9  # beyond which distances are tied, so that rounding error can't choose between rows
TINY = 1e-300  # in place of a sum of squares of zero, which has no logarithm


def from_the_bulk(X: np.ndarray, r: np.ndarray) -> np.ndarray:
    """The residuals from a quick resistant fit. It is the same in any order of the rows."""
    n, p = X.shape
    if p > STARTS:  # no start would be clean
        return r
    stride = 1 + n // max(SAMPLE, ROWS_EACH * p)
    rows = np.argsort(r)[::stride]  # a sample, spread evenly over the sorted residuals
    return r - X @ best_start(X[rows], r[rows], np.random.default_rng(0), STARTS)


def furthest_rows(r: np.ndarray, Q: np.ndarray) -> tuple[np.ndarray, float]:
    """The k rows that most deserve a mean and variance of their own, and log(ways to choose)."""
    n, p = Q.shape
    squares = r**2
    # Every k is tried at once: each array below has an entry for setting aside the worst k rows.
    k = np.arange(1, (n - p) // MOST + 1)
    worst = np.argsort(-squares)[: len(k)]
    anywhere, in_a_clump = log_ways(worst, Q)
    ways = np.minimum(anywhere, in_a_clump)
    ss_aside = np.cumsum(squares[worst])
    mean_aside = np.cumsum(r[worst]) / k
    variance_kept = (squares.sum() - ss_aside).clip(TINY) / (n - p - k)
    variance_aside = variance_kept + (ss_aside / k - mean_aside**2).clip(0)
    deviance = (n - p - k + 1) * np.log(variance_kept) + (k - 1) * np.log(variance_aside)
    best = np.argmin(deviance + 2 * ways)
    return worst[: best + 1], ways[best]


def log_ways(rows: np.ndarray, Q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each k, log(ways to choose the first k of these rows), counted in two ways.

    They may be chosen from anywhere, or as a clump: from the m rows nearest to the first of them.
    A slip in a predictor gives its row high leverage, so half of the suspicion falls on those.
    """
    k = np.arange(1, len(rows) + 1)
    h = leverages(Q)
    # The chance of picking each row. Were all 1/n, `anywhere` would be about log C(n, k).
    suspicion = (1 / len(h) + h[rows] ** 2 / (h @ h)) / 2
    anywhere = -np.cumsum(np.log(k * suspicion).clip(max=0))
    apart = (h - 2 * Q @ Q[rows[0]]).round(DIGITS)  # the squared distance, less a constant
    reach = np.maximum.accumulate(apart[rows])  # to the furthest of the first k
    m = np.searchsorted(np.sort(apart), reach, "right")  # how many rows are within that reach
    # Choose the first row, and then the rest. 1/B(k, m − k + 1) is k C(m, k).
    in_a_clump = anywhere[0] - special.betaln(k, m - k + 1)
    return anywhere, in_a_clump


def are_far(rows: np.ndarray, Q: np.ndarray) -> bool:
    """Whether their leverage averages more than 2p/n, the usual mark."""
    h = leverages(Q)
    return bool(h[rows].mean() > 2 * h.mean())


def leverages(Q: np.ndarray) -> np.ndarray:
    """The sum of squares of each row, without making a squared copy of Q."""
    return np.einsum("ij,ij->i", Q, Q)
