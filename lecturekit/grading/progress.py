"""A count of the students done so far."""

import sys
from collections.abc import Collection, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def show_progress(items: Iterable[T], doing: str, total: int | None = None) -> Iterator[T]:
    total = len(items) if isinstance(items, Collection) else total
    for done, item in enumerate(items, 1):
        yield item
        end = "\r" if sys.stdout.isatty() and done != total else "\n"
        print(f"{doing}: {done} of {total}", end=end, flush=True)
