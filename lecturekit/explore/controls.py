"""An explorer's controls: how to make them, and the stops at which each can stand."""

import re
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
import numpy as np

SLIDERS = widgets.IntSlider | widgets.FloatSlider | widgets.FloatLogSlider
MENUS = widgets.Dropdown | widgets.RadioButtons | widgets.ToggleButtons | widgets.Select
MOST_STOPS = 2000  # of a slider of decimals


def slider(label: str, value: float, low: float, high: float, step: float, width: int = 400) -> Any:
    kind = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    return kind(value, min=low, max=high, step=step, **look(label, f"{width}px"))


def steps(label: str, options: list[Any], value: Any, width: int = 300) -> widgets.SelectionSlider:
    return widgets.SelectionSlider(options=options, value=value, **look(label, f"{width}px"))


def menu(label: str, options: Any, value: Any = None) -> widgets.Dropdown:
    chosen = {} if value is None else {"value": value}
    return widgets.Dropdown(options=options, description=label, **chosen)


def tick(label: str, value: bool) -> widgets.Checkbox:
    return widgets.Checkbox(value=value, description=label)


def look(label: str, width: str) -> dict[str, Any]:
    style = {"description_width": "initial"}
    layout = {"width": width, "margin": "2px 14px 2px 0"}
    return {"description": label, "style": style, "layout": layout}


@dataclass(frozen=True)
class Stops:
    """The values that a control can take. The browser knows a value only by its place here."""

    kind: str  # "slider", "menu" or "tick"
    values: list[Any] | range
    labels: list[str] | None  # None for a run of whole numbers, which may be very long

    def place(self, value: Any) -> int | None:
        value = round(value, 9) if isinstance(value, float) and self.kind == "slider" else value
        return self.values.index(value) if value in self.values else None

    def reading(self, text: str) -> list[Any]:
        """The values at which the control shows this, but for any zeros after a point."""
        labels = self.labels or map(str, self.values)
        pattern = re.escape(text.replace("-", "−")) + ("0*" if "." in text else r"(\.0*)?")
        pairs = zip(self.values, labels, strict=True)
        return [value for value, label in pairs if re.fullmatch(pattern, label.replace("-", "−"))]

    def only(self, places: list[int]) -> "Stops":
        labels = [self.labels[k] if self.labels else str(self.values[k]) for k in places]
        return Stops(self.kind, [self.values[k] for k in places], labels)


def stops_of(control: Any, also: list[Any]) -> Stops | None:
    """With a stop for each value in `also`. None for a widget that we can't draw."""
    if isinstance(control, widgets.Checkbox | widgets.ToggleButton):
        return Stops("tick", [False, True], ["no", "yes"])
    if isinstance(control, MENUS | widgets.SelectionSlider):
        options = control.options
        pairs = options.items() if isinstance(options, dict) else options
        pairs = [pair if isinstance(pair, tuple) else (pair, pair) for pair in pairs]
        kind = "menu" if isinstance(control, MENUS) else "slider"
        pairs = pairs or [("", None)]
        return Stops(kind, [value for _, value in pairs], [str(label) for label, _ in pairs])
    if isinstance(control, widgets.IntSlider) and control.step == 1:
        return Stops("slider", range(control.min, control.max + 1), None)
    if not isinstance(control, SLIDERS):
        return None
    step = max(control.step or 0, (control.max - control.min) / MOST_STOPS) or 1
    grid = control.min + step * np.arange(int((control.max - control.min) / step + 1e-6) + 1)
    if isinstance(control, widgets.FloatLogSlider):
        grid = control.base**grid
    values = sorted({round(value, 9) for value in [*grid.tolist(), *also]})
    spec = control.readout_format
    # Adding 0 turns −0.0 into 0.0.
    return Stops("slider", values, [format(v + 0, spec).replace("-", "−") for v in values])
