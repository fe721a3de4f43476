"""The choices on which an answer depends, so that the grader can try the other ways."""

from typing import Any

import numpy as np

# Each option is known by its words.
OFFERED: list[tuple[list[str], list[str]]] = []  # for each choice met: the wrong, and the sound
TAKEN: set[str] = set()  # those that the grader is trying


def choice(right: Any, mistakes: dict[str, Any], also: dict[str, Any] | None = None) -> Any:
    """In an assignment's source, list the other ways in which a student may take one step.

    Parameters
    ----------
    right
        The way that was asked for: a formula, some rows, a level, a function, or anything else.
    mistakes : dict
        From the feedback on a wrong way to that way.
    also : dict, optional
        Likewise for other ways that are sound, and cost nothing.

    Returns
    -------
    object
        `right`, except while the grader is looking for the analysis behind a student's number.

    References
    ----------
    docs/writing-assignments.md.

    Examples
    --------
    >>> lk.choice("HC3", {"That is the classical standard error.": "classical"})
    'HC3'
    """
    also = also or {}
    # One list may serve every student, and so include the way that is right for this one.
    wrong = [words for words, way in mistakes.items() if not is_same(way, right)]
    OFFERED.append((wrong, list(also)))
    for words, option in (mistakes | also).items():
        if words in TAKEN:
            return option
    return right


def is_same(one: Any, other: Any) -> bool:
    return one is other or (np.isscalar(one) and np.isscalar(other) and one == other)
