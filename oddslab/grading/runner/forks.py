"""The grader's side of the fork server, and of each student's process that it forks."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from oddslab.grading.runner.limits import MEGABYTE
from oddslab.grading.runner.scratch import clean_environment
from oddslab.grading.runner.session import SECONDS_TO_START, Message, RunnerError

READY = b"ready"
_CHUNK = 2**18
# Parsed JSON can take thirty times the room of its text.
_LONGEST_MESSAGE = 5 * MEGABYTE


class ForkServer:
    """A new interpreter, with none of the grader's memory, that imports the libraries once."""

    def __init__(self, folder: Path, settings: Mapping[str, object]) -> None:
        own_folder = folder / "server"
        for name in ("home", "tmp"):
            (own_folder / name).mkdir(parents=True, exist_ok=True)
        # Without its usual cache, matplotlib would list the system's fonts on every run.
        cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
        self._log = own_folder / "log"
        self._lock = threading.Lock()
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._requests.settimeout(SECONDS_TO_START)
        program = "from oddslab.grading.runner.server import main; main()"
        settings = {**settings, "folder": folder, "requests": theirs.fileno()}
        with theirs, self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", program, json.dumps(settings, default=str)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                cwd=own_folder,
                env=clean_environment(own_folder) | {"XDG_CACHE_HOME": cache},
                pass_fds=[theirs.fileno()],
                # Ctrl-C is for the grader alone: in a student's cell it would look like an error.
                start_new_session=True,
            )

    def check(self) -> None:
        if self.process.poll() is not None:
            raise self._stopped()

    def close(self) -> None:
        """Kill the server, which takes its forks with it."""
        self.process.kill()
        self.process.wait()
        with self._lock:
            self._requests.close()

    @contextmanager
    def session(self, scratch: Path, figures: bool) -> Iterator["_Fork"]:
        """A forked process. It and all that it started are gone when the block ends."""
        channel, theirs = socket.socketpair()
        with channel, ExitStack() as stack:
            with theirs:
                pid = self._ask({"scratch": str(scratch), "figures": figures}, [theirs.fileno()])
            stack.callback(self._ask, {"end": pid}, [])
            stack.callback(_signal_group, pid, signal.SIGKILL)  # Even if the server has died.
            # This reply is written before any of the student's code runs.
            if (reply := channel.recv(_CHUNK)) != READY:
                reason = reply.decode(errors="replace") or "it died"
                raise RunnerError(f"A process for the notebook could not be set up: {reason}")
            yield _Fork(pid, channel)

    def _ask(self, request: dict[str, object], descriptors: list[int]) -> int:
        """Have the server start or end a fork, and return its pid."""
        try:
            with self._lock:
                socket.send_fds(self._requests, [json.dumps(request).encode()], descriptors)
                return int(self._requests.recv(_CHUNK))
        except BaseException as error:  # Even after Ctrl-C, a late reply would pass for the next.
            self.process.kill()
            if isinstance(error, OSError | ValueError):
                raise self._stopped() from error
            raise

    def _stopped(self) -> RunnerError:
        log = ""
        with suppress(OSError):
            log = self._log.read_text(encoding="utf-8", errors="replace")[-2000:]
        advice = "The process that starts each notebook has stopped. Run the grader again."
        return RunnerError(f"{advice}\n{log}".strip())


class _Fork:
    """A session with a fork. Cells and messages go over `channel`, as a line of JSON each."""

    def __init__(self, pid: int, channel: socket.socket) -> None:
        self.pid, self._channel = pid, channel
        self.bytes_received = 0
        self._unsent = self._unfinished_line = b""

    def start_cell(self, source: str) -> None:
        self.bytes_received = 0
        self._unsent += json.dumps(source).encode() + b"\n"

    def receive(self, timeout: float) -> list[Message]:
        try:
            self._channel.settimeout(timeout)
            with suppress(TimeoutError):
                if self._unsent:
                    self._unsent = self._unsent[self._channel.send(self._unsent) :]
            chunk = self._channel.recv(_CHUNK)
        except TimeoutError:
            return []
        except ConnectionError as error:
            raise EOFError from error
        if not chunk:
            raise EOFError
        self.bytes_received += len(chunk)
        *lines, rest = (self._unfinished_line + chunk).split(b"\n")
        self._unfinished_line = rest if len(rest) <= _LONGEST_MESSAGE else b"too long"
        return [message for line in lines if line and (message := _parse(line))]

    def interrupt(self) -> None:
        _signal_group(self.pid, signal.SIGINT)

    def pids(self) -> list[int]:
        members = []
        for pid in psutil.pids():
            try:
                if os.getpgid(pid) == self.pid:
                    members.append(pid)
            except OSError:  # Not suppress(), which is slow for every process on the machine.
                continue
        return members


def _signal_group(pid: int, number: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(pid, number)


def _parse(line: bytes) -> Message | None:
    with suppress(ValueError, RecursionError):
        match json.loads(line):
            case [str(kind), dict(content)]:
                return kind, content
    return None
