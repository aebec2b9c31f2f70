"""The fork server: it imports the libraries once, then forks for each submission.

It never sees a notebook. A fork gets its cells straight from the grader, after it is confined.
"""

import gc
import json
import os
import resource
import signal
import socket
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from oddslab.grading.runner import linux, unattended
from oddslab.grading.runner.confinement import Confinement
from oddslab.grading.runner.forks import READY
from oddslab.grading.runner.limits import MEGABYTE, Limits
from oddslab.grading.runner.scratch import folder_variables, remove
from oddslab.grading.runner.shell import make_shell, run_cells

# Room above the watchdog's limit, so that a cell which stays under it cannot starve the next.
_MEMORY_HEADROOM = 1.25
_OPEN_FILES = 256


class Server:
    """A warmed-up shell that forks on request. `settings` come from `ForkServer`."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._folder, self._limits = Path(settings["folder"]), Limits(**settings["limits"])
        self._requests = socket.socket(fileno=settings["requests"])
        self._forks: set[int] = set()
        gc.disable()  # Imports make many objects, and little garbage.
        self._shell = make_shell()
        for source in settings["warm_up"]:
            self._shell.run_cell(source, store_history=True).raise_error()
        self._shell.reset(new_session=True)
        gc.collect()
        gc.enable()
        del os.environ["XDG_CACHE_HOME"]
        self._confinement = None
        if settings["landlock"] or settings["switch_user"]:
            hidden = [Path(folder) for folder in settings["hidden"]]
            self._confinement = Confinement(
                hidden, self._folder, settings["landlock"], settings["switch_user"]
            )
        linux.adopt_orphans()

    def serve(self) -> None:
        """Start and end forks on request. If the grader dies, tidy up in its place."""
        with suppress(ConnectionError):
            while True:
                message, descriptors, _, _ = socket.recv_fds(self._requests, 2**16, 1)
                if not message:
                    break
                request = json.loads(message)
                if pid := request.get("end"):
                    self._end(pid)
                else:
                    pid = self._fork(Path(request["scratch"]), request["figures"], *descriptors)
                self._requests.send(str(pid).encode())
        for pid in list(self._forks):
            self._end(pid)
        remove(self._folder)

    def _fork(self, scratch: Path, figures: bool, channel: int) -> int:
        # The collector would otherwise touch, and so copy, every inherited object in every fork.
        gc.freeze()
        if (pid := os.fork()) == 0:
            try:
                self._requests.close()
                os.dup2(1, 2)  # What C code and other programs print goes nowhere.
                self._run_notebook(socket.socket(fileno=channel), scratch, figures)
            finally:
                os._exit(0)
        self._forks.add(pid)
        os.close(channel)
        return pid

    def _end(self, pid: int) -> None:
        self._forks.remove(pid)
        os.kill(pid, signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-pid, 0)

    def _run_notebook(self, channel: socket.socket, scratch: Path, figures: bool) -> None:
        """In a new fork: set it apart, confine it, and run the cells that the grader sends."""
        try:
            os.setsid()
            channel.set_inheritable(False)
            _reopen_inherited_files()
            _move_to(scratch)
            self._shell.user_ns["_dh"][:] = [Path.cwd()]  # Where `%cd -` goes back to.
            _set_hard_limits(self._limits)
            if random := sys.modules.get("numpy.random"):
                random.seed()  # Python's own `random` reseeds itself after a fork.
            unattended.prepare(self._shell, figures)
            linux.die_with_parent()
            if self._confinement:
                self._confinement.enter(scratch)
        except Exception as error:
            channel.sendall(str(error).encode())
            raise
        channel.sendall(READY)
        run_cells(self._shell, channel)


def _move_to(scratch: Path) -> None:
    """Make this process look like a kernel that was started in the scratch folder."""
    os.chdir(scratch / "work")
    os.environ.update(folder_variables(scratch))
    tempfile.tempdir = None
    sys.path.insert(0, "")
    sys.argv = ["ipykernel_launcher.py"]


def _set_hard_limits(limits: Limits) -> None:
    """Set backstops for what could do harm between two of the watchdog's looks."""
    memory = limits.memory_mb * MEGABYTE * _MEMORY_HEADROOM
    for kind, most in (
        (resource.RLIMIT_DATA, psutil.Process().memory_info().data + memory),
        (resource.RLIMIT_FSIZE, limits.disk_mb * MEGABYTE),
        (resource.RLIMIT_NOFILE, _OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        _, present = resource.getrlimit(kind)
        limit = int(most if present == resource.RLIM_INFINITY else min(most, present))
        resource.setrlimit(kind, (limit, limit))
    with suppress(OSError):  # If memory runs out, Linux is to kill the notebook, not the grader.
        Path("/proc/self/oom_score_adj").write_bytes(b"1000")


def _reopen_inherited_files() -> None:
    """Give this fork its own position in each open file, or two would garble each other's fonts."""
    for link in list(Path("/proc/self/fd").iterdir()):
        if link.is_file():
            descriptor = int(link.name)
            private = os.open(link, os.O_RDONLY)
            os.lseek(private, os.lseek(descriptor, 0, os.SEEK_CUR), os.SEEK_SET)
            os.dup2(private, descriptor, inheritable=False)
            os.close(private)


def main() -> None:
    try:
        Server(json.loads(sys.argv[1])).serve()
    except Exception:
        traceback.print_exc(file=sys.__stderr__)
    os._exit(1)
