"""How results read, as text and as HTML."""

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import rows

if TYPE_CHECKING:
    from .fit import Fit


class Table(pd.DataFrame):
    """A DataFrame that shows a title above it and notes below."""

    @property
    def _constructor(self) -> type["Table"]:
        return Table

    def _shown(self) -> pd.DataFrame:
        plain, digits = pd.DataFrame(self), self.attrs.get("digits")
        if digits is None:
            return plain
        return plain.map(lambda v: significant(v, digits) if isinstance(v, float) else v)

    def __repr__(self) -> str:
        body = self._shown().to_string(max_rows=60, min_rows=10)
        return "\n".join([self.attrs.get("title", ""), body, *self.attrs.get("notes", [])]).strip()

    def _repr_html_(self) -> str:
        title = escape(self.attrs.get("title", ""))
        notes = "<br>".join(map(escape, self.attrs.get("notes", [])))
        body = self._shown().to_html(max_rows=60, border=0)
        body = body.replace("<table ", '<table style="margin: 0.4em 0" ', 1)
        return plain_html(f"<b>{title}</b>{body}{notes}")


def table(data: pd.DataFrame, title: str, notes: Sequence[str], digits: int | None = None) -> Table:
    result = Table(data)
    result.attrs = {"title": title, "notes": list(notes), "digits": digits}
    return result


def plain_html(html: str) -> str:
    """A block in which MathJax leaves the $ of a column's name alone."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def significant(value: float, digits: int = 4) -> str:
    if 10**digits <= abs(value) < 1e9:
        return f"{value:.0f}"
    return "NaN" if np.isnan(value) else f"{value:#.{digits}g}".rstrip(".")


def p_text(p_value: Any) -> str:
    return "< 0.0001" if p_value < 1e-4 else f"{p_value:.4f}"


def summary(fit: "Fit") -> Table:
    """What a fit shows as the last line of a cell."""
    tidy = fit.tidy()
    # Enough decimals for two digits of the smallest standard error.
    decimals = max(3, 1 - int(np.floor(np.log10(max(tidy["se"].min(), 1e-300)))))
    fixed = decimals <= 8 and tidy["estimate"].abs().max() < 1e9
    shown = tidy[["estimate", "se"]].map(f"{{:.{decimals}f}}".format if fixed else significant)
    shown["t"] = tidy["t"].map(lambda t: f"{t:.3f}" if abs(t) < 1e6 else significant(t))
    shown["p_value"] = tidy["p_value"].map(p_text)

    title = f"{fit.whiten.method}: {fit.formula}"
    if fit.weight_rule:
        title += f", weights {fit.weight_rule.text}"
    notes = [
        f"n = {fit.n}, s = {significant(fit.sigma)} on {fit.df_residual} df, "
        f"R² = {fit.r_squared:.4f}, {fit.cov_type} standard errors"
    ]
    if fit.n_missing:
        notes.append(f"Incomplete rows left out: {fit.n_missing}.")
    if fit.n_zero_weight:
        notes.append(f"Rows of weight zero left out: {fit.n_zero_weight}.")
    if not fit.design.formula.intercept:
        notes.append("With no intercept, R² measures from zero and not from the mean.")
    if fit.exact:
        notes.append("The fit is exact, so standard errors and tests reflect only rounding.")
    elif len(alone := fit.design.data.index[fit.qr.leverage == 1]):
        notes.append(f"Leverage is 1 in {rows(alone)}: the fit must pass through such a row.")
    return table(shown, title, notes)
