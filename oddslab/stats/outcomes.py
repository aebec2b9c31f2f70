"""Read an outcome, however it is coded, as events out of totals."""

from typing import Any

import numpy as np
import pandas as pd

from oddslab.stats.columns import (
    as_groups,
    as_numbers,
    as_predictor,
    find_level,
    holds_numbers,
    listing,
    show,
)
from oddslab.stats.factors import Factor

_YES_AND_NO = {"yes": "no", "y": "n", "true": "false", "1": "0"}


def observe(response: Factor, rows: pd.DataFrame) -> pd.Series:
    """The formula's left-hand side in each row: a column, or an expression like ``I(x > 5)``."""
    if response.is_column or response.is_grouped_column:
        return rows[response.variables[0]]
    values = {name: pd.Series(as_predictor(rows[name])) for name in response.variables}
    observed = pd.Series(response.run(response.tree, values), name=response.code)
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
    rows: pd.DataFrame, outcome: pd.Series, trials: str | None, event: Any, counts: bool = False
) -> tuple[np.ndarray, np.ndarray, Any]:
    """Each row's events and total, and the level counted as the event (None for counts)."""
    if counts and (trials is None or event is not None):
        raise ValueError(
            f"counts=True says that {outcome.name} counts events. It needs the column of totals "
            "in trials=, and no event=."
        )
    if trials is None:
        groups = as_groups(outcome)
        levels = groups.categories.tolist()
        event = _event_level(str(outcome.name), levels, event)
        has_it = np.array([level == event for level in levels], dtype=float)
        return has_it[groups.codes], np.ones(len(outcome)), event
    totals = _counts(rows[trials])
    if not totals.any():
        raise ValueError(f"{trials} is 0 in every row used, so there is no one to count.")
    if event is not None or (not counts and _holds_answers(outcome[totals > 0])):
        # A cell that holds no one may have any label.
        events, _, event = count_events(rows, outcome[totals > 0], None, event)
        with_event = np.zeros(len(totals))
        with_event[totals > 0] = events
        return with_event * totals, totals, event
    events = _counts(outcome)
    if not counts:
        _refuse_label_or_count(str(outcome.name), events, trials, totals)
    if (events > totals).any():
        row = np.argmax(events > totals)
        raise ValueError(
            f"{outcome.name} is {events[row]:g} where {trials} is only {totals[row]:g}. "
            "trials= must name the total: those with the event plus those without."
        )
    return events, totals, None


def _holds_answers(outcome: pd.Series) -> bool:
    """Whether the outcome is yes/no or True/False, which unlike 0/1 cannot be counts."""
    words = {word for pair in _YES_AND_NO.items() for word in pair if word.isalpha()}
    return all(show(level).strip().casefold() in words for level in outcome.unique())


def _refuse_label_or_count(name: str, values: np.ndarray, trials: str, totals: np.ndarray) -> None:
    """Two one-digit codes, perhaps with a 9 for "unknown", may label a table's cells or may count
    a rare event."""
    codes = np.unique(values).tolist()
    # A row of one person reads the same either way, and a table repeats its codes.
    ambiguous = totals[values == 1].max() > 1 if codes == [0, 1] else len(values) > len(codes)
    if ambiguous and len(codes) > 1 and codes[1] < 10 and codes[2:] in ([], [9], [99]):
        listed = " or ".join(f"{code:g}" for code in codes)
        raise ValueError(
            f"{name} is only ever {listed}, so it could be a label or a count. If {trials} counts "
            f"the people who have that outcome, add event={codes[0] or codes[1]:g} (or whichever "
            f"code is the event). If {name} counts the events among them, add counts=True."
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


def describe_event(outcome: str, event: Any, non_events: str | None = None) -> str:
    """The event in words: "low = 1", or "deaths" for a column of counts."""
    if non_events:
        return f"{outcome} (with {non_events} counting those without it)"
    return outcome if event is None else f"{outcome} = {show(event)}"
