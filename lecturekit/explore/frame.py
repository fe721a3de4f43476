"""The frame that every explorer shares: controls, a picture, and a sentence about the picture.

Python works out a frame for any setting of the controls. explorer.js draws it, and asks for the
next ones before the reader reaches them.
"""

import os
import zlib
from base64 import b64encode
from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

import anywidget
import ipywidgets as widgets
import msgspec
import traitlets
from matplotlib.figure import Figure

from ..errors import LecturekitError
from ..plot.style import DPI, describe, styled
from ..stills import FOR_PAGE, FRAMES, SHOWN
from .controls import Stops, stops_of
from .hands import Drag, Names, Pick, pixels_along
from .marks import BEYOND, whole
from .page import every_frame
from .scene import Scene

# Given the controls' values by name, moves the animated artists and says what they now show.
Update = Callable[..., str]
Frame = dict[str, Any]
EXPLORE = Path(__file__).parent
BATCH = 0.02  # seconds of frames to a message, so that an urgent one never waits long


class Stage(anywidget.AnyWidget):
    """The browser's side."""

    _esm = (EXPLORE / "explorer.js").read_text("utf-8")
    _css = (EXPLORE / "explorer.css").read_text("utf-8")
    opening = traitlets.Bytes().tag(sync=True)  # all that it needs to start, packed


