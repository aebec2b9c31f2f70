"""The warm process: it imports the libraries once, then forks for each submission.

It never sees a notebook. A fork gets its cells straight from the grader, after it is confined.
"""

import gc
import json
import os
import resource
import selectors
import signal
import socket
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import psutil

from oddslab.grading.runner import confinement, linux, unattended
from oddslab.grading.runner.forks import READY
from oddslab.grading.runner.limits import MEGABYTE, Limits
from oddslab.grading.runner.rehearsal import rehearse
from oddslab.grading.runner.scratch import folder_variables, remove
from oddslab.grading.runner.shell import capture_streams, make_shell, run_cells

# Room above the watchdog's limit, so that a cell which stays under it cannot starve the next.
_MEMORY_HEADROOM = 1.25
_OPEN_FILES = 256


class Server:
    def __init__(self, requests: int, hidden: list[Path], limits: Limits, confined: bool) -> None:
        self._limits = limits
        self._shell = make_shell()
        capture_streams()
        rehearse(self._shell)
        del os.environ["XDG_CACHE_HOME"]
        self._confinement = confinement.Confinement(hidden) if confined else None
        self._requests = socket.socket(fileno=requests)
        self._selector = selectors.PollSelector()
        self._selector.register(self._requests, selectors.EVENT_READ)
        self._forks: dict[socket.socket, int] = {}
        linux.adopt_orphans()
        # The collector would otherwise touch, and so copy, every inherited object in every fork.
        gc.collect()
        gc.freeze()

    def serve(self) -> None:
        """Fork on request, until the grader hangs up or dies."""
        try:
            while True:
                ready = {key.fileobj for key, _ in self._selector.select()}
                if self._requests in ready:
                    request, descriptors, _, _ = socket.recv_fds(self._requests, 2**16, 4)
                    if not request:
                        return
                    self._fork(json.loads(request), descriptors)
                for leash in [leash for leash in self._forks if leash in ready]:
                    self._end(leash)
        finally:
            for leash in list(self._forks):
                self._end(leash)

    def _fork(self, request: dict, descriptors: list[int]) -> None:
        leash, channel, stdout, stderr = (socket.socket(fileno=end) for end in descriptors)
        with channel, stdout, stderr:
            pid = os.fork()
            if pid == 0:
                try:
                    for inherited in (self._requests, leash, *self._forks):
                        inherited.close()
                    for stream, descriptor in ((stdout, 1), (stderr, 2)):
                        os.dup2(stream.fileno(), descriptor)
                        stream.close()
                    self._be_a_student(channel, Path(request["scratch"]), request["figures"])
                finally:
                    os._exit(1)
        self._forks[leash] = pid
        self._selector.register(leash, selectors.EVENT_READ)
        with suppress(OSError):
            leash.sendall(str(pid).encode())

    def _end(self, leash: socket.socket) -> None:
        pid = self._forks.pop(leash)
        self._selector.unregister(leash)
        os.kill(pid, signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-pid, 0)
        leash.close()

    def _be_a_student(self, channel: socket.socket, scratch: Path, figures: bool) -> NoReturn:
        try:
            os.setsid()
            linux.die_with_parent()
            channel.set_inheritable(False)
            _reopen_inherited_files()
            self._move_to(scratch)
            self._set_hard_limits()
            # Python's own `random` reseeds itself after a fork.
            sys.modules["numpy"].random.seed()
            unattended.prepare(self._shell, figures)
            if self._confinement:
                self._confinement.enter(scratch)
        except Exception as error:
            channel.sendall(repr(error).encode())
            raise
        channel.sendall(READY)
        run_cells(self._shell, channel)
        os._exit(0)

    def _move_to(self, scratch: Path) -> None:
        os.chdir(scratch / "work")
        os.environ.update(folder_variables(scratch))
        tempfile.tempdir = None
        sys.path.insert(0, "")
        sys.argv = ["ipykernel_launcher.py"]

    def _set_hard_limits(self) -> None:
        """Backstops for what could do harm between two of the watchdog's looks."""
        memory = self._limits.memory_mb * MEGABYTE * _MEMORY_HEADROOM
        for kind, most in (
            (resource.RLIMIT_DATA, psutil.Process().memory_info().data + memory),
            (resource.RLIMIT_FSIZE, self._limits.disk_mb * MEGABYTE),
            (resource.RLIMIT_NOFILE, _OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            _, present = resource.getrlimit(kind)
            limit = int(most if present == resource.RLIM_INFINITY else min(most, present))
            resource.setrlimit(kind, (limit, limit))


def _reopen_inherited_files() -> None:
    """Forks share their position in an inherited file, so two would garble each other's fonts."""
    for link in list(Path("/proc/self/fd").iterdir()):
        if link.is_file():
            descriptor = int(link.name)
            private = os.open(link, os.O_RDONLY)
            os.lseek(private, os.lseek(descriptor, 0, os.SEEK_CUR), os.SEEK_SET)
            os.dup2(private, descriptor, inheritable=False)
            os.close(private)


def main() -> None:
    settings = json.loads(sys.argv[1])
    try:
        Server(
            settings["requests"],
            [Path(folder) for folder in settings["hidden"]],
            Limits(**settings["limits"]),
            settings["confined"],
        ).serve()
    except Exception:
        traceback.print_exc(file=sys.__stderr__)
        os._exit(1)
    # The grader was killed, or it would have ended this process and tidied up itself.
    remove(Path(settings["folder"]))
    os._exit(0)


if __name__ == "__main__":
    # IPython puts the notebook's namespace in place of `__main__`, so run under our real name.
    from oddslab.grading.runner import warm

    warm.main()
