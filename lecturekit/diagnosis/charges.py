"""What a change must gain to be worth making, in units of twice the log-likelihood."""

from math import log

CHANGE = 6.0  # chance gains this once in 70 tries, and the likely kinds of change number about four
PARAMETER = 3.0  # for each one after the first, which keeps that chance about the same
UNUSUAL = 3.0  # more, for each step away from what is easiest to read, which is a logarithm
ONE_ROW = 4.0  # beyond choosing it. The furthest of n sound rows gains that once in 30 tries
MORE_ROWS = CHANGE + UNUSUAL  # since a second row needs a story
PROVED = 2 / 3  # the share of a shape's charge that is refunded, once its bend is beyond doubt
CHOSEN = 2  # times the charge, to change a scale that the user chose, perhaps for good reasons
ALONG = 1.0  # the whole charge for a predictor's logarithm, if the response changes scale too
TRIFLE = 0.02  # for each row: a fault that gains less does little harm, however many rows show it
COMMON = 0.06  # the same for odd rows and unused factors, of which nearly any large table has some
SORTING = 0.12  # and for the order of the rows, since mere sorting gives correlations of 0.3
BY_DESIGN = 3  # how the data were collected comes before a fault that gains this many times as much
# Weights would gain 2n var(log SD), which the sandwich doesn't use, so a tenth of that is withheld.
UNUSED = 0.2


def charge(n: int, ways: float = 1, parameters: int = 1, trifle: float = TRIFLE) -> float:
    """For one change, which was the best of so many `ways` to make it.

    In a large table, it is at least `trifle` for each of the n rows.
    """
    return max(CHANGE + 2 * log(ways) + PARAMETER * (parameters - 1), trifle * n)
