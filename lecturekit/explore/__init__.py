"""Figures with controls. frame.py runs them all; each other file says what one of them draws."""

from .boxcox import boxcox
from .car_model import car_model
from .frame import Explorer
from .power import power
from .stabilize import stabilize
from .weights import weights

__all__ = ["Explorer", "boxcox", "car_model", "power", "stabilize", "weights"]
