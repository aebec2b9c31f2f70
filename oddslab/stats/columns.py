"""Read a data frame's columns, of any dtype, as numbers, groups or counts of an event."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types


def show(value: Any) -> str:
    """A value as it reads in a label: 2 for 2.0, and text without quotes."""
    if isinstance(value, pd.Interval):
        return _band(value)
    if not isinstance(value, float | np.floating):
        return str(value)
    typed = f"{value:.10g}"
    # One that ten figures don't settle, such as a mean, was calculated and needs fewer.
    return typed if float(typed) == value else f"{float(f'{value:.6g}'):.10g}"


def _band(band: pd.Interval) -> str:
    """A band made by ``pd.cut``, as "20 to <30" or ">40"."""
    low, high, from_low = band.left, band.right, band.closed_left
    if not isinstance(low, int | float | np.number):
        return str(band)
    if low == -np.inf:
        return f"{'≤' if band.closed_right else '<'}{show(high)}"
    if high == np.inf:
        return f"{'≥' if from_low else '>'}{show(low)}"
    # To take in its lowest value, pandas starts a band 0.001 early.
    if not from_low and round(float(low) * 1000, 6) % 100 == 99:
        low, from_low = low + 0.001, True
    low, high = (show(round(float(end), 10)) for end in (low, high))
    return f"{'' if from_low else '>'}{low} to {'' if band.closed_right else '<'}{high}"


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
        kind = f"{type(data).__module__.partition('.')[0]}.{type(data).__name__}"
        fix = " Convert it with .to_pandas()." * kind.startswith(("polars", "pyarrow"))
        raise TypeError(
            f"The data must be a pandas DataFrame, but got {kind.removeprefix('builtins.')}.{fix}"
        )


def column_of(data: Any, name: str) -> pd.Series:
    """The one column that has this name."""
    if name not in data:
        raise ValueError(f"The data have no column {name!r}. {suggestion(name, data)}")
    column = data[name]
    if column.ndim > 1:
        raise ValueError(f"The data have {column.shape[1]} columns named {name!r}. Keep one.")
    return column


def is_blank(value: Any) -> bool:
    return isinstance(value, str) and not value.strip()


def is_missing(column: pd.Series) -> np.ndarray:
    """Where a column has no value. Blank text is how Stata and spreadsheets write that."""
    if column.dtype.kind == "f":
        # Arrow and masked floats can hold a NaN that isna() does not report.
        return np.isnan(column.to_numpy(float, na_value=np.nan))
    if column.dtype.kind in "iub":
        return np.asarray(pd.isna(column.array))
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, distinct = column.array.codes, column.dtype.categories
    else:
        codes, distinct = pd.factorize(column)
    return np.array([*map(is_blank, distinct.tolist()), True])[codes]


def complete_rows(data: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """A copy of the rows that have a value in every named column."""
    return usable_rows(data, names)[0]


def usable_rows(
    data: pd.DataFrame,
    names: Sequence[str],
    trials: str | None = None,
    gaps: Mapping[str, np.ndarray] | None = None,
) -> tuple[pd.DataFrame, int]:
    """A copy of the complete rows, and the number of incomplete rows that stood for someone.

    A row is incomplete if it lacks a named column, or if `gaps` marks it for some expression.
    """
    require_frame(data)
    names = [*names, *([trials] if trials else [])]
    gaps = {name: is_missing(column_of(data, name)) for name in names} | dict(gaps or {})
    incomplete = np.any(list(gaps.values()), axis=0)
    if not incomplete.any() and len(data):
        return data.copy(), 0
    if incomplete.all():
        present = ", ".join(f"{name} has {(~lost).sum()}" for name, lost in gaps.items())
        raise ValueError(
            f"No row has a value in every column used. Of {len(data)} rows, {present}."
        )
    empty = data[trials][incomplete].isin([0]).sum() if trials else 0
    return data[~incomplete].copy(), int(incomplete.sum() - empty)


def holds_numbers(column: pd.Series) -> bool:
    numeric = ("integer", "floating", "mixed-integer-float", "decimal")
    return types.infer_dtype(column) in numeric


def narrow_type(column: pd.Series | pd.Index) -> np.dtype | None:
    """The column's type if it holds floats with fewer figures than Python's, as Stata's do."""
    dtype = getattr(column.dtype, "numpy_dtype", column.dtype)
    return dtype if dtype.kind == "f" and dtype.itemsize < 8 else None


