"""Refuse rows that sum up other rows, which a fit would take for observations."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from ..errors import LecturekitError

ROUNDING = 0.001  # a total of rounded numbers may be off by this share
DIGITS = 3  # shorter numbers often add up by chance
NEAR_MEAN = 0.01  # standard deviations. By chance, one row in 15,000 is this near in two columns
WELL_ABOVE = 1.1  # times its largest term. A smaller sum may be only a repeated number
FOOT = 8  # rows at the end of a table, where a summary may stand
REACH = 3000  # rows from either end in which subtotals are looked for
# Such as "Total", "Grand total:" or "Mean (kg)".
TOTAL = re.compile(r"(?i)(grand |overall )?(totals?|sum|mean|median|average) ?(\(.*\))?:?")
# These could be real labels, so they count only on the line below another summary.
STATISTIC = re.compile(
    r"""(?ix)
    ( s \.? [de] \.?                # SD, s.e.
    | std? \.? \ ? (dev)? \w*       # St. dev, stderr
    | var \w* | m (in|ax) (imum)? | count | n
    ) :?"""
)


def check_totals(table: pd.DataFrame, keep: Collection[int]) -> None:
    """`table` is indexed by line, and the lines in `keep` are known to be observations."""
    numbers = table.select_dtypes("number")
    found = []
    # A sum may stand below its rows or above them, so read the table both ways.
    for order in (numbers, numbers[::-1]):
        # A grand total may stand before the first group.
        found += subtotals(order[:REACH]) or subtotals(order[1:REACH])
    if found:
        numbers = numbers.drop(found)
    sums = numbers.sum()
    means = sums / numbers.count()
    for order in (numbers, numbers[::-1]):
        found += summaries(order, sums, means)
    for (line, name), cell in table.tail(FOOT).astype(str).stack().dropna().items():
        is_summary = TOTAL.fullmatch(cell) or (line - 1 in found and STATISTIC.fullmatch(cell))
        if is_summary and table[name].eq(cell).sum() == 1:  # a true level would recur
            found.append(line)
    if lines := sorted(set(found).difference(keep)):
        raise LecturekitError(
            f"Line {lines[0]} looks like a total or a mean, and not an observation. Pass "
            f"skip={lines} to leave out the summary, or keep={lines} if it is data after all. "
            "If you have such a list already, add to it."
        )


def summaries(numbers: pd.DataFrame, sums: pd.Series, means: pd.Series) -> list[int]:
    """The lines at the foot with the sum of the others in any column, or the mean in every one."""
    foot = numbers.tail(FOOT)
    # A column that includes its own total adds up to twice that total.
    is_sum = abs(sums / foot - 2) < ROUNDING
    # In a series such as 100, 200, 400, each number is near the sum of those before it.
    is_sum &= (abs(foot) > 2 * abs(foot.ffill().shift())) & (foot.map(digits) >= DIGITS)
    lines = foot.index[is_sum.any(axis=1)].tolist()
    # How far the last row is from each column's mean, in standard deviations.
    offsets = abs(means - foot.iloc[-1]) / numbers.tail(REACH).std()
    if offsets.count() > 1 and offsets.max() < NEAR_MEAN:
        lines += foot.index[-1:].tolist()
    return lines


def subtotals(numbers: pd.DataFrame) -> list[int]:
    """The lines that, in most of their numbers, add up the rows since the last such line."""
    rest = numbers.fillna(0).to_numpy(float)  # the rows after the last subtotal found
    lines: list[int] = []
    totals: set[float] = set()
    while True:
        # At a subtotal, the running sum is twice the number itself.
        agrees = abs(rest.cumsum(axis=0) - 2 * rest) < ROUNDING * abs(rest)
        is_sum = 2 * agrees.sum(axis=1) > np.count_nonzero(rest, axis=1)
        if not is_sum.any():
            break
        row = is_sum.argmax()  # the first
        lines.append(int(numbers.index[row - len(rest)]))  # from the end, which the two share
        # Only a sum that is well above each of its terms is evidence of a subtotal.
        is_evidence = agrees[row] & (rest[row] > WELL_ABOVE * rest[:row].max(axis=0))
        if 2 * is_evidence.sum() > np.count_nonzero(rest[row]):
            totals.update(rest[row, is_evidence])
        rest = rest[row + 1 :]
    # One sum, or a few short ones, could be chance.
    if len(totals) > 1 and sum(map(digits, totals)) > DIGITS:
        return lines
    return []


def digits(number: float) -> int:
    """From the first that isn't zero to the last: 2 for 0.034, and 1 for 200."""
    # 0.034 is written 3.40000e-02, and the first seven characters are those before the e.
    return len(f"{abs(number):.5e}"[:7].replace(".", "").rstrip("0"))
