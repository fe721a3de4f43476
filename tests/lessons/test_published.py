"""The figures published for the case studies: computed to the digits shown, and in the lesson."""

import re
from decimal import Decimal

import numpy as np
import pytest

import lecturekit as lk

cars, electric, windmill, births = map(lk.load, ["cars", "electric", "windmill", "birthweight"])
PLAIN = "engine_size + curb_weight + fuel + I(n_cylinders == 2)"
LOGGED = "log(engine_size) + log(curb_weight) + fuel + I(n_cylinders == 2)"
model1 = lk.ols("city_distance ~ engine_size + I(engine_size^2) + I(engine_size^3) + fuel", cars)
model2 = lk.ols("log(city_distance) ~ log(engine_size) + fuel", cars)
model3 = lk.ols(f"log(city_distance) ~ {LOGGED}", cars)
model4 = lk.ols(f"1/city_distance ~ {PLAIN}", cars)
pistons = lk.ols(model1.formula, cars[cars.n_cylinders != 2])
line, weighted = lk.ols("demand ~ usage", electric), lk.wls("demand ~ usage", electric, "1/usage")
spread = lk.ols("log(residual^2) ~ log(usage)", line.augment())
growth = lk.ols("mean_weight ~ weeks", births), lk.wls("mean_weight ~ weeks", births, "n_births")


def coefficients(fit, columns=("estimate", "se", "t")):
    return fit.tidy()[list(columns)].to_numpy().ravel()


def summary(fit):
    return fit.r_squared_original, fit.r_squared, fit.sigma, fit.deviance


def turbine(term):
    fit = lk.ols(f"dc_output ~ {term}", windmill)
    return fit.r_squared, fit.sigma, fit.f_statistic


def power(fit):
    return lk.boxcox(fit).lambda_hat, *lk.boxcox(fit).interval


def landmarks():
    """Where model 1's curve turns up, and where it goes negative."""
    sizes = np.arange(1, 12, 0.001)
    curve = model1.predict({"engine_size": sizes, "fuel": "gas"})["mean"].to_numpy()
    return sizes[np.argmax(np.diff(curve) > 0)], sizes[np.argmax(curve < 0)]


def masking():
    move = model1.fitted - pistons.predict(cars)["mean"]
    together = move @ move / (model1.p * model1.sigma**2)
    engine = [s["engine_size"] for s in (pistons.coef, pistons.se, pistons.robust().se)]
    return model1.cooks_distance.max(), together, *engine


def lack_of_fit():
    df = births.n_births - 1
    pooled = np.sqrt((df * births.sd_weight**2).sum() / df.sum())
    return growth[1].sigma, pooled, (growth[1].sigma / pooled) ** 2, df.sum()


