"""Take one notebook's cells through to the end, whatever they do.

A cell that overruns is interrupted, as its author would have done, and keeps what it had made.
If its process dies or has to be killed, the notebook starts again in a new one without that cell.
So a notebook that has no accident pays nothing for the protection: only on a rerun is its use of
memory, processes and files measured after every cell, to find the one at fault.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from oddslab.grading.runner.limits import (
    CRASHED,
    FLOODED,
    MEGABYTE,
    OUT_OF_MEMORY,
    TIMED_OUT,
    Limits,
)
from oddslab.grading.runner.outputs import SKIPPED, Output, Recorder, error_output
from oddslab.grading.runner.session import CELL_DONE, Session
from oddslab.grading.runner.watchdog import TICK, Watchdog

_SECONDS_TO_OBEY_AN_INTERRUPT = 1.0
_SECONDS_CHARGED_FOR_A_RESTART = 1.0
# A cell that has timed out once is rerun only for what it makes before it hangs.
_SHARE_OF_TIME_ON_A_RERUN = 0.2


class Execution:
    """One notebook's run, over as many sessions as its accidents make necessary."""

    def __init__(
        self,
        sources: list[str],
        limits: Limits,
        new_session: Callable[[], AbstractContextManager[tuple[Session, Path]]],
        check_runner: Callable[[], None],
    ) -> None:
        self._sources, self._limits = sources, limits
        self._new_session, self._check_runner = new_session, check_runner
        self._outputs: dict[int, list[Output]] = {}
        self._left_out: set[int] = set()
        self._crashed_once: set[int] = set()
        self._timed_out: set[int] = set()
        self._is_rerun = False
        self._seconds_left = limits.notebook_seconds

    def outputs(self) -> list[list[Output]]:
        """Run the cells, and return the outputs of each."""
        finished = False
        while not finished and self._seconds_left > 0:
            with self._new_session() as (session, scratch):
                watchdog = Watchdog(session, scratch, self._limits)
                finished = self._run_from_the_top(session, watchdog)
            self._seconds_left -= watchdog.seconds + _SECONDS_CHARGED_FOR_A_RESTART
            self._is_rerun = True
        self._check_runner()
        never_run = (
            "This cell was not run, because the cells above it used all of the notebook's "
            f"{self._limits.notebook_seconds:g} seconds."
        )
        return [
            self._outputs.get(index, [error_output(TIMED_OUT, never_run)])
            for index in range(len(self._sources))
        ]

    def _run_from_the_top(self, session: Session, watchdog: Watchdog) -> bool:
        """Run each cell that is not left out. Return False if the session is lost on the way."""
        recorder = Recorder()
        memory_taken: dict[int, int] = {}
        for index, source in enumerate(self._sources):
            if index in self._left_out:
                continue
            if watchdog.seconds >= self._seconds_left:
                break
            share = _SHARE_OF_TIME_ON_A_RERUN if index in self._timed_out else 1
            recorder.start_cell(index + 1)
            memory_before = watchdog.memory
            session.start_cell(source)
            seconds = share * self._limits.cell_seconds
            measure = self._is_rerun or index == len(self._sources) - 1
            accident, survived = self._follow_cell(session, watchdog, recorder, seconds, measure)
            if not (survived or self._is_rerun or accident in (TIMED_OUT, FLOODED, CRASHED)):
                return False  # The cell at fault may be an earlier one, which was not measured.
            self._outputs[index] = self._explained(recorder.outputs, accident)
            memory_taken[index] = watchdog.memory - memory_before
            if accident == TIMED_OUT:
                self._timed_out.add(index)
            if not survived:
                self._leave_out_the_cause(accident, index, memory_taken)
                return False
        return True

    def _leave_out_the_cause(
        self, accident: str | None, index: int, memory_taken: dict[int, int]
    ) -> None:
        """Choose which cell the rerun goes without, after the session was lost at `index`."""
        if accident == OUT_OF_MEMORY:
            # The cell that took the last of the memory need not be the one that took the most.
            greediest = max(memory_taken, key=memory_taken.__getitem__)
            self._outputs[greediest] = self._explained(self._outputs[greediest], accident)
            self._left_out.add(greediest)
        elif accident == CRASHED and index not in self._crashed_once:
            # Something else may have killed the process, so a crash counts only if it recurs.
            self._crashed_once.add(index)
        else:
            self._left_out.add(index)

    def _follow_cell(
        self,
        session: Session,
        watchdog: Watchdog,
        recorder: Recorder,
        seconds: float,
        measure: bool,
    ) -> tuple[str | None, bool]:
        """Wait for a cell to end. Return its accident, if any, and whether the session survived."""
        deadline = watchdog.seconds + seconds
        most_bytes = self._limits.output_mb * MEGABYTE
        accident = None
        while True:
            self._check_runner()
            try:
                messages = session.receive(TICK)
            except EOFError:
                return accident or watchdog.look() or CRASHED, False
            for kind, content in messages:
                recorder.add(kind, content)
            done = any(kind == CELL_DONE for kind, _ in messages)
            if ((done and measure) or watchdog.is_due()) and (fatal := watchdog.look()):
                return accident or fatal, False
            if done:
                return accident, True
            overdue = watchdog.seconds > deadline
            if accident and overdue:
                return accident, False
            if not accident and (overdue or session.bytes_received > most_bytes):
                accident = TIMED_OUT if overdue else FLOODED
                deadline = watchdog.seconds + _SECONDS_TO_OBEY_AN_INTERRUPT
                session.interrupt()

    def _explained(self, outputs: list[Output], accident: str | None) -> list[Output]:
        """The outputs, with our explanation in place of the exception that a limit caused."""
        if any(output.get("ename") == "MemoryError" for output in outputs):
            accident = accident or OUT_OF_MEMORY
        if accident is None:
            return outputs
        kept = [output for output in outputs if output.get("ename") in (None, SKIPPED)]
        return [*kept, error_output(accident, self._limits.explain(accident))]
