"""Which rows belong together: the groups of `cluster=` and `groups=`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..errors import LecturekitError, listing, rows
from ..labels import near_twins
from .inputs import Sample


@dataclass(frozen=True, eq=False)
class Groups:
    name: str
    codes: np.ndarray  # for each row used, a number from 0 to G − 1

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.codes)

    @property
    def count(self) -> int:
        return len(self.sizes)

    def of_rows(self, rows: np.ndarray) -> "Groups":
        """The rows are in order. A group that a resample has twice becomes two."""
        copy = np.arange(len(rows)) - np.searchsorted(rows, rows)
        return Groups(self.name, pd.factorize(self.codes[rows] + self.count * copy)[0])

    def lies_within(self, larger: "Groups") -> bool:
        """Whether none of these groups is split between two of the others."""
        return len(pd.unique(self.codes * larger.count + larger.codes)) == self.count

    def splits(self, larger: "Groups") -> bool:
        """Whether these are parts of the others, as classes are of schools."""
        return self.count > larger.count and self.lies_within(larger)

    def same_as(self, other: "Groups") -> bool:
        return np.array_equal(self.codes, other.codes)  # they are numbered as they first appear


def read_groups(given: Any, sample: Sample, option: str) -> Groups:
    """The groups of the rows used, from a column's name, a Series or an array."""
    column = sample.column(given, option)
    codes, labels = column.array.factorize()
    if (codes < 0).any():
        raise LecturekitError(
            f"{column.name} is missing in {rows(column.index[codes < 0])}, and every row needs a "
            "group. Fill it in, or drop those rows and fit again."
        )
    if len(labels) < 2:
        raise LecturekitError(
            f"{column.name} puts every row in one group, so nothing shows how groups differ. "
            "Name the column that tells the independent units apart."
        )
    is_text = isinstance(given, str) and not pd.api.types.is_numeric_dtype(column)
    if is_text and (twins := near_twins(labels.tolist())):  # they would count as independent
        raise LecturekitError(
            f"{given} has the groups {listing(map(repr, twins))}, which differ only in case or "
            f"spaces. If they are one, correct it. If they really differ, pass "
            f"{option}=data[{given!r}]."
        )
    return Groups(str(column.name), codes)
