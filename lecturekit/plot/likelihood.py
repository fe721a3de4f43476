"""The Box–Cox profile as a curve."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..errors import check_choice
from ..models.boxcox import Profile, boxcox
from ..models.fit import Fit
from .style import BLUE, GREY, INK, heading, name_axes, panel


def profile(
    profile: Profile | Fit,
    form: str = "loglik",
    lambdas: Any = None,
    ax: Axes | None = None,
    title: str | None = None,
) -> Figure | None:
    """ℓ(λ), or SS_Res(λ) if form="ss_res", with λ̂ and its interval marked.

    Parameters
    ----------
    profile : Profile or Fit
        What lk.boxcox returns, or a fit to pass to it.
    form : str
        "loglik" or "ss_res".
    lambdas : array, optional
        The powers to draw; by default, those about the interval.
    ax : Axes, optional
        Draw there, and return nothing.
    title : str, optional
        In place of the usual title and hint.

    Returns
    -------
    Figure
        Which a notebook shows once.

    References
    ----------
    Lesson 8.

    Examples
    --------
    >>> figure = lk.plot.profile(lk.boxcox(lk.ols("demand ~ usage", lk.load("electric"))))
    """
    check_choice("form", form, ["loglik", "ss_res"])
    profile = profile if isinstance(profile, Profile) else boxcox(profile)
    best = profile.lambda_hat
    low, high = profile.interval
    if lambdas is None:
        reach = max((abs(end - best) for end in (low, high) if np.isfinite(end)), default=1)
        lambdas = np.clip(best + 3 * reach * np.linspace(-1, 1, 101), -profile.reach, profile.reach)
    height = getattr(profile, form)
    with panel(ax) as (figure, ax):
        ax.plot(lambdas, height(lambdas), color=INK)
        ax.set_xlim(np.min(lambdas), np.max(lambdas))
        ax.ticklabel_format(useOffset=False)
        ends = np.clip([low, high], -profile.reach, profile.reach)
        ax.axvspan(*ends, color=BLUE, alpha=0.15, linewidth=0)
        ax.axvline(best, color=BLUE, linewidth=1)
        cut_off = height(ends[1] if np.isinf(low) else ends[0])
        ax.axhline(cut_off, color=GREY, linewidth=1, linestyle="--")
        name_axes(
            ax, "power λ", "log-likelihood" if form == "loglik" else "residual sum of squares"
        )
        hint = f"best λ {best:z.2f}; {100 * profile.level:g}%:"
        heading(ax, title or "Box–Cox profile", f"{hint} ({low:.2f}, {high:.2f})".replace("-", "−"))
    return figure
