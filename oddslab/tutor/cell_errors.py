"""Say in plain words, under Python's own message, why a cell failed and what to do."""

import difflib
import inspect
import re
import traceback
from collections.abc import Iterator, Mapping
from typing import Any

from IPython import get_ipython

from oddslab.tutor.answers import Form
from oddslab.tutor.cells import after_each_cell, answers_in, error_of
from oddslab.tutor.notices import AMBER, show

# The form of each answer that has been asked for in this kernel, by its variable's name.
_forms: dict[str, Form] = {}

# How the tutor is called, by the variable that a notebook holds it in.
_CALLS = {
    "lesson": "- For help with a task, give its number: `lesson.hint(5)` or `lesson.solution(5)`.\n"
    '- To check a task, give its name twice: `lesson.check("name", name)`.\n'
    "- To see how far you have got: `lesson.progress()`.",
    "problem": "- For your practice problem: `problem.check(answer)`, `problem.hint()` or "
    "`problem.solution()`.",
    "homework": '- To check the form of an answer: `homework.check("name", name)`. Homework has no '
    "hints or solutions, but the lessons do.",
}
_PRACTICE_CALL = (
    "- For a new practice problem: `problem = ol.practice()`. To choose its lesson, give a number "
    'or a topic in quotes: `problem = ol.practice(9)` or `problem = ol.practice("interaction")`.'
)
_CALLS_THE_TUTOR = re.compile(
    r"^\s*(?:\w+ *= *)?(?:(?:lesson|problem|homework)\.(?!data\b)"
    r"|(?:ol\.)?(?:hint|solution|check|practi[cs]e|progress|explore|course_map)s?\b *(?:[(\[]|$))",
    re.IGNORECASE,
)
_FUNCTIONS = {"ln": "log", **{name: name for name in ("exp", "log", "log2", "log10", "sqrt")}}
# Characters that come with text pasted from a page, and what to type in their place.
_PASTED = {
    **dict.fromkeys("−–—", "the keyboard's short minus sign, `-`"),
    **dict.fromkeys("“”‘’", 'straight quotes, `"`'),
    **{"×": "`*`", "÷": "`/`", "²": "`** 2`", "√": "`np.sqrt(...)`"},
}
_ARITHMETIC = (
    "- Write `*` to multiply, `/` to divide, `-` to subtract and `**` for a power: "
    "`2 * (3 - 1) ** 2`.\n"
    "- Write a number with no comma, unit or % sign: `1250.5`, or `0.25` for 25%.\n"
    "- Check that each bracket and each quote has its partner, and that no `...` is left."
)


def explain_errors(forms: Mapping[str, Form]) -> None:
    """From now on, explain a beginner's commonest errors, knowing of these answers."""
    _forms.update(forms)
    after_each_cell("explain", _explain)


def _explain(result: Any) -> None:
    advice, value = None, result.result
    if error := error_of(result):
        names = answers_in(result.info.raw_cell, _forms)
        advice = _advice(error, {name: _forms[name] for name in names})
    elif inspect.isroutine(value) and "oddslab.tutor" in str(getattr(value, "__module__", "")):
        advice = "Add brackets", f"To run it, put `()` after `{value.__name__}`."
    if advice:
        show(f"△ {advice[0]}", advice[1], colour=AMBER)


