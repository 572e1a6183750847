"""Applies the sandbox that the harness built, as `process/sandbox/confinement.rs` does."""

from __future__ import annotations

import array
import os
import resource
import signal
import struct
from typing import Any

PR_SET_PDEATHSIG = 1
PR_SET_SECCOMP = 22
SECCOMP_MODE_FILTER = 2
SYS_LANDLOCK_RESTRICT_SELF = 446
SOCK_FPROG = struct.Struct("HP")

try:
    import ctypes
except ImportError:
    HAS_CTYPES = False
else:
    HAS_CTYPES = True
    libc = ctypes.CDLL(None, use_errno=True)
    libc.prctl.argtypes = [ctypes.c_int, ctypes.c_ulong, ctypes.c_char_p]
    libc.madvise.argtypes = [ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int]
    libc.syscall.argtypes = [ctypes.c_long] * 3


def die_with_parent() -> None:
    if HAS_CTYPES:
        libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, None)


def apply(order: dict[str, Any], ruleset: int | None) -> None:
    if not HAS_CTYPES:
        raise OSError("this Python has no ctypes, which the sandbox needs; use another --python")
    os.chdir(order["folder"])
    for name, value in order["environment"]:
        os.environ[name] = value
    # The kernel would forget the right to read this folder if nothing held it open.
    os.open("/proc/self", os.O_PATH)
    if ruleset is not None:
        check(libc.syscall(SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0))
        os.close(ruleset)
    if order["filter"]:
        program = array.array("Q", bytes.fromhex(order["filter"]))
        address, instructions = program.buffer_info()
        sock_fprog = SOCK_FPROG.pack(instructions, address)
        check(libc.prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, sock_fprog))
    for limit, soft, hard in order["limits"]:
        resource.setrlimit(limit, (soft, hard))


def check(result: int) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
