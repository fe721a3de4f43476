"""A hypothesis in words, such as "a - b = 0", as the rows of A in Aβ = c."""

import re

import numpy as np
import pandas as pd

from ..errors import LecturekitError, unknown
from ..formula.arithmetic import Rows
from ..formula.columns import check_table
from ..formula.syntax import parse


def restrictions(
    text: str, names: list[str], baselines: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """A and c. Commas separate equations, and "a = b = 0" is two of them.

    A factor's baseline has no coefficient of its own, so it stands for zero.
    """
    found = []
    stand_ins = dict.fromkeys(baselines, "0")
    for j, name in enumerate(names):
        backwards = ":".join(reversed(name.split(":")))  # b:a is the same as a:b
        stand_ins[backwards] = stand_ins[name] = f"b_{j}_"
    for equation in with_stand_ins(text, stand_ins).split(","):
        sides = re.split("==?", equation if "=" in equation else f"{equation} = 0")
        for side in sides[:-1]:
            found.append(linear_form(f"({side}) - ({sides[-1]})", text, names))
    forms = np.array(found)
    return forms[:, 1:], -forms[:, 0]


def with_stand_ins(text: str, stand_ins: dict[str, str]) -> str:
    """A coefficient's name may hold any sign, so each gives way to a plain one, longest first."""
    names = sorted(stand_ins, key=len, reverse=True)
    spellings = [
        r"\s*".join(map(re.escape, "".join(name.split()))).replace(r"\^", r"(?:\^|\*\*)")
        for name in names
    ]
    # Each name is a group of the pattern, so the group that matched says which name it was.
    pattern = "|".join(rf"(?<![\w.:])(`?{spelling}`?)(?![\w.\[:(])" for spelling in spellings)
    return re.sub(pattern, lambda found: f" {stand_ins[names[(found.lastindex or 1) - 1]]} ", text)


def linear_form(difference: str, text: str, names: list[str]) -> np.ndarray:
    """Its constant, and then its multiple of each coefficient, from its value at chosen β."""
    p = len(names)
    stand_ins = [f"b_{j}_" for j in range(len(names))]
    left_over = re.sub(r"b_\d+_|(?<![\w.])[\d.]+(e[-+]?\d+)?", "", difference)
    stray = re.search(r"[^\W\d]([\w.:]|\[.*?\]|\(.*?\))*", left_over)
    if stray and stray[0] not in names:
        raise unknown("coefficient", stray[0], names)
    # β = 0 gives the constant, each unit vector a multiple, and a random β tests linearity.
    trial = np.random.default_rng(0).normal(size=p)
    betas = pd.DataFrame(np.vstack([np.zeros(p), np.eye(p), trial]), columns=stand_ins)
    try:
        check_table(betas, parse(difference).columns)
        values = Rows(betas, {}).numbers(parse(difference))
        constant = values[0]
        multiples = values[1:-1] - values[0]
        gap = abs(constant + multiples @ trial - values[-1])
        if multiples.any() and gap < 1e-9 * np.abs(values).max():
            return np.array([constant, *multiples])
    except LecturekitError:
        pass
    raise LecturekitError(
        f"{text!r} isn't a linear equation in the coefficients. Write it as in "
        f"'2*{names[-1]} - {names[0]} = 1'. For a ratio or a product, use lk.bootstrap."
    )
