"""The explorer for a table of the reader's own."""

from functools import partial
from html import escape
from textwrap import fill
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .. import plot
from ..diagnosis.checkup import checkup
from ..display import code_html, plain_html, table
from ..errors import LecturekitError
from ..estimators.sandwich import KINDS
from ..models.boxcox import boxcox
from ..models.fit import Fit
from ..plot.checks import RESIDUAL
from ..plot.points import ROWS
from ..plot.style import GREY
from ..tables import load
from .controls import menu, tick
from .frame import Explorer, Frame, Update, number
from .hands import names_in
from .picker import Picker
from .recipe import METHODS, SCALES, TERMS, WEIGHTS, Recipe

LEFT_OUT = "left out"
FORM = "form of "  # begins the name of each predictor's control
MOST_COLUMNS = 60  # a menu for each; more would bury the picture
MARGINS = {"left": 0.085, "right": 0.98, "bottom": 0.09, "top": 0.91, "wspace": 0.4, "hspace": 0.58}
# Each panel's title, and whichever of its x and y labels never change.
WORDS = [
    ("Fit", "", ""),
    ("Mean", "", RESIDUAL),
    ("Variance", "", f"|{RESIDUAL}|"),
    ("Normality", "normal quantile", RESIDUAL),
    ("Influence", "leverage", RESIDUAL),
    ("Box–Cox", "power λ", "log-likelihood"),
]


class YourData(Explorer):
    """Its axes depend on the data, so whole panels move, and only their words stay."""

    def __init__(self, name: str) -> None:
        self.picker, self.overview = Picker(self.read), widgets.HTML()
        self.adopt(load(name), f"lk.load({name!r})")
        super().__init__(
            "your own data", menus_for(self.data), self.start, height=4.9, names=self.names
        )
        self.children = [self.picker, self.overview, self.stage]
        self.picker.add_class("off-slide")
        self.overview.add_class("off-slide").add_class("jp-RenderedHTMLCommon")

    def adopt(self, data: pd.DataFrame, reading: str) -> None:
        self.data, self.reading = data, reading
        self.names, self.overview.value = names_in(data, list(data)), overview(data)

    def read(self) -> None:
        try:
            self.adopt(*self.picker.read())
        except LecturekitError as error:
            advice = "Options go in the box “reading options”; press Enter after them."
            self.overview.value = plain_html(
                escape(f"This file can't be read yet. {error} {advice}")
            )
            self.stage.layout.display = "none"
        else:
            self.stage.layout.display = None
            self.take(menus_for(self.data))

    @property
    def fit(self) -> Fit:
        return recipe_of(self.values).fit(self.data)

    @property
    def code(self) -> str:
        return self.frame_at(self.values).get("code", "")

    def start(self, figure: Figure) -> Update:
        figure.set_layout_engine("none")  # its panels are empty yet, and must not move later
        for ax, words in zip(figure.subplots(2, 3, gridspec_kw=MARGINS).flat, WORDS, strict=True):
            frame_panel(figure, ax, *words)
        figure.axes[-1].set_yticks([])  # only differences in the log-likelihood mean anything

        def update(**values: Any) -> str:
            recipe = recipe_of(values)
            fit = recipe.fit(self.data)
            self.latest = (
                fit,
                recipe.code(self.reading, draw_panels(figure, fit, recipe, self.data)),
            )
            sentence, extra = about_influence(fit), len(self.data.columns) - MOST_COLUMNS
            if extra > 0:
                sentence += f" The last {extra} columns have no menu; add them in the code."
            return sentence

        return update

    def extras(self, values: dict[str, Any], drawn: bool) -> Frame:
        order, heeded = list(self.controls), METHODS[values["method"]]
        idle = {"errors", "weights", "unit"} - heeded
        if "weights" in idle or values["weights"] == "equal":
            idle.add("by")
        found: Frame = {"idle": [order.index(name) for name in idle]}
        found["hidden"] = [
            k for k, name in enumerate(order) if name == f"{FORM}{values['response']}"
        ]
        if not drawn:
            return found
        fit, code = self.latest
        opinion = second_opinion(fit) if values["opinion"] else ""
        details = opinion + fit._repr_html_() + plain_html(code_html(code))
        return found | {"details": details, "code": code}

    def for_page(self) -> None:
        """It takes any table, so its frames can't be worked out ahead."""


def your_data(name: str = "crime") -> Explorer:
    """Upload or name a file, choose a model from menus, and get the code that makes it.

    It opens on the bundled data set `name`.

    Parameters
    ----------
    name : str
        The course's table to show until a file is uploaded.

    Returns
    -------
    Explorer
        A widget. Its `set(name=value)` moves the controls from code.

    References
    ----------
    Lesson 13.

    Examples
    --------
    >>> lk.explore.your_data()
    <Explorer: your own data>
    """
    return YourData(name)


