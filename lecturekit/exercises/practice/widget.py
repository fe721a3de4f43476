"""The practice problems in a notebook."""

from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import pandas as pd
import traitlets
from matplotlib.figure import Figure

from ...display import one_script
from ...errors import LecturekitError, check_choice, check_seed
from ...explore.frame import EXPLORE, packed
from ...models.fit import Fit
from .. import log
from ..folder import course_folder, working_folder
from ..outline import outline_of
from .choosing import next_seed, problem_for
from .deal import FORMS
from .faults import taught_in
from .revision import Revision

HERE = Path(__file__).parent
SCRIPTS = [EXPLORE / "explorer.js", HERE / "practice.js"]
STYLES = [EXPLORE / "explorer.css", HERE / "practice.css"]


def practice(
    seed: int | None = None, form: str | None = None, lesson: int | str | None = None
) -> "Practice | Revision":
    """A new problem: read the plots, name the fault, choose the remedy, and see the truth.

    Parameters
    ----------
    seed : int, optional
        A problem's number, to have that one again. By default it is a new one, more often of a kind
        that you have lately missed.
    form : {"diagnosis", "lineup"}, optional
        A line-up hides the real residual plot among eight made by chance. By default both come.
    lesson : int, optional
        Deals that lesson's exam questions instead, which need only a pencil and a calculator.

    Returns
    -------
    Practice
        A widget. Its `data`, `fit` and `plot()` are those of the problem that it is showing.

    References
    ----------
    Lessons 2 and 13. Buja and others, "Statistical inference for exploratory data analysis and
    model diagnostics" (2009), for the line-up.

    Examples
    --------
    >>> list(lk.practice(seed=7).data)
    ['y', 'x', 'z', 'day', 'site']
    """
    if seed is not None:
        check_seed(seed)
    if lesson is not None:
        if form is not None:
            raise LecturekitError("A lesson's questions have no forms. Leave out form or lesson.")
        return Revision(lesson, seed, working_folder())
    if form is not None:
        check_choice("form", form, FORMS)
    return Practice(seed, form)


class Practice(anywidget.AnyWidget):
    _esm = one_script(SCRIPTS)
    _css = "".join(path.read_text("utf-8") for path in STYLES)
    shown = traitlets.Bytes().tag(sync=True)

    def __init__(self, seed: int | None, form: str | None) -> None:
        super().__init__()
        self.form = form
        self.folder = working_folder()
        self.on_msg(self.answer)
        self.deal(seed)

    def deal(self, seed: int | None = None) -> None:
        if seed is None:
            taught = taught_in(outline_of(self.folder or course_folder()))
            seed = next_seed(np.random.default_rng(), log.events(self.folder), self.form, taught)
        self.problem = problem_for(int(seed), self.form)
        again = f'{seed}, "{self.form}"' if self.form else seed
        self.shown = packed(self.problem.for_browser() | {"again": f"lk.practice({again})"})

    def answer(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        """The browser sends the choices for each question, or asks for another problem.

        Every message is answered, since silence is how the browser knows of a restart.
        """
        if "another" in message:
            self.deal()
        if "choices" not in message:
            return self.send({})
        replies = [self.problem.reply(k, tuple(each)) for k, each in enumerate(message["choices"])]
        note = ""
        for kind, is_right in (result for reply in replies for result in reply.results.items()):
            note = log.record(self.folder, log.PRACTICE + kind, "right" if is_right else "wrong")
        self.send({"html": [reply.html for reply in replies], "note": note})

    @property
    def data(self) -> pd.DataFrame:
        return self.problem.sample.data.copy()

    @property
    def fit(self) -> Fit:
        return self.problem.fit

    def plot(self) -> Figure:
        return self.problem.figure()

    def __repr__(self) -> str:
        return "<Practice: run this cell for a new problem>"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict, dict]:
        bundle, about = super()._repr_mimebundle_(**options)
        return bundle | {"text/plain": repr(self)}, about
