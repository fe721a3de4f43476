"""What to do when a linear model's assumptions fail: estimators, plots and explorers."""

import lazy_loader

__version__ = "0.4.2"

# The names are listed in __init__.pyi. Each is imported when it is first used, so that a script
# that only fits a model doesn't wait for Matplotlib, nor the command line for either.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
