"""What a notebook may use, and what its author is told when a cell uses more."""

from dataclasses import asdict, dataclass

MEGABYTE = 2**20

TIMED_OUT = "CellTimedOut"
CRASHED = "CellCrashed"
OUT_OF_MEMORY = "CellOutOfMemory"
FLOODED = "CellPrintedTooMuch"
TOO_MANY_PROCESSES = "CellStartedTooManyProcesses"
TOO_MANY_FILES = "CellWroteTooMuch"

_EXPLANATIONS = {
    TIMED_OUT: "This cell was still running after {cell_seconds:g} seconds, so it was stopped. "
    "Look for a loop that never ends, or a long wait.",
    CRASHED: "Python itself stopped while running this cell, as when Jupyter says that the kernel "
    "has died. The other cells were run without it.",
    OUT_OF_MEMORY: "This cell needed more than {memory_mb:g} MB of memory, so it was stopped. "
    "Look for a list that grows without end, or a very large array.",
    FLOODED: "This cell printed more than {output_mb:g} MB, so it was stopped. "
    "Look for a print inside a loop that never ends.",
    TOO_MANY_PROCESSES: "This cell had more than {processes} processes or threads going at once, "
    "so it was stopped. The other cells were run without it.",
    TOO_MANY_FILES: "This cell wrote more than {disk_mb:g} MB or {files} files, or made a folder "
    "that cannot be read, so it was stopped. The other cells were run without it.",
}
ACCIDENTS = frozenset(_EXPLANATIONS)


@dataclass(frozen=True)
class Limits:
    """The most that one notebook may use. Time spent queuing for a busy processor is free."""

    cell_seconds: float = 30
    notebook_seconds: float = 900
    memory_mb: float = 2048
    output_mb: float = 10
    processes: int = 64
    disk_mb: float = 256
    files: int = 2000

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not 0 < value < float("inf"):
                raise ValueError(f"The limit {name} is {value!r}. Give a number above zero.")

    def explain(self, accident: str) -> str:
        return _EXPLANATIONS[accident].format(**asdict(self))


# With the grader, these fit 768 MB, and ten minutes of half a processor.
CONTAINER_LIMITS = Limits(notebook_seconds=180, memory_mb=256, processes=16, disk_mb=64)
