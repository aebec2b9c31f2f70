"""What a student's process may reach. Landlock guards the files, and seccomp the rest."""

import os
import platform
import sys
from collections.abc import Iterator
from pathlib import Path

import oddslab
from oddslab import content
from oddslab.grading.runner import landlock, linux, seccomp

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


def obstacle() -> str | None:
    """Why this system cannot confine a process, or None if it can."""
    if sys.platform != "linux":
        return f"confinement needs Linux, and this is {platform.system()}"
    if platform.machine() not in seccomp.PROCESSORS or sys.maxsize < 2**32:
        return f"confinement needs 64-bit Python on x86 or ARM, and this is {platform.machine()}"
    if landlock.version() < landlock.OLDEST_USABLE:
        return (
            "confinement needs Linux 6.2 or later with Landlock switched on, "
            f"and this kernel ({platform.release()}) does not offer that"
        )
    if not seccomp.is_available():
        return "this Linux kernel has no seccomp filters"
    return None


class Confinement:
    """Worked out once in the warm process, and entered by each fork."""

    def __init__(self, hidden: list[Path]) -> None:
        readable = _readable()
        self._rules = list(rules_for(readable, hidden, _bundled_homework(readable)))
        self._landlock_governs_signals = landlock.version() >= landlock.GOVERNS_SIGNALS
        self._filter = seccomp.build_filter(allow_signals=self._landlock_governs_signals)

    def enter(self, scratch: Path) -> None:
        own = [
            (str(scratch), landlock.WRITE_FOLDER),
            (os.devnull, landlock.WRITE_FILE),
            ("/proc/self", landlock.READ_FOLDER),
        ]
        if len(list(Path("/proc/self/task").iterdir())) > 1:
            raise RuntimeError("A library has started a thread, which would stay unconfined.")
        linux.give_up_privileges()
        landlock.restrict(self._rules + own, signals=self._landlock_governs_signals)
        seccomp.install(self._filter)
        # A root without its powers may be unable to read a Python that belongs to someone else.
        for needed in (oddslab.__file__, os.__file__, sys.modules["numpy"].__file__):
            os.close(os.open(str(needed), os.O_RDONLY))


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
    """Ours, and the copy in any other installation that can be read."""
    copies = {content.AUTOGRADER}
    for folder in readable:
        copies.add(folder / _BUNDLED_HOMEWORK)
        if folder.name.startswith("lib"):
            copies.update(folder.glob(f"python*/*-packages/{_BUNDLED_HOMEWORK}"))
    return {copy.resolve() for copy in copies if os.access(copy, os.F_OK)}
