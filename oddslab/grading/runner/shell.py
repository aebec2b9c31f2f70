"""An IPython shell that reports what a Jupyter kernel would, without a kernel's threads.

This runs in the student's process, so the grader trusts nothing that it sends.
"""

import builtins
import getpass
import io
import json
import os
import signal
import socket
import sys
import threading
from base64 import b64encode
from collections.abc import Callable, Iterable
from contextlib import suppress
from numbers import Integral, Real
from typing import Any

from IPython.core.autocall import ZMQExitAutocall
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from oddslab.grading.runner.session import CELL_DONE

# The first prints of a cell go at once, to survive a crash. A torrent goes in batches.
_PROMPT_WRITES = 50
_BATCH = 2**15


class _Outbox:
    """Sends messages in order, joining consecutive prints."""

    def __init__(self) -> None:
        self.disconnect()
        # A process that a cell forks would garble our messages, and could answer for a later cell.
        os.register_at_fork(after_in_child=self.disconnect)

    def disconnect(self) -> None:
        self.deliver: Callable[[bytes], object] | None = None
        self._lock = threading.RLock()
        self._stream, self._text, self._writes = "stdout", "", 0

    def write(self, stream: str, text: str) -> None:
        with self._lock:
            if stream != self._stream:
                self.flush()
            self._stream = stream
            self._text += text
            self._writes += 1
            if len(self._text) > _BATCH or (self._writes < _PROMPT_WRITES and "\n" in text):
                self.flush()

    def flush(self) -> None:
        with self._lock:
            text, self._text = self._text, ""
            for start in range(0, len(text), _BATCH):
                self._send("stream", {"name": self._stream, "text": text[start : start + _BATCH]})

    def send(self, kind: str, **content: object) -> None:
        with self._lock:
            self.flush()
            self._send(kind, content)
            if kind == CELL_DONE:
                self._writes = 0

    def _send(self, kind: str, content: dict[str, object]) -> None:
        # The leading newline cuts off any message that an interrupt left half sent.
        if self.deliver:
            self.deliver(f"\n{json.dumps([kind, content], default=_plain)}\n".encode())


def _plain(value: object) -> object:
    """The conversions that Jupyter makes for JSON."""
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")


_outbox = _Outbox()


class _Stream(io.TextIOBase):
    encoding = "UTF-8"

    def __init__(self, name: str, descriptor: int) -> None:
        self.name, self._descriptor = name, descriptor

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text)}")
        if _outbox.deliver:
            _outbox.write(self.name, text)
        else:
            os.write(self._descriptor, text.encode("utf-8", "replace"))
        return len(text)

    def flush(self) -> None:
        _outbox.flush()

    def close(self) -> None:
        """Stay open, for the cells that follow."""

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor


_STREAMS = {"stdout": _Stream("stdout", 1), "stderr": _Stream("stderr", 2)}


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        kind = "update_display_data" if options.get("update") else "display_data"
        _outbox.send(kind, data=data, metadata=metadata, transient=options.get("transient"))

    def clear_output(self, wait: bool = False) -> None:
        _outbox.send("clear_output", wait=wait)


class _ResultHook(DisplayHook):
    def write_output_prompt(self) -> None:
        """A notebook has no `Out[1]:` in its text."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        _outbox.send("execute_result", data=format_dict, metadata=md_dict)


class Shell(InteractiveShell):
    # What %cd and %bookmark remember. IPython's own is a folder, which forks would share.
    db: Any = None

    def enable_gui(self, gui: object = None) -> None:
        """There is no window, so there is no event loop to start."""

    def _showtraceback(self, etype: Any, evalue: Any, stb: list[str]) -> None:
        _outbox.send("error", ename=etype.__name__, evalue=str(evalue)[:_BATCH], traceback=stb)


def _refuse_input(prompt: object = "", stream: object = None) -> str:
    raise StdinNotImplementedError("Nobody is there to type an answer during grading.")


def make_shell() -> Shell:
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.colors = "nocolor"
    shell = Shell.instance(
        config=config,
        display_pub_class=_Publisher,
        displayhook_class=_ResultHook,
        separate_in="",
        display_page=True,
    )
    shell.exiter = ZMQExitAutocall(shell)
    shell.push({"exit": shell.exiter, "quit": shell.exiter}, interactive=False)
    shell.db = {}
    builtins.input = getpass.getpass = _refuse_input
    return shell


def capture_streams() -> None:
    sys.stdout, sys.stderr = _STREAMS.values()


def run_cells(shell: Shell, channel: socket.socket) -> None:
    """Run each cell that the grader sends, until it hangs up."""
    _outbox.deliver = channel.sendall
    pid = os.getpid()
    for line in channel.makefile("rb"):
        for name, stream in _STREAMS.items():
            if getattr(getattr(sys, name, None), "closed", True):  # IPython cannot run without it.
                setattr(sys, name, stream)
        # An interrupt can land in IPython's own code, just before or after the student's.
        with suppress(KeyboardInterrupt):
            try:
                signal.signal(signal.SIGINT, signal.default_int_handler)
                source = json.loads(line).encode("utf-8", "replace").decode("utf-8")
                shell.run_cell(source, store_history=True)
            finally:
                signal.signal(signal.SIGINT, signal.SIG_IGN)
        if os.getpid() != pid:  # The cell forked, and this is the copy.
            return
        _outbox.send(CELL_DONE)
