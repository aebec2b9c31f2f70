"""Say in plain words, under Python's own message, why a cell failed and what to do."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from IPython import get_ipython

from oddslab.tutor.answers import Form
from oddslab.tutor.notices import AMBER, show

# The form of each answer that has been asked for in this kernel, by its variable's name.
_forms: dict[str, Form] = {}
_watchers: dict[str, Callable[[Any], None]] = {}


def after_each_cell(purpose: str, watcher: Callable[[Any], None]) -> None:
    """Call `watcher` with IPython's result for each cell, in place of any earlier one's purpose.

    Nothing is watched outside a notebook, or while nbgrader runs one.
    """
    shell = get_ipython()
    if shell is None or os.environ.get("NBGRADER_EXECUTION"):
        return
    _watchers[purpose] = watcher
    if _tell_watchers not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _tell_watchers)


def _tell_watchers(result: Any) -> None:
    if result is not None:  # There is none after an interrupted `await`.
        for watcher in list(_watchers.values()):
            watcher(result)


def explain_errors(forms: Mapping[str, Form]) -> None:
    """From now on, explain a beginner's commonest errors, knowing of these answers."""
    _forms.update(forms)
    after_each_cell("explain", _explain)


def error_of(result: Any) -> BaseException | None:
    return result.error_before_exec or result.error_in_exec


def let_run_all_go_on(result: Any) -> None:
    """Leave a cell's error on the screen, but don't let the kernel cancel the cells after it."""
    result.error_before_exec = result.error_in_exec = None
    shell = get_ipython()
    # JupyterLite's kernel goes by this note instead, and shows the error only as it cancels.
    if sys.platform == "emscripten" and (noted := getattr(shell, "_last_traceback", None)):
        print(*noted["traceback"], sep="\n", file=sys.stderr)
        shell._last_traceback = None


def answers_in(source: str, names: Mapping[str, object]) -> list[str]:
    """Those of the names that a cell assigns."""
    return [name for name in re.findall(r"^(\w+) *=(?!=)", source, re.MULTILINE) if name in names]


def _explain(result: Any) -> None:
    error = error_of(result)
    forms = [_forms[name] for name in answers_in(result.info.raw_cell, _forms)]
    options = [option for form in forms for option in _options(form)]
    if isinstance(error, NameError) and (name := error.name):
        is_choice = any(isinstance(form, list) for form in forms)
        if is_choice or name.lower() in re.findall(r"\w+", " ".join(options).lower()):
            whole = next((option for option in options if option.lower() == name.lower()), None)
            title = "△ Put your choice between quotes"
            advice = f"Without quotes, Python looks for a variable called `{name}`."
            advice += f' Write `"{whole}"`.' if whole else ""
        else:
            title = f"△ Python doesn't know the name {name}"
            advice = (
                "Check its spelling, and its capital letters. If an earlier cell makes it, that "
                "cell has not run yet: choose **Run → Run All Cells**."
            )
    elif isinstance(error, SyntaxError) and options:
        title = "△ Check the quotes and commas"
        advice = f'A choice goes between one pair of straight quotes, as in `"{options[0]}"`.'
        if any(isinstance(form, dict) for form in forms):
            advice += " In a sentence, each choice or number is followed by a comma."
    elif isinstance(error, TypeError | AttributeError) and "'ellipsis'" in str(error):
        title = "△ Three dots are still there"
        advice = "This cell uses a variable that is still `...`. Fill that one in first."
    else:
        return
    show(title, advice, colour=AMBER)


def _options(form: Form) -> Iterator[str]:
    if isinstance(form, dict):
        for part in form.values():
            yield from _options(part)
    elif isinstance(form, list):
        yield from form
