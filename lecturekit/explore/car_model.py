"""The explorer in which the reader builds a model for the cars."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..estimators.diagnostics import normal_quantiles
from ..formula.columns import check_table
from ..models.fitting import ols
from ..plot.points import BOXED
from ..plot.style import BLUE, GREEN, GREY, RED, heading, name_axes
from .controls import menu, tick
from .frame import Explorer, Update, number
from .hands import names_in
from .panels import padded, points, qq_panel, residual_axes, z_scores

RESPONSES = {"as it is": "city_distance", "log": "log(city_distance)", "1/y": "1/city_distance"}
SIZES = {
    "linear": "engine_size",
    "cubic": "engine_size + I(engine_size^2) + I(engine_size^3)",
    "log": "log(engine_size)",
    "left out": "",
}
WEIGHTS = {"left out": "", "linear": "curb_weight", "log": "log(curb_weight)"}
MODELS = {
    "Model 1": ("as it is", "cubic", "left out", True, False),
    "Model 2": ("log", "log", "left out", True, False),
    "Model 3": ("log", "log", "log", True, True),
}


def car_model(cars: pd.DataFrame) -> Explorer:
    """Choose the scales and terms of a model for city distance, and see what it leaves over.

    Parameters
    ----------
    cars : DataFrame
        lk.load("cars").

    Returns
    -------
    Explorer
        A widget. Its `set(name=value)` moves the controls from code.

    References
    ----------
    Lesson 3.

    Examples
    --------
    >>> lk.explore.car_model(lk.load("cars"))
    <Explorer: a model for the cars>
    """
    needed = ["city_distance", "engine_size", "curb_weight", "fuel", "n_cylinders"]
    cars = check_table(cars, needed).dropna(subset=needed)
    y = cars["city_distance"].to_numpy()
    rotary = (cars["n_cylinders"] == 2).to_numpy()
    diesel = (cars["fuel"] == "diesel").to_numpy()
    kinds = [
        ("gas", ~diesel & ~rotary, RED, "^"),
        ("diesel", diesel, BLUE, "o"),
        ("rotary", rotary, GREEN, "s"),
    ]

    def draw(figure: Figure) -> Update:
        data, scatter, quantiles = figure.subplots(1, 3)
        data.set(xlim=padded(y, 0.12), ylim=padded(y, 0.12))
        data.axline((10, 10), slope=1, color=GREY, linewidth=1)
        name_axes(data, "fitted city distance (km/L)", "city distance (km/L)")
        heading(data, "Observed against fitted")
        residual_axes(scatter, [-4, 4], "fitted value (SDs from its mean)", "Residuals", reach=6)
        qq_panel(quantiles, len(y), reach=6)
        layers = []
        for name, rows, colour, shape in kinds:
            data.plot([], [], shape, color=colour, label=name)
            layers.append(
                (np.flatnonzero(rows), [points(ax, len(y), colour, shape) for ax in figure.axes])
            )
        data.legend(loc="upper left", handletextpad=0.1, **BOXED)

        def update(response: str, size: str, weight: str, fuel: bool, two: bool) -> str:
            terms = [SIZES[size], WEIGHTS[weight]]
            if fuel:
                terms.append("fuel")
            if two:
                terms.append("I(n_cylinders == 2)")
            fit = ols(f"{RESPONSES[response]} ~ {' + '.join(filter(None, terms)) or 1}", cars)
            fitted = fit.fitted.to_numpy()
            r = fit.standardized_residuals.to_numpy()
            y_hat = fit.scale.back(fitted)
            z = z_scores(fitted)
            ranks = r.argsort().argsort()
            expected = normal_quantiles(len(r))[ranks]
            for rows, (show_data, show_residuals, show_qq) in layers:
                show_data(y_hat[rows], y[rows], rows)
                show_residuals(z[rows], r[rows], rows)
                show_qq(expected[rows], r[rows], rows)
            worst = int(np.nanargmax(np.abs(r)))
            return (
                f"{fit.formula}\nR² on the original scale is {number(fit.r_squared_original, 3)}. "
                f"The largest standardized residual is {number(r[worst], 1)}, "
                f"in row {cars.index[worst]}."
            )

        return update

    controls = {
        "response": menu("city distance", list(RESPONSES)),
        "size": menu("engine size", list(SIZES)),
        "weight": menu("curb weight", list(WEIGHTS)),
        "fuel": tick("fuel", False),
        "two": tick("two cylinders", False),
    }
    presets = {name: dict(zip(controls, model, strict=True)) for name, model in MODELS.items()}
    names = names_in(cars, ["make", *needed] if "make" in cars else needed)
    return Explorer("a model for the cars", controls, draw, presets, height=3.4, names=names)
