"""Read a data frame's columns, of any dtype, as numbers, groups or counts of an event."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

_YES_AND_NO = ({"yes": "no", "y": "n", "true": "false", "1": "0"}).items()


def show(value: Any) -> str:
    """A value as it reads in a label: 2 for 2.0, and text without quotes."""
    return f"{value:.10g}" if isinstance(value, float | np.floating) else str(value)


def listing(values: Iterable[Any], limit: int = 8) -> str:
    """Values as they would be typed, for a message."""
    shown = [repr(str(value)) if isinstance(value, str) else show(value) for value in values]
    return ", ".join(shown[:limit]) + (", …" if len(shown) > limit else "")


def suggestion(name: Any, choices: Iterable[Any]) -> str:
    """The sentence that follows "there is no such name"."""
    by_text = {str(choice).casefold(): choice for choice in choices}
    close = get_close_matches(str(name).casefold(), by_text, n=1, cutoff=0.75)
    if close:
        return f"Did you mean {listing([by_text[close[0]]])}?"
    return f"Choose from {listing(by_text.values(), 20)}." if by_text else ""


def require_frame(data: Any) -> None:
    if not isinstance(data, pd.DataFrame):
        raise TypeError(f"The data must be a pandas DataFrame, but got {type(data).__name__}.")


def complete_rows(data: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """A copy of the rows that have a value in every named column."""
    require_frame(data)
    keep = np.ones(len(data), dtype=bool)
    for name in names:
        if name not in data.columns:
            raise ValueError(f"The data have no column {name!r}. {suggestion(name, data.columns)}")
        column = data[name]
        if column.ndim > 1:
            raise ValueError(f"The data have {column.shape[1]} columns named {name!r}. Keep one.")
        # Arrow and masked floats can hold a NaN that isna() does not report.
        keep &= pd.notna(
            column.astype(float) if types.is_float_dtype(column) else column
        ).to_numpy()
    if not keep.any():
        present = ", ".join(f"{name} has {data[name].count()}" for name in names)
        raise ValueError(
            f"No row has a value in every column used. Of {len(data)} rows, {present}."
        )
    return data.copy() if keep.all() else data[keep].copy()


def holds_numbers(column: pd.Series) -> bool:
    numeric = ("integer", "floating", "mixed-integer-float", "decimal")
    return types.infer_dtype(column) in numeric


def as_groups(column: pd.Series) -> pd.Categorical:
    """The column as a Categorical of the levels that occur, in their own or sorted order."""
    if isinstance(column.dtype, pd.ArrowDtype):
        column = column.astype(object)
    groups = pd.Categorical(column).remove_unused_categories()
    return pd.Categorical.from_codes(
        groups.codes, pd.Index(groups.categories.tolist(), dtype=object)
    )


def find_level(value: Any, levels: Sequence[Any], name: str) -> Any:
    """The level that equals `value`. A band made by ``pd.cut`` can be named by its text."""
    for level in levels:
        if level == value or (isinstance(level, pd.Interval) and str(level) == value):
            return level
    raise ValueError(
        f"{name} is never {listing([value])} in the rows used. {suggestion(value, levels)}"
    )


def as_numbers(column: pd.Series) -> np.ndarray:
    # Small integer types overflow when squared.
    numbers = column.to_numpy(dtype=float)
    if np.isinf(numbers).any():
        raise ValueError(
            f"{column.name} is infinite in {np.isinf(numbers).sum()} rows. "
            "Correct those values, or set them to NaN to leave the rows out."
        )
    return numbers


def as_predictor(column: pd.Series) -> np.ndarray | pd.Categorical:
    """Numbers as floats and labels as groups, refusing a column that could be either."""
    if holds_numbers(column):
        return as_numbers(column)
    name = column.name
    if types.infer_dtype(column).startswith(("date", "time", "period", "complex")):
        raise ValueError(
            f"{name} holds values such as {column.iloc[0]}. Turn it into a plain number, "
            f"such as years since the start, or write C({name}) to compare its values as groups."
        )
    groups = as_groups(column)
    if not isinstance(column.dtype, pd.CategoricalDtype):
        text = groups.categories.astype(str).str.replace(",", ".")
        numeric = pd.notna(pd.to_numeric(text, errors="coerce"))
        if numeric.all() or (numeric.sum() > 5 and numeric.mean() > 0.7):
            examples = [*groups.categories[~numeric][:2], *groups.categories[numeric][:3]]
            raise ValueError(
                f"{name} holds numbers stored as text ({listing(examples)}). Convert it with "
                f"pd.to_numeric, or write C({name}) if the values are labels for groups."
            )
    return groups


def is_yes(level: Any) -> bool:
    return any(show(level).strip().casefold() == yes for yes, _ in _YES_AND_NO)


def count_events(
    outcome: pd.Series, trials: pd.Series | None, event: Any
) -> tuple[np.ndarray, np.ndarray, Any]:
    """Each row's events and total, and the level counted as the event (None for counts)."""
    if trials is None:
        groups = as_groups(outcome)
        event = _event_level(str(outcome.name), list(groups.categories), event)
        return np.asarray(groups == event, dtype=float), np.ones(len(outcome)), event
    totals = _counts(trials)
    if event is not None:
        events, _, event = count_events(outcome, None, event)
        return events * totals, totals, event
    events = _counts(outcome)
    if (events > totals).any():
        row = np.argmax(events > totals)
        raise ValueError(
            f"{outcome.name} is {events[row]:g} where {trials.name} is only {totals[row]:g}. "
            "trials= must name the total: those with the event plus those without."
        )
    return events, totals, None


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
    for yes, no in _YES_AND_NO:
        if len(words) == len(levels) and set(words) <= {yes, no}:
            return words.get(yes, yes)
    raise ValueError(
        f"The outcome {name} has the values {listing(levels)}. Say which is the event, "
        f"as in event={listing(levels[-1:])}."
    )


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
