"""What a student's process may reach. Landlock guards the files, and seccomp the rest."""

import os
import platform
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from oddslab import content
from oddslab.grading.runner import landlock, linux, seccomp, users
from oddslab.grading.runner.scratch import clean_environment

# Never the whole of a prefix: /usr/local/share holds nbgrader's exchange, and a virtual
# environment may have been made in the home or course folder itself.
_PARTS_OF_A_PREFIX = (
    "bin", "sbin", "lib", "lib32", "lib64", "libexec", "pyvenv.cfg",
    "share/fonts", "share/locale", "share/matplotlib", "share/zoneinfo",
)  # fmt: skip
_SYSTEM = (
    "/usr/share", "/nix/store", "/gnu/store",
    "/etc/alternatives", "/etc/fonts", "/etc/group", "/etc/ld.so.cache", "/etc/localtime",
    "/etc/matplotlibrc", "/etc/mime.types", "/etc/nsswitch.conf", "/etc/os-release", "/etc/passwd",
    "/etc/debian_version", "/etc/lsb-release",
    "/dev/random", "/dev/urandom", "/dev/zero",
    "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu",
)  # fmt: skip
_BUNDLED_HOMEWORK = "oddslab/bundled/autograder"
_TRIAL = f"from {__name__} import _try_out; _try_out()"


@cache
def obstacle() -> str | None:
    """Try to confine a process with Landlock and seccomp. Return why that failed, or None."""
    if sys.platform != "linux":
        return f"confinement needs Linux, and this is {platform.system()}"
    if platform.machine() not in seccomp.PROCESSORS or sys.maxsize < 2**32:
        return f"confinement needs 64-bit Python on x86 or ARM, and this is {platform.machine()}"
    if not landlock.works(signals=False):
        return (
            "confinement needs Linux 6.2 or later with Landlock switched on, "
            f"and this kernel ({platform.release()}) does not offer that"
        )
    with tempfile.TemporaryDirectory(prefix="oddslab-") as name:
        command, folder = [sys.executable, "-P", "-c", _TRIAL], Path(name)
        trial = subprocess.run(
            command, cwd=folder, env=clean_environment(folder), capture_output=True, check=False
        )
    cause = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "a crash"
    return f"a trial of confinement failed ({cause})" if trial.returncode else None


def _try_out() -> None:
    if pid := os.fork():  # As the server does, which leaves any threads behind.
        os._exit(os.waitpid(pid, 0)[1] != 0)
    Confinement([], Path.cwd(), use_landlock=True, switch_user=False).enter(Path.cwd())
    os._exit(0)


class Confinement:
    """The rules for a student's process, worked out once in the server for all its forks."""

    def __init__(
        self, hidden: list[Path], scratches: Path, use_landlock: bool, switch_user: bool
    ) -> None:
        self._hidden, self._switch_user = hidden, switch_user
        readable = _readable()
        homework = _bundled_homework(readable)
        self._forbidden = [key for copy in homework for key in copy.glob("keys/*.py")]
        self._rules: list[landlock.Rule] = []
        if use_landlock:
            self._forbidden.append(Path("/"))
            self._rules += rules_for(readable, [*hidden, scratches], homework)
        # Where Landlock cannot keep signals inside the submission, seccomp refuses them all.
        self._signals = use_landlock and landlock.works(signals=True)
        self._filter = seccomp.build_filter(allow_signals=self._signals)

    def enter(self, scratch: Path) -> None:
        """Confine this process for good. Raise if it can then reach too much, or too little."""
        if len(list(Path("/proc/self/task").iterdir())) > 1:
            raise RuntimeError("A library has started a thread, which would stay unconfined.")
        if self._switch_user:
            users.become_new_user(scratch, self._hidden)
        linux.give_up_privileges()
        if self._rules:
            own = [
                (str(scratch), landlock.WRITE_FOLDER),
                (os.devnull, landlock.WRITE_FILE),
                ("/proc/self", landlock.READ_FOLDER),
            ]
            landlock.restrict(self._rules + own, self._signals)
        seccomp.install(self._filter)
        self._verify(scratch)

    def _verify(self, scratch: Path) -> None:
        # Landlock fails on some kinds of disk, and Python may be another user's private copy.
        for needed in (__file__, os.__file__, psutil.__file__, content.DATASETS):
            os.close(os.open(needed, os.O_RDONLY))
        (scratch / "writable").mkdir()
        (scratch / "writable").rmdir()
        with suppress(PermissionError), socket.socket():
            raise RuntimeError("The network is still within reach.")
        for forbidden in self._forbidden:
            with suppress(PermissionError):
                os.close(os.open(forbidden, os.O_RDONLY))
                raise RuntimeError(f"Students' code could read {forbidden}.")


def rules_for(
    readable: set[Path], hidden: list[Path], unreadable: set[Path]
) -> Iterator[landlock.Rule]:
    """Allow `readable`, less the `hidden` and `unreadable` folders inside it.

    Landlock can only allow, so a folder above one of those is allowed an entry at a time. Imports
    need to list such a folder, which shows the names under an `unreadable` one, never a `hidden`.
    """
    for path in readable:
        if path in hidden or path in unreadable or not os.access(path, os.R_OK):
            continue
        above_hidden = any(folder.is_relative_to(path) for folder in hidden)
        if above_hidden or any(folder.is_relative_to(path) for folder in unreadable):
            if not above_hidden:
                yield str(path), landlock.LIST_FOLDER
            # A link is judged by where it leads, and a rule for it would open that place.
            entries = {entry for entry in path.iterdir() if not entry.is_symlink()}
            yield from rules_for(entries, hidden, unreadable)
        else:
            yield str(path), landlock.READ_FOLDER if path.is_dir() else landlock.READ_FILE


def _readable() -> set[Path]:
    prefixes = {"/", "/usr", "/usr/local", sys.prefix, sys.base_prefix, sys.base_exec_prefix}
    paths = [Path(prefix, part) for prefix in prefixes for part in _PARTS_OF_A_PREFIX]
    paths += map(Path, _SYSTEM)
    # Not the whole import path: an editable install puts a whole checkout on it.
    paths += [Path(entry) for entry in sys.path if entry.endswith("-packages")]
    for name, module in list(sys.modules.items()):
        if "." not in name and getattr(module, "__file__", None):
            paths += map(Path, getattr(module, "__path__", ()))
    paths += [content.DATASETS, content.LESSONS]
    return {Path(os.path.realpath(path)) for path in paths if os.access(path, os.R_OK)}


def _bundled_homework(readable: set[Path]) -> set[Path]:
    """Where the bundled homework's solutions are, here and in any other readable installation."""
    copies = {content.AUTOGRADER}
    for folder in readable:
        copies.add(folder / _BUNDLED_HOMEWORK)
        if folder.name.startswith("lib"):
            copies.update(folder.glob(f"python*/*-packages/{_BUNDLED_HOMEWORK}"))
    return {copy.resolve() for copy in copies if os.access(copy, os.F_OK)}
