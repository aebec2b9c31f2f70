"""The few ways in which a graded notebook differs from one that a person is watching.

This runs in the student's process, be it a fork or an ordinary kernel.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

_PICTURES = {"image/png", "image/jpeg", "image/svg+xml", "application/pdf"}


def prepare(shell: Any, figures: bool) -> None:
    """Adjust an IPython shell whose working folder is the notebook's."""
    # exit() would end the session, and with it every later answer.
    shell.ask_exit = lambda: None
    for installer in ("pip", "conda", "mamba", "micromamba", "uv"):
        shell.register_magic_function(_install_nothing, "line", installer)
    # Figures are already inline, and there is no screen for any other kind.
    shell.register_magic_function(lambda line: None, "line", "matplotlib")
    if not figures:
        formatter = shell.display_formatter
        formatter.active_types = [kind for kind in formatter.active_types if kind not in _PICTURES]

    work = Path.cwd()

    def return_to_the_handout(*_: object) -> None:
        """A folder that held the data on the student's computer does not hold it here."""
        with suppress(OSError):
            if Path.cwd().is_relative_to(work):
                return
        with suppress(OSError):
            os.chdir(work)

    shell.events.register("post_run_cell", return_to_the_handout)


def _install_nothing(line: str) -> None:
    print("Packages are not installed during grading. The course's own are already here.")
