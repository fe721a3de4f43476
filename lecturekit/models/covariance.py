"""How a fit estimates var(β̂): classically, or by one of the sandwiches."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ..errors import LecturekitError, check_choice, rows
from ..estimators import clustered, sandwich, serial
from ..estimators.hypotheses import hotelling_factor
from ..estimators.least_squares import QR
from .correlated import Autoregression
from .freedom import Freedom, GroupsThatCount, Satterthwaite
from .inputs import Sample
from .timeline import Timeline, read_timeline
from .units import Groups, read_groups

SERIAL = "For errors that follow one another in time, write fit.robust('HAC')."
CLUSTERED = "For rows in groups, name their column: fit.robust('HC3', cluster='school')."


@dataclass(frozen=True, eq=False, kw_only=True)
class Covariance:
    """The classical one, s²(XᵀX)⁻¹."""

    kind: str = "classical"
    groups: Groups | None = None
    timeline: Timeline | None = None
    is_sandwich: ClassVar[bool] = False

    @property
    def words(self) -> str:
        return self.kind

    @property
    def allows_correlation(self) -> bool:
        return bool(self.groups or self.timeline)

    @property
    def notes(self) -> list[str]:
        return []

    def of_rows(self, rows: np.ndarray) -> "Covariance":
        return self

    def suited_to(self, qr: QR, r: np.ndarray, labels: pd.Index) -> "Covariance":
        """With whatever it must learn from a fit. It refuses one that it can't serve."""
        return self

    def meat(self, qr: QR, r: np.ndarray) -> np.ndarray:
        return sandwich.meat(qr, r, self.kind)

    def lone(self, qr: QR) -> np.ndarray:
        """The parts of the fit that rest on one row or one group, and so get no error."""
        return qr.Q[:0]

    def freedom(self, qr: QR) -> Freedom | None:
        """None leaves the degrees of freedom to the whitening."""
        return None

    def most_df(self, qr: QR, U: np.ndarray) -> float:
        """For a test along the rows of U together, whatever they have one by one."""
        return np.inf

    def joint_law(self, q: int, df: float) -> tuple[float, float]:
        """For a test of q coefficients: what to multiply Wald's F by, and its second df."""
        return 1, df

    @property
    def why_unknown(self) -> str:
        return (
            "a sandwich can't tell the variance of rows whose residuals are zero, such as the only "
            "row of a level. Merge rare levels, or use the classical errors."
        )

    def why_untestable(self, q: int) -> str:
        return (
            f"The {self.words} covariance can't test this: some of it rests on rows whose "
            "residuals are zero, or too few rows are to spare. Merge rare levels, or test fewer "
            "terms."
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Sandwich(Covariance):
    """For independent rows of unequal variance."""

    is_sandwich = True

    def suited_to(self, qr: QR, r: np.ndarray, labels: pd.Index) -> Covariance:
        if not self.allows_correlation:
            check_kind(self.kind, qr.leverage, labels, ["HAC"])
        return self

    def lone(self, qr: QR) -> np.ndarray:
        return sandwich.lone_rows(qr)

    def most_df(self, qr: QR, U: np.ndarray) -> float:
        """The rows that count, as if each were a group."""
        if len(U) == 1:
            return np.inf
        return clustered.effective_groups_together(qr.Q @ U.T, np.arange(len(qr.Q)))

    def joint_law(self, q: int, df: float) -> tuple[float, float]:
        return hotelling_factor(q, df), df - (q - 1)


@dataclass(frozen=True, eq=False, kw_only=True)
class Clustered(Sandwich):
    groups: Groups

    @property
    def words(self) -> str:
        return f"clustered {self.kind}"

    @property
    def notes(self) -> list[str]:
        count = self.groups.count
        name = self.groups.name
        return [f"{count} clusters of {name}. The df count those that each estimate rests on."]

    def of_rows(self, rows: np.ndarray) -> Covariance:
        groups = self.groups.of_rows(rows)
        if groups.count < 2:
            raise LecturekitError(f"Only one {groups.name} would be left. Keep more rows.")
        return replace(self, groups=groups)

    def meat(self, qr: QR, r: np.ndarray) -> np.ndarray:
        return clustered.cluster_meat(qr, r, self.groups.codes, self.kind)

    def lone(self, qr: QR) -> np.ndarray:
        return clustered.lone_directions(qr, self.groups.codes)

    def freedom(self, qr: QR) -> Freedom:
        n, p = qr.Q.shape
        return GroupsThatCount(min(self.groups.count - 1, n - p), qr.Q, self.groups)

    @property
    def why_unknown(self) -> str:
        return (
            f"it rests on a single {self.groups.name}, and a clustered sandwich needs several "
            "groups to compare. That is harmless for a group's own dummy; a treatment needs "
            "more groups."
        )

    def why_untestable(self, q: int) -> str:
        return (
            f"The clustered covariance can't test this: part of it rests on a single "
            f"{self.groups.name}, or {self.groups.count} groups are too few for {q} coefficients "
            "at once. Test fewer, or use lk.gls with groups=."
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class NeweyWest(Sandwich):
    timeline: Timeline
    lags: int
    kind: str = "HAC"

    @property
    def words(self) -> str:
        return f"{self.lags}-lag HAC"

    @property
    def notes(self) -> list[str]:
        return [
            f"Newey–West in {self.timeline.words}. With lags= given it isn't prewhitened, so it is "
            "too small unless the series is long and its memory short."
        ]

    def of_rows(self, rows: np.ndarray) -> Covariance:
        return replace(self, timeline=self.timeline.of_rows(rows))

    def meat(self, qr: QR, r: np.ndarray) -> np.ndarray:
        return serial.newey_west_meat(qr, r, self.timeline.times, self.lags)

    def freedom(self, qr: QR) -> Freedom:
        n, p = qr.Q.shape
        return Freedom(max(serial.newey_west_df(n - p, self.lags), 1))

    def joint_law(self, q: int, df: float) -> tuple[float, float]:
        """With less than two df for each coefficient, the test would hardly ever reject."""
        if q > 1 and df < 2 * q:
            return np.nan, np.nan
        return super().joint_law(q, df)

    def why_untestable(self, q: int) -> str:
        return (
            f"Newey–West errors are too uncertain to test this: the series is too short for {q} "
            "coefficients at once, or one rests on a single row. Use lk.gls with ar=1."
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Prewhitened(NeweyWest):
    """AR(1) takes out most of the correlation, and Newey and West's lags allow for the rest."""

    rho: float = 0.0
    information: float = 1.0  # about tanh⁻¹ ρ

    @property
    def words(self) -> str:
        return f"prewhitened {self.lags}-lag HAC"

    @property
    def notes(self) -> list[str]:
        return [f"Newey–West in {self.timeline.words}, after whitening with ρ = {self.rho:.3f}."]

    def suited_to(self, qr: QR, r: np.ndarray, labels: pd.Index) -> Covariance:
        found = Autoregression(timeline=self.timeline).estimated(qr.Q, r)
        return replace(self, rho=found.alpha[0], information=found.information[0])

    def meat(self, qr: QR, r: np.ndarray) -> np.ndarray:
        rows = self.timeline.in_order
        in_order = QR(qr.Q[rows], qr.R)
        times = self.timeline.times[rows]
        return serial.prewhitened_meat(in_order, r[rows], times, self.lags, self.rho)

    def freedom(self, qr: QR) -> Freedom:
        rows = self.timeline.in_order
        most = super().freedom(qr).most
        meat, slope = serial.carried_products(qr.Q[rows], self.timeline.times[rows], self.rho)
        information = np.diag([most / 2, self.information])
        return Satterthwaite(most, meat, slope[None], np.array([2 * self.rho]), information)


def read_covariance(
    kind: str, cluster: Any, lags: Any, order: Any, sample: Sample, before: Covariance
) -> Covariance:
    """What fit.robust was asked for. It never drops an allowance for correlation unasked."""
    groups = before.groups if cluster is None else read_groups(cluster, sample, "cluster")
    if kind == "HAC":
        if groups:
            raise LecturekitError(
                "Choose HAC or cluster=, not both. To drop a fit's clusters, first write "
                "fit.robust('classical')."
            )
        n = len(sample.used)
        timeline = read_timeline(order, sample, before.timeline)
        if lags is None:
            return Prewhitened(timeline=timeline, lags=serial.usual_lags(n))
        if not isinstance(lags, Integral) or not 0 <= int(lags) < n:
            raise LecturekitError(
                f"lags must be a whole number from 0 to {n - 1}, not {lags!r}. "
                "Leave it out for the usual rule."
            )
        return NeweyWest(timeline=timeline, lags=int(lags))
    if lags is not None or order is not None:
        raise LecturekitError(f"lags= and order= belong to Newey–West errors. {SERIAL}")
    if kind == "classical" and cluster is None:
        return Covariance()
    if groups and kind not in sandwich.HC_KINDS:
        raise LecturekitError(f"cluster= needs a kind from HC0 to HC3, not {kind!r}. {CLUSTERED}")
    if groups:
        return Clustered(kind=kind, groups=groups)
    if before.timeline:
        raise LecturekitError(
            f"This fit allows for correlation in time, and {kind} doesn't. To give that up, write "
            f"fit.robust('classical').robust({kind!r})."
        )
    return Sandwich(kind=kind)


def check_kind(kind: str, h: np.ndarray, labels: Any, others: Any = ()) -> None:
    """A kind of standard error for independent rows, which must suit these leverages."""
    asked = str(kind).lower()
    if asked in ("hac", "nw") or "newey" in asked:
        raise LecturekitError(f"There is no kind called {kind!r} here. {SERIAL}")
    if "cluster" in asked or asked in ("cr0", "cr1", "cr2", "cr3"):
        raise LecturekitError(f"There is no kind called {kind!r}. {CLUSTERED}")
    check_choice("kind of standard error", kind, [*sandwich.KINDS, *others])
    if kind in ("HC2", "HC3") and (h == 1).any():
        alone = [labels[i] for i in np.flatnonzero(h == 1).tolist()]
        raise LecturekitError(
            f"{kind} divides by 1 − h, and the leverage h is 1 in {rows(alone)}. The model has a "
            "coefficient for such a row alone, so its residual is zero and says nothing of its "
            "variance. Drop the row and its term, or merge its level with another."
        )
