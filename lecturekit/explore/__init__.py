"""Figures with controls. frame.py runs them all; each other file says what one of them draws."""

from .autocorrelation import autocorrelation
from .boxcox import boxcox
from .car_model import car_model
from .clump import clump
from .collinearity import collinearity
from .error_laws import error_laws
from .frame import Explorer
from .groups import groups
from .influence import influence
from .interaction import interaction
from .median_mean import median_mean
from .polynomial import polynomial
from .power import power
from .resamples import resamples
from .sandwich import sandwich
from .slope import slope
from .stabilize import stabilize
from .weights import weights
from .wrong_weights import wrong_weights
from .your_data import your_data

__all__ = [
    "Explorer",
    "autocorrelation",
    "boxcox",
    "car_model",
    "clump",
    "collinearity",
    "error_laws",
    "groups",
    "influence",
    "interaction",
    "median_mean",
    "polynomial",
    "power",
    "resamples",
    "sandwich",
    "slope",
    "stabilize",
    "weights",
    "wrong_weights",
    "your_data",
]