SCALES = ["demand", "sqrt(demand)", "log(demand)", "1/sqrt(demand)"]
KINDS = ["classical", "HC0", "HC1", "HC2", "HC3"]
# Where they are printed (the lesson, some of the cell's code, how the line starts), then our
# figures, then the published ones.
FIGURES = [
    (
        (3, "model1 = ", ""),
        coefficients(model1)[:9],
        "28.045 3.076 9.119 -10.980 3.531 -3.109 2.098 1.271 1.651",
    ),
    ((3, "model1 = ", ""), coefficients(model1)[9:], "-0.131 0.139 -0.939 -3.214 0.427 -7.523"),
    (
        (3, "model2 = ", ""),
        coefficients(model2),
        "3.060 0.047 64.865 -0.682 0.040 -17.129 -0.278 0.038 -7.344",
    ),
    (
        (3, "model3 = ", ""),
        coefficients(model3)[:9],
        "9.423 0.482 19.549 -0.180 0.051 -3.504 -0.943 0.072 -13.066",
    ),
    ((3, "model3 = ", ""), coefficients(model3)[9:], "-0.353 0.022 -15.934 -0.481 0.052 -9.301"),
    ((3, "digits=7", "model 1"), summary(model1), "0.5973454 0.5973454 1.790362 634.6687"),
    # The deviance is published as 5.121777, one unit high: R gives 5.12177646.
    ((3, "digits=7", "model 2"), summary(model2), "0.5847555 0.6196093 0.1600278 5.121776"),
    ((3, "digits=7", "model 3"), summary(model3), "0.869048 0.8819199 0.0896089 1.589891"),
    ((3, "turns up at", ""), landmarks(), "4.6 9.1"),
    ((3, "the four together", ""), masking(), "0.29 5.5 -26.5 2.91 2.75"),
    (
        (5, "model1.robust(kind)", "engine_size "),
        [model1.robust(k).se["engine_size"] for k in KINDS],
        "3.531 6.9166 7.0034 7.1943 7.4947",
    ),
    (
        (6, "lk.breusch_pagan", ""),
        [lk.breusch_pagan(lk.ols(f"{y} ~ usage", electric)).p_value for y in SCALES],
        "0.0091 0.91 0.41 0.28",
    ),
    ((7, "lk.compare", "x "), turbine("wind_speed"), "0.8745 0.2361 160.3"),
    ((7, "lk.compare", "√x"), turbine("sqrt(wind_speed)"), "0.9219 0.1862 271.5"),
    ((7, "lk.compare", "log x"), turbine("log(wind_speed)"), "0.9574 0.1376 516.6"),
    ((7, "lk.compare", "1/x"), turbine("I(1/wind_speed)"), "0.9800 0.09417 1128"),
    (
        (7, "reciprocal.tidy", ""),
        lk.ols("dc_output ~ I(1/wind_speed)", windmill).coef,
        "2.97886 -6.93455",
    ),
    (
        (8, "profile = lk.boxcox(line)", ""),
        [*power(line), lk.boxcox(line).suggested],
        "0.552 0.301 0.787 0.5",
    ),
    ((8, "plain = ", ""), power(lk.ols(f"city_distance ~ {PLAIN}", cars)), "-0.754 -1.096 -0.415"),
    (
        (8, "lk.boxcox(with_logs)", ""),
        power(lk.ols(f"city_distance ~ {LOGGED}", cars)),
        "-0.37 -0.66 -0.08",
    ),
    ((8, "lk.compare(model3", "model 4"), summary(model4)[:2], "0.8260 0.8742"),
    (
        (8, "lk.compare(model3", ""),
        [lk.breusch_pagan(fit).p_value for fit in (model3, model4)],
        "0.26 0.0016",
    ),
    ((9, "OLS: intercept", "OLS"), line.coef, "-0.83130 0.0036828"),
    (
        (9, "W = np.diag(w)", ""),
        coefficients(weighted, ["estimate", "se"]),
        "-0.66424 0.33691 0.0035379 0.00034469",
    ),
    ((10, "from_groups = ", ""), coefficients(spread, ["estimate", "se"])[2:], "1.108 0.553"),
    (
        (10, "plain = ", "unweighted"),
        coefficients(growth[0], ["estimate", "se"]),
        "-3.0499 0.2329 0.15948 0.00678",
    ),
    (
        (10, "plain = ", "weighted"),
        coefficients(growth[1], ["estimate", "se"]),
        "-2.6784 0.3712 0.15376 0.00949",
    ),
    ((10, "lack of fit", ""), lack_of_fit(), "0.775 0.420 3.41 1492"),
]


def appear_in_order(figures, text):
    shown = map(Decimal, re.findall(r"-?\d+\.?\d*", text))  # each search goes on from the last
    return all(any(number.quantize(f) == f for number in shown) for f in figures)


@pytest.mark.parametrize("where, computed, published", FIGURES, ids=[row[2] for row in FIGURES])
def test_a_published_figure(printed, where, computed, published):
    figures = [Decimal(figure) for figure in published.split()]
    assert [
        Decimal(float(x)).quantize(f) for x, f in zip(computed, figures, strict=True)
    ] == figures
    assert appear_in_order(figures, text := printed(*where)), text


def test_box_cox_points_to_the_reciprocal_for_the_cars():
    assert lk.boxcox(lk.ols(f"city_distance ~ {PLAIN}", cars)).suggested == -1