class Explorer(widgets.VBox):
    """A widget that redraws its picture whenever a control moves.

    `draw` puts the fixed parts on a figure, once, and returns the function that moves the rest.
    `presets` become buttons, each of which sets some of the controls. `hands` let the reader work
    controls by the picture, and `names` say what each point is. `on_page` lists the values that an
    exported page offers, for controls that have too many.
    """

    def __init__(
        self,
        title: str,
        controls: dict[str, Any],
        draw: Callable[[Figure], Update],
        presets: dict[str, dict[str, Any]] | None = None,
        height: float = 3.7,
        hands: Sequence[Drag | Pick] = (),
        names: Names | None = None,
        on_page: dict[str, Any] | None = None,
    ) -> None:
        self.title = title
        self.draw = draw
        self.presets = presets or {}
        self.hands = hands
        self.names = names
        self.on_page = on_page or {}
        with styled():
            self.figure = Figure(figsize=(9, height), dpi=DPI)
            self.update = draw(self.figure)
            self.scene = Scene(self.figure)
        self.stage = Stage()
        self.edition = 0
        self.busy = False
        self.stage.on_msg(self.answer)
        self.take(controls)
        # Any kind of widget will do as a control. Those that we can't draw, draw themselves.
        others = [control for name, control in controls.items() if name not in self.stops]
        super().__init__([*others, self.stage], layout={"max_width": "900px"})
        self.add_class("lk-explorer")

    def take(self, controls: dict[str, Any]) -> None:
        self.controls = controls
        self.opening = self.values
        for control in controls.values():
            control.observe(self.refresh, ["value", "options"])
        self.refresh()

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    @property
    def sentence(self) -> str:
        return self.frame_at(self.values)["sentence"]

    @property
    def drawn(self) -> bool:
        return "marks" in self.frame_at(self.values)

    def set(self, **values: Any) -> None:
        """Move several controls, and draw once."""
        self.move(values)
        self.refresh()

    def reset(self) -> None:
        self.set(**self.opening)

    def move(self, values: dict[str, Any]) -> None:
        self.busy = True
        try:
            for name, value in values.items():
                self.controls[name].value = value
        finally:
            self.busy = False

    def refresh(self, _change: object = None) -> None:
        """After a change on Python's side, the browser starts afresh."""
        if self.busy:
            return
        self.edition = self.edition + 1
        self.stops = {}
        settings = [self.opening, self.values, *self.presets.values()]
        for name, control in self.controls.items():
            if stops := stops_of(control, [each[name] for each in settings if name in each]):
                self.stops[name] = stops
        start = perf_counter()
        frame, error = self.attempt(self.values)
        plan = self.plan(self.stops) | {"cost": perf_counter() - start}
        self.stage.opening = packed(plan | {"frames": [[plan["at"], frame]]})
        if error:
            raise error

    def frame_at(self, values: dict[str, Any]) -> Frame:
        return self.attempt(values)[0]

    def attempt(self, values: dict[str, Any]) -> tuple[Frame, Exception | None]:
        """The frame, and any error that is a bug. Jupyter would only log that."""
        try:
            with styled():
                sentence = self.update(**values)
                marks = self.scene.marks()
        except Exception as error:
            frame = {"sentence": f"This setting can't be drawn. {error}"}
            bug = None if isinstance(error, LecturekitError) else error
            return frame | self.extras(values, False), bug
        crosses = (a for a in self.scene.moving if str(a.get_gid()).startswith(BEYOND))
        if any(len(artist.get_xdata()) for artist in crosses):
            sentence += " A cross is a point beyond the axes."
        if self.scene.recorder.is_thinned:
            sentence += " Where points crowd, only some are drawn."
        return {"sentence": sentence, "marks": marks} | self.extras(values, True), None

    def extras(self, values: dict[str, Any], drawn: bool) -> Frame:
        """More for a frame to carry: "details", "code", and "idle" or "hidden" controls."""
        return {}

    def answer(self, _stage: object, message: dict[str, Any], _buffers: object) -> None:
        """The browser says where its controls are, and which frames and names it wants."""
        reply: dict[str, Any] = {"edition": self.edition, "asker": message["asker"], "frames": []}
        if message["edition"] == self.edition:
            self.move(self.values_at(message["at"], self.stops))
            start = perf_counter()
            for places in message["wanted"]:
                reply["frames"].append([places, self.frame_at(self.values_at(places, self.stops))])
                if perf_counter() - start > BATCH:
                    break
            if self.names and (row := message.get("row")) is not None:
                reply["name"] = [row, self.names.of(row)]
        self.stage.send({}, [packed(reply)])

    def values_at(self, places: Sequence[int], stops: dict[str, Stops]) -> dict[str, Any]:
        chosen = zip(stops.items(), places, strict=True)
        return self.values | {name: each.values[k] for (name, each), k in chosen}

    def plan(self, stops: dict[str, Stops]) -> dict[str, Any]:
        """All that stays the same from frame to frame."""

        def places(values: dict[str, Any]) -> list[int | None]:
            return [
                each.place(values[name]) if name in values else None for name, each in stops.items()
            ]

        buttons = [*self.presets.items(), ("Reset", self.opening)]
        return self.scene.plan(self.names) | {
            "edition": self.edition,
            "words": f"The explorer for {self.title}. {describe(self.figure)}.",
            "controls": [described(name, self.controls[name], stops[name]) for name in stops],
            "buttons": [[label, places(values)] for label, values in buttons],
            "at": places(self.values),
            "hands": [self.where_stops_lie(hand, stops) for hand in self.hands],
        }

    def where_stops_lie(self, hand: Drag | Pick, stops: dict[str, Stops]) -> dict[str, Any]:
        """So that the browser has only to find the one nearest to the pointer."""
        order = list(stops)
        if isinstance(hand, Pick):
            offered = stops[hand.control]
            every = self.stops[hand.control]
            rows = None if offered is every else [every.place(value) for value in offered.values]
            return {"pick": order.index(hand.control), "rows": rows}
        found: dict[str, Any] = {"panel": hand.panel}
        for axis, (key, name) in enumerate([("x", hand.x), ("y", hand.y)]):
            if name:
                pixels = pixels_along(self.figure.axes[hand.panel], stops[name].values, axis)
                along = self.scene.recorder.to_marks.transform(pixels)[:, axis]
                found[key] = [order.index(name), whole(along)]
        return found

    def __repr__(self) -> str:
        return f"<Explorer: {self.title}>"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict, dict]:
        """The live widget, and a still for wherever no kernel is running."""
        bundle = super()._repr_mimebundle_(**options) | {"text/plain": repr(self)}
        if os.environ.get(FOR_PAGE) and (frames := self.for_page()):
            bundle[FRAMES] = b64encode(frames).decode()
        frame = self.frame_at(self.values)
        if "marks" in frame:
            bundle["image/png"] = self.scene.png()
        words = f"The explorer for {self.title}. {describe(self.figure)}. {frame['sentence']}"
        # Style sheets know a still by its need for a light background.
        still = {"image/png": {"width": 864, "alt": words}, "needs_background": "light"}
        _, for_colab = self.stage._repr_mimebundle_() or ({}, {})  # which names its widget manager
        return bundle, for_colab | still

    def for_page(self) -> bytes | None:
        """The plan with every frame, for a page that has no kernel to ask."""
        kept = [self.opening, self.values, *self.presets.values()]
        for name, text in msgspec.json.decode(os.environ.get(SHOWN, "[]")):
            if name in self.stops:
                kept += [{name: value} for value in self.stops[name].reading(text)]
        stops, frames = every_frame(
            self.stops,
            self.on_page,
            kept,
            lambda at, stops: self.frame_at(self.values_at(at, stops)),
        )
        is_cut = any(len(stops[name].values) < len(self.stops[name].values) for name in stops)
        return packed(self.plan(stops) | {"frames": frames, "fewer": is_cut}, effort=9)


def described(name: str, control: Any, stops: Stops) -> dict[str, Any]:
    width = str(control.layout.width or "").removesuffix("px")
    return {
        "name": name,
        "label": control.description,
        "kind": stops.kind,
        "count": len(stops.values),
        "labels": stops.labels,
        "first": None if stops.labels else stops.values[0],
        "width": int(width) if width.isdigit() else 300,
        "classes": list(control._dom_classes),  # ipywidgets has no public way to read them
    }


def packed(content: dict[str, Any], effort: int = 1) -> bytes:
    return zlib.compress(msgspec.json.encode(content, enc_hook=lambda value: value.item()), effort)


def number(value: float, decimals: int = 2) -> str:
    """A number for a sentence, with a true minus sign."""
    return f"{value:z.{decimals}f}".replace("-", "−")
