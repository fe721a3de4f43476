"""What a fit shows as the last line of a cell."""

import numpy as np

from ..display import Table, p_text, significant, table
from ..errors import listing, rows
from ..formula.dates import origins
from .estimates import Estimates


def summary(fit: Estimates) -> Table:
    tidy = fit.tidy()
    # Enough decimals for two digits of the smallest standard error.
    smallest = max(tidy["se"].fillna(1).min(), 1e-300)
    decimals = max(3, 1 - int(np.floor(np.log10(smallest))))
    fixed = decimals <= 8 and tidy["estimate"].abs().max() < 1e9
    shown = tidy[["estimate", "se"]].map(f"{{:.{decimals}f}}".format if fixed else significant)
    shown["t"] = tidy["t"].map(lambda t: f"{t:.3f}" if abs(t) < 1e6 else significant(t))
    if "df" in tidy:
        shown["df"] = tidy["df"].map("{:.1f}".format)
    shown["p_value"] = tidy["p_value"].map(p_text)

    title = f"{fit.method}: {fit.formula}"
    if fit.spec.weight_rule:
        title += f", weights {fit.spec.weight_rule.text}"
    notes = [
        f"n = {fit.n}, s = {significant(fit.sigma)} on {fit.df_residual} df, "
        f"R² = {fit.r_squared:.4f}, {fit.cov_type} standard errors",
        *fit.notes,
    ]
    if fit.n_missing:
        notes.append(f"Incomplete rows left out: {fit.n_missing}.")
    if fit.spec.n_zero_weight:
        notes.append(f"Rows of weight zero left out: {fit.spec.n_zero_weight}.")
    if fit.spec.n_dropped:
        notes.append(f"Rows left out by choice: {fit.spec.n_dropped}.")
    if not fit.design.formula.intercept:
        notes.append("With no intercept, R² measures from zero and not from the mean.")
    is_series = fit.whiten.timeline  # whose first row may fix the intercept
    if fit.exact:
        notes.append("The fit is exact, so standard errors and tests reflect only rounding.")
    elif len(alone := fit.design.data.index[fit.qr.leverage == 1]) and not is_series:
        notes.append(f"Leverage is 1 in {rows(alone)}: the fit must pass through such a row.")
    if len(unknown := tidy.index[tidy["se"].isna()]):
        notes.append(f"No standard error for {listing(unknown)}: {fit.errors.why_unknown}")
    for name, first in origins(fit.design.memory).items():
        notes.append(f"{name} is time, in days since {first}.")
    return table(shown, title, notes)
