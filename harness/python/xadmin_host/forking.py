"""The loop in which a launcher forks children, and what makes those forks cheap.

The requests are those of `process/linux/launcher.rs`. With SciPy loaded, a fork and its page faults
cost more than a game does.
"""

from __future__ import annotations

import contextlib
import gc
import os
import signal
import socket
import struct
import sys
import traceback
from collections.abc import Callable
from typing import NoReturn

from xadmin_host import confine

COPY = b"c"
REAP = b"r"
REQUEST = struct.Struct("<ci")
ANSWER = struct.Struct("<i")
MAX_DESCRIPTORS = 8
FILES_SPACE = socket.CMSG_SPACE(MAX_DESCRIPTORS * struct.calcsize("i"))
MADV_COLLAPSE = 25
HUGE_PAGE = 2 << 20


def serve(harness: socket.socket, become_child: Callable[[int, int, list[int]], None]) -> NoReturn:
    """Answers requests until the harness closes the socket, and then ends its children.

    Each child calls `become_child` with its pipes for calls and replies, and any other descriptors.
    """
    children: set[int] = set()
    with contextlib.suppress(ConnectionError):
        while True:
            request, control, _, _ = harness.recvmsg(REQUEST.size, FILES_SPACE)
            if len(request) < REQUEST.size:
                break
            operation, number = REQUEST.unpack(request)
            if operation == REAP:
                children.discard(number)
                answer = os.waitpid(number, 0)[1]
            else:
                files = memoryview(control[0][2]).cast("i").tolist()
                answer = fork(harness, operation, files, become_child)
                children.add(answer)
            harness.sendall(ANSWER.pack(answer))
    for child in children:
        if child > 0:
            os.kill(child, signal.SIGKILL)
    os._exit(0)


def fork(
    harness: socket.socket,
    operation: bytes,
    files: list[int],
    become_child: Callable[[int, int, list[int]], None],
) -> int:
    """Returns the child's process number, or minus an errno."""
    try:
        child = os.fork()
    except OSError as error:
        child = -(error.errno or 1)
    if child:
        for file in files:
            os.close(file)
        return child
    try:
        os.close(harness.detach())
        confine.die_with_parent()
        if operation == COPY:
            serve(socket.socket(fileno=files[0]), become_child)
        try:  # noqa: SIM105 (every object that a fresh child touches costs it a page)
            os.setpgid(0, 0)
        except PermissionError:
            pass  # An outer sandbox holds us in its own group.
        calls, replies, log, *attached = files
        os.dup2(log, 1)
        os.dup2(log, 2)
        os.close(log)
        become_child(calls, replies, attached)
    except BaseException:
        traceback.print_exc()
    finally:
        # An orderly shutdown of SciPy would take longer than a game.
        os._exit(1)


def settle() -> None:
    """Makes this process cheap to fork. Call it when everything is imported."""
    # A child's collections would write to, and so copy, every page that it could have shared.
    gc.collect()
    gc.freeze()
    if confine.HAS_CTYPES and "numpy" in sys.modules:
        with contextlib.suppress(OSError):
            use_huge_pages()


def use_huge_pages() -> None:
    """Lets a fork copy one page-table entry in place of 512. Linux before 6.1 just refuses."""
    with open("/proc/self/maps", "rb") as maps:
        mappings = [line.split() for line in maps]
    for addresses, permissions, _, _, _, *name in mappings:
        if permissions == b"rw-p" and name in ([], [b"[heap]"]):
            start, end = (int(address, 16) for address in addresses.split(b"-"))
            for page in range(start + -start % HUGE_PAGE, end - HUGE_PAGE + 1, HUGE_PAGE):
                confine.libc.madvise(page, HUGE_PAGE, MADV_COLLAPSE)
