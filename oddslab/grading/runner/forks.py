"""The grader's side of the warm process, and of each student's process that it forks."""

import codecs
import json
import os
import selectors
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

import psutil

from oddslab.grading.runner.errors import RunnerError
from oddslab.grading.runner.limits import MEGABYTE, Limits
from oddslab.grading.runner.scratch import clean_environment
from oddslab.grading.runner.session import CELL_DONE, Message, Session

READY = b"ready"
_SECONDS_TO_START = 600
_CHUNK = 2**18
# Parsed JSON can take thirty times the room of its text.
_LONGEST_MESSAGE = 5 * MEGABYTE


class WarmProcess:
    """A new interpreter, with none of the grader's memory, that imports the libraries once."""

    def __init__(self, folder: Path, hidden: list[Path], limits: Limits, confined: bool) -> None:
        own_folder = folder / "warm"
        for name in ("home", "tmp"):
            (own_folder / name).mkdir(parents=True, exist_ok=True)
        self._limits = limits
        self._log = own_folder / "log"
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        settings = {
            "folder": str(folder),
            "hidden": [str(path) for path in hidden],
            "limits": asdict(limits),
            "confined": confined,
            "requests": theirs.fileno(),
        }
        # Without its usual cache, matplotlib would list the system's fonts on every run.
        cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
        with theirs, self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "oddslab.grading.runner.warm", json.dumps(settings)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=own_folder,
                env=clean_environment(own_folder) | {"XDG_CACHE_HOME": cache},
                pass_fds=[theirs.fileno()],
                # Ctrl-C is for the grader alone: in a student's cell it would look like an error.
                start_new_session=True,
            )

    def check(self) -> None:
        if self._process.poll() is not None:
            raise self._stopped()

    def close(self) -> None:
        self._requests.close()
        self._process.kill()
        self._process.wait()

    @contextmanager
    def session(self, scratch: Path, figures: bool, check: Callable[[], None]) -> Iterator[Session]:
        """A forked process. It dies when its leash closes, even if the grader was killed."""
        with ExitStack() as stack:
            pairs = [socket.socketpair() for _ in range(4)]
            leash, channel, stdout, stderr = (stack.enter_context(ours) for ours, _ in pairs)
            request = json.dumps({"scratch": str(scratch), "figures": figures}).encode()
            try:
                socket.send_fds(self._requests, [request], [end.fileno() for _, end in pairs])
            except OSError as error:
                raise self._stopped() from error
            finally:
                for _, end in pairs:
                    end.close()
            # Both replies are written before any of the student's code runs.
            pid = self._first_reply(leash, check)
            if not pid:
                raise self._stopped()
            stack.callback(_end, int(pid), leash)
            if (reply := self._first_reply(channel, check)) != READY:
                reason = reply.decode(errors="replace") or "it died"
                raise RunnerError(f"A process for the notebook could not be set up: {reason}")
            selector = stack.enter_context(selectors.PollSelector())
            yield _Fork(int(pid), channel, stdout, stderr, selector, self._limits)

    def _first_reply(self, connection: socket.socket, check: Callable[[], None]) -> bytes:
        connection.settimeout(0.1)
        deadline = time.monotonic() + _SECONDS_TO_START
        while time.monotonic() < deadline:
            check()
            with suppress(TimeoutError):
                return connection.recv(_CHUNK)
        raise RunnerError(f"Python took more than {_SECONDS_TO_START} seconds to start.")

    def _stopped(self) -> RunnerError:
        log = ""
        with suppress(OSError):
            log = self._log.read_text(encoding="utf-8", errors="replace")[-2000:]
        advice = "The process that starts each notebook has stopped. Run the grader again."
        return RunnerError(f"{advice}\n{log}".strip())


def _end(pid: int, leash: socket.socket) -> None:
    """Kill a fork and all that it started, and wait until the warm process has seen them go."""
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    with suppress(OSError):
        leash.settimeout(30)
        leash.shutdown(socket.SHUT_WR)
        leash.recv(1)


class _Fork:
    """Cells go down `channel`, and messages come back, as a line of JSON each."""

    def __init__(
        self,
        pid: int,
        channel: socket.socket,
        stdout: socket.socket,
        stderr: socket.socket,
        selector: selectors.BaseSelector,
        limits: Limits,
    ) -> None:
        self.pid = pid
        self.bytes_received = 0
        self._channel, self._selector, self._limits = channel, selector, limits
        self._streams = {stdout: "stdout", stderr: "stderr"}
        decoder = codecs.getincrementaldecoder("utf-8")
        self._decoders = {stream: decoder("replace") for stream in self._streams}
        self._stream_bytes = 0
        self._unsent = b""
        self._unfinished_line = b""
        for connection in (channel, stdout, stderr):
            connection.setblocking(False)
        selector.register(channel, selectors.EVENT_READ)

    def start_cell(self, source: str) -> None:
        self.bytes_received = self._stream_bytes = 0
        self._unsent += json.dumps(source).encode() + b"\n"
        for stream in self._streams:
            with suppress(KeyError):
                self._selector.register(stream, selectors.EVENT_READ)

    def receive(self, timeout: float) -> list[Message]:
        try:
            if self._unsent:
                with suppress(BlockingIOError):
                    self._unsent = self._unsent[self._channel.send(self._unsent) :]
            ready = {key.fileobj for key, _ in self._selector.select(timeout)}
            messages = self._read_channel() if self._channel in ready else []
        except ConnectionError as error:
            raise EOFError from error
        done = any(kind == CELL_DONE for kind, _ in messages)
        for stream in self._streams:
            if stream in ready or done:
                messages += self._read_stream(stream)
        return messages

    def interrupt(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGINT)

    def pids(self) -> list[int]:
        members = []
        for pid in psutil.pids():
            try:
                if os.getpgid(pid) == self.pid:
                    members.append(pid)
            except OSError:
                continue
        return members

    def _read_channel(self) -> list[Message]:
        chunk = self._channel.recv(_CHUNK)
        if not chunk:
            raise EOFError
        self.bytes_received += len(chunk)
        *lines, rest = (self._unfinished_line + chunk).split(b"\n")
        self._unfinished_line = rest if len(rest) <= _LONGEST_MESSAGE else b"too long"
        return [message for line in lines if line and (message := _parse(line))]

    def _read_stream(self, stream: socket.socket) -> list[Message]:
        """What C code and other programs print. It may come from a cell that ended long ago,
        so it is never held against this one: past the limit, the writer is left to wait."""
        try:
            chunk = stream.recv(_CHUNK)
        except (BlockingIOError, ConnectionError):
            return []
        self._stream_bytes += len(chunk)
        if not chunk or self._stream_bytes > self._limits.output_mb * MEGABYTE:
            with suppress(KeyError):
                self._selector.unregister(stream)
        text = self._decoders[stream].decode(chunk)
        return [("stream", {"name": self._streams[stream], "text": text})]


def _parse(line: bytes) -> Message | None:
    with suppress(ValueError, RecursionError):
        match json.loads(line):
            case [str(kind), dict(content)]:
                return kind, content
    return None
