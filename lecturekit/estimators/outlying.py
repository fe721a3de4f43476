"""Which rows might be outliers, and how many of them (lesson 16)."""

import numpy as np
from scipy import special

from .resistant import best_start

SAMPLE = 300  # rows are enough to find where the bulk of them lie
STARTS = 100  # at random, for that. With a fifth of the rows bad and p = 10, about ten are clean
MOST = 3  # one row in this many. More would be a second population, and not outliers
DIGITS = 9  # beyond which distances are tied, so that rounding error can't choose between rows


def from_the_bulk(X: np.ndarray, r: np.ndarray) -> np.ndarray:
    """The residuals from a quick resistant fit. It is the same in any order of the rows."""
    n, p = X.shape
    if p > STARTS:  # no start would be clean
        return r
    rows = np.argsort(r)[:: 1 + n // max(SAMPLE, 10 * p)]
    return r - X @ best_start(X[rows], r[rows], np.random.default_rng(0), STARTS)


def furthest_rows(r: np.ndarray, Q: np.ndarray) -> tuple[np.ndarray, float]:
    """The k rows that most deserve a mean and variance of their own, and log(ways to choose)."""
    (n, p), squares = Q.shape, r**2
    k = np.arange(1, (n - p) // MOST + 1)
    worst = np.argsort(-squares)[: len(k)]
    ways = np.minimum(*log_ways(worst, Q))
    out = np.cumsum(squares[worst])
    rest = (squares.sum() - out).clip(1e-300) / (n - p - k)
    wide = rest + (out / k - (np.cumsum(r[worst]) / k) ** 2).clip(0)
    best = np.argmin((n - p - k + 1) * np.log(rest) + (k - 1) * np.log(wide) + 2 * ways)
    return worst[: best + 1], ways[best]


def log_ways(rows: np.ndarray, Q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """To choose the first k of these rows: from anywhere, and from the m nearest to the first.

    A slip in a predictor gives its row high leverage, so half of the suspicion falls on those.
    """
    k, h = np.arange(1, len(rows) + 1), np.einsum("ij,ij->i", Q, Q)
    suspicion = (1 / len(h) + h[rows] ** 2 / (h @ h)) / 2
    anywhere = -np.cumsum(np.log(k * suspicion).clip(max=0))
    apart = (h - 2 * Q @ Q[rows[0]]).round(DIGITS)  # the squared distance, less a constant
    m = np.searchsorted(np.sort(apart), np.maximum.accumulate(apart[rows]), "right")
    return anywhere, anywhere[0] - special.betaln(k, m - k + 1)


def are_far(rows: np.ndarray, Q: np.ndarray) -> bool:
    """Whether their leverage averages more than 2p/n, the usual mark."""
    h = np.einsum("ij,ij->i", Q, Q)
    return bool(h[rows].mean() > 2 * h.mean())
