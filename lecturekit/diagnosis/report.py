"""What a check-up says, as text and in a notebook."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from textwrap import fill, indent
from types import SimpleNamespace
from typing import Any

import pandas as pd

from ..display import code_html, plain_html
from ..errors import LecturekitError, attempt
from ..models.averaging import averaged
from ..models.comparison import describe
from ..models.fit import Fit
from ..models.fitting import ols
from ..models.updating import update

CLOSE = 2.0  # a score this near another is less than three times less likely


@dataclass
class Finding:
    kind: str
    title: str
    evidence: str
    remedy: str
    lesson: int
    code: str
    picture: tuple[str, Fit, dict] = field(repr=False)  # a function of lk.plot, and what to pass it
    echoes: list[str] = field(default_factory=list)  # the kinds of fault that it accounts for

    def plot(self) -> Any:
        """The figure that shows it."""
        from .. import plot  # only now, since Matplotlib takes longer to import than a check-up

        name, fit, options = self.picture
        return getattr(plot, name)(fit, **options)


@dataclass(frozen=True)
class Report:
    """What lk.checkup returns."""

    fit: Fit
    findings: list[Finding]
    mended: Fit  # where the steps end
    gain: float  # by how much its score is the better
    rivals: dict[str, float]  # the code for other analyses, with how far each score is behind
    limits: list[str]  # what it couldn't see

    @property
    def runner_up(self) -> str:
        """The code for an analysis that is nearly as good, if there is one."""
        return next((code for code, gap in self.rivals.items() if gap < CLOSE), "")

    def predict(self, new: Any, level: float = 0.95) -> pd.DataFrame:
        """The median response in each new row, with an interval that allows for the search.

        `mended.predict` takes its model as known. This pools it with the rivals, each with a
        weight of exp(−score/3), so its intervals are wider wherever they disagree. An analysis with
        an uneven spread is fitted with weights, and keeps its sandwich.
        """
        if any(finding.kind == "counts" for finding in self.findings):
            raise LecturekitError("No linear fit suits counts. Predict from the report's GLM.")
        fits = {attempt(run, code, self.fit): gap for code, gap in self.rivals.items()}
        return averaged(self.mended, fits, new, level)

    def _parts(self) -> Iterator[tuple[str, str, Finding | None]]:
        """Each as HTML and as text, and the finding whose picture comes after it."""
        verdict = "" if self.findings else "It finds nothing that needs mending."
        if self.mended is not self.fit:
            verdict = (
                f"These steps gain {self.gain:.0f} in twice the log-likelihood, beyond their "
                "charges. Each one's code keeps those before it, and data stands for your table."
            )
        yield paragraph(f"Check-up of {describe(self.fit)}.", verdict)
        for k, finding in enumerate(self.findings, start=1):
            yield paragraph(f"{k}. {finding.title}.", finding.evidence, shown=finding)
            yield paragraph("Next.", f"{finding.remedy} See lesson {finding.lesson}.", finding.code)
        if self.runner_up:
            yield paragraph(
                "A close second.", "These data suit this nearly as well.", self.runner_up
            )
        yield paragraph("What it can't see.", " ".join(self.limits))

    def __repr__(self) -> str:
        return "\n\n".join(text for _, text, _ in self._parts())

    def without_pictures(self) -> str:
        """As HTML."""
        return plain_html("".join(html for html, _, _ in self._parts()))

    def _ipython_display_(self) -> None:
        from IPython.display import display

        for html, text, finding in self._parts():
            display({"text/html": plain_html(html), "text/plain": text}, raw=True)
            if finding and (figure := attempt(finding.plot)):
                display(figure)


def run(code: str, fit: Fit) -> Fit:
    """So a fit is just what its code gives. Each name and label in it has been through repr."""
    lk = SimpleNamespace(ols=ols, update=update)
    return eval(code.removeprefix("fit = "), {"lk": lk, "fit": fit, "data": fit.spec.sample.table})


def paragraph(
    head: str, text: str, code: str = "", shown: Finding | None = None
) -> tuple[str, str, Finding | None]:
    html = f"<p><b>{escape(head)}</b> {escape(text)}</p>"
    text = fill(f"{head} {text}", width=95)
    if code:
        html += code_html(code)
        text += "\n" + indent(code, "    ")
    return html, text, shown
