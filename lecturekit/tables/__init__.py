"""Tables of data: the course's own, and a student's."""

from .bundled import load
from .read import read_table

__all__ = ["load", "read_table"]
