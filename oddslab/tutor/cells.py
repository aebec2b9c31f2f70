"""Watch a notebook's cells as they run, through IPython's events."""

import os
import re
import sys
from collections.abc import Callable, Mapping
from typing import Any

from IPython import get_ipython

_watchers: dict[str, Callable[[Any], None]] = {}


def after_each_cell(purpose: str, watcher: Callable[[Any], None]) -> None:
    """Call `watcher` with IPython's result for each cell. It replaces any with the same purpose.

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


def error_of(result: Any) -> BaseException | None:
    """The error that stopped a cell, if one did."""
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
