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
    adds: range = range(0)  # columns of the pool
    replaces: tuple[int, ...] = ()
    urgency: float = 1  # times its gain sets its place among the findings


class Errors(NamedTuple):
    outliers: Change | None = None
    variance: Change | None = None
    correlation: Change | None = None


class Analysis(NamedTuple):
    score: float  # −2ℓ and the charges, so the lower the better
    power: float  # of the response
    terms: frozenset[Change]
    errors: Errors


class Likelihood:
    """Of any mean, under one model of the errors. It goes through the rows only once."""

    def __init__(self, pool: np.ndarray, errors: Errors, p: int) -> None:
        outliers, variance, correlation = errors
        whiten = correlation and correlation.model
        self.aside = pool[:0]
        self.log_det_V = 0
        if variance:
            pool = pool / variance.model[:, None]
        if outliers:
            rows = np.delete(np.arange(len(pool)), outliers.model)
            self.aside, pool = pool[outliers.model], pool.T.take(rows, axis=1).T
            whiten = whiten and whiten.of_rows(rows)
        if whiten:
            pool, self.log_det_V = whiten(pool), whiten.log_determinant(len(pool))
        self.n = len(pool)
        self.df = self.n - p
        self.products = pool.T @ pool

    def of(self, X: list[int], Y: slice) -> tuple[np.ndarray, float, np.ndarray]:
        """For each response in the columns Y: REML's −2ℓ but for log|XᵀV⁻¹X|; that; and β̂."""
        beta, ss_res, log_det = from_products(self.products, X, Y)
        s2 = ss_res / self.df if self.n - len(X) >= SPARE else ss_res + np.inf
        deviance = self.df * np.log(s2) + self.log_det_V
        if k := len(self.aside):  # those rows have a mean and a variance of their own
            misses = self.aside[:, Y] - self.aside[:, X] @ beta
            deviance += np.log(k * s2) + special.xlogy(k - 1, s2 + misses.var(axis=0))
        return deviance, log_det, beta
