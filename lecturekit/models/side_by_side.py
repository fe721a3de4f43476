"""Several fits' coefficients in one table, for a report: as text, HTML or LaTeX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from ..display import plain_html, significant
from ..errors import LecturekitError, check_between, check_choice
from ..estimators.rounding import agree
from .comparison import incomparable
from .fit import Fit, check_fit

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
            style, html = "padding: 0.1em 0.8em; text-align:", ""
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
    *fits: Fit, names: Sequence[str] | None = None, digits: int = 3, show: str = "se"
) -> RegressionTable:
    """A column for each fit: its estimates, each over its standard error, and how it was fitted.

    Parameters
    ----------
    fits : Fit
        One or more.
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
    check_fit(*fits)
    check_between("digits", digits, 0, 17, "3")
    check_choice("thing to show", show, ["se", "interval"])
    if not fits or (names is not None and len(names) != len(fits)):
        raise LecturekitError(
            "Give one or more fits, and a name for each if any: "
            "lk.regression_table(a, b, names=['a', 'b'])."
        )
    head = [
        ["", *(map(str, names) if names is not None else (f"({j + 1})" for j in range(len(fits))))],
        ["response", *(fit.design.formula.response.text for fit in fits)],
    ]
    notes = ["In brackets: " + ("standard errors." if show == "se" else "95% intervals.")]
    marked, reason = incomparable(fits)
    if marked:  # AIC needs only the same values of the response
        same_y = all(agree(np.sort(fit.design.y), np.sort(fits[0].design.y)) for fit in fits)
        what = "R²" if same_y else "s, R² and AIC"
        notes.append(f"{what} can't be compared between columns: {reason}.")
    body = coefficient_lines(fits, int(digits), show)
    return RegressionTable(head, body, model_lines(fits), notes)


def coefficient_lines(fits: Sequence[Fit], digits: int, show: str) -> list[Line]:
    tables, lines = [fit.tidy() for fit in fits], []
    for name in dict.fromkeys(name for table in tables for name in table.index):
        found = [table.loc[name] if name in table.index else None for table in tables]
        known = [row for row in found if row is not None]
        errors = [row["se"] for row in known if row["se"] > 0]
        size = min(errors or [abs(row["estimate"]) or 1 for row in known])
        decimals = digits - 1 - int(np.floor(np.log10(size)))
        spell = f"{{:z.{max(decimals, 0)}f}}" if -6 < decimals < 10 else f"{{:.{digits}e}}"
        above, below = [name], [""]
        for row in found:
            above.append("" if row is None else spell.format(row["estimate"]))
            if row is None or np.isnan(row["se"]):
                below.append("" if row is None else "(unknown)")
            else:
                keys = ["se"] if show == "se" else ["lower", "upper"]
                below.append(f"({', '.join(spell.format(row[key]) for key in keys)})")
        lines += [above, below]
    return lines


def model_lines(fits: Sequence[Fit]) -> list[Line]:
    found = [describe(fit) for fit in fits]
    labels = [label for label in found[0] if any(words[label] for words in found)]
    return [[label, *(words[label] for words in found)] for label in labels]


def describe(fit: Fit) -> dict[str, str]:
    groups = fit.groups
    correlation = ", ".join(f"{name} = {v:.2f}" for name, v in fit.correlation.items())
    return {
        "method": fit.method,
        "weights": fit.spec.weight_rule.text if fit.spec.weight_rule else "",
        "correlation": correlation.replace("rho", "ρ").replace("phi", "φ"),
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
