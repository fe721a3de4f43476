"""An analysis, and the likelihood that compares any two."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ..estimators.reml import from_products

SPARE = 5  # rows beyond the coefficients. With fewer, a change can fit the residuals away


@dataclass(frozen=True, eq=False)
class Change:
    """One way in which an analysis differs from the user's fit."""

    kind: str  # as in wording.py
    names: tuple[str, ...]  # of the table's columns that it concerns
    charge: float
    # For the errors: the positions of the rows set aside, each error's SD, or a Whitening.
    # For the mean: the terms to add, or the form to give a predictor, such as "log({})".
    model: Any
    adds: range = range(0)  # the columns of the pool (see means.py) that it puts into X
    replaces: tuple[int, ...] = ()  # and those that it takes out
    urgency: float = 1  # the findings are in order of gain times urgency


class Errors(NamedTuple):
    """A model of the errors. With no part set, they are plain: independent, and of one variance."""

    outliers: Change | None = None
    variance: Change | None = None
    correlation: Change | None = None


class Analysis(NamedTuple):
    score: float  # −2ℓ and the charges, so the lower the better
    power: float  # of the response
    terms: frozenset[Change]
    errors: Errors


class Likelihood:
    """Of any mean, under one model of the errors. It goes through the rows only once.

    `pool` has every column that an X or a response may need. Least squares needs only the
    products of those columns, so they are all worked out here. The user's fit has p coefficients.
    """

    def __init__(self, pool: np.ndarray, errors: Errors, p: int) -> None:
        outliers, variance, correlation = errors
        whiten = correlation.model if correlation else None
        self.aside = pool[:0]  # no rows, so far
        self.log_det_V = 0
        if variance:
            pool = pool / variance.model[:, None]
        if outliers:
            rows = np.delete(np.arange(len(pool)), outliers.model)
            self.aside = pool[outliers.model]
            pool = pool.T.take(rows, axis=1).T  # pool[rows], but still stored column by column
            if whiten:
                whiten = whiten.of_rows(rows)
        if whiten:
            self.log_det_V = whiten.log_determinant(len(pool))
            pool = whiten(pool)
        self.n = len(pool)
        self.df = self.n - p
        self.products = pool.T @ pool

    def of(self, X: list[int], Y: slice) -> tuple[np.ndarray, float, np.ndarray]:
        """Fit each of the pool's columns Y on its columns X. It returns three things.

        deviance: for each response, REML's −2ℓ without the term log|XᵀV⁻¹X|.
        log_det: that term, which is the same for every response.
        beta: β̂, with a column for each response.
        """
        beta, ss_res, log_det = from_products(self.products, X, Y)
        # With too few rows to spare, an infinite s² rules the analysis out.
        s2 = ss_res / self.df if self.n - len(X) >= SPARE else ss_res + np.inf
        deviance = self.df * np.log(s2) + self.log_det_V
        if k := len(self.aside):  # those rows have a mean and a variance of their own
            misses = self.aside[:, Y] - self.aside[:, X] @ beta
            deviance += np.log(k * s2) + special.xlogy(k - 1, s2 + misses.var(axis=0))
        return deviance, log_det, beta
