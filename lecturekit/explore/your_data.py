"""The explorer for a table of the reader's own."""

import ast
from html import escape
from textwrap import fill
from typing import Any

import ipywidgets as widgets
import pandas as pd
from matplotlib.figure import Figure

from .. import plot
from ..errors import LecturekitError, check_choice
from ..estimators.boxcox import boxcox
from ..estimators.display import plain_html
from ..estimators.fit import Fit
from ..estimators.sandwich import KINDS
from ..plot.style import GREY
from ..tables import load, read_table
from .frame import Explorer, Update, look, menu
from .recipe import SCALES, TERMS, WEIGHTS, Recipe

LEFT_OUT = "left out"
CODE_STYLE = "white-space: pre-wrap; line-height: 1.4; border-left: 4px solid #888; padding: 0.6em"
MOST_COLUMNS = 60  # a menu for each; more would bury the picture


class YourData(Explorer):
    """Its axes depend on the data, so it draws a whole new picture for each choice."""

    fixed_axes = False

    def __init__(self, name: str) -> None:
        self.upload = widgets.FileUpload(description="Upload a file", layout={"width": "150px"})
        self.path = text_box("or name one", "survey.xlsx")
        self.options = text_box("reading options", "only if asked for")
        self.table, self.listing = widgets.HTML(), widgets.HTML()
        self.table.add_class("jp-RenderedHTMLCommon")  # the notebook's own style for tables
        self.predictors = widgets.HBox(layout={"flex_flow": "row wrap"})
        self.forms: dict[str, widgets.Dropdown] = {}
        self.source: Any = None
        self.problem = self.code = ""
        controls = {
            "response": menu("response", []),
            "scale": menu("on the scale", list(SCALES)),
            "errors": menu("standard errors", list(KINDS)),
            "weights": menu("weights", list(WEIGHTS)),
            "by": menu("where x is", []),
        }
        self.controls, self.busy = controls, True
        self.adopt(load(name), f"lk.load({name!r})")
        super().__init__("your own data", controls, self.start, height=5.4)
        files = widgets.HBox(
            [self.upload, self.path, self.options], layout={"flex_flow": "row wrap"}
        )
        bar = widgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
        self.children = [
            files,
            bar,
            self.predictors,
            self.picture,
            self.caption,
            self.table,
            self.listing,
        ]
        for control in (self.upload, self.path, self.options):
            control.observe(self.read, "value")

    def adopt(self, data: pd.DataFrame, reading: str) -> None:
        """Fill the menus from a table: the last numeric column, on the first."""
        self.data, self.reading = data, reading
        numeric = list(data.select_dtypes("number").dropna(axis=1, how="all"))
        for key, default in [("response", numeric[-1:]), ("by", numeric[:1])]:
            self.controls[key].options = numeric
            self.controls[key].value = next(iter(default), None)
        self.forms = {
            name: menu("", [LEFT_OUT, *(TERMS if name in numeric else ["factor"])])
            for name in list(data)[:MOST_COLUMNS]
        }
        for name, form in self.forms.items():
            form.value = "as it is" if name in numeric[:-1][:1] else LEFT_OUT
            form.observe(self.refresh, "value")
        self.boxes = {name: widgets.HBox([label(name), form]) for name, form in self.forms.items()}
        self.predictors.children = [label("predictors:"), *self.boxes.values()]

    def read(self, change: Any) -> None:
        if change.owner is self.upload and self.upload.value:
            self.source = self.upload.value[0]
        elif change.owner is self.path and self.path.value.strip():
            self.source = self.path.value.strip().strip("\"'")  # as "Copy as path" gives it
        if self.source is None:
            return
        self.busy = True
        try:
            options = keywords(self.options.value)
            name = self.source if isinstance(self.source, str) else self.source["name"]
            arguments = [repr(name), *(f"{key}={value!r}" for key, value in options.items())]
            self.adopt(read_table(self.source, **options), f"lk.read_table({', '.join(arguments)})")
            self.problem = ""
        except LecturekitError as error:
            self.problem = f"{error} (Type an option in the box “reading options”.)"
        self.set(scale="as it is", weights="equal")

    def start(self, figure: Figure) -> Update:
        def update(response: str, scale: str, errors: str, weights: str, by: str) -> str:
            self.table.value = self.listing.value = self.code = ""
            if self.problem:
                raise LecturekitError(self.problem)
            self.controls["by"].disabled = weights == "equal"
            for name, box in self.boxes.items():
                box.layout.display = "none" if name == response else None
            terms = {
                n: f.value for n, f in self.forms.items() if f.value != LEFT_OUT and n != response
            }
            recipe = Recipe(response, scale, terms, weights, by, errors)
            self.fit = recipe.fit(self.data)
            profiled = draw_panels(figure, self.fit, recipe, self.data)
            self.code = recipe.code(self.reading, profiled)
            self.table.value = self.fit._repr_html_()
            self.listing.value = plain_html(f'<pre style="{CODE_STYLE}">{escape(self.code)}</pre>')
            advice = (
                ""
                if isinstance(self.source, str | None)
                else " It needs the file beside the notebook."
            )
            extra = len(self.data.columns) - MOST_COLUMNS
            advice += f" The last {extra} columns have no menu; add them in the code." * (extra > 0)
            return f"The code under the table makes this view: paste it into a cell.{advice}"

        return update


def your_data(name: str = "crime") -> Explorer:
    """Upload or name a file, choose a model from menus, and get the code that makes it.

    It opens on the bundled data set `name`.

    >>> lk.explore.your_data()
    <Explorer: your own data>
    """
    return YourData(name)


def draw_panels(figure: Figure, fit: Fit, recipe: Recipe, data: pd.DataFrame) -> bool:
    """The fit, its diagnostics and its profile. Says whether there could be a profile."""
    figure.clear()
    axes = figure.subplots(2, 3).ravel()
    panels: list[Any] = [plot.fit, plot.residuals, plot.spread, plot.qq, plot.influence]
    titles = ["Fit", "Mean", "Variance", "Normality", "Influence"]
    for ax, panel, title in zip(axes, panels, titles, strict=False):
        panel(fit, ax=ax, title=title)
    try:
        profile = boxcox(recipe.fit(data, "as it is"))
        plot.profile(profile, ax=axes[5], title="Box–Cox")
    except LecturekitError as error:
        axes[5].clear()
        axes[5].axis("off")
        axes[5].text(0, 1, fill(str(error), 36, max_lines=10), va="top", color=GREY, size=9)
        return False
    return True


def keywords(text: str) -> dict[str, Any]:
    """Options typed as in a call to read_table. They are read as plain values, never run."""
    try:
        call = ast.parse(f"f({text})", mode="eval").body
        if not isinstance(call, ast.Call) or call.args:
            raise ValueError(text)
        options = {str(word.arg): ast.literal_eval(word.value) for word in call.keywords}
    except (SyntaxError, ValueError, TypeError):
        raise LecturekitError("Write the options as in decimal=',', skip=[2].") from None
    for key in options:
        check_choice("option", key, read_table.__kwdefaults__ or {})
    return options


def text_box(description: str, example: str) -> widgets.Text:
    return widgets.Text(placeholder=example, continuous_update=False, **look(description, "320px"))


def label(text: str) -> widgets.HTML:
    return widgets.HTML(plain_html(escape(text)), layout={"margin": "2px 6px 2px 0"})