def as_typed(numbers: np.ndarray, narrow: np.dtype) -> np.ndarray:
    """The short decimals that narrow floats stand for: 5.7 for 5.699999809."""
    typed = numbers
    with np.errstate(all="ignore"):
        size = np.floor(np.log10(np.abs(numbers)))
        for figures in np.finfo(narrow).precision + np.array([1, 0]):
            power = 10.0 ** (figures - 1 - size).clip(0)
            rounded = np.round(numbers * power) / power
            typed = np.where(rounded.astype(narrow) == numbers, rounded, typed)
    return typed


def as_groups(column: pd.Series) -> pd.Categorical:
    """The column as a Categorical of the levels that occur, in their own or sorted order."""
    narrow = narrow_type(column)
    if isinstance(column.dtype, pd.ArrowDtype):
        column = column.astype(object)
    groups = column.array if column.dtype == "category" else pd.Categorical(column.array)
    levels = groups.categories.tolist()
    if narrow := narrow or narrow_type(groups.categories):
        levels = as_typed(np.array(levels, float), narrow).tolist()
    counts = np.bincount(groups.codes.astype(int) + 1, minlength=len(levels) + 1)[1:]
    kept = [i for i, level in enumerate(levels) if counts[i] and not is_blank(level)]
    codes = np.full(len(levels) + 1, -1)
    codes[kept] = range(len(kept))
    dtype = pd.CategoricalDtype(pd.Index([levels[i] for i in kept], dtype=object))
    return pd.Categorical.from_codes(codes[groups.codes], dtype=dtype, validate=False)


def with_first(groups: pd.Categorical, level: Any) -> pd.Categorical:
    """The same groups, with `level` as the first if it is one of them."""
    levels = sorted(groups.categories, key=lambda each: each != level)
    return groups.reorder_categories(pd.Index(levels, dtype=object))


def require_distinct(levels: Iterable[Any], column: pd.Series) -> None:
    """Refuse two levels that are one word typed in two ways."""
    seen: dict[str, Any] = {}
    for level in levels:
        text = " ".join(str(level).split())
        # Case can be the whole difference between short codes, such as the genotypes AA and Aa.
        by_case = len(text) <= 2 or column.dtype == "category"
        other = seen.setdefault(text if by_case else text.casefold(), level)
        if other is not level:
            spaces = text == " ".join(str(other).split())
            fix = ".str.split().str.join(' ')" if spaces else ".str.lower()"
            raise ValueError(
                f"{column.name} holds both {listing([other])} and {listing([level])}, which look "
                f"like one group. Join them with data[{column.name!r}].astype('string'){fix}."
                + " If they really differ, make the column a Categorical."
                * (not spaces)
            )


def find_level(value: Any, levels: Sequence[Any], name: str) -> Any:
    """The level that equals `value`. A band made by ``pd.cut`` can be named by its text."""
    for level in levels:
        if level == value or (
            isinstance(level, pd.Interval) and value in (str(level), show(level))
        ):
            return level
    raise ValueError(
        f"{name} is never {listing([value])} in the rows used. {suggestion(value, levels)}"
    )


def as_numbers(column: pd.Series) -> np.ndarray:
    # Small integer types overflow when squared.
    numbers = column.to_numpy(float, na_value=np.nan)
    if np.isinf(numbers).any():
        raise ValueError(
            f"{column.name} is infinite in {np.isinf(numbers).sum()} rows. "
            "Correct those values, or set them to NaN to leave the rows out."
        )
    narrow = narrow_type(column)
    return as_typed(numbers, narrow) if narrow else numbers


def as_predictor(column: pd.Series) -> np.ndarray | pd.Categorical:
    """Numbers as floats and labels as groups, refusing a column that could be either."""
    if holds_numbers(column):
        return as_numbers(column)
    if column.dtype == object and holds_numbers(present := column.mask(is_missing(column))):
        return as_numbers(present)
    name = column.name
    if types.infer_dtype(column).startswith(("date", "time", "period", "complex")):
        raise ValueError(
            f"{name} holds values such as {column.iloc[0]}. Turn it into a plain number, "
            f"such as years since the start, or write C({name}) to compare its values as groups."
        )
    groups = as_groups(column)
    if column.dtype != "category" and re.search(r"\d", "".join(map(str, groups.categories))):
        text = groups.categories.astype(str).str.replace(",", ".")
        numeric = pd.notna(pd.to_numeric(text, errors="coerce"))
        if numeric.all() or (numeric.sum() > 5 and numeric.mean() > 0.7):
            examples = [*groups.categories[~numeric][:2], *groups.categories[numeric][:3]]
            raise ValueError(
                f"{name} holds numbers stored as text ({listing(examples)}). Convert it with "
                f"pd.to_numeric, or write C({name}) if the values are labels for groups."
            )
    return groups
