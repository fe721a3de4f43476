"""Fits as Matplotlib figures.

Each helper returns its figure, which a notebook shows once. Given `ax=`, a single panel draws
there instead and returns nothing.
"""

from .checks import diagnostics, influence, qq, residuals, spread
from .curves import fit
from .likelihood import profile
from .style import BLUE, GREEN, GREY, INK, PURPLE, RED, panels, use_style

__all__ = [
    "BLUE",
    "GREEN",
    "GREY",
    "INK",
    "PURPLE",
    "RED",
    "diagnostics",
    "fit",
    "influence",
    "panels",
    "profile",
    "qq",
    "residuals",
    "spread",
    "use_style",
]
