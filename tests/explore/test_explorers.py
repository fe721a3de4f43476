import json
import sys
import zlib
from io import BytesIO
from types import SimpleNamespace

import ipywidgets as widgets
import pytest
from PIL import Image
from pytest import approx

import lecturekit as lk
from lecturekit.explore.controls import slider
from lecturekit.stills import WIDGET
from tests.support.every import EXPLORERS, electric, line, several


def settings(control):
    if isinstance(control, widgets.Checkbox):
        return [not control.value, control.value]
    if isinstance(control, widgets.Dropdown | widgets.SelectionSlider):
        return [*control.options, control.value]
    ends = control.min, control.max
    return [control.base**end for end in ends] if hasattr(control, "base") else ends


def picture(explorer):
    """The marks that the browser was last sent."""
    return json.loads(zlib.decompress(explorer.stage.opening))["frames"][0][1].get("marks")


def test_every_explorer_is_tested():
    assert (
        set(lk.explore.__all__) - {"Explorer", "your_data"} <= EXPLORERS.keys()
    )  # see its own file


@pytest.mark.slow
@pytest.mark.parametrize("name", EXPLORERS)
def test_every_control_changes_the_picture(name):
    explorer = EXPLORERS[name]()
    start = picture(explorer)
    if name == "stabilize":  # the one family that every transformation suits
        explorer.set(family="binomial: μ(1 − μ/100)")
    for control in explorer.controls.values():
        first = control.value
        for value in [*settings(control), first]:
            before, moves = picture(explorer), value != control.value
            control.value = value
            assert explorer.drawn, explorer.sentence
            assert (picture(explorer) != before) == moves, (control.description, value)
    for values in explorer.presets.values():
        explorer.set(**values)
        assert explorer.drawn and values.items() <= explorer.values.items()
    explorer.reset()
    assert picture(explorer) == start  # nothing leaves a trace behind


def test_the_display_holds_a_still_and_stable_text():
    explorer = lk.explore.boxcox(line)
    data, _ = explorer._repr_mimebundle_()
    assert data["text/plain"] == "<Explorer: the Box–Cox power λ for demand ~ usage>"
    assert "application/vnd.jupyter.widget-view+json" in data

    # The residuals move, and Matplotlib leaves what moves out of a picture unless it is told.
    still = Image.open(BytesIO(data["image/png"])).convert("HSV")
    residuals = moving(explorer, 2)[0]
    for x, y in residuals.get_transform().transform(residuals.get_xydata()):
        _, saturation, _ = still.getpixel((int(x), int(still.height - y)))
        assert saturation > 100  # the page, the axes and the words have no colour


def moving(explorer, panel):
    return [a for a in explorer.figure.axes[panel].lines if a.get_animated()]


@pytest.mark.parametrize("power", [0, 0.5])
def test_the_lambda_explorer_draws_the_fit_at_that_power(power):
    explorer, fit = lk.explore.boxcox(line), lk.ols(f"boxcox(demand, {power}) ~ usage", electric)
    explorer.set(power=power)
    median, lower, upper = moving(explorer, 1)
    expected = fit.predict({"usage": median.get_xdata()[:60]}, "prediction", scale="original")
    for curve, name in [(median, "median"), (lower, "lower"), (upper, "upper")]:
        assert curve.get_ydata()[:60] == approx(expected[name].to_numpy())
    assert moving(explorer, 2)[0].get_ydata() == approx(fit.standardized_residuals.to_numpy())
    assert ("inside" if power else "outside") in explorer.sentence


def test_the_weights_explorer_reports_the_weighted_fit():
    explorer = lk.explore.weights(line)
    explorer.set(k=1)
    assert "0.003538" in explorer.sentence and "0.000345" in explorer.sentence


def test_the_power_explorer_finds_the_ceiling():
    explorer = EXPLORERS["power"]()
    explorer.set(alpha=-1)
    assert "s = 0.09417" in explorer.sentence and "2.98" in explorer.sentence