def menus_for(data: pd.DataFrame) -> dict[str, Any]:
    """They open on the last column of numbers, against the first."""
    numeric = list(data.select_dtypes("number").dropna(axis=1, how="all"))
    measured = [name for name in numeric if not counts_rows(data[name])]
    measured = measured if len(measured) > 1 else numeric
    menus = {
        "response": menu("response", numeric, next(reversed(measured), None)),
        "scale": menu("on the scale", list(SCALES)),
        "errors": menu("standard errors", list(KINDS)),
        "against": menu("residuals against", [("fitted values", ""), *((n, n) for n in numeric)]),
        "weights": menu("weights", list(WEIGHTS)),
        "by": menu("where x is", numeric, next(iter(measured), None)),
        "method": menu("method", list(METHODS)),
        "unit": menu("groups or time in", [("no column", ""), *((n, n) for n in data)]),
        "opinion": tick("second opinion", False),
    }
    for name in ["against", "weights", "by", "method", "unit", "opinion"]:
        menus[name].add_class("off-slide")
    for name in list(data)[:MOST_COLUMNS]:
        forms = [LEFT_OUT, *(TERMS if name in numeric else ["factor"])]
        menus[FORM + name] = menu(
            name, forms, "as it is" if name in measured[:-1][:1] else LEFT_OUT
        )
        menus[FORM + name].add_class("lk-predictor")
    return menus


def recipe_of(values: dict[str, Any]) -> Recipe:
    forms = {k.removeprefix(FORM): v for k, v in values.items() if k.startswith(FORM)}
    terms = {n: form for n, form in forms.items() if form != LEFT_OUT and n != values["response"]}
    choices = {k: v for k, v in values.items() if k != "opinion" and not k.startswith(FORM)}
    return Recipe(terms=terms, **choices)


def second_opinion(fit: Fit) -> str:
    try:
        return checkup(fit).without_pictures()
    except LecturekitError as error:
        return plain_html(escape(str(error)))


def about_influence(fit: Fit) -> str:
    if fit.method == "MM":
        return f"Row {fit.weights.idxmin()} has the least weight, {number(fit.weights.min())}."
    cook = fit.cooks_distance
    return (
        f"Row {cook.idxmax()} has the largest Cook's distance, {number(cook.max())}. "
        "In the influence panel it is ½ on the dotted curves and 1 on the dashed."
    )


def draw_panels(figure: Figure, fit: Fit, recipe: Recipe, data: pd.DataFrame) -> bool:
    """The fit, its diagnostics and its profile. Says whether there could be a profile."""
    axes = [wiped(ax) for ax in figure.axes]
    mean = partial(plot.residuals, against=recipe.against or None)
    panels: list[Any] = [plot.fit, mean, plot.spread, plot.qq, plot.influence]
    for ax, panel in zip(axes, panels, strict=False):
        panel(fit, ax=ax, title=" ")
    for artist in (line for ax in axes for line in ax.lines if line in ROWS):
        ROWS[artist] = np.flatnonzero(fit.spec.sample.kept)[
            ROWS[artist]
        ]  # as rows of the whole table
    try:
        profile = boxcox(recipe.for_box_cox().fit(data))
        plot.profile(profile, ax=axes[5], title=" ")
    except LecturekitError as error:
        ax = wiped(axes[5])
        ax.set_axis_off()
        reason = fill(str(error), 34, max_lines=10, break_long_words=False)
        ax.text(0, 1, reason, va="top", color=GREY, size=9, transform=ax.transAxes)
        return False
    return True


def frame_panel(figure: Figure, ax: Axes, title: str, x_words: str, y_words: str) -> None:
    """Drawing text is slow, so the words that stay go into the backdrop."""
    write = partial(figure.text, transform=ax.transAxes)
    write(0, 1.14, title, size=11, weight="bold")
    write(0.5, -0.16, x_words, ha="center", va="top")
    write(-0.24, 0.5, y_words, ha="right", va="center", rotation=90)
    for axis, words, place in [
        (ax.xaxis, x_words, (0.5, -0.16)),
        (ax.yaxis, y_words, (-0.24, 0.5)),
    ]:
        axis.set_label_coords(*place)
        axis.label.set_visible(not words)
    ax.locator_params(nbins=3)
    ax.set_animated(True)


def wiped(ax: Axes) -> Axes:
    """Like ax.clear(), but it keeps the ticks, which are slow to make."""
    for artist in filter(None, [*ax.lines, *ax.collections, *ax.patches, *ax.texts, ax.legend_]):
        artist.remove()
    ax.set_axis_on()
    ax.relim()
    ax.autoscale()
    return ax


def counts_rows(column: pd.Series) -> bool:
    return bool(column.diff().iloc[1:].eq(1).all() and column.iloc[0] in (0, 1))


def overview(data: pd.DataFrame) -> str:
    """Enough about each column to spot a misread, or a code such as −99."""
    columns = {"missing": data.isna().sum(), "distinct values": data.nunique()}
    columns |= {kind: getattr(data, kind)(numeric_only=True) for kind in ["min", "median", "max"]}
    found = pd.DataFrame(columns, data.columns).map(lambda value: "" if pd.isna(value) else value)
    shown = table(found, "", [], digits=4)
    heading = f"The table as it was read: {len(data):,} rows"
    return f"<details><summary>{heading}</summary>{shown._repr_html_()}</details>"
