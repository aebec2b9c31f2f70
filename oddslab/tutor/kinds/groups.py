"""A group of people, counted, and the ways of counting the wrong people."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from oddslab.stats.columns import complete_rows, find_level
from oddslab.stats.outcomes import count_events
from oddslab.tutor.working.steps import COMMON, FAR, PLAUSIBLE, RARE, Slip, Steps, Worked

# Often gives the same number as swapping the groups, which is the likelier slip.
OTHER_OUTCOME = Slip("outcome-reversed", cost=COMMON + 0.01, carried="outcome")
_TOTALS = Slip("cells-totals", (True, True), PLAUSIBLE, carried="totals")
_ONE_TOTAL = [Slip("cells-one-total", rows, RARE) for rows in ((True, False), (False, True))]
_TRANSPOSED = Slip("cells-transposed", cost=RARE, carried="transposed")


@dataclass(frozen=True)
class Group:
    """`events` of `total` people. One from `groups` also knows its label and its neighbours."""

    events: int
    total: int
    label: Any = field(default=None, compare=False, repr=False)
    family: "Groups | None" = field(default=None, compare=False, repr=False)

    @property
    def others(self) -> int:
        return self.total - self.events

    @property
    def risk(self) -> float:
        return Worked(lambda steps: read_group(steps, self)["p"])

    @property
    def odds(self) -> float:
        def method(steps: Steps) -> float:
            counts = read_group(steps, self)
            return counts["a"] / counts["b"]

        return Worked(method)


class Groups(dict[Any, Group]):
    """The groups of the column `by`. A misspelt label is answered with those that there are."""

    by: str

    def __missing__(self, level: Any) -> Group:
        return self[find_level(level, list(self), self.by)]

    def everyone(self) -> Group:
        return Group(sum(g.events for g in self.values()), sum(g.total for g in self.values()))


def groups(
    data: pd.DataFrame,
    by: str,
    *,
    outcome: str,
    trials: str | None = None,
    event: Any = None,
    counts: bool = False,
) -> dict[Any, Group]:
    """A Group for each value of `by`. The outcome is read as `ol.fit` reads it."""
    rows = complete_rows(data, [by, outcome, *([trials] if trials else [])])
    events, totals, _ = count_events(rows, rows[outcome], trials, event, counts)
    people = pd.DataFrame({"events": events, "total": totals}, index=rows.index)
    sums = people.groupby(rows[by], observed=True).sum()
    found = Groups()
    found.by = by
    found.update({level: Group(int(e), int(n), level, found) for level, e, n in sums.itertuples()})
    return found


def wrong_level(name: str, change: Any, variable: str, right: Any, used: Any, levels: int) -> Slip:
    """The slip of taking one level of a variable for another."""
    # With two levels, it is the same slip as coding the variable the other way round.
    carried = ("reversed", variable) if levels == 2 else ("level", variable, right, used)
    did = f"used `{variable}` = {used} in place of {right}"
    return Slip(name, change, COMMON, did, carried)


def swapped(change: Any, variable: str | None) -> Slip:
    return Slip("groups-swapped", change, COMMON, carried=("reversed", variable))


def read_group(steps: Steps, group: Group) -> dict[str, float]:
    """The counts `a` and `b`, with and without the outcome, and the risk `p`."""
    group = steps.choose(("group", group), lambda: _other_groups(group)) or group
    a, b = _cells(steps, group)
    if steps.choose("totals", lambda: [_TOTALS]):
        b += a
    return {"a": a, "b": b, "p": a / (a + b)}


def read_table(steps: Steps, first: Group, second: Group) -> dict[str, float]:
    """The cells `a`, `b`, `c` and `d`, the totals `m` and `n`, and the risks `p` and `q`."""
    steps.note("table", (first, second))
    used = steps.choose(("groups", first, second), lambda: _other_tables(steps, first, second))
    (a, b), (c, d) = (_cells(steps, group) for group in used or (first, second))
    top, bottom = steps.choose("totals", lambda: [_TOTALS, *_ONE_TOTAL]) or (False, False)
    b, d = b + a * top, d + c * bottom
    if steps.choose("transposed", lambda: [_TRANSPOSED]):
        b, c = c, b
    return table(a, b, c, d)


def table(a: float, b: float, c: float, d: float) -> dict[str, float]:
    m, n = a + b, c + d
    return {"a": a, "b": b, "c": c, "d": d, "m": m, "n": n, "p": a / m, "q": c / n}


def _cells(steps: Steps, group: Group) -> tuple[float, float]:
    a, b = steps.carry(float(group.events)), steps.carry(float(group.others))
    if steps.earlier and a + b and (risk := steps.carry(a / (a + b))) != a / (a + b):
        a, b = risk * (a + b), (1 - risk) * (a + b)
    return (b, a) if steps.choose("outcome", lambda: [OTHER_OUTCOME]) else (a, b)


def _other_groups(group: Group) -> Iterator[Slip]:
    if family := group.family:
        for label, other in family.items():
            if other is not group:
                yield wrong_level("other-group", other, family.by, group.label, label, len(family))
        everyone = family.everyone()
        yield Slip("risk-of-everyone", Group(group.events, everyone.total), PLAUSIBLE)
        yield Slip("risk-of-cases", Group(group.events, everyone.events), PLAUSIBLE)
        yield Slip("groups-pooled", everyone, RARE)


def _other_tables(steps: Steps, first: Group, second: Group) -> Iterator[Slip]:
    family = first.family
    yield swapped((second, first), family.by if family else None)
    if family:
        everyone = family.everyone()
        totals = {"risk-of-everyone": everyone.total, "risk-of-cases": everyone.events}
        for name, total in totals.items():
            yield Slip(name, (Group(first.events, total), Group(second.events, total)), RARE)
    if family and len(family) > 2:
        for label, other in family.items():
            if other is not first and other is not second:
                about = family.by, second.label, label, len(family)
                yield wrong_level("other-reference", (first, other), *about)
                about = family.by, first.label, label, len(family)
                yield wrong_level("other-group", (other, second), *about)
        rest = Group(everyone.events - first.events, everyone.total - first.total)
        yield Slip(
            "level-against-rest", (first, rest), RARE, "compared the group with everyone else"
        )
    for pair in steps.notebook.used("table"):
        if pair != (first, second):
            yield Slip("other-table", pair, RARE)
            for mixed in ((first, pair[1]), (pair[0], second)):
                yield Slip("other-table", mixed, FAR, "took one group from a different question")
