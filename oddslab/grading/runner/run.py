"""The runner itself: code cells in, their outputs out."""

import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from oddslab.grading.runner import confinement
from oddslab.grading.runner.errors import ConfinementUnavailable, RunnerError
from oddslab.grading.runner.execution import Execution
from oddslab.grading.runner.forks import WarmProcess
from oddslab.grading.runner.kernels import kernel_session
from oddslab.grading.runner.limits import Limits
from oddslab.grading.runner.outputs import Output
from oddslab.grading.runner.scratch import remove, scratch_folder
from oddslab.grading.runner.session import Session

# Windows has no fork, and macOS's system libraries do not survive one.
_CAN_FORK = sys.platform == "linux"


class Runner:
    """Runs notebooks, from as many threads as you like. Use it in a `with` block.

    Students' code can read little but Python and the datasets, and never a `hidden` folder.
    Where the system cannot enforce that, this raises ConfinementUnavailable unless
    `allow_unconfined` is set. `confined` says which it is. Nothing starts until `start` or `run`.
    """

    def __init__(
        self,
        hidden: Iterable[Path | str] = (),
        limits: Limits | None = None,
        allow_unconfined: bool = False,
    ) -> None:
        obstacle = confinement.obstacle()
        if obstacle and not allow_unconfined:
            raise ConfinementUnavailable(
                f"Students' code cannot be confined on this computer, because {obstacle}. "
                "It could read and change any file that you can."
            )
        self.confined = obstacle is None
        self.limits = limits or Limits()
        self._hidden = [Path(folder).resolve() for folder in hidden]
        self._folder: Path | None = None
        self._warm: WarmProcess | None = None
        self._closed = False
        self._open_sessions = 0
        self._state = threading.Condition()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop every process. A run still going in another thread raises RunnerError."""
        self._closed = True
        with self._state:
            self._state.wait_for(lambda: self._open_sessions == 0)
            if self._warm:
                self._warm.close()
            if self._folder:
                remove(self._folder)

    def start(self) -> None:
        """Begin to import the libraries in the background, so that the first run waits less."""
        with self._state:
            self._check()
            if self._folder is None:
                self._folder = Path(tempfile.mkdtemp(prefix="oddslab-")).resolve()
            if _CAN_FORK and self._warm is None:
                hidden = [*self._hidden, self._folder]
                self._warm = WarmProcess(self._folder, hidden, self.limits, self.confined)

    def run(
        self, cells: Sequence[str], files: Path | None = None, figures: bool = False
    ) -> list[list[Output]]:
        """Run code cells in order in a fresh process, and return the outputs of each.

        What is in the folder `files` is copied to the working folder. Figures are drawn only if
        `figures` is set. Whatever the code does ends up in its outputs; an exception from here
        means that the grader failed, and the student did not.
        """
        sources = [source for source in cells if source.strip()]
        execution = Execution(
            sources, self.limits, lambda: self._session(files, figures), self._check
        )
        outputs = iter(execution.outputs())
        return [next(outputs) if source.strip() else [] for source in cells]

    def _check(self) -> None:
        if self._closed:
            raise RunnerError("Grading was stopped before this notebook had finished.")
        if self._warm:
            self._warm.check()

    @contextmanager
    def _session(self, files: Path | None, figures: bool) -> Iterator[tuple[Session, Path]]:
        with self._state:
            self.start()
            assert self._folder
            self._open_sessions += 1
        try:
            start = self._warm.session if self._warm else kernel_session
            with (
                scratch_folder(self._folder, files) as scratch,
                start(scratch, figures, self._check) as session,
            ):
                yield session, scratch
        finally:
            with self._state:
                self._open_sessions -= 1
                self._state.notify_all()
