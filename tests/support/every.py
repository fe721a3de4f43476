"""One of each explorer, for the tests and benchmarks."""

import lecturekit as lk

cars, electric = lk.load("cars"), lk.load("electric")
line = lk.ols("demand ~ usage", electric)
several = lk.ols("city_distance ~ engine_size + curb_weight + fuel", cars)

EXPLORERS = {
    "boxcox": lambda: lk.explore.boxcox(line),
    "boxcox, several predictors": lambda: lk.explore.boxcox(several),
    "boxcox, weighted": lambda: lk.explore.boxcox(lk.wls("demand ~ usage", electric, "1/usage"), 1),
    "weights": lambda: lk.explore.weights(line),
    "weights, several predictors": lambda: lk.explore.weights(several, by="curb_weight"),
    "power": lambda: lk.explore.power(lk.ols("dc_output ~ wind_speed", lk.load("windmill"))),
    "slope": lambda: lk.explore.slope(line),
    "polynomial": lambda: lk.explore.polynomial(line, extend=6000),
    "influence": lk.explore.influence,
    "error_laws": lk.explore.error_laws,
    "sandwich": lk.explore.sandwich,
    "wrong_weights": lk.explore.wrong_weights,
    "autocorrelation": lk.explore.autocorrelation,
    "median_mean": lk.explore.median_mean,
    "stabilize": lk.explore.stabilize,
    "collinearity": lk.explore.collinearity,
    "groups": lk.explore.groups,
    "clump": lk.explore.clump,
    "resamples": lambda: lk.explore.resamples(line),
    "interaction": lambda: lk.explore.interaction(
        lk.ols("cycles ~ length * amplitude + load", lk.load("wool")), "length", "amplitude"
    ),
    "car_model": lambda: lk.explore.car_model(cars),
}
