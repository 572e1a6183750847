"""Applies the sandbox that the harness built, as `process/linux/sandbox/confinement.rs` does."""

from __future__ import annotations

import array
import os
import resource
import signal
import struct
from typing import Any

from xadmin._clock import Clock

PR_SET_PDEATHSIG = 1
PR_SET_SECCOMP = 22
SECCOMP_MODE_FILTER = 2
SYS_LANDLOCK_RESTRICT_SELF = 446
SOCK_FPROG = struct.Struct("HP")
SIGKILL = int(signal.SIGKILL)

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


class Sandbox:
    """The sandbox of an `order`, which is `None` if there is to be none.

    Making one sets all that a child can inherit, so that a prepared launcher does that only once.
    """

    def __init__(self, order: dict[str, Any] | None) -> None:
        self.order = order
        self.folder = self.filter = None
        self.has_ruleset = False
        if order is None:
            return
        if not HAS_CTYPES:
            raise OSError(
                "this Python has no ctypes, which the sandbox needs; use another --python"
            )
        self.folder = order["folder"]
        self.has_ruleset = order["landlock"]
        for name, value in order["environment"]:
            os.environ[name] = value
        for limit, soft, hard in order["limits"]:
            resource.setrlimit(limit, (soft, hard))
        if order["filter"]:
            # The filter holds only the program's address, so the program must be kept too.
            self.program = array.array("Q", bytes.fromhex(order["filter"]))
            address, instructions = self.program.buffer_info()
            self.filter = SOCK_FPROG.pack(instructions, address)

    def enter(self, attached: list[int]) -> None:
        """Confines this process for good. If there is a ruleset, it is the first of `attached`."""
        try:  # noqa: SIM105 (every object that a fresh child touches costs it a page)
            # The sandbox will hide this file.
            Clock.statistics = os.open(b"/proc/self/schedstat", os.O_RDONLY)
        except OSError:
            pass  # This kernel keeps no such figures, so the harness goes by the wall too.
        if self.folder is None:
            return
        os.chdir(self.folder)
        # The kernel would forget the right to read this folder if nothing held it open.
        os.open(b"/proc/self", os.O_PATH)
        if self.has_ruleset:
            check(libc.syscall(SYS_LANDLOCK_RESTRICT_SELF, attached[0], 0))
            os.close(attached[0])
        if self.filter:
            check(libc.prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, self.filter))


def die_with_parent() -> None:
    if HAS_CTYPES:
        libc.prctl(PR_SET_PDEATHSIG, SIGKILL, None)


def check(result: int) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
