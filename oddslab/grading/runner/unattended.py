"""The few ways in which a graded notebook differs from one that a person is watching.

This runs in the student's process, be it a fork or an ordinary kernel.
"""

import builtins
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import BuiltinFunctionType
from typing import Any

from oddslab.grading.runner.elsewhere import carry_on_after_local_errors

_PICTURES = {"image/png", "image/jpeg", "image/svg+xml", "application/pdf", "text/latex"}


def prepare(shell: Any, figures: bool) -> None:
    """Adjust an IPython shell whose working folder is the notebook's."""
    # exit() would end the session, and with it every later answer.
    shell.ask_exit = lambda: None
    for installer in ("pip", "conda", "mamba", "micromamba", "uv"):
        shell.register_magic_function(_install_nothing, "line", installer)
    # Figures are already inline, and there is no screen for any other kind.
    shell.register_magic_function(lambda line: None, "line", "matplotlib")
    shell.InteractiveTB.structured_traceback = _plain_traceback
    carry_on_after_local_errors(shell)
    if not figures:
        _render_nothing(shell)
    shell.events.register("post_run_cell", _restorer())


def _install_nothing(line: str) -> None:
    print("Packages are not installed during grading. The course's own are already here.")


def _plain_traceback(kind: Any, error: Any, frames: Any = None, *_: Any, **__: Any) -> list[str]:
    """Python's own traceback. IPython's parses every file on the stack, which can take seconds."""
    while frames and frames.tb_frame.f_globals.get("__name__") != "__main__":
        frames = frames.tb_next
    return [line.rstrip("\n") for line in traceback.format_exception(kind, error, frames, limit=18)]


def _render_nothing(shell: Any) -> None:
    formatter = shell.display_formatter
    formatter.active_types = [kind for kind in formatter.active_types if kind not in _PICTURES]
    # pyplot redraws every open figure after each cell, whether or not it will be shown.
    for callback in list(shell.events.callbacks["post_execute"]):
        if callback.__module__ == "matplotlib.pyplot":
            shell.events.unregister("post_execute", callback)


def _restorer() -> Callable[[object], None]:
    """A function that undoes the changes by which one cell would break all that follow."""
    work = Path.cwd()
    streams = {"stdout": sys.stdout, "stderr": sys.stderr}
    originals = {
        name: value
        for name, value in vars(builtins).items()
        if isinstance(value, type | BuiltinFunctionType) and name != "input"
    }
    restore_builtins = builtins.__dict__.update

    def restore(result: object) -> None:
        restore_builtins(originals)
        for name, stream in streams.items():
            present = getattr(sys, name, None)
            if present is None or getattr(present, "closed", False):
                setattr(sys, name, stream)
        # A folder that held the data on the student's computer does not hold it here.
        with suppress(OSError):
            if Path.cwd().is_relative_to(work):
                return
        with suppress(OSError):
            os.chdir(work)

    return restore
