"""Landlock: Linux lets a process, with no privilege, give up all files but those that it names."""

import os
import struct
from collections.abc import Iterable

from oddslab.grading.runner.linux import call

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PATH_BENEATH = 1
_SCOPE_SIGNALS = 1 << 1

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 0, 1 << 1, 1 << 2, 1 << 3
_MAKE_DEVICES = 1 << 6 | 1 << 11
_TRUNCATE = 1 << 14  # Since Linux 6.2.
_EVERYTHING = (1 << 15) - 1

LIST_FOLDER = _READ_DIR
READ_FILE = _EXECUTE | _READ_FILE
READ_FOLDER = READ_FILE | _READ_DIR
WRITE_FILE = _READ_FILE | _WRITE_FILE | _TRUNCATE
WRITE_FOLDER = _EVERYTHING & ~_MAKE_DEVICES

# A path, and what may be done to it and to everything beneath it.
Rule = tuple[str, int]


def works(signals: bool) -> bool:
    """Whether the kernel accepts our rules. Some report a version that they only partly have."""
    try:
        os.close(_create_ruleset(signals))
    except OSError:
        return False
    return True


def restrict(rules: Iterable[Rule], signals: bool) -> None:
    """Deny this process and its descendants, for good, every path that no rule allows."""
    ruleset = _create_ruleset(signals)
    for path, access in rules:
        try:
            target = os.open(path, os.O_PATH)
        except (FileNotFoundError, PermissionError):
            continue
        call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", access, target), 0)
        os.close(target)
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _create_ruleset(signals: bool) -> int:
    attributes = struct.pack("QQQ", _EVERYTHING, 0, _SCOPE_SIGNALS if signals else 0)
    return call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
