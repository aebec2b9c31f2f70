"""Turn whatever a learner typed into plain data, knowing only the form that is wanted.

Plain data reads back as itself, so the grader uses this on what a student's process reports too.
"""

import difflib
import math
import numbers
import re
import reprlib
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from oddslab.stats.comparison import LikelihoodRatioTest
from oddslab.stats.estimates import Estimate
from oddslab.stats.tables import TwoByTwo

P_VALUE = "p-value"
# How many numbers, P_VALUE, the options to choose from, or a form for each slot of a sentence.
Form: TypeAlias = int | str | list[str] | dict[str, "Form"]

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?"
# What one number, or two, are called in a result.
_PARTS_OF_A_RESULT: dict[int, list[tuple[str, ...]]] = {
    1: [("estimate",)],
    2: [("lower", "upper"), ("low", "high"), ("conf_low", "conf_high")],
}
# An option is known by its other words, with or without one of these at its start.
_SMALL_WORDS = re.compile(r"^(?:with|the|an?|at|for) (?=.)")


class NotAttemptedError(Exception):
    pass


class WrongFormError(Exception):
    """The message tells the learner what was seen and what is wanted."""


def read_answer(value: object, form: Form) -> Any:
    """A list of floats, an option, text such as "37.5%" or "<0.001", or a dict of those."""
    if value is ...:
        raise NotAttemptedError
    if value is None:
        raise WrongFormError(
            "The answer is `None`. Assign the value itself, not the result of `print(...)`."
        )
    if form == 1 and isinstance(value, str) and re.fullmatch(f"{_NUMBER}%", _squeeze(value)):
        # Only the question knows whether it wants 37.5 or 0.375.
        return f"{_read_numbers(_squeeze(value)[:-1], 1)[0]!r}%"
    if isinstance(form, int):
        return _read_numbers(value, form)
    if isinstance(form, str):
        return _read_p_value(value)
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
    items = [_from_text(item) for item in _flatten(_from_result(value, count))]
    if items and all(item is ... for item in items):
        raise NotAttemptedError
    for item in items:
        if isinstance(item, str):
            raise WrongFormError(
                f"I need {wanted}, but {_quote(item)} is text. "
                "Write a number without quotes or units, and with a point for decimals."
            )
        if item is ...:
            raise WrongFormError(f"I need {wanted}, and a `...` is still there.")
        if isinstance(item, bool | np.bool_) or not isinstance(item, numbers.Real | Decimal):
            raise WrongFormError(f"I need {wanted}, but found a `{type(item).__name__}`.")
    if len(items) != count:
        advice = ""
        if count == 1 and isinstance(value, tuple):
            advice = " A comma separates values in Python: write 1250.5, not 1,250.5 or 1250,5."
        elif count == 1 and len(items) > 20:
            advice = " If these are one for each person, you may have left out `.mean()`."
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
            "the log or square root of a negative number, or a filter that matched no rows. "
            "Check the brackets too, and that each power is written `**`, and not `^`."
        )
    return floats


def _read_p_value(value: object) -> list[float] | str:
    if isinstance(value, str) and (bound := re.fullmatch(f"p?<=?({_NUMBER})", _squeeze(value))):
        return f"<{float(bound[1]):g}"
    if isinstance(value, pd.DataFrame | pd.Series) and "p_value" in value:
        value = _comparisons(value)["p_value"]
    return _read_numbers(getattr(value, "p_value", value), 1)


def _from_result(value: Any, count: int) -> object:
    """The estimate or the limits, from one of the course's own results or from named limits."""
    if isinstance(value, LikelihoodRatioTest) and count == 1:
        return value.statistic
    if isinstance(value, Estimate):
        value = vars(value)
    keys: Any = value.keys() if isinstance(value, Mapping | pd.Series | pd.DataFrame) else ()
    labels = {str(label).casefold(): label for label in keys}
    for names in _PARTS_OF_A_RESULT.get(count, []):
        if all(name in labels for name in names):
            return [_comparisons(value)[labels[name]] for name in names]
    return value


def _comparisons(result: Any) -> Any:
    """A result without its reference rows, so long as that leaves only one comparison."""
    if not isinstance(result, pd.DataFrame) or len(result) == 1:
        return result
    rows = result.dropna(subset=["conf_low"]) if "conf_low" in result else result
    if len(rows) != 1:
        raise WrongFormError(
            f"This table has {len(rows)} results, and I need one. Display it, and find the number "
            "at the left of the row that the question asks for. For row 2, write `table.loc[2]`."
        )
    return rows


def _from_text(item: Any) -> Any:
    """The number that text such as "7" or "37.5%" stands for. Anything else is left as it is."""
    if isinstance(item, str) and (found := re.fullmatch(f"({_NUMBER})(%?)", _squeeze(item))):
        return Decimal(found[1]) / (100 if found[2] else 1)
    return ... if isinstance(item, str) and not item.strip() else item


def _squeeze(text: str) -> str:
    return re.sub(r"\s*([<=%])\s*", r"\1", text.strip()).casefold().replace("−", "-")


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
    for shorten in (str, _simplify, lambda text: _SMALL_WORDS.sub("", _simplify(text))):
        if len(found := [each for each in options if shorten(each) == shorten(value)]) == 1:
            return found[0]
    close = difflib.get_close_matches(value[:200].casefold(), options, n=1, cutoff=0.8)
    guess = f' Did you mean `"{close[0]}"`?' if close else ""
    raise WrongFormError(f"{_quote(value)} is not one of the choices: {listed}.{guess}")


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
            raise WrongFormError(f"In **{slot}**: {error}") from None
    if empty and not filled and set(value) <= set(forms):
        raise NotAttemptedError
    for name in value if empty else ():
        if name not in forms:
            close = difflib.get_close_matches(str(name)[:200].casefold(), empty, n=1, cutoff=0)
            raise WrongFormError(
                f'Nothing in this sentence is called {_quote(name)}. Write `"{close[0]}"`.'
            )
    if empty:
        raise WrongFormError(f"These are still empty: {', '.join(empty)}.")
    return filled


def _simplify(text: str) -> str:
    """Without case, spacing, outer brackets, or hyphens between letters. A minus sign stays."""
    text = re.sub(r"(?<=[^\W\d])-(?=[^\W\d])", " ", text.casefold().replace("−", "-"))
    return " ".join(text.split()).lstrip("(").rstrip(").")


def _quote(text: str) -> str:
    return "`" + reprlib.repr(str(text)).replace("`", "'") + "`"
