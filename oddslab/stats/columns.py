"""Read a data frame's columns, of any dtype, as numbers, groups or counts of an event."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types


def show(value: Any) -> str:
    """A value as it reads in a label: 2 for 2.0, and text without quotes."""
    if not isinstance(value, float | np.floating):
        return str(value)
    typed = f"{value:.10g}"
    # One that ten figures don't settle, such as a mean, was calculated and needs fewer.
    return typed if float(typed) == value else f"{float(f'{value:.6g}'):.10g}"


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


def require_variable(name: Any, variables: Sequence[str]) -> None:
    if name not in variables:
        raise ValueError(f"The model has no variable {name!r}. {suggestion(name, variables)}")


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
