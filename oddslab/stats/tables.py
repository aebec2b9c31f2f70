"""A two-by-two table and its measures."""

from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from oddslab.stats.cells import count_cells
from oddslab.stats.estimates import Estimate, critical_value, interval_name, wald, wald_ratio
from oddslab.stats.meaning import Change, Meaning
from oddslab.stats.outcomes import describe_event
from oddslab.stats.table_limits import exact_limits, profile_limits


@dataclass(frozen=True, repr=False)
class TwoByTwo:
    """Two groups, each given as ``(events, total)``.

    The keyword fields only label the table and its results.

    >>> table = TwoByTwo(exposed=(127, 503), unexposed=(79, 497))
    >>> round(table.odds_ratio().estimate, 2)
    1.79
    """

    exposed: tuple[int, int]
    unexposed: tuple[int, int]
    _: KW_ONLY
    exposure: str | None = None
    groups: tuple[str, str] = ("exposed", "unexposed")
    event: str | None = None
    dropped: int = 0

    def __post_init__(self) -> None:
        for name in ("exposed", "unexposed"):
            given = getattr(self, name)
            whole = np.shape(given) == (2,) and all(
                isinstance(x, Real) and x % 1 == 0 for x in given
            )
            events, total = map(int, given) if whole else (0, 0)
            if not 0 <= events <= total or total == 0:
                raise ValueError(
                    f"{name}={given!r} must be (events, total): two whole numbers, where the total "
                    "is above zero and includes the events."
                )
            object.__setattr__(self, name, (events, total))

    @classmethod
    def from_cells(cls, a: int, b: int, c: int, d: int) -> "TwoByTwo":
        """From the exposed with (a) and without (b) the event, then the unexposed (c, d)."""
        return cls(exposed=(a, a + b), unexposed=(c, c + d))

    @property
    def cells(self) -> np.ndarray:
        """``[[a, b], [c, d]]``: the exposed first, and in each row the events first."""
        return np.array(
            [[events, total - events] for events, total in (self.exposed, self.unexposed)]
        )

    def to_frame(self) -> pd.DataFrame:
        """The counts, with each group's risk and odds."""
        events, others = self.cells.T
        with np.errstate(divide="ignore"):
            values = {
                "event": events,
                "no event": others,
                "total": events + others,
                "risk": events / (events + others),
                "odds": events / others,
            }
        frame = pd.DataFrame(values, pd.Index(self.groups, name=self.exposure))
        return frame.rename_axis(columns=self.event and f"event: {self.event}")

    def odds_ratio(
        self, ci: str = "wald", level: float = 0.95, *, correction: float = 0
    ) -> Estimate:
        """The cross-product odds ratio, ad / bc, for the exposed against the unexposed.

        Parameters
        ----------
        ci : "wald", "profile" (with the likelihood-ratio test) or "exact" (with Fisher's test).
        correction : added to all four cells, for Wald limits; 0.5 is Haldane's. Without it, a
            zero cell gives 0 or infinity, and only "profile" and "exact" have a useful limit.
        """
        critical_value(level)
        method = {"wald": "Wald", "profile": "profile", "exact": "exact"}.get(str(ci).lower())
        if method is None:
            raise ValueError(f"ci={ci!r} is not known. Use 'wald', 'profile' or 'exact'.")
        if correction and method != "Wald":
            raise ValueError(f"{method} limits need no correction. Remove correction={correction}.")
        cells = self._corrected(correction)
        with np.errstate(divide="ignore"):
            log_ratio = np.log(cells[0, 0] * cells[1, 1]) - np.log(cells[0, 1] * cells[1, 0])
            numbers = wald_ratio(log_ratio, (1 / cells).sum(), level)
        if method == "profile":
            numbers[1:] = profile_limits(cells, level)
        elif method == "exact":
            numbers[1:] = exact_limits(self.cells, level)[1:]
        fix = " Use ci='exact' for a limit, or correction=0.5." if method == "Wald" else ""
        return self._estimate("odds ratio", numbers, level, method, correction, fix)

    def conditional_odds_ratio(self, level: float = 0.95) -> Estimate:
        """The odds ratio that R's ``fisher.test`` prints, with its exact limits."""
        critical_value(level)
        self._corrected(0)
        return self._estimate(
            "conditional odds ratio", exact_limits(self.cells, level), level, "exact"
        )

    def risk_ratio(self, level: float = 0.95, *, correction: float = 0) -> Estimate:
        """The risk in the exposed over that in the unexposed, with Wald limits on the log scale."""
        cells = self._corrected(correction, needs_non_events=False)
        events, totals = cells[:, 0], cells.sum(axis=1)
        with np.errstate(divide="ignore"):
            log_risks = np.log(events / totals)
            numbers = wald_ratio(
                log_risks[0] - log_risks[1], (1 / events - 1 / totals).sum(), level
            )
        return self._estimate(
            "risk ratio", numbers, level, "Wald", correction, " Try correction=0.5."
        )

    def risk_difference(self, level: float = 0.95) -> Estimate:
        """The risk in the exposed minus that in the unexposed, with Wald limits."""
        totals = self.cells.sum(axis=1)
        risks = self.cells[:, 0] / totals
        error = np.sqrt((risks * (1 - risks) / totals).sum())
        numbers = wald(risks[0] - risks[1], error or np.nan, level)
        return self._estimate("risk difference", numbers.clip(-1, 1), level, "Wald")

    def _corrected(self, correction: float, needs_non_events: bool = True) -> np.ndarray:
        if not 0 <= correction <= 1:
            raise ValueError(f"correction={correction!r} must lie between 0 and 1; 0.5 is usual.")
        events, others = self.cells.sum(axis=0)
        if not events or (needs_non_events and not others):
            raise ValueError(
                f"{'Everyone' if events else 'No one'} in this table has the event, so the ratio "
                "is not defined. Report the two risks instead."
            )
        return self.cells + float(correction)

    def _estimate(
        self,
        measure: str,
        numbers: np.ndarray,
        level: float,
        method: str,
        correction: float = 0,
        fix: str = "",
    ) -> Estimate:
        estimate, low, high, p_value = numbers
        note = ""
        if correction:
            note = f"{correction:g} was added to every cell."
        elif "ratio" in measure and estimate in (0, np.inf):
            note = f"A cell is zero, so the estimate is {'infinite' if estimate else 'zero'}.{fix}"
        elif method == "Wald" and not self.cells.all():
            note = "A cell is zero, so Wald limits are unreliable."
        meaning = Meaning("contrast", (Change(self.exposure or "", *self.groups),))
        interval, n = interval_name(level, method), int(self.cells.sum())
        return Estimate(
            measure,
            estimate,
            low,
            high,
            p_value,
            interval,
            meaning.label(),
            self.event,
            n,
            note,
            meaning,
        )

    def _footnote(self) -> str:
        return f"\nRows dropped as incomplete: {self.dropped:,}" if self.dropped else ""

    def __repr__(self) -> str:
        return self.to_frame().to_string(float_format="{:.4g}".format) + self._footnote()

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(float_format="{:.4g}".format, border=0) + self._footnote()


def two_by_two(
    data: pd.DataFrame,
    *,
    exposure: str,
    exposed: Any,
    outcome: str,
    trials: str | None = None,
    event: Any = None,
    counts: bool = False,
    unexposed: Any = None,
) -> TwoByTwo:
    """Count a table from a frame of people, or of groups if `trials` names their totals.

    Parameters
    ----------
    exposure, exposed : the column that forms the groups, and its level in the top row.
    outcome, trials, event, counts : as in `fit`.
    unexposed : the level to compare with, needed when there are more than two.
    """
    cells, _, groups, source = count_cells(
        data, exposure, exposed, unexposed, outcome, trials, event, counts, []
    )
    (a, b), (c, d) = cells[0]
    event = describe_event(outcome, source.event)
    return TwoByTwo(
        (a, a + b),
        (c, c + d),
        exposure=exposure,
        groups=groups,
        event=event,
        dropped=source.dropped,
    )
