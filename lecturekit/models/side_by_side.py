"""Several fits' coefficients in one table, for a report: as text, HTML or LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from ..display import in_greek, plain_html, significant, style_for
from ..errors import check_between, check_choice
from .bootstrap import Bootstrap
from .comparison import check_named_fits, incomparable, same_values
from .fit import Fit

Line = list[str]
LATEX = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {sign: f"${sign}$" for sign in "<>|"}
LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
LATEX |= {"[": "{[}", "]": "{]}", "*": "{*}", "²": "$^2$", "ρ": r"$\rho$", "φ": r"$\phi$"}


@dataclass(frozen=True, repr=False)
class RegressionTable:
    """What lk.regression_table returns."""

    head: list[Line]
    body: list[Line]
    foot: list[Line]
    notes: list[str]

    def to_string(self) -> str:
        widths = [max(map(len, c)) for c in zip(*self.head, *self.body, *self.foot, strict=True)]
        rule = "-" * (sum(widths) + 3 * (len(widths) - 1))
        lines = [rule]
        for part in (self.head, self.body, self.foot):
            for label, *cells in part:
                padded = map(str.rjust, cells, widths[1:])
                lines.append("   ".join([label.ljust(widths[0]), *padded]).rstrip())
            lines.append(rule)
        return "\n".join(lines + self.notes)

    def to_html(self) -> str:
        def part(tag: str, lines: list[Line], cell: str) -> str:
            style = "padding: 0.1em 0.8em; text-align:"
            html = ""
            for label, *cells in lines:
                html += '<tr style="background: none">'
                html += f'<th style="{style} left; font-weight: normal">{escape(label)}</th>'
                html += "".join(
                    f'<{cell} style="{style} right">{escape(c)}</{cell}>' for c in cells
                )
                html += "</tr>"
            return f'<{tag} style="border-top: 1px solid; border-bottom: 1px solid">{html}</{tag}>'

        parts = part("thead", self.head, "th") + part("tbody", self.body, "td")
        parts += part("tbody", self.foot, "td")
        table = f'<table style="border-collapse: collapse; margin: 0.4em 0">{parts}</table>'
        return plain_html(table + "<br>".join(map(escape, self.notes)))

    def to_latex(self) -> str:
        r"""A tabular with its notes under it. It needs \usepackage{booktabs}."""
        lines = [r"\begin{tabular}{l" + "r" * (len(self.head[0]) - 1) + "}"]
        for rule, part in [("top", self.head), ("mid", self.body), ("mid", self.foot)]:
            lines += [rf"\{rule}rule", *(" & ".join(map(latex, line)) + r" \\" for line in part)]
        notes = " ".join(map(latex, self.notes))
        lines += [r"\bottomrule", r"\end{tabular}", rf"\par\smallskip{{\footnotesize {notes}\par}}"]
        return "\n".join(lines)

    __repr__ = to_string
    _repr_html_ = to_html


def regression_table(
    *columns: Fit | Bootstrap, names: Sequence[str] | None = None, digits: int = 3, show: str = "se"
) -> RegressionTable:
    """A column for each fit: its estimates, each over its standard error, and how it was fitted.

    Parameters
    ----------
    columns : Fit or Bootstrap
        One or more. A bootstrap gives its own standard errors or intervals.
    names : list of str, optional
        For the columns, in place of (1), (2), ….
    digits : int
        A row has as many decimals as give its smallest standard error this many digits.
    show : str
        "se", or "interval" for 95% confidence intervals.

    Returns
    -------
    RegressionTable
        Which a notebook shows. It has `to_string()`, `to_html()` and `to_latex()`.

    References
    ----------
    Lesson 14. In R, `modelsummary::modelsummary`.

    Examples
    --------
    >>> fit = lk.ols("demand ~ usage", lk.load("electric"))
    >>> latex = lk.regression_table(fit, fit.robust("HC3")).to_latex()
    """
    fits = [column.fit if isinstance(column, Bootstrap) else column for column in columns]
    check_named_fits(fits, names, "regression_table")
    check_between("digits", digits, 0, 17, "3")
    check_choice("thing to show", show, ["se", "interval"])
    if names is None:
        names = [f"({j + 1})" for j in range(len(fits))]
    head = [
        ["", *map(str, names)],
        ["response", *(fit.design.formula.response.text for fit in fits)],
    ]
    notes = ["In brackets: " + ("standard errors." if show == "se" else "95% intervals.")]
    marked, reason = incomparable(fits)
    if marked:  # AIC needs only the same values of the response
        what = "R²" if same_values([fit.design.y for fit in fits]) else "s, R² and AIC"
        notes.append(f"{what} can't be compared between columns: {reason}.")
    body = coefficient_lines(columns, int(digits), show)
    return RegressionTable(head, body, model_lines(columns), notes)


def coefficient_lines(columns: Sequence[Fit | Bootstrap], digits: int, show: str) -> list[Line]:
    """Two lines for each coefficient: its estimates, and under them what `show` asks for."""
    tables = [column.tidy().to_dict("index") for column in columns]
    keys = ["se"] if show == "se" else ["lower", "upper"]
    lines = []
    for name in dict.fromkeys(name for table in tables for name in table):
        style = number_style([table[name] for table in tables if name in table], digits)
        above = [str(name)]
        below = [""]
        for table in tables:
            row = table.get(name)
            above.append(format(row["estimate"], style) if row else "")
            if not row:
                below.append("")
            elif np.isnan(row["se"]):
                below.append("(unknown)")
            else:
                below.append(f"({', '.join(format(row[key], style) for key in keys)})")
        lines += [above, below]
    return lines


def number_style(rows: list[dict[str, float]], digits: int) -> str:
    """The format that gives the smallest standard error this many digits."""
    errors = [row["se"] for row in rows if row["se"] > 0]
    return style_for(min(errors or [abs(row["estimate"]) or 1 for row in rows]), digits)


def model_lines(columns: Sequence[Fit | Bootstrap]) -> list[Line]:
    found = [describe(column) for column in columns]
    labels = [label for label in found[0] if any(words[label] for words in found)]
    return [[label, *(words[label] for words in found)] for label in labels]


def describe(fit: Fit | Bootstrap) -> dict[str, str]:
    if isinstance(fit, Bootstrap):
        return describe(fit.fit) | {"standard errors": f"bootstrap, by {fit.unit}"}
    groups = fit.groups
    correlation = ", ".join(f"{name} = {v:.2f}" for name, v in fit.correlation.items())
    return {
        "method": fit.method,
        "weights": fit.spec.weight_rule.text if fit.spec.weight_rule else "",
        "correlation": in_greek(correlation),
        "standard errors": fit.cov_type,
        "groups": f"{groups.name} ({groups.count})" if groups else "",
        "n": str(fit.n),
        "s": significant(fit.sigma, 3),
        "R²": f"{fit.r_squared:z.3f}",
        "adjusted R²": f"{fit.r_squared_adjusted:z.3f}",
        "AIC": "" if np.isnan(fit.aic) else f"{fit.aic:.1f}",
    }


def latex(text: str) -> str:
    """Text that stays text, with a true minus sign before a number."""
    return re.sub(r"(?<![\w-])-(?=\d)", "$-$", "".join(LATEX.get(sign, sign) for sign in text))
