"""Tables of data."""

from .bundled import load

__all__ = ["load"]
