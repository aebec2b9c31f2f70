"""The few ways in which a graded notebook differs from one that a person is watching.

This runs in the student's process, be it a fork or an ordinary kernel.
"""

import os
import re
import subprocess
import sys
import traceback
from functools import partial
from typing import Any

from oddslab.grading.runner.skipping import Skipper

_PICTURES = {"image/png", "image/jpeg", "image/svg+xml", "application/pdf", "text/latex"}
_INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
_INSTALL_COMMAND = re.compile(rf"\b({'|'.join(_INSTALLERS)})[\d.]*\s+(-\S+\s+)*install\b")
_LONGEST_LINE = 2**15


def prepare(shell: Any, figures: bool) -> None:
    """Adjust an IPython shell for grading."""
    # exit() would end the session, and with it every later answer.
    shell.ask_exit = lambda: None
    shell.system = partial(_run_command, shell)
    for installer in _INSTALLERS:
        shell.register_magic_function(_install_nothing, "line", installer)
    # Figures are already inline, and there is no screen for any other kind.
    shell.register_magic_function(lambda line: None, "line", "matplotlib")
    # IPython would time the cell as one statement, of which no part could be skipped.
    shell.register_magic_function(partial(_run_untimed, shell), "cell", "time")
    shell.InteractiveTB.structured_traceback = _plain_traceback
    Skipper(shell)
    if not figures:
        _render_nothing(shell)


def _install_nothing(line: str) -> None:
    print("Packages are not installed during grading. The course's own are already here.")


def _run_untimed(shell: Any, line: str, cell: str) -> None:
    shell.run_cell(cell)


def _run_command(shell: Any, command: str) -> None:
    """Run a `!command`. IPython's own way needs a terminal device, which is out of reach."""
    if _INSTALL_COMMAND.search(command):
        _install_nothing(command)
        return
    if command.rstrip().endswith("&"):
        raise OSError("Background processes not supported.")  # As in Jupyter.
    with subprocess.Popen(
        shell.var_expand(command, depth=1),
        shell=True,
        executable="/bin/bash" if os.access("/bin/bash", os.X_OK) else None,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        assert process.stdout
        while text := process.stdout.readline(_LONGEST_LINE):
            sys.stdout.write(text)
    shell.user_ns["_exit_code"] = process.returncode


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