def _advice(error: BaseException, forms: Mapping[str, Form]) -> tuple[str, str] | None:
    """A title and what to do, for an error in a cell that assigns these answers."""
    line, message = _failing_line(error), str(error)
    options = [option for _, choices in _choices(forms) for option in choices]
    if isinstance(error, IndentationError) and "unexpected" in message:
        return "Delete the spaces at the start of the line", "In Python, they have a meaning."
    if isinstance(error, TypeError | AttributeError) and "'ellipsis'" in message:
        return (
            "Three dots are still there",
            "This cell uses a variable that is still `...`. Fill that one in first.",
        )
    if (pasted := re.match("invalid character '(.)'", message)) and pasted[1] in _PASTED:
        return f"Python can't read {pasted[1]}", f"Delete it, and type {_PASTED[pasted[1]]}."
    if isinstance(error, KeyError):
        return (
            "That label isn't there",
            "Display the table or the result in a new cell, and copy the label exactly, with its "
            "capital letters. A number, `True` or `False` has no quotes. For a table's row, write "
            "`.loc[label]`.",
        )
    if type(error).__name__ == "PatsyError" and "is not defined" in message:
        return (
            "A name in the formula isn't a column",
            "Display the table's `.columns` in a new cell, and copy each name exactly.",
        )
    if _is_muddled_call(error, line):
        calls = [text for name, text in _CALLS.items() if name in get_ipython().user_ns]
        return "Write it like this", "\n".join([*calls, _PRACTICE_CALL])
    if isinstance(error, NameError) and error.name:
        return _unknown_name(error.name, line, forms)
    if isinstance(error, AttributeError) and "'numpy' has no attribute 'ln'" in message:
        return _unknown_name("ln", line, forms)
    if isinstance(error, SyntaxError) and options:
        advice = f'A choice goes between one pair of straight quotes, as in `"{options[0]}"`.'
        if any(isinstance(form, dict) for form in forms.values()):
            advice += " In a sentence, each choice or number is followed by a comma."
            advice += " A number has none inside it: write `1250.5`."
        return "Check the quotes and commas", advice
    is_arithmetic = re.search(
        r"for \^:|'bitwise_xor'|(?:int|float)\d*' object is not call", message
    )
    if isinstance(error, SyntaxError) or (line and is_arithmetic):
        return "Check how the line is written", _ARITHMETIC
    return None


def _is_muddled_call(error: BaseException, line: str) -> bool:
    """Whether the fault is in how the tutor was called, and not in an answer or a skipped cell."""
    if isinstance(error, NameError) and error.name in ("ol", "lesson", "homework"):
        return False
    if re.match(r"\s*\w+\.check\(", line):
        return bool(re.search(r"\.check\(\) |name 'problem'", str(error)))
    return bool(_CALLS_THE_TUTOR.match(line))


def _unknown_name(name: str, line: str, forms: Mapping[str, Form]) -> tuple[str, str]:
    """Advice on a NameError: missing quotes, a missing `np.`, a misspelling or a skipped cell."""
    for label, options in _choices(forms):
        if re.search(rf"""\b{label}["']? *[=:][ (\[]*{name}\b""", line):
            meant = [option for option in options if option.lower() == name.lower()]
            advice = f"Without quotes, Python looks for a variable called `{name}`."
            return "Put your choice between quotes", advice + "".join(
                f' Write `"{m}"`.' for m in meant
            )
    if any(isinstance(form, dict) and name in form for form in forms.values()):
        return "Put the name between quotes", f'Each line of a sentence begins like `"{name}":`.'
    title = f"Python doesn't know the name {name}"
    if name.lower() in _FUNCTIONS:
        return title, f"Write `np.{_FUNCTIONS[name.lower()]}`, after `import numpy as np`."
    known = {known.lower(): known for known in get_ipython().user_ns if known[0] != "_"}
    close = [known[each] for each in difflib.get_close_matches(name.lower(), known, 1, 0.8)]
    return title, (
        "Check its spelling, and its capital letters. "
        + (f"There is one called `{close[0]}`. " if close else "")
        + "If an earlier cell makes it, that cell has not run yet: choose **Run → Run All Cells**."
    )


def _failing_line(error: BaseException) -> str:
    """The learner's line that raised the error. It is empty if the error arose in a library."""
    if isinstance(error, SyntaxError):
        return error.text or ""
    # `ol.__getattr__` refuses a misspelt name.
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.name != "__getattr__"]
    return (frames[-1].line or "") if frames and frames[-1].name == "<module>" else ""


def _choices(forms: Mapping[str, Form]) -> Iterator[tuple[str, list[str]]]:
    """Each answer or slot that is a choice, by name, with its options."""
    for name, form in forms.items():
        if isinstance(form, dict):
            yield from _choices(form)
        elif isinstance(form, list):
            yield name, form
