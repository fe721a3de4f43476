"""The course's one look, and figures that show themselves once in a notebook."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from ..stills import FOR_SLIDES

# Okabe and Ito's colours, which readers with the common kinds of colour blindness tell apart.
BLUE = "#0072B2"
RED = "#D55E00"
GREEN = "#009E73"
PURPLE = "#CC79A7"
ORANGE = "#E69F00"
INK = "#222222"
GREY = "#707070"
COLOURS = [BLUE, RED, GREEN, PURPLE, ORANGE, GREY]
MARKERS = "o^sDvP"  # so that colour is never the only cue
ON_SLIDES = bool(os.environ.get(FOR_SLIDES))
# Enough for a projector 1920 pixels wide, or for a dense screen, which shows 96 to the inch.
DPI = int(os.environ.get("LECTUREKIT_DPI", 200 if ON_SLIDES else 144))

STYLE: Any = {
    "axes.prop_cycle": plt.cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.hspace": 0.06,
    "figure.constrained_layout.wspace": 0.05,
    "figure.facecolor": "white",
    "font.size": 10,
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
    "text.color": INK,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
}


def use_style() -> None:
    """Give your own Matplotlib figures the course's look, from now on."""
    plt.rcParams.update(STYLE)


@contextmanager
def styled() -> Iterator[None]:
    """The course's look for the length of a `with` block. A $ in a label stays a $."""
    # Not plt.rc_context, which would also undo the set-up that a notebook's first figure triggers.
    wanted = STYLE | {"text.parse_math": False}
    before = {key: plt.rcParams[key] for key in wanted}
    plt.rcParams.update(wanted)
    try:
        yield
    finally:
        plt.rcParams.update(before)


class CourseFigure(Figure):
    def _ipython_display_(self) -> None:
        # A cell's last line is shown before its other figures, so let the earlier ones go first.
        waiting = [plt.figure(number) for number in plt.get_fignums()]
        for earlier in waiting[: waiting.index(self)] if self in waiting else []:
            display(earlier)
            plt.close(earlier)
        png = png_of(self)
        plt.close(self)  # or the end of the cell would show it a second time
        shown = {"image/png": png, "text/plain": f"<Figure: {describe(self)}>"}
        about = {"width": round(96 * self.get_figwidth()), "alt": describe(self)}
        display(shown, raw=True, metadata={"image/png": about})


def png_of(figure: Figure) -> bytes:
    """256 colours look the same as any more, and make a saved lesson a third of the size."""
    drawn = BytesIO()
    png = BytesIO()
    figure.savefig(drawn, format="png", dpi=DPI)
    Image.open(drawn).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(png, "png")
    return png.getvalue()


def describe(figure: Figure) -> str:
    """The panels in words, for a reader who can't see them."""
    parts = []
    for ax in figure.axes:
        labels = " against ".join(filter(None, [ax.get_ylabel(), ax.get_xlabel()]))
        parts.append(": ".join(filter(None, [ax.get_title("left").strip(), labels])))
    return "; ".join(filter(None, parts))


def panels(rows: int = 1, columns: int = 1, **options: Any) -> tuple[Figure, Any]:
    """Like plt.subplots, at a size that suits a notebook.

    >>> fig, (left, right) = lk.plot.panels(1, 2, sharey=True)
    """
    size = (6.2, 3.7)
    if rows * columns > 1:
        size = (9, 1.4 + 2 * rows - (0.4 if columns > 2 else 0))
    width, height = options.pop("figsize", size)
    if ON_SLIDES and rows <= 2:  # which are wide and low. Or the words would have to shrink.
        width = max(width, 7.2)
        height = min(height, 4.15 if rows == 2 else 3.2)
    options["figsize"] = (width, height)
    with styled():
        return plt.subplots(rows, columns, FigureClass=CourseFigure, **options)


@contextmanager
def panel(ax: Axes | None) -> Iterator[tuple[Figure | None, Axes]]:
    """The axes to draw on, and their figure if it had to be made."""
    figure, axes = panels() if ax is None else (None, ax)
    try:
        with styled():
            yield figure, axes
    except Exception:
        if figure:
            plt.close(figure)  # an empty frame under the message would only puzzle
        raise


def heading(ax: Axes, title: str, hint: str = "") -> None:
    """A title, and under it what to look for."""
    ax.set_title(title, y=1, pad=17 if hint else 6, parse_math=False)
    if hint:
        note = ax.annotate(
            hint, (0, 1), (0, 5), xycoords="axes fraction", textcoords="offset points"
        )
        note.set(color=GREY, fontsize=9, in_layout=False)


def name_axes(ax: Axes, x: str, y: str) -> None:
    ax.set_xlabel(x, parse_math=False)
    ax.set_ylabel(y, parse_math=False)
