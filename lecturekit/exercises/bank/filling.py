"""A version's numbers, tables and figures, put into the text in place of each `=code`."""

import re
from base64 import b64encode
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import special

from ...plot.style import describe, png_of, styled
from .source import Text, blamed, fault

FIELD = re.compile(r"`=([^`]+?)(?::([-+,.\w%]+))?`")
DOLLARS = re.compile(r"(?<!\\)\$+")


def filled(text: Text, variables: dict[str, Any], path: Path, is_exact: bool = False) -> str:
    """Markdown, with any figure inside it. Where it `is_exact`, no format may round a number."""

    def value_of(field: re.Match) -> str:
        before = text.words[: field.start()]
        line = text.line + before.count("\n")
        with blamed(path, line), styled():
            value = eval(field[1], variables)
            words = written(value, field[2] or "")
        if is_exact and field[2] and is_rounded(value, field[2]):
            mend = (
                f"{field[0]} prints less than the answer is worked from. Round it as you draw it."
            )
            raise fault(path, line, mend)
        is_in_formula = len(DOLLARS.findall(before)) % 2
        return words.replace("−", "-") if is_in_formula else words

    return FIELD.sub(value_of, text.words).strip()


def is_rounded(value: Any, form: str) -> bool:
    values = value.to_numpy().flat if isinstance(value, pd.DataFrame) else [value]
    for number in (each for each in values if isinstance(each, Real)):
        shown = format(number, form).replace(",", "")
        if not np.isclose(float(shown.rstrip("%")), float(number) * (100 if "%" in shown else 1)):
            return True
    return False


def written(value: Any, form: str) -> str:
    if isinstance(value, Figure):
        picture = b64encode(png_of(value)).decode()
        plt.close(value)
        words = re.sub(r"[\[\]\n]", " ", describe(value))
        return f"![{words}](data:image/png;base64,{picture})"
    if isinstance(value, pd.DataFrame):
        return as_table(value, form)
    if isinstance(value, Real):
        number = format(value, form) if form else digits_of(value)
        if digits := re.fullmatch(r"\.(\d+)g", form):  # as people write it: 7.20, and 1230
            number = f"{Decimal(f'{value:#.{digits[1]}g}'):f}"
        return re.sub(r"^-(?=[0.]*%?$)", "", number).replace("-", "−")
    if not isinstance(value, str):
        raise TypeError(f"a {type(value).__name__} isn't a number, a text, a DataFrame or a figure")
    return value


def digits_of(value: Any, most: int = 10) -> str:
    """With no exponent, and without what arithmetic alone adds, as in 0.1 + 0.2."""
    return np.format_float_positional(float(f"{value:.{most}g}"), trim="-")


def as_table(table: pd.DataFrame, form: str) -> str:
    """Each column has the decimals that its longest number needs."""
    if not isinstance(table.index, pd.RangeIndex):
        table = table.reset_index(names=table.index.name or " ")
    columns = []
    for name, column in table.items():
        numbers = [value for value in column if isinstance(value, Real)]
        decimals = max((len(digits_of(x).partition(".")[2]) for x in numbers), default=0)
        own_form = form if form and column.dtype.kind != "i" else f".{decimals}f"
        cells = [written(value, own_form) for value in column]
        columns.append([str(name), "--:" if numbers else ":--", *cells])
    columns = [[cell.replace("|", r"\|") for cell in column] for column in columns]
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))


def t_table(df: int) -> pd.DataFrame:
    """A few rows of the table of t, by the chance above each value. The right one is among them."""
    rows = around(df)
    chances = [0.05, 0.025, 0.005]
    columns = {f"upper {100 * q:g}% point of $t$": special.stdtrit(rows, 1 - q) for q in chances}
    return pd.DataFrame(columns, pd.Index(rows.tolist(), name="df")).round(3)


def f_table(df1: int, df2: int) -> pd.DataFrame:
    """A few of the upper 5% points of F."""
    rows = around(df2)
    columns = {f"numerator df {k}": special.fdtri(k, rows, 0.95) for k in around(df1)}
    index = pd.Index(rows.tolist(), name="upper 5% point of $F$, with denominator df")
    return pd.DataFrame(columns, index).round(2)


def around(df: int) -> np.ndarray:
    """Four in a row, cut at fixed places, so that the right one isn't always in the middle."""
    return 4 * ((df - 1) // 4) + np.arange(1, 5)
