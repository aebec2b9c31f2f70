"""Ordinary Jupyter kernels, for systems that cannot fork safely. They are not confined."""

import json
import queue
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from jupyter_client import BlockingKernelClient, KernelManager
from jupyter_client.kernelspec import KernelSpecManager

from oddslab.grading.runner.scratch import clean_environment
from oddslab.grading.runner.session import CELL_DONE, SECONDS_TO_START, Message, RunnerError

_PREPARE = "__import__('importlib').import_module('{}.unattended').prepare(get_ipython(), {})"


@contextmanager
def kernel_session(scratch: Path, figures: bool) -> Iterator["_Kernel"]:
    """A new kernel. It and all that it started are gone when the block ends."""
    # With no folders to search, "python3" can only mean the interpreter that runs the grader.
    manager = KernelManager(
        kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[])
    )
    font_cache = {"MPLCONFIGDIR": str(scratch.parent / "matplotlib")}
    with ExitStack() as stack:
        manager.start_kernel(
            cwd=str(scratch / "work"),
            env=clean_environment(scratch) | font_cache,
            extra_arguments=["--HistoryManager.enabled=False"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        stack.callback(manager.shutdown_kernel, now=True)
        client = manager.client()
        client.start_channels(stdin=False, hb=False, control=False)
        stack.callback(client.stop_channels)
        kernel = _Kernel(manager, client)
        stack.callback(kernel.kill_children)
        kernel.prepare(figures)
        yield kernel


class _Kernel:
    def __init__(self, manager: KernelManager, client: BlockingKernelClient) -> None:
        self._manager, self._client = manager, client
        self._request = ""
        self.bytes_received = 0
        self.pid: int = manager.provisioner.pid  # type: ignore[union-attr]

    def prepare(self, figures: bool) -> None:
        try:
            self._client.wait_for_ready(timeout=SECONDS_TO_START)
            code = _PREPARE.format(__package__, figures)
            reply = self._client.execute(code, silent=True, reply=True, timeout=SECONDS_TO_START)
            if reply["content"]["status"] != "ok":
                raise RuntimeError(reply["content"].get("evalue"))
        except (RuntimeError, TimeoutError) as error:
            raise RunnerError(f"A Jupyter kernel would not start: {error}") from error

    def start_cell(self, source: str) -> None:
        self.bytes_received = 0
        self._request = self._client.execute(source, allow_stdin=False, stop_on_error=False)

    def receive(self, timeout: float) -> list[Message]:
        try:
            message = self._client.get_iopub_msg(timeout=timeout)
        except (queue.Empty, ValueError, RecursionError):
            return []
        kind, content = message["msg_type"], message["content"]
        if message["parent_header"].get("msg_id") != self._request or not isinstance(content, dict):
            return []
        if kind == "status" and content.get("execution_state") == "idle":
            return [(CELL_DONE, {})]
        if kind != "execute_input":
            self.bytes_received += len(json.dumps(content, default=str))
        return [(kind, content)]

    def interrupt(self) -> None:
        self._manager.interrupt_kernel()

    def pids(self) -> list[int]:
        children = psutil.Process(self.pid).children(recursive=True)
        return [self.pid, *(child.pid for child in children)]

    def kill_children(self) -> None:
        with suppress(psutil.Error):
            for child in psutil.Process(self.pid).children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()
