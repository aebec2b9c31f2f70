"""Turn whatever a learner typed into plain data, knowing only the form that is wanted.

Plain data reads back as itself, so the grader uses this on what a student's process reports too.
"""

import math
import numbers
import reprlib
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from oddslab.stats.tables import TwoByTwo

# How many numbers, the options to choose from, or a form for each slot of a sentence.
Form: TypeAlias = int | list[str] | dict[str, "Form"]


class NotAttemptedError(Exception):
    pass


class WrongFormError(Exception):
    """The message tells the learner what was seen and what is wanted."""


def read_answer(value: object, form: Form) -> Any:
    """A list of floats, an option, or a dict of those."""
    if value is ...:
        raise NotAttemptedError
    if value is None:
        raise WrongFormError(
            "The answer is `None`. Assign the value itself, not the result of `print(...)`."
        )
    if isinstance(form, int):
        return _read_numbers(value, form)
    if isinstance(form, list):
        return _read_option(value, form)
    return _read_slots(value, form)


def describe_answer(answer: Any) -> str:
    """Plain data from `read_answer`, as the learner would recognise it."""
    if isinstance(answer, dict):
        return "; ".join(f"{slot}: {describe_answer(part)}" for slot, part in answer.items())
    if isinstance(answer, list):
        return ", ".join(f"{number:.6g}" for number in answer)
    return str(answer)


def _read_numbers(value: object, count: int) -> list[float]:
    wanted = "one number" if count == 1 else f"{count} numbers"
    if isinstance(value, pd.DataFrame) and {"estimate", "conf_low"} <= set(value.columns):
        raise WrongFormError(
            f"I need {wanted}, but this is a table of results. Pick out the part that the "
            'question asks for, as in `table.loc[0, "estimate"]`.'
        )
    items = _flatten(value)
    if items and all(item is ... for item in items):
        raise NotAttemptedError
    for item in items:
        if isinstance(item, str):
            raise WrongFormError(
                f"I need {wanted}, but {_quote(item)} is text. "
                "Write numbers without quotes, units or a % sign."
            )
        if item is ...:
            raise WrongFormError(f"I need {wanted}, and a `...` is still there.")
        if isinstance(item, bool | np.bool_) or not isinstance(item, numbers.Real | Decimal):
            advice = " Its `.estimate` is a number." if hasattr(item, "estimate") else ""
            raise WrongFormError(f"I need {wanted}, but found a `{type(item).__name__}`.{advice}")
    if len(items) != count:
        advice = ""
        if count == 1 and isinstance(value, tuple):
            advice = " A comma separates values in Python: write 1250.5, not 1,250.5 or 1250,5."
        elif len(items) > count:
            advice = " Display your answer, and pick out the part that the question asks for."
        raise WrongFormError(f"I need {wanted}, but found {len(items):,}.{advice}")
    try:
        floats = [float(item) for item in items]
    except (OverflowError, ValueError):
        floats = [math.inf]
    if not all(map(math.isfinite, floats)):
        raise WrongFormError(
            "The answer is missing (`nan`) or infinite. Look for a division by zero, "
            "the log of a negative number, or a filter that matched no rows."
        )
    return floats


def _flatten(value: object, depth: int = 2) -> list[Any]:
    if isinstance(value, TwoByTwo):
        value = value.cells
    if isinstance(value, np.ndarray | pd.Series | pd.DataFrame | pd.Index):
        return list(np.asarray(value, dtype=object).ravel())
    if isinstance(value, list | tuple) and depth:
        return [item for part in value for item in _flatten(part, depth - 1)]
    return [value]


def _read_option(value: object, options: list[str]) -> str:
    listed = ", ".join(f'`"{option}"`' for option in options)
    if not isinstance(value, str):
        raise WrongFormError(f"I need one of {listed}, in quotes.")
    if not value.strip():
        raise NotAttemptedError
    for option in options:
        if _simplify(option) == _simplify(value):
            return option
    raise WrongFormError(f"{_quote(value)} is not one of the choices: {listed}.")


def _read_slots(value: object, forms: dict[str, Form]) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise WrongFormError(f"I need a dictionary with an entry for each of: {', '.join(forms)}.")
    filled, empty = {}, []
    for slot, form in forms.items():
        try:
            filled[slot] = read_answer(value.get(slot, ...), form)
        except NotAttemptedError:
            empty.append(slot)
        except WrongFormError as error:
            raise WrongFormError(f"In the **{slot}** slot: {error}") from None
    if empty and not filled and set(value) <= set(forms):
        raise NotAttemptedError
    if empty:
        raise WrongFormError(f"These slots are still empty: {', '.join(empty)}.")
    return filled


def _simplify(text: str) -> str:
    return " ".join(text.casefold().replace("-", " ").split()).strip("().")


def _quote(text: str) -> str:
    return "`" + reprlib.repr(str(text)).replace("`", "'") + "`"
