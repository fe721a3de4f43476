"""Long work: in blocks, and with a progress bar if it turns out to be slow."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from time import monotonic
from typing import Any, TypeVar

T = TypeVar("T")
GLANCE = 1.0  # seconds of work, from which to tell how long it will all take
PATIENCE = 8.0  # seconds that anyone will wait without a sign


def with_progress(items: Iterable[T], doing: str, total: int) -> Iterator[T]:
    start = monotonic()
    rest = iter(items)
    for done, item in enumerate(rest):
        spent = monotonic() - start
        if spent > GLANCE and spent * total > PATIENCE * done:
            from tqdm import tqdm  # only now, since quick work shouldn't wait for the import

            yield from tqdm(chain([item], rest), doing, total, leave=False, initial=done)
            return
        yield item


def in_blocks(items: Any, size: int) -> list[Any]:
    """An array or a range, `size` rows at a time. An empty one is a single empty block."""
    return [items[start : start + size] for start in range(0, len(items) or 1, size)]


def show_progress(items: Sequence[T], doing: str) -> Iterable[T]:
    """For a command, whose user is always told how far it has got."""
    from tqdm import tqdm

    often = 0.1 if sys.stdout.isatty() else 5  # seconds, so that a log stays short
    return tqdm(items, doing, file=sys.stdout, unit="", mininterval=often, disable=not items)
