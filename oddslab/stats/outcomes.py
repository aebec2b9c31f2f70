"""Read an outcome, however it is coded, as events out of totals."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import patsy

from oddslab.stats.columns import (
    as_groups,
    as_numbers,
    as_predictor,
    find_level,
    holds_numbers,
    listing,
    show,
)
from oddslab.stats.formula import Factor

_YES_AND_NO = {"yes": "no", "y": "n", "true": "false", "1": "0"}


def observe(response: Factor, rows: pd.DataFrame, names: Mapping[str, Any]) -> pd.Series:
    """The formula's left-hand side in each row: a column, or an expression like ``I(x > 5)``."""
    if response.is_column or response.is_grouped_column:
        return rows[response.variables[0]]
    values = {name: pd.Series(as_predictor(rows[name])) for name in response.variables}
    state: dict[str, Any] = {}
    response.memorize_passes_needed(state, patsy.EvalEnvironment([names]))
    observed = pd.Series(response.eval(state, values))
    if observed.isna().any():
        raise ValueError(f"The outcome {response.code} is undefined in some rows. Drop them first.")
    return observed


def require_both_outcomes(outcome: str, events: np.ndarray, totals: np.ndarray) -> None:
    if events.sum() in (0, totals.sum()):
        raise ValueError(
            f"{'Everyone' if events.any() else 'No one'} in the {len(events)} rows used has the "
            f"event ({outcome}). A model needs people with it and people without it."
        )


def is_yes(level: Any) -> bool:
    return show(level).strip().casefold() in _YES_AND_NO


def count_events(
    rows: pd.DataFrame, outcome: pd.Series, trials: str | None, event: Any
) -> tuple[np.ndarray, np.ndarray, Any]:
    """Each row's events and total, and the level counted as the event (None for counts)."""
    if trials is None:
        groups = as_groups(outcome)
        event = _event_level(str(outcome.name), list(groups.categories), event)
        return np.asarray(groups == event, dtype=float), np.ones(len(outcome)), event
    totals = _counts(rows[trials])
    if event is not None or _holds_answers(outcome):
        events, _, event = count_events(rows, outcome, None, event)
        return events * totals, totals, event
    events = _counts(outcome)
    if (events > totals).any():
        row = np.argmax(events > totals)
        raise ValueError(
            f"{outcome.name} is {events[row]:g} where {trials} is only {totals[row]:g}. "
            "trials= must name the total: those with the event plus those without."
        )
    if set(events) == {0, 1} and totals[events == 1].max() > 1:
        _refuse_frequency_table(rows.drop(columns=trials), str(outcome.name), trials)
    return events, totals, None


def _holds_answers(outcome: pd.Series) -> bool:
    """Whether the outcome is yes/no or True/False, which unlike 0/1 cannot be counts."""
    words = {word for pair in _YES_AND_NO.items() for word in pair if word.isalpha()}
    return all(show(level).strip().casefold() in words for level in outcome.unique())


def _refuse_frequency_table(rows: pd.DataFrame, outcome: str, trials: str) -> None:
    """Rows that pair up as 0 and 1 are the cells of a table, not counts of at most one event."""
    others = rows.drop(columns=outcome, errors="ignore").astype(str)
    # A column of percentages would hide the pairs.
    others = others.loc[:, others.nunique() < len(rows)]
    paired = others.duplicated(keep=False).sum() if others.size and outcome in rows else 0
    if paired >= max(4, len(rows) / 2) and not others.assign(_=rows[outcome]).duplicated().any():
        raise ValueError(
            f"{outcome} is only ever 0 or 1, in pairs of rows that are otherwise alike. "
            f"If {trials} counts the people with that outcome, add event=1. "
            f"If {outcome} really counts events, add up each pair of rows."
        )


def _event_level(name: str, levels: list[Any], event: Any) -> Any:
    if len(levels) > 2:
        raise ValueError(
            f"The outcome {name} must have two values, but has {len(levels)}: {listing(levels)}. "
            "Set any missing-value code to NaN. For counts of events, name the column of totals "
            "with trials=; for proportions, turn them into counts first."
        )
    if event is not None:
        return find_level(event, levels, name)
    words = {show(level).strip().casefold(): level for level in levels}
    for yes, no in _YES_AND_NO.items():
        if len(words) == len(levels) and set(words) <= {yes, no}:
            return words.get(yes, yes)
    fix = f"Say which is the event, as in event={listing(levels[-1:])}."
    if not isinstance(levels[0], str):
        fix = "If they count events, name the totals with trials=. If they are codes, give event=."
    raise ValueError(f"The outcome {name} has the values {listing(levels)}. {fix}")


def _counts(column: pd.Series) -> np.ndarray:
    if not holds_numbers(column):
        raise ValueError(
            f"With trials=, {column.name} must hold counts, but it holds "
            f"{listing(column.unique(), 3)}. If each row stands for several people with the same "
            "outcome, also say which outcome is the event, with event=."
        )
    numbers = as_numbers(column)
    wrong = numbers[(numbers < 0) | (np.abs(numbers - numbers.round()) > 1e-6)]
    if wrong.size:
        raise ValueError(
            f"{column.name} must hold counts, but one value is {wrong[0]:g}. "
            "If it is a proportion, multiply it by the total and round."
        )
    return numbers.round()


def describe_event(outcome: str, event: Any) -> str:
    """The event in words: "low = 1", or "deaths" for a column of counts."""
    return outcome if event is None else f"{outcome} = {show(event)}"
