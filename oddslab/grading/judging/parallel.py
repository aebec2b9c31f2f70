"""Grade many notebooks at once: threads watch over the runs, and forked processes judge."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

import psutil

Job = TypeVar("Job")
Result = TypeVar("Result")

# For fewer, starting the processes takes longer than it saves.
_FEWEST_FOR_PROCESSES = 12

_in_this_process: Callable[..., Any]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def on_every_core(function: Callable[..., Result], calls: int) -> Iterator[Callable[..., Result]]:
    """`function`, in a form that many threads can call without queuing for one interpreter.

    Each process is a fork, so it has the key and the libraries already. Only arguments and
    results are pickled.
    """
    if sys.platform != "linux" or cores() == 1 or calls < _FEWEST_FOR_PROCESSES:
        alone = threading.Lock()  # A key need not be safe in threads.

        def in_turn(*arguments: Any) -> Result:
            with alone:
                return function(*arguments)

        yield in_turn
        return
    # Judging takes less than half as long as running.
    count = min(max(cores() // 2, 2), calls)
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _begin, (function,))
    try:
        pool.submit(int).result()  # Forks them all now, before the caller starts its threads.
        yield lambda *arguments: pool.submit(_call, *arguments).result()
    finally:
        pool.shutdown(cancel_futures=True)


def _begin(function: Callable[..., Any]) -> None:
    global _in_this_process
    _in_this_process = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A fork holds the course's lock too, so it must not outlive a run that is killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _call(*arguments: Any) -> Any:
    return _in_this_process(*arguments)


def as_finished(
    function: Callable[[Job], Result], jobs: Iterable[Job], megabytes_each: float
) -> Iterator[tuple[Job, Future[Result]]]:
    """Each job as a thread finishes it. Few are under way at once, so memory stays flat."""
    room = psutil.virtual_memory().available // (megabytes_each * 2**20)
    threads = max(1, min(cores() + 1, int(room)))  # The extra one fills the gaps.
    pool, waiting = ThreadPoolExecutor(threads), iter(jobs)
    running: dict[Future[Result], Job] = {}
    try:
        while True:
            for job in islice(waiting, 2 * threads - len(running)):
                running[pool.submit(function, job)] = job
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
