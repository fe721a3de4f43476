"""The sandwich for rows that come in groups: its meat has a block for each group (lesson 15).

`group` numbers each row's group, from 0 to G − 1. Q_g and r_g are group g's rows of Q and r.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from .least_squares import QR

ALMOST_ONE = 1 - 1e-9


def cluster_meat(qr: QR, r: np.ndarray, group: np.ndarray, kind: str) -> np.ndarray:
    """QᵀΣQ = Σ_g s_g s_gᵀ, where the score s_g = Q_gᵀr_g adds up a whole group's pull on β̂."""
    n, p = qr.Q.shape
    G = group.max() + 1
    if kind in ("HC2", "HC3"):
        scores = corrected_scores(qr.Q, r, group, power=0.5 if kind == "HC2" else 1)
        return scores.T @ scores
    scores = group_products(r, qr.Q, group)
    factor = G / (G - 1) * ((n - 1) / (n - p) if kind == "HC1" else 1)
    return factor * scores.T @ scores


def group_sums(a: np.ndarray, group: np.ndarray) -> np.ndarray:
    """A row for each group, with the sum of its rows of `a`."""
    if a.ndim == 1:
        return np.bincount(group, a)
    return np.column_stack([np.bincount(group, column) for column in a.T])


def group_products(a: np.ndarray, B: np.ndarray, group: np.ndarray) -> np.ndarray:
    """A row for each group, with a_gᵀB_g."""
    by_group = sparse.csc_array((a, group, np.arange(len(a) + 1)))  # its row g holds a_g
    return np.column_stack([by_group @ column for column in B.T])


def corrected_scores(Q: np.ndarray, r: np.ndarray, group: np.ndarray, power: float) -> np.ndarray:
    """Q_gᵀ(I − H_g)^(−power) r_g, where H_g = Q_gQ_gᵀ is the group's block of the hat matrix.

    With power 1 it is R(β̂ − β̂₍₋g₎), so HC3 measures what leaving each group out would do.
    """
    n, p = Q.shape
    G = group.max() + 1
    if p <= 12 and G * p <= n:  # few columns and large groups: quicker, with no sorting
        plain = group_products(r, Q, group)
        return divided(plain[..., None], group_squares(Q, group), power)[..., 0]
    scores = []
    for rows in groups_by_size(group):
        Q_g = np.moveaxis(Q.T.take(rows, axis=1), 0, 2)  # Q[rows], but Q is stored by columns
        r_g = r.take(rows)[..., None]
        if rows.shape[1] <= p:
            scores.append(Q_g.mT @ divided(r_g, Q_g @ Q_g.mT, power))
        else:  # the same thing, from a p × p matrix
            scores.append(divided(Q_g.mT @ r_g, Q_g.mT @ Q_g, power))
    return np.concatenate(scores)[..., 0]


def effective_groups(Q: np.ndarray, group: np.ndarray, U: np.ndarray) -> np.ndarray:
    """1/Σ_g share_g² for each row u of U, where share_g is group g's part of var(uᵀQᵀy).

    It is G if every group has the same say in that estimate, and near 2 if two groups decide it.
    """
    n, p = Q.shape
    G = group.max() + 1
    if len(U) > p and G * p <= n:  # the same thing from each Q_gᵀQ_g, without going through Q again
        blocks = group_squares(Q, group).reshape(G, -1)
        parts = blocks @ (U[:, :, None] * U[:, None, :]).reshape(len(U), -1).T
    else:
        parts = group_sums((U @ Q.T).T ** 2, group)
    return parts.sum(axis=0) ** 2 / np.maximum(np.sum(parts**2, axis=0), 1e-300)


def effective_groups_together(W: np.ndarray, group: np.ndarray) -> float:
    """The same for the q orthonormal columns of W = QUᵀ at once, where a share is a q × q matrix.

    It matches the meat's total variance to a Wishart's, as Tipton and Pustejovsky (2015) do.
    """
    q = W.shape[1]
    total = 0.0
    for rows in groups_by_size(group):
        W_g = W[rows]
        shares = W_g @ W_g.mT if rows.shape[1] < q else W_g.mT @ W_g  # whichever is smaller
        total += np.sum(shares**2) + np.sum(np.trace(shares, axis1=1, axis2=2) ** 2)
    return q * (q + 1) / total


# The rest does that arithmetic for all the groups at once, and finds where it can't be done.


def group_squares(Q: np.ndarray, group: np.ndarray) -> np.ndarray:
    """A stack of the p × p matrices Q_gᵀQ_g, one for each group."""
    p = Q.shape[1]
    squares = np.empty((group.max() + 1, p, p))
    for j in range(p):
        squares[:, j, j:] = squares[:, j:, j] = group_products(Q[:, j], Q[:, j:], group)
    return squares


def groups_by_size(group: np.ndarray) -> Iterator[np.ndarray]:
    """For each size m of group, an array with m columns: the row numbers of each such group."""
    sizes = np.bincount(group)
    in_order = np.argsort(group.astype(np.min_scalar_type(len(sizes))), kind="stable")  # by radix
    starts = np.cumsum(sizes) - sizes
    for m in np.unique(sizes):
        yield in_order[starts[sizes == m, None] + np.arange(m)]


def divided(b: np.ndarray, H: np.ndarray, power: float) -> np.ndarray:
    """(I − H)^(−power) b, for a stack of them. Where H has an eigenvalue of 1, b has no part."""
    if power == 1 and np.trace(H, axis1=1, axis2=2).max() < 0.99:
        return np.linalg.solve(np.eye(H.shape[1]) - H, b)
    h, V = np.linalg.eigh(H)
    room = np.where(h < ALMOST_ONE, 1 - h, np.inf)
    return V @ (V.mT @ b / room[..., None] ** power)


def lone_directions(qr: QR, group: np.ndarray) -> np.ndarray:
    """Rows v for which Qv is zero outside one group, which alone decides that part of the fit."""
    found = [qr.Q[:0]]
    for g in np.flatnonzero(np.bincount(group, qr.leverage) > ALMOST_ONE):
        Q_g = qr.Q[group == g]
        if len(Q_g) > len(qr.R):
            Q_g = Q_g.T @ Q_g  # smaller, and its singular values of 1 are the same
        _, sizes, directions = np.linalg.svd(Q_g, full_matrices=False)
        found.append(directions[sizes > ALMOST_ONE])
    return np.concatenate(found)
