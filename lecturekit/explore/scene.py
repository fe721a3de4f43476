"""One long-lived figure: its backdrop is sent once, and then only the marks that move."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from ..plot.style import png_of
from .hands import Names
from .marks import Mark, Recorder

MOST_NAMES = 3000  # are sent ahead. Beyond that the browser asks for each.


class Scene:
    """Artists made with animated=True move, and are drawn over the rest."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.recorder = Recorder(figure)
        figure.patch.set_visible(False)  # the page shows through, whatever its theme
        for ax in figure.axes:
            ax.patch.set_visible(False)
        self.backdrop = self.recorder.record([figure])
        figure.set_layout_engine("none")  # so that nothing moves from now on
        moving = figure.findobj(lambda artist: artist.get_animated())
        self.moving: list[Any] = sorted(moving, key=lambda artist: artist.get_zorder())
        self.size = self.recorder.corners(figure.bbox)[2:]
        self.panels = [self.panel(ax) for ax in figure.axes]

    def plan(self, names: Names | None) -> dict[str, Any]:
        """What the browser needs, to draw the fixed parts and to name the points."""
        is_few = names is not None and names.count <= MOST_NAMES
        return {
            "names": [*map(names.of, range(names.count))] if names and is_few else None,
            "named": bool(names),
            "size": self.size,
            "panels": self.panels,
            "backdrop": self.backdrop,
        }

    def marks(self) -> list[Mark]:
        return self.recorder.record(self.moving)

    def panel(self, ax: Axes) -> dict[str, Any]:
        """Its box, the room that it takes with its words, and how to read a position off it."""
        own = [
            ax.xaxis.label,
            ax.yaxis.label,
            *ax.texts,
            *(t for t in self.figure.texts if t.get_transform() is ax.transAxes),
        ]
        words = [
            text.get_window_extent(self.recorder)
            for text in own
            if text.get_text() and text.get_visible()
        ]
        room = Bbox.union([ax.get_tightbbox(self.recorder) or ax.bbox, *words]).padded(4)
        found = {"box": self.recorder.corners(ax.bbox), "room": self.recorder.corners(room)}
        if ax.get_animated() or {ax.get_xscale(), ax.get_yscale()} - {"linear", "log"}:
            return found
        x = [ax.get_xlabel() or "x", *map(float, ax.get_xlim()), ax.get_xscale() == "log"]
        y = [ax.get_ylabel() or "y", *map(float, ax.get_ylim()), ax.get_yscale() == "log"]
        return found | {"x": x, "y": y}

    def png(self) -> bytes:
        """The picture as it stands, by Matplotlib's own hand."""
        with self.at_rest():
            return png_of(self.figure)

    @contextmanager
    def at_rest(self) -> Iterator[None]:
        self.figure.patch.set_visible(True)
        for artist in self.moving:
            artist.set_animated(False)
        try:
            yield
        finally:
            self.figure.patch.set_visible(False)
            for artist in self.moving:
                artist.set_animated(True)
