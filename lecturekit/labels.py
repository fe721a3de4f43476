"""Labels as users give them: one or several, and the same one typed in two ways."""

import unicodedata
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


def listed(given: Any) -> list:
    """One name or number, or several, as a list."""
    if isinstance(given, str | bytes) or not np.iterable(given):
        return [given]
    return list(given)


def tidy_label(label: object) -> str:
    """In lower case, with single spaces between its words and none at its ends.

    Data files that have been handed out depend on this, by way of `plain_id`.
    """
    return " ".join(unicodedata.normalize("NFKC", str(label)).casefold().split())


def near_twins(labels: Iterable[T]) -> list[T]:
    """The first set of labels that differ only in case or spaces. Empty if there are none."""
    spellings: dict[str, list[T]] = {}
    for label in labels:
        spellings.setdefault(tidy_label(label), []).append(label)
    return next((same for same in spellings.values() if len(same) > 1), [])
