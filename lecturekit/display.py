"""How results read, as text and as HTML."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

# How a column is headed in a notebook or on a slide. Its own name is the one to use in code.
IN_WORDS = {
    "se": "standard error",
    "p_value": "p-value",
    "n": "rows",
    "p": "coefficients",
    "r_squared": "R²",
    "r_squared_original": "R², original scale",
    "sigma": "s",
    "deviance": "residual SS",
    "f_statistic": "overall F",
    "sum_of_squares": "sum of squares",
    "mean_square": "mean square",
}


class Table(pd.DataFrame):
    """A DataFrame that shows a title above it and notes below."""

    @property
    def _constructor(self) -> type["Table"]:
        return Table

    def _shown(self) -> pd.DataFrame:
        plain = pd.DataFrame(self)
        digits = self.attrs.get("digits")
        if digits is None:
            return plain
        return plain.map(lambda v: significant(v, digits) if isinstance(v, float) else v)

    def __repr__(self) -> str:
        body = self._shown().to_string(max_rows=60, min_rows=10)
        return "\n".join([self.attrs.get("title", ""), body, *self.attrs.get("notes", [])]).strip()

    def _repr_html_(self) -> str:
        title = escape(self.attrs.get("title", ""))
        notes = "<br>".join(map(escape, self.attrs.get("notes", [])))
        shown = self._shown().rename(columns=in_words)
        body = with_minus_signs(shown.to_html(max_rows=60, border=0))
        body = body.replace("<table ", '<table style="margin: 0.4em 0" ', 1)
        return plain_html(f"<b>{title}</b>{body}{notes}")


def table(data: pd.DataFrame, title: str, notes: Sequence[str], digits: int | None = None) -> Table:
    result = Table(data)
    result.attrs = {"title": title, "notes": list(notes), "digits": digits}
    return result


def in_words(column: Any) -> Any:
    name = str(column).removesuffix("*")
    return str(column).replace(name, IN_WORDS[name]) if name in IN_WORDS else column


def in_greek(name: str) -> str:
    return name.replace("rho", "ρ").replace("phi", "φ")


def with_minus_signs(html: str) -> str:
    """A hyphen is easy to miss from the back of a room."""
    return re.sub(r"<td>-(?=\d)", "<td>−", html)


def plain_html(html: str) -> str:
    """A block in which MathJax leaves the $ of a column's name alone."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def code_html(code: str) -> str:
    style = "white-space: pre-wrap; line-height: 1.4; border-left: 4px solid #888; padding: 0.6em"
    style += "; margin: 0.6em 0"
    return f'<pre style="{style}">{escape(code)}</pre>'


def one_script(modules: Sequence[Path]) -> str:
    """JavaScript modules as one, since a widget or a page opened as a file can't import."""
    *first, last = (path.read_text("utf-8") for path in modules)
    text = re.sub(r"(?m)^export default .*", "", "".join(first)) + last
    return re.sub(r"(?m)^import .*", "", text)


def significant(value: float, digits: int = 4) -> str:
    if 10**digits <= abs(value) < 1e9:
        return f"{value:.0f}"
    return "NaN" if np.isnan(value) else f"{value:#.{digits}g}".rstrip(".")


def style_for(size: float, digits: int) -> str:
    """The format that gives a number of this size so many digits."""
    decimals = digits - 1 - int(np.floor(np.log10(size)))
    return f"z.{max(decimals, 0)}f" if -6 < decimals < 10 else f".{digits}e"


def p_text(p_value: Any, equals: str = "") -> str:
    """`equals` goes before a value, though not before a bound."""
    if np.isnan(p_value):
        return f"{equals}NaN"
    return "< 0.0001" if p_value < 1e-4 else f"{equals}{p_value:.4f}"


def quoted(text: str) -> str:
    """As Python, so that whatever a column's name holds stays inside the quotes."""
    code = repr(str(text))
    return code if '"' in text or "'" in text else f'"{code[1:-1]}"'
