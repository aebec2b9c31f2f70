"""Measure, from outside, what a student's processes are using."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from oddslab.grading.runner.limits import (
    CRASHED,
    MEGABYTE,
    OUT_OF_MEMORY,
    TOO_MANY_FILES,
    TOO_MANY_PROCESSES,
    Limits,
)
from oddslab.grading.runner.session import Session

TICK = 0.05
# Queuing for the processor is not quite free, so that every notebook ends.
_PRICE_OF_QUEUING = 0.02
_LINUX = sys.platform == "linux"


class Watchdog:
    """Holds one session to its limits, counting from what it was using when it began."""

    def __init__(self, session: Session, scratch: Path, limits: Limits) -> None:
        self.seconds = 0.0
        self.memory = 0
        self._session, self._scratch, self._limits = session, scratch, limits
        self._main = psutil.Process(session.pid)
        self._looked_at = time.monotonic()
        self._first_memory = self._main.memory_info()
        self._first_threads = self._main.num_threads()
        self._first_bytes, self._first_files = _folder_size(scratch, sys.maxsize)
        self._cpu = _cpu_seconds(self._main)

    def is_due(self) -> bool:
        return time.monotonic() - self._looked_at >= TICK

    def look(self) -> str | None:
        """Update `seconds` and `memory`, and name the accident if the session cannot go on."""
        try:
            with self._main.oneshot():
                if self._main.status() == psutil.STATUS_ZOMBIE:
                    return CRASHED
                return self._look_at(self._session.pids())
        except (psutil.NoSuchProcess, psutil.AccessDenied):
            return CRASHED

    def _look_at(self, pids: list[int]) -> str | None:
        limits = self._limits
        if len(pids) > limits.processes:
            return TOO_MANY_PROCESSES
        cpu, runnable = _cpu_seconds(self._main), _is_runnable(self._main)
        threads = self._main.num_threads() - self._first_threads + 1
        self.memory = self._memory_growth()
        for pid in set(pids) - {self._main.pid}:
            with suppress(psutil.Error):
                child = psutil.Process(pid)
                cpu += _cpu_seconds(child)
                runnable |= _is_runnable(child)
                threads += child.num_threads()
                self.memory += _own_memory(child)
        self._charge(cpu, runnable)
        if threads > limits.processes:
            return TOO_MANY_PROCESSES
        if self.memory > limits.memory_mb * MEGABYTE:
            return OUT_OF_MEMORY
        return TOO_MANY_FILES if self._wrote_too_much(pids) else None

    def _charge(self, cpu: float, runnable: bool) -> None:
        """Charge for working and for sleeping, but not for waiting on a busy machine."""
        now = time.monotonic()
        # A long gap means that the grader itself was held up, or the laptop's lid was shut.
        elapsed = min(now - self._looked_at, 2 * TICK)
        worked = max(cpu - self._cpu, 0)
        self.seconds += max(worked, elapsed * (_PRICE_OF_QUEUING if worked or runnable else 1))
        self._cpu, self._looked_at = cpu, now

    def _memory_growth(self) -> int:
        now, first = self._main.memory_info(), self._first_memory
        # Linux refuses memory by what is reserved, used or not.
        return max(now.rss - first.rss, now.data - first.data if _LINUX else 0)

    def _wrote_too_much(self, pids: list[int]) -> bool:
        most_files = self._first_files + self._limits.files
        try:
            size, files = _folder_size(self._scratch, most_files)
        except OSError:
            return True
        size += _bytes_deleted_but_open(pids) - self._first_bytes
        return files > most_files or size >= self._limits.disk_mb * MEGABYTE


def _cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system + times.children_user + times.children_system


def _own_memory(process: psutil.Process) -> int:
    """A process's share of the memory that it uses. A forked one shares most with its parent."""
    try:
        pages = process.memory_full_info()
    except psutil.AccessDenied:  # In a container, not even root may look into another's process.
        return process.memory_info().rss
    return pages.pss if _LINUX else pages.uss


def _is_runnable(process: psutil.Process) -> bool:
    # Other systems call a sleeping process "running".
    return _LINUX and process.status() == psutil.STATUS_RUNNING


def _folder_size(folder: Path, most_files: int) -> tuple[int, int]:
    """Bytes and entries, counted no further than `most_files`."""
    size = files = 0
    waiting = [str(folder)]
    while waiting:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                files += 1
                if files > most_files:
                    return size, files
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
                else:
                    size += entry.stat(follow_symlinks=False).st_size
    return size, files


def _bytes_deleted_but_open(pids: list[int]) -> int:
    """The size of files such as tempfile's, which fill a disk but are in no folder."""
    sizes = {}
    for pid in pids if _LINUX else []:
        with suppress(OSError), os.scandir(f"/proc/{pid}/fd") as descriptors:
            for descriptor in descriptors:
                status = descriptor.stat()
                if status.st_nlink == 0:
                    sizes[status.st_ino] = status.st_size
    return sum(sizes.values())
