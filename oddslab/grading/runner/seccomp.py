"""A seccomp filter: it refuses every system call that homework has no use for.

That closes what Landlock leaves open: sockets of every kind, shared memory, key rings, watching
a folder, and changing another process's limits or a file's permissions.
"""

import ctypes
import errno
import platform
import socket
import struct
from collections.abc import Iterable

from oddslab.grading.runner import syscalls
from oddslab.grading.runner.linux import call

# Each processor's column in the table of calls, and its code in the kernel's audit.h.
PROCESSORS = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

_PR_SET_SECCOMP, _FILTER_MODE = 22, 2
_LOAD, _AND, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_NUMBER_AT, _PROCESSOR_AT, _ARGUMENTS_AT = 0, 4, 16
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000
_ALL_BITS = 0xFFFFFFFF

# Name: (which argument, the bits of it that matter, their allowed values, the error otherwise).
_CONDITIONS = {
    # No new namespace, and no child that is given to our parent.
    "clone": (0, 0x7E028000, [0], errno.EPERM),
    # Descriptors, flags, locks and pipe size; not F_SETOWN, which aims a signal.
    "fcntl": (1, _ALL_BITS, [*range(8), 36, 37, 38, 1030, 1032], errno.EINVAL),
    # TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
    "ioctl": (1, _ALL_BITS, [0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451], errno.ENOTTY),
    # A thread's name.
    "prctl": (0, _ALL_BITS, [15, 16], errno.EINVAL),
    # Its own limits only.
    "prlimit64": (0, _ALL_BITS, [0], errno.EPERM),
    # asyncio needs a stream pair. A datagram pair could send to any named socket.
    "socketpair": (1, 0xF, [socket.SOCK_STREAM], errno.EACCES),
}


def build_filter(allow_signals: bool) -> bytes:
    column, processor = PROCESSORS[platform.machine()]
    unknown = _step(_RETURN, _FAIL_WITH | errno.ENOSYS)
    program = [
        _step(_LOAD, _PROCESSOR_AT),
        _step(_JUMP_IF_EQUAL, processor, if_so=1),
        unknown,
        _step(_LOAD, _NUMBER_AT),
    ]
    for table, verdict in (
        (syscalls.ALLOWED, _ALLOW),
        (syscalls.SIGNALS, _ALLOW if allow_signals else _FAIL_WITH | errno.EPERM),
        (syscalls.IGNORED, _FAIL_WITH | 0),
        (syscalls.UNSUPPORTED, _FAIL_WITH | errno.ENOTSUP),
        (syscalls.FORBIDDEN, _FAIL_WITH | errno.EACCES),
    ):
        program += _return_if_among(_numbers(table, column).values(), verdict)
    for name, number in _numbers(syscalls.CONDITIONAL, column).items():
        argument, mask, values, error = _CONDITIONS[name]
        test = [
            _step(_LOAD, _ARGUMENTS_AT + 8 * argument),
            _step(_AND, mask),
            *_return_if_among(values, _ALLOW),
            _step(_RETURN, _FAIL_WITH | error),
        ]
        program += [_step(_JUMP_IF_EQUAL, number, if_not=len(test)), *test]
    # "No such call" makes the C library fall back on an older one, as from clone3 to clone.
    return b"".join([*program, unknown])


def install(program: bytes) -> None:
    buffer = ctypes.create_string_buffer(program)
    description = struct.pack("HP", len(program) // 8, ctypes.addressof(buffer))
    call("prctl", _PR_SET_SECCOMP, _FILTER_MODE, description, 0, 0)


def _numbers(table: str, column: int) -> dict[str, int]:
    rows = (entry.split(":") for entry in table.split())
    return {name: int(numbers[column]) for name, *numbers in rows if numbers[column]}


def _return_if_among(values: Iterable[int], verdict: int) -> list[bytes]:
    return [
        step
        for value in values
        for step in (_step(_JUMP_IF_EQUAL, value, if_not=1), _step(_RETURN, verdict))
    ]


def _step(operation: int, operand: int, if_so: int = 0, if_not: int = 0) -> bytes:
    """One instruction of classic BPF. A jump says how many instructions to skip."""
    return struct.pack("HBBI", operation, if_so, if_not, operand)
