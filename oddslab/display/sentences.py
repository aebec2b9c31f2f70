"""Say in words what an odds ratio compares."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from oddslab.display.notes import event_in, note_of
from oddslab.display.results import as_results, is_result
from oddslab.display.wording import Labels, capital, limits, name_of, names_of, settings
from oddslab.stats.columns import show, suggestion
from oddslab.stats.meaning import Change, Meaning, amount
from oddslab.stats.odds_ratios import odds_ratios
from oddslab.stats.results import is_relabelled, meaning_of, source_of
from oddslab.stats.stratified import Request

_FROM_RISKS = ("RERI from risks", "difference of risk differences")


class Sentences(str):
    """Text that a notebook shows as it reads, without quotes."""

    def __repr__(self) -> str:
        return str(self)


def interpret(
    results: Any,
    row: int | str | None = None,
    *,
    per: Mapping[str, float] | None = None,
    at: Mapping[str, Any] | None = None,
    labels: Labels = None,
    units: Labels = None,
) -> Sentences:
    """A sentence for each result, with its event, groups, adjustment and interval.

    Parameters
    ----------
    results : a model; any rows from `odds_ratios`, `contrast`, `standardize` or
        `additive_interaction`; or a table's estimate.
    row : a variable's name, or one row's index label. The default is all but the reference rows.
    per, at : for a model, as in `odds_ratios`.
    labels : words for the outcome and the variables, as ``{"low": "low birth weight"}``.
    units : what a variable is measured in, as ``{"age": "years"}``.

    Returns
    -------
    A string with one result to a line. It describes an association, never a cause, and says when
    a value lies outside the data.
    """
    if is_result(results):
        frame = as_results(results, Request(per, at))
    else:
        frame = odds_ratios(results, per, at=at)
    rows = _chosen_rows(frame, row).iterrows()
    return Sentences("\n".join(_line(each, labels, units) for _, each in rows))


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


def _line(row: pd.Series, labels: Labels, units: Labels) -> str:
    meaning = meaning_of(row)
    if meaning is None or is_relabelled(row, meaning):
        raise ValueError(
            f"The row {row['comparison']!r} no longer says what it compares: it was relabelled, or "
            "has lost columns. Pass whole rows, as odds_ratios or contrast returned them."
        )
    outside = " or ".join(settings({name: value}, labels) for name, value in meaning.outside)
    sentences = [
        _sentence(row, meaning, labels, units),
        note_of(row, labels),
        outside and f"The data do not reach {outside}.",
    ]
    return " ".join(filter(None, sentences))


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


def _sentence(row: pd.Series, meaning: Meaning, labels: Labels, units: Labels) -> str:
    if meaning.kind == "reference":
        group = settings(meaning.a, labels)
        return (
            f"The reference group is {group}: its odds ratio is 1 by definition, with no interval."
        )
    source, event = source_of(row), event_in(row, labels) or "the event"
    context = ["within matched sets"] if source and source.matched else []
    context += [f"at {settings(meaning.at, labels)}"] if meaning.at else []
    if meaning.kind == "curve":
        name = name_of(meaning.variable, labels)
        claim = f"no single odds ratio describes {name}: it depends on which values are compared"
        return capital(", ".join([*context, claim])) + ". Choose two with contrast()."
    if meaning.kind == "standardized":
        opening, claim = _standardized(row, meaning, event, labels)
    elif meaning.kind == "additive":
        opening, claim = _additive(row, meaning, event, labels)
    else:
        opening, claim = _ratio(row, meaning, event, labels, units)
    if meaning.held and meaning.kind != "standardized" and row["measure"] not in _FROM_RISKS:
        context.append(f"holding {names_of(meaning.held, labels)} constant")
    return capital(", ".join(filter(None, [opening, *context, claim]))) + "."


def _ratio(
    row: pd.Series, meaning: Meaning, event: str, labels: Labels, units: Labels
) -> tuple[str, str]:
    measure, (*inner, outer) = row["measure"], meaning.changes
    opening, this, that = _sides(outer, labels, units)
    if inner and meaning.kind != "ratio":
        inner, this, that = [], *(f"for {settings(x, labels)}" for x in (meaning.a, meaning.b))
    steps = f" ({' by '.join(_step(part, labels, units) for part in inner)})" if inner else ""
    if np.isnan(row["estimate"]):
        against = f"{this} against {that.removeprefix('for ')}"
        return opening, f"the data give no {measure} for {event}{steps} {against}"
    size, interval = _size(row, points=measure == "risk difference")
    if inner:
        each = measure.removeprefix("ratio of ").replace("ratios", "ratio", 1)
        claim = f"{each} for {event}{steps} {this} is {size} times the {each} {that}"
    elif measure == "risk difference":
        claim = f"risk of {event} {this} minus the risk {that} is {size} percentage points"
    elif row["estimate"] in (0, np.inf):
        claim = f"{measure} for {event} ({row['comparison']}) is {size}"
    elif measure == "risk ratio":
        claim = f"risk of {event} {this} is {size} times the risk {that}"
    else:
        claim = f"odds of {event} {this} are {size} times the odds {that}"
    named = f"; this is a {measure}" if " odds ratio" in measure else ""
    return opening, f"the estimated {claim} {interval}{named}"


def _sides(change: Change, labels: Labels, units: Labels) -> tuple[str, str, str]:
    """Words that set up a comparison, then those for its top and for its bottom."""
    name = name_of(change.variable, labels) or "the predictor"
    if change.fold is not None:
        opening, rises = (
            f"comparing values of {name} in the ratio {change.fold:g} to 1",
            change.fold > 1,
        )
    elif change.per is not None:
        gap = amount(abs(change.per), change.variable, units)
        opening, rises = f"comparing values of {name} {gap} apart", change.per > 0
    else:
        this, that = (
            settings({change.variable: level}, labels) if change.variable else level
            for level in (change.level, change.reference)
        )
        return "", f"for {this}", f"for {that}"
    top, bottom = ("higher", "lower") if rises else ("lower", "higher")
    return opening, f"at the {top} value", f"at the {bottom}"


def _step(change: Change, labels: Labels, units: Labels) -> str:
    name = name_of(change.variable, labels)
    if change.fold is not None:
        return f"{name} multiplied by {change.fold:g}"
    if change.per is not None:
        return f"{change.label(units)} of {name}"
    return f"{name} = {show(change.level)} against {show(change.reference)}"


def _standardized(row: pd.Series, meaning: Meaning, event: str, labels: Labels) -> tuple[str, str]:
    measure = row["measure"]
    a, b = (f"with everyone at {settings(side, labels)}" for side in (meaning.a, meaning.b))
    size, interval = _size(row, points="ratio" not in measure)
    risk = f"the estimated risk of {event}"
    return _averaging(meaning.held, labels), {
        "risk": f"{risk} {a} is {size} {interval}",
        "reference risk": f"{risk} {b} is {size} {interval}",
        "risk difference": f"{risk} {a} minus the risk {b} is {size} percentage points {interval}",
        "risk ratio": f"{risk} {a} is {size} times the risk {b} {interval}",
        "marginal odds ratio": (
            f"the estimated odds of {event} {a} are {size} times the odds {b} {interval}; "
            "this is a marginal odds ratio"
        ),
    }[measure]


def _averaging(variables: Sequence[str], labels: Labels) -> str:
    return f"averaging over the sample's {names_of(variables, labels)}" if variables else ""


def _additive(row: pd.Series, meaning: Meaning, event: str, labels: Labels) -> tuple[str, str]:
    measure = row["measure"]
    size, interval = _size(row, points=measure == "difference of risk differences")
    both = (
        f"{event} for {settings(meaning.a, labels)} together, against "
        f"{settings(meaning.b, labels)},"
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
    opening = _averaging(meaning.held, labels) if measure in _FROM_RISKS else ""
    return opening, f"the estimated {claim} {interval}"
