"""What the runner needs from a student's process, however it was started."""

from typing import Any, Protocol

# A Jupyter message's type and content.
Message = tuple[str, dict[str, Any]]
CELL_DONE = "cell_done"
SECONDS_TO_START = 600


class RunnerError(RuntimeError):
    """A notebook could not be run through no fault of its own, so it must get no mark."""


class Session(Protocol):
    pid: int
    bytes_received: int
    """Since the present cell began."""

    def start_cell(self, source: str) -> None: ...

    def receive(self, timeout: float) -> list[Message]:
        """The messages that arrive next. Raises EOFError if no more can."""

    def interrupt(self) -> None: ...

    def pids(self) -> list[int]:
        """This process and all that it started."""
