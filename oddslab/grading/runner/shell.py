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
from collections.abc import Iterable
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

_LONGEST_TEXT = 2**15
# Under the notebook's own pid, since a process that a cell forks must not answer for a later cell.
_channels: dict[int, socket.socket] = {}
_streams: dict[str, io.TextIOWrapper] = {}
_lock = threading.RLock()


def _send(kind: str, **content: object) -> None:
    """Send the grader a message, after anything that was printed before it."""
    if kind != "stream":
        for stream in _streams.values():
            with suppress(ValueError):  # It was closed.
                stream.flush()
    if channel := _channels.get(os.getpid()):
        with _lock:  # The leading newline cuts off any message that an interrupt left half sent.
            channel.sendall(f"\n{json.dumps([kind, content], default=_for_json)}\n".encode())


def _for_json(value: object) -> object:
    """Convert a value for JSON, as Jupyter does."""
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"Object of type {type(value).__name__} is not JSON serializable")


class _Printer(io.FileIO):
    """Sends what is printed. It has a descriptor for the programs that ask for one."""

    def write(self, data: Any) -> int:
        text = bytes(data).decode(errors="replace")
        for start in range(0, len(text), _LONGEST_TEXT):
            _send("stream", name=self.name, text=text[start : start + _LONGEST_TEXT])
        return len(data)


def _open_streams() -> None:
    """Provide stdout and stderr, again if a cell closed them, since IPython needs both."""
    for descriptor, name in enumerate(("stdout", "stderr"), 1):
        stream = getattr(sys, name, None)
        if name not in _streams or stream is None or getattr(stream, "closed", False):
            printer = _Printer(descriptor, "w", closefd=False)
            printer.name = name
            _streams[name] = io.TextIOWrapper(printer, "utf-8", errors="replace")
            setattr(sys, name, _streams[name])


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **options: Any) -> None:
        kind = "update_display_data" if options.get("update") else "display_data"
        _send(kind, data=data, metadata=metadata, transient=options.get("transient"))

    def clear_output(self, wait: bool = False) -> None:
        _send("clear_output", wait=wait)


class _ResultHook(DisplayHook):
    def write_output_prompt(self) -> None:
        """Write nothing, since a notebook has no `Out[1]:` in its text."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        _send("execute_result", data=format_dict, metadata=md_dict)


class Shell(InteractiveShell):
    # What %cd and %bookmark remember. IPython's own is a folder, which forks would share.
    db: Any = None

    def enable_gui(self, gui: object = None) -> None:
        """Start no event loop, since there is no window."""

    def _showtraceback(self, etype: Any, evalue: Any, stb: list[str]) -> None:
        _send("error", ename=etype.__name__, evalue=str(evalue)[:_LONGEST_TEXT], traceback=stb)


def _refuse_input(prompt: object = "", stream: object = None) -> str:
    raise StdinNotImplementedError("Nobody is there to type an answer during grading.")


def make_shell() -> Shell:
    shell = Shell.instance(
        config=Config(HistoryManager={"enabled": False}, InteractiveShell={"colors": "nocolor"}),
        display_pub_class=_Publisher,
        displayhook_class=_ResultHook,
        separate_in="",
        display_page=True,
    )
    shell.exiter = ZMQExitAutocall(shell)
    shell.push({"exit": shell.exiter, "quit": shell.exiter}, interactive=False)
    shell.db = {}
    builtins.input = getpass.getpass = _refuse_input
    _open_streams()
    return shell


def run_cells(shell: Shell, channel: socket.socket) -> None:
    """Run each cell that the grader sends, until it hangs up."""
    _send(CELL_DONE)  # To nobody, which discards what the warm-up printed.
    _channels[os.getpid()] = channel
    for line in channel.makefile("rb"):
        _open_streams()
        # An interrupt can land in IPython's own code, just before or after the student's.
        with suppress(KeyboardInterrupt):
            try:
                signal.signal(signal.SIGINT, signal.default_int_handler)
                shell.run_cell(json.loads(line), store_history=True)
            finally:
                signal.signal(signal.SIGINT, signal.SIG_IGN)
        if os.getpid() not in _channels:  # The cell forked, and this is the copy.
            return
        _send(CELL_DONE)
