"""Every frame of an explorer, for an exported page. If there are too many, it offers fewer."""

import zlib
from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from typing import Any

import msgspec

from .controls import Stops

MOST_FRAMES = 1500
MOST_BYTES = 700_000  # once packed, which keeps a page with two explorers under 2 MB
Offer = dict[str, Stops]


def every_frame(
    stops: Offer,
    on_page: dict[str, Sequence[Any]],
    kept: list[dict[str, Any]],
    frame_at: Callable[[Sequence[int], Offer], dict],
) -> tuple[Offer, list]:
    """The stops on offer, and a frame for each setting. The values in `kept` are always offered."""

    def offering(name: str, values: Sequence[Any]) -> Stops:
        wanted = [*values, *(setting[name] for setting in kept if name in setting)]
        return stops[name].only(sorted({stops[name].place(value) or 0 for value in wanted}))

    offer = stops | {name: offering(name, values) for name, values in on_page.items()}
    first = frame_at([0] * len(offer), offer)
    # Frames are alike, so together they pack about three times as well as one does alone.
    most = min(MOST_FRAMES, MOST_BYTES // len(zlib.compress(msgspec.json.encode(first))) * 3)
    while prod(len(each.values) for each in offer.values()) > most:
        # Halve the longest slider.
        lengths = {name: len(s.values) if s.kind == "slider" else 0 for name, s in offer.items()}
        name = max(lengths, key=lambda name: lengths[name])
        fewer = offering(name, offer[name].values[::2])
        if len(fewer.values) == len(offer[name].values):
            break
        offer[name] = fewer
    settings = product(*(range(len(each.values)) for each in offer.values()))
    return offer, [[places, frame_at(places, offer)] for places in settings]
