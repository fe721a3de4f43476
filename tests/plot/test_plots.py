import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from pytest import approx

import lecturekit as lk

PANELS = [lk.plot.fit, lk.plot.residuals, lk.plot.spread, lk.plot.qq, lk.plot.influence]


@pytest.mark.slow
def test_a_notebook_shows_each_figure_once_and_nothing_else():
    cells = {
        "import lecturekit as lk\nfit = lk.ols('demand ~ usage', lk.load('electric'))": 0,
        "lk.plot.diagnostics(fit)": 1,
        "lk.plot.qq(fit)\nlk.plot.profile(fit)": 2,
        "figure = lk.plot.fit(fit)": 1,
        "fig, ax = lk.plot.panels()\nlk.plot.residuals(fit, ax=ax)": 1,
        "import matplotlib.pyplot as plt\nlines = plt.plot([1, 2])": 1,
    }
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
    NotebookClient(notebook).execute()
    assert "Normality" in notebook.cells[2].outputs[0].data["text/plain"]
    for cell in notebook.cells:
        assert ["image/png" in o.get("data", {}) for o in cell.outputs] == [True] * cells[
            cell.source
        ]


@pytest.mark.parametrize("helper", [*PANELS, lk.plot.profile])
def test_a_panel_draws_on_the_axes_given(electric, helper):
    _, ax = plt.subplots()
    assert helper(lk.wls("demand ~ usage", electric, "1/usage"), ax=ax) is None
    assert ax.lines and ax.get_xlabel() and ax.get_ylabel() and len(plt.get_fignums()) == 1


def test_axes_have_words_and_units(cars):
    ax = lk.plot.fit(lk.ols("log(city_distance) ~ log(engine_size) + fuel", cars[:150])).axes[0]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("engine size (L)", "city distance (km/L)")
    assert [text.get_text() for text in ax.get_legend().texts] == ["diesel", "gas"]


def test_the_curve_is_the_median(electric):
    fit = lk.ols("sqrt(demand) ~ usage", electric)
    x, y = lk.plot.fit(fit, extend=5000).axes[0].lines[1].get_data()
    assert x.max() == 5000 and y == approx((fit.beta[0] + fit.beta[1] * x) ** 2)


def test_no_label_lies_across_the_vertical_axis():
    fig, (ax, _) = lk.plot.panels(1, 2)
    lk.plot.fit(lk.resistant("light ~ temperature", lk.load("stars")), ax=ax)
    fig.draw_without_rendering()
    lefts = [label.get_window_extent().x0 for label in ax.texts if label.get_text()]
    assert len(lefts) >= 3 and min(lefts) > ax.bbox.x0


def test_extreme_points_are_labelled_without_overprinting(cars):
    ax = lk.plot.residuals(lk.ols("log(city_distance) ~ log(engine_size) + fuel", cars)).axes[0]
    assert {"55–57", "58", "30"} < {text.get_text().lstrip("rows ") for text in ax.texts}
    assert sum(text.get_text().startswith("row") for text in ax.texts) == 1
    ax.figure.canvas.draw()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


def pixels(figure):
    """With the bottom row first, as Matplotlib counts them."""
    figure.canvas.draw()
    return np.array(figure.canvas.buffer_rgba())[::-1]


def count_points_that_show(figure):
    """A point shows if the pixels around its place change when the points are taken away."""
    (ax,) = figure.axes
    with_points = pixels(figure)
    figure.set_layout_engine("none")  # so that nothing else moves
    places = []
    for line in ax.lines:
        if line.get_linestyle() == "None":
            places.extend(ax.transData.transform(line.get_xydata()))
            line.set_visible(False)
    changed = (pixels(figure) != with_points).any(axis=2)
    inside = [(round(x), round(y)) for x, y in places if ax.bbox.contains(x, y)]
    return sum(changed[y - 2 : y + 3, x - 2 : x + 3].any() for x, y in inside)


@pytest.mark.parametrize("helper", PANELS)
@pytest.mark.parametrize("right", ["1", "`$\\x$`", "`$\\x$` + g", "I(x == 8) + n", "g"])
def test_odd_models_and_names_can_be_drawn(small, helper, right):
    small = small.assign(g=["$\\a$", "_b"] * 4, **{"$\\x$": small.x}).set_axis(["$\\i$"] * 8)
    figure = helper(lk.ols(f"y ~ {right}", small), by="g")
    # A row with a dummy of its own has no standardized residual to draw.
    lacks_a_row = "x == 8" in right and helper is not lk.plot.fit
    assert count_points_that_show(figure) == (7 if lacks_a_row else 8)


def test_a_refusal_leaves_no_empty_figure(cars, refused):
    fit = lk.ols("city_distance ~ engine_size", cars)
    with refused("Did you mean 'horsepower'"):
        lk.plot.residuals(fit, against="horsepowr")
    for helper in [lk.plot.qq, lk.plot.diagnostics]:
        with refused("21 levels"):
            helper(fit, by="make")
    assert not plt.get_fignums()


def test_rows_that_were_read_with_names_are_labelled_by_them(tmp_path):
    rows = "".join(f"town {chr(97 + i)},{i},{i + (-1) ** i + 40 * (i == 7)}\n" for i in range(20))
    (path := tmp_path / "towns.csv").write_text(f",x,y\n{rows}", encoding="utf-8")
    figure = lk.plot.residuals(lk.ols("y ~ .", lk.read_table(path, index="column_1")))
    assert "town h" in [text.get_text() for text in figure.axes[0].texts]