@pytest.mark.parametrize(
    "family, remedy", [(0, "√y"), (1, "arcsin √(y/100)"), (2, "log y"), (3, "1/√y"), (4, "y")]
)
def test_only_the_right_transformation_is_called_stable(family, remedy):
    explorer, stable = lk.explore.stabilize(), []
    explorer.controls["family"].index = family
    for transformation in explorer.controls["transformation"].options:
        explorer.set(transformation=transformation)
        stable += [transformation] * (": stable" in explorer.sentence)
    assert stable == [remedy]


def test_a_refused_setting_shows_its_reason_in_place_of_the_picture():
    explorer = lk.explore.stabilize()
    explorer.set(transformation="arcsin √(y/100)")
    assert picture(explorer) is None and "no such ceiling" in explorer.sentence
    explorer.set(transformation="y")
    assert picture(explorer)


def test_a_bug_is_shown_as_text_and_raised():
    def update(x):
        if x:
            raise KeyError("<script>")
        return "fine"

    explorer = lk.explore.Explorer("test", {"x": slider("x", 0, 0, 1, 1)}, lambda figure: update)
    with pytest.raises(KeyError):
        explorer.controls["x"].value = 1
    assert not explorer.drawn and "<script>" in explorer.sentence


def test_a_page_offers_fewer_settings_if_there_are_too_many_and_keeps_the_presets():
    def draw(figure):
        (dot,) = figure.subplots().plot([], [], "o", animated=True)
        return lambda a, b: (dot.set_data([a], [b]), f"{a:g} {b:g}")[1]

    controls = {name: slider(name, 0.37, 0, 1, 0.01) for name in "ab"}
    explorer = lk.explore.Explorer("test", controls, draw, {"odd": {"a": 0.123}})
    plan = json.loads(zlib.decompress(explorer.for_page()))
    sentences = {frame["sentence"] for _, frame in plan["frames"]}
    assert plan["fewer"] and 400 < len(sentences) <= 1500
    assert {"0.37 0.37", "0.123 0.37", "0 0"} <= sentences


def test_refusals(refused):
    with refused("by='engine_size'", "curb_weight"):
        lk.explore.weights(several)
    with refused("Did you mean 'usage'"):
        lk.explore.weights(line, by="useage")
    with refused("positive", "row"):
        lk.explore.weights(line, by="usage - 500")
    with refused("positive response", "shift="):
        lk.explore.boxcox(lk.ols("demand - 1 ~ usage", electric))
    with refused("straight line"):
        lk.explore.power(several)
    with refused("fitted model"):
        lk.explore.boxcox(electric)


def rows_by_mark(explorer):
    marks = explorer.scene.backdrop + explorer.frame_at(explorer.values)["marks"]
    return [set(mark["rows"]) for mark in marks if "rows" in mark]


def test_pointing_at_a_row_lights_no_simulated_sample():
    rows, samples = rows_by_mark(lk.explore.collinearity())
    assert len(rows) == 50 and not rows & samples


def test_a_resampled_fits_points_go_by_their_own_rows(electric):
    explorer = lk.explore.resamples(lk.ols("demand ~ usage", electric.iloc[3:]))
    assert explorer.plan(explorer.stops)["names"][46].startswith("row 49\n")


def test_in_colab_an_explorer_names_the_manager_that_can_draw_it(monkeypatch):
    output = SimpleNamespace(
        enable_custom_widget_manager=lambda: None, _widgets=SimpleNamespace(_installed_url="here")
    )
    explorer = lk.explore.median_mean()
    monkeypatch.setitem(sys.modules, "google.colab.output", output)
    _, about = explorer._repr_mimebundle_()
    assert about[WIDGET] == {"colab": {"custom_widget_manager": {"url": "here"}}}
    assert "image/png" in about


def test_the_interaction_explorer_gives_the_test_of_the_transformed_fit(refused):
    wool = lk.load("wool")
    terms = "length * factor(amplitude) + load"
    explorer = lk.explore.interaction(lk.ols(f"cycles ~ {terms}", wool), "length", "amplitude")
    explorer.set(power=0.25)
    test = lk.wald(lk.ols(f"cycles^0.25 ~ {terms}", wool)).iloc[-1]
    assert f"F = {test['F']:.1f}, and p = {test['p_value']:.4f}" in explorer.sentence
    with refused("'y ~ x * g'"):
        lk.explore.interaction(lk.ols("cycles ~ length + amplitude", wool), "length", "amplitude")
