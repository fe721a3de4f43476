"""The package's own code for an estimator, to show in a lesson."""

import inspect
import pkgutil
from dataclasses import dataclass
from importlib import import_module

from .. import estimators
from ..errors import check_choice


@dataclass(frozen=True, repr=False)
class Source:
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return f"```python\n{self.text}\n```"


def source(*names: str) -> Source:
    """Show the code that the package runs for these functions of `lecturekit.estimators`.

    Parameters
    ----------
    names : str
        Such as "least_squares" or "sandwich". A name that is wrong gets the list of all.

    Returns
    -------
    Source
        The code, which a notebook shows when this is a cell's last line.

    References
    ----------
    Lesson 1, and each later lesson that derives an estimator.

    Examples
    --------
    >>> print(lk.source("ar1_correlation").text.splitlines()[-1].strip())
    return linalg.toeplitz(rho ** np.arange(n))
    """
    found = {}
    for file in pkgutil.iter_modules(estimators.__path__, f"{estimators.__name__}."):
        for name, member in vars(import_module(file.name)).items():
            is_code = inspect.isfunction(member) or inspect.isclass(member)
            if is_code and member.__module__ == file.name:  # and not only imported there
                found[name] = member
    for name in names:
        check_choice("estimator", name, found)
    return Source("\n\n\n".join(inspect.getsource(found[name]).strip() for name in names))
