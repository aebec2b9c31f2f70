"""Say in words what an odds ratio compares."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from oddslab.display.results import as_results, event_in, outside_data, row_details
from oddslab.display.wording import Labels, amount, capital, limits, name_of, names_of, settings
from oddslab.stats.columns import show, suggestion

Details = Mapping[str, Any]


class Sentences(str):
    """Text that a notebook shows as it reads, without quotes."""

    def __repr__(self) -> str:
        return str(self)


def interpret(
    results: Any,
    row: int | str | None = None,
    *,
    per: Mapping[str, float] | None = None,
    labels: Labels = None,
    units: Labels = None,
) -> Sentences:
    """A sentence for each result, with its event, groups, adjustment and interval.

    Parameters
    ----------
    results : a model; any rows from `odds_ratios`, `contrast`, `standardize` or
        `additive_interaction`; or a table's estimate.
    row : a variable's name, or one row's index label. The default is all but the reference rows.
    per : for a model, as in `odds_ratios`.
    labels : words for the outcome and the variables, as ``{"low": "low birth weight"}``.
    units : what a variable is measured in, as ``{"age": "years"}``.

    Returns
    -------
    A string with one result to a line. It describes an association, never a cause, and says when
    a value lies outside the data.
    """
    frame = _chosen_rows(as_results(results, per), row)
    event = event_in(frame, labels) or "the event"
    if "note" in frame and not frame.attrs:
        return Sentences("\n".join(_plain(each, event) for _, each in frame.iterrows()))
    lines = []
    for _, each in frame.iterrows():
        line = _sentence(each, _details(frame, each), event, frame.attrs["strata"], labels, units)
        outside = [settings(value, labels) for value in outside_data(frame, each)]
        lines.append(line + (f" The data do not reach {' or '.join(outside)}." if outside else ""))
    return Sentences("\n".join(lines))


def _chosen_rows(frame: pd.DataFrame, row: int | str | None) -> pd.DataFrame:
    if row is not None:
        variables = list(frame.get("variable", []))
        if row in frame.index:
            return frame.loc[[row]]
        if row not in variables:
            choices = suggestion(row, variables) if isinstance(row, str) else ""
            raise ValueError(
                f"These results have no row {row!r}. {choices or suggestion('', frame.index)}"
            )
        frame = frame[frame["variable"] == row]
    estimated = frame[frame["measure"] != "reference"]
    return frame if estimated.empty else estimated


def _details(frame: pd.DataFrame, row: pd.Series) -> Details:
    if details := row_details(frame, row):
        return details
    raise ValueError(
        f"The row {row['comparison']!r} no longer says what it compares: it was relabelled, joined "
        "to other results or read from a file. Pass rows as odds_ratios or contrast returned them."
    )


def _size(row: pd.Series, points: bool = False) -> tuple[str, str]:
    """The estimate, and the bracket that gives its interval."""
    values = [row[name] * (100 if points else 1) for name in ("estimate", "conf_low", "conf_high")]
    estimate, low, high = limits(*values)
    sign = "%" if row["measure"] in ("risk", "reference risk") else ""
    percent, _, method = row["interval"].partition(" ")
    interval = f"{percent} confidence interval {low}{sign} to {high}{sign}, {method}"
    interval = "no confidence interval" if np.isnan(values).any() else interval
    count = f"; n = {int(row['n']):,}" if pd.notna(row.get("n")) else ""
    return estimate + sign, f"({interval}{count})"


def _sentence(
    row: pd.Series, details: Details, event: str, strata: str | None, labels: Labels, units: Labels
) -> str:
    kind = details["kind"]
    if kind == "reference":
        group = settings({details["variable"]: details["level"]}, labels)
        return (
            f"The reference group is {group}: its odds ratio is 1 by definition, with no interval."
        )
    if kind == "curve":
        return (
            f"No single odds ratio describes {name_of(details['variable'], labels)}: it depends on "
            "which values are compared. Choose two with contrast()."
        )
    context = ["within matched sets"] if strata else []
    if details["at"]:
        context.append(f"at {settings(details['at'], labels)}")
    if kind == "standardized":
        opening, claim = _standardized(row, details, event, labels)
    elif kind == "additive":
        opening, claim = _additive(row, details, event, labels)
    else:
        opening, claim = _ratio(row, details, event, labels, units)
    if details.get("held") and row["measure"] not in _FROM_RISKS:
        context.append(f"holding {names_of(details['held'], labels)} constant")
    return capital(", ".join(filter(None, [opening, *context, claim]))) + "."


def _ratio(
    row: pd.Series, details: Details, event: str, labels: Labels, units: Labels
) -> tuple[str, str]:
    *inner, outer = details.get("parts", [details])
    opening, this, that = _sides(outer, labels, units)
    size, interval = _size(row)
    if not inner:
        claim = f"odds of {event} {this} are {size} times the odds {that} {interval}"
        return opening, f"the estimated {claim}"
    measure = row["measure"].removeprefix("ratio of ").replace("ratios", "ratio", 1)
    steps = " by ".join(_step(part, labels, units) for part in inner)
    claim = f"{measure} for {event} ({steps}) {this} is {size} times the {measure} {that}"
    return opening, f"the estimated {claim} {interval}; this is a {row['measure']}"


def _sides(details: Details, labels: Labels, units: Labels) -> tuple[str, str, str]:
    """Words that set up a comparison, then those for its top and for its bottom."""
    if details["kind"] == "contrast":
        return "", f"for {settings(details['a'], labels)}", f"for {settings(details['b'], labels)}"
    name = name_of(details["variable"], labels)
    if details["kind"] == "level":
        return (
            "",
            f"for {name} = {show(details['level'])}",
            f"for {name} = {show(details['reference'])}",
        )
    per = details["per"]
    if details["kind"] == "fold":
        opening, rises = f"comparing values of {name} in the ratio {per:g} to 1", per > 1
    else:
        gap = amount(abs(per), details["variable"], units)
        opening, rises = f"comparing values of {name} {gap} apart", per > 0
    top, bottom = ("higher", "lower") if rises else ("lower", "higher")
    return opening, f"at the {top} value", f"at the {bottom}"


def _step(details: Details, labels: Labels, units: Labels) -> str:
    name = name_of(details["variable"], labels)
    if details["kind"] == "level":
        return f"{name} = {show(details['level'])} against {show(details['reference'])}"
    if details["kind"] == "fold":
        return f"{name} multiplied by {details['per']:g}"
    return f"per {amount(details['per'], details['variable'], units)} of {name}"


def _standardized(row: pd.Series, details: Details, event: str, labels: Labels) -> tuple[str, str]:
    measure = row["measure"]
    a, b = (f"with everyone at {settings(details[side], labels)}" for side in "ab")
    size, interval = _size(row, points="ratio" not in measure)
    risk = f"the estimated risk of {event}"
    return _averaging(details["averaged"], labels), {
        "risk": f"{risk} {a} is {size} {interval}",
        "reference risk": f"{risk} {b} is {size} {interval}",
        "risk difference": f"{risk} {a} minus the risk {b} is {size} percentage points {interval}",
        "risk ratio": f"{risk} {a} is {size} times the risk {b} {interval}",
        "marginal odds ratio": (
            f"the estimated odds of {event} {a} are {size} times the odds {b} {interval}; "
            "this is a marginal odds ratio"
        ),
    }[measure]


def _averaging(variables: list[str], labels: Labels) -> str:
    return f"averaging over the sample's {names_of(variables, labels)}" if variables else ""


_FROM_RISKS = ("RERI from risks", "difference of risk differences")


def _additive(row: pd.Series, details: Details, event: str, labels: Labels) -> tuple[str, str]:
    measure = row["measure"]
    size, interval = _size(row, points=measure == "difference of risk differences")
    both = (
        f"{event} for {settings(details['a'], labels)} together, against "
        f"{settings(details['b'], labels)},"
    )
    if measure == "ratio of odds ratios":
        claim = f"odds ratio for {both} is {size} times the product of the two separate odds ratios"
    elif measure == "difference of risk differences":
        claim = (
            f"risk difference in {both} minus the sum of the two separate risk differences "
            f"is {size} percentage points"
        )
    else:
        claim = f"relative excess risk due to interaction ({measure}) in {both} is {size}"
        interval += "; 0 would mean that the two separate excesses add"
        interval += ", and odds stand in for risks only if the event is rare" * ("odds" in measure)
    opening = _averaging(details["held"], labels) if measure in _FROM_RISKS else ""
    return opening, f"the estimated {claim} {interval}"


def _plain(row: pd.Series, event: str) -> str:
    """The sentence for an Estimate, which knows its comparison only as text."""
    measure, comparison = row["measure"], row["comparison"]
    size, interval = _size(row, points=measure == "risk difference")
    if comparison.count(" vs ") == 1:
        a, b = comparison.split(" vs ")
        exposure, named, a = a.partition(": ") if ": " in a else ("", "", a)
        this, that = (f"for {exposure} = {x}" if named else f"for {x}" for x in (a, b))
    elif comparison.startswith("per "):
        gap = comparison.removeprefix("per ")
        this = f"where the predictor is {gap.lstrip('-')} {'lower' if gap[0] == '-' else 'higher'}"
        that = "at its starting value"
    else:
        this, that = f"for the first group ({comparison})", "for the second"
    if measure == "risk difference":
        claim = f"risk of {event} {this} minus the risk {that} is {size} percentage points"
    elif measure == "risk ratio":
        claim = f"risk of {event} {this} is {size} times the risk {that}"
    else:
        claim = f"odds of {event} {this} are {size} times the odds {that}"
    if "ratio" in measure and row["estimate"] in (0, np.inf):
        claim = f"{measure} for {event} ({comparison}) is {size}"
    named = f"; this is a {measure}" if measure.endswith(" odds ratio") else ""
    return f"The estimated {claim} {interval}{named}. {row['note']}".strip()
