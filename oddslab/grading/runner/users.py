"""Guard files by their permissions: a fork of root's becomes a user who owns nothing."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from oddslab.grading.runner import linux

# The ids that systemd sets aside for short-lived users. A container can use them too.
_SPARE_IDS = range(61184, 65520)


def become_new_user(scratch: Path, hidden: Iterable[Path]) -> None:
    """Leave root for good, owning only `scratch`. Raise if that leaves a way into `hidden`."""
    user = _SPARE_IDS[os.getpid() % len(_SPARE_IDS)]
    for path in (scratch, *scratch.rglob("*")):
        os.chown(path, user, user, follow_symlinks=False)
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)
    os.environ["USER"] = "student"
    linux.die_with_parent()  # A change of user cancels it.
    for folder in hidden:
        if any(os.access(folder, way) for way in (os.R_OK, os.W_OK, os.X_OK)):
            raise PermissionError(f"{folder} is open to other users. Close it with `chmod 700`.")
        for parent in folder.parents:
            if os.access(parent, os.W_OK) and not parent.stat().st_mode & stat.S_ISVTX:
                raise PermissionError(f"Any user could replace {folder}, by writing to {parent}.")
