"""What an assignment asks, where that differs from one course to the next."""

from collections.abc import Collection
from types import SimpleNamespace

from ..errors import LecturekitError

Option = str | int | float


class Variants(SimpleNamespace):
    """One option for each name, as an attribute. `_options` holds them all."""

    _options: dict[str, Collection[Option]]


def vary(**options: Collection[Option]) -> Variants:
    """In an assignment's source, list the options for each thing that may vary.

    Parameters
    ----------
    options : list or dict
        Two or more for each name. In a dict, each comes with its words for the text.

    Returns
    -------
    Variants
        With the first of each, to try the notebook on. A course gets one of the others.

    References
    ----------
    docs/writing-assignments.md.

    Examples
    --------
    >>> ask = lk.vary(level=[95, 90, 99], spread={"sd": "its SD", "var": "its variance"})
    >>> ask.level, ask.spread
    (95, 'sd')
    """
    for name, listed in options.items():
        is_list = isinstance(listed, list | tuple | range | dict)
        if not (is_list and len(listed) > 1 and all(type(o) in (str, int, float) for o in listed)):
            raise LecturekitError(f"Give {name} a list of two or more numbers or pieces of text.")
    first = {name: next(iter(listed)) for name, listed in options.items()}
    return Variants(_options=options, **first)
