"""The runner itself: code cells in, their outputs out."""

import os
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Self

from oddslab.grading.runner import confinement
from oddslab.grading.runner.execution import Execution
from oddslab.grading.runner.forks import ForkServer
from oddslab.grading.runner.limits import Limits
from oddslab.grading.runner.outputs import Output
from oddslab.grading.runner.scratch import remove, scratch_folder
from oddslab.grading.runner.session import RunnerError, Session
from oddslab.grading.runner.warm_up import WARM_UP

# Windows has no fork, and macOS's system libraries do not survive one.
_CAN_FORK = sys.platform == "linux"


class ConfinementUnavailable(RunnerError):
    """This system cannot keep a student's code away from the instructor's files."""


class Runner:
    """Runs notebooks, from as many threads as you like. Use it in a `with` block.

    Students' code can read little but Python and the datasets, and never a `hidden` folder.
    Where the system cannot enforce that, this raises ConfinementUnavailable unless
    `allow_unconfined` is set. With `switch_user`, root runs each notebook as a new user. That needs
    no Landlock, but `run` raises unless the `hidden` folders are closed to other users.
    """

    def __init__(
        self,
        hidden: Iterable[Path | str] = (),
        limits: Limits | None = None,
        allow_unconfined: bool = False,
        switch_user: bool = False,
    ) -> None:
        obstacle = confinement.obstacle()
        if switch_user and not (_CAN_FORK and os.geteuid() == 0):
            raise ConfinementUnavailable("Only root, on Linux, can run code as another user.")
        if obstacle and not (allow_unconfined or switch_user):
            raise ConfinementUnavailable(
                f"Students' code cannot be confined on this computer, because {obstacle}. "
                "It could read and change any file that you can."
            )
        self.confined = not obstacle or switch_user
        self.limits = limits or Limits()
        self._settings = {
            "hidden": [Path(folder).resolve(strict=switch_user) for folder in hidden],
            "landlock": not obstacle,
            "switch_user": switch_user,
            "limits": asdict(self.limits),
            "warm_up": WARM_UP,
        }
        self._folder: Path | None = None
        self._server: ForkServer | None = None
        self._closed = False
        self._open_sessions = 0
        self._state = threading.Condition()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def start(self) -> None:
        """Begin to import the libraries in the background, so that the first run waits less."""
        with self._state:
            self._check()
            self._folder = self._folder or Path(tempfile.mkdtemp(prefix="oddslab-")).resolve()
            if self._settings["switch_user"]:
                self._folder.chmod(0o711)
            if _CAN_FORK and not self._server:
                self._server = ForkServer(self._folder, self._settings)

    def run(
        self, cells: Sequence[str], files: Path | None = None, figures: bool = False
    ) -> list[list[Output]]:
        """Run code cells in order in a fresh process, and return the outputs of each.

        What is in the folder `files` is copied to the working folder. Figures are drawn only if
        `figures` is set. Whatever the code does ends up in its outputs; an exception from here
        means that the grader failed, and the student did not.
        """
        # Text with a lone surrogate can be neither sent to a kernel nor compiled.
        sources = [cell.encode(errors="replace").decode() for cell in cells if cell.strip()]
        execution = Execution(
            sources, self.limits, lambda: self._session(files, figures), self._check
        )
        outputs = iter(execution.outputs())
        return [next(outputs) if cell.strip() else [] for cell in cells]

    def close(self) -> None:
        """Stop every process. A run still going in another thread raises RunnerError."""
        with self._state:
            self._closed = True
            if self._server:
                self._server.close()
            self._state.wait_for(lambda: self._open_sessions == 0)
            if self._folder:
                remove(self._folder)

    def _check(self) -> None:
        if self._closed:
            raise RunnerError("Grading was stopped before this notebook had finished.")
        if self._server:
            self._server.check()

    @contextmanager
    def _session(self, files: Path | None, figures: bool) -> Iterator[tuple[Session, Path]]:
        if not _CAN_FORK:  # Not at the top, since jupyter_client is slow to import.
            from oddslab.grading.runner.kernels import kernel_session
        with self._state:
            self.start()
            self._open_sessions += 1
        try:
            assert self._folder
            start = self._server.session if self._server else kernel_session
            with scratch_folder(self._folder, files) as scratch, start(scratch, figures) as session:
                yield session, scratch
        finally:
            with self._state:
                self._open_sessions -= 1
                self._state.notify_all()
