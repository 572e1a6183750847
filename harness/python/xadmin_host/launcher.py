"""Forks a child for each player. It never runs or holds an entrant's code.

The requests are those of `process/launcher.rs`, on the socket that is our standard input.
"""

from __future__ import annotations

import contextlib
import importlib
import os
import signal
import socket
import struct
import sys
import traceback
from typing import Any, NoReturn

from xadmin._clock import Clock

from xadmin_host import confine, forking, host, preload
from xadmin_host.wire import Wire

COPY, REAP = b"c", b"r"
REQUEST = struct.Struct("<ci")
ANSWER = struct.Struct("<i")
FILES_SPACE = socket.CMSG_SPACE(8 * ANSWER.size)


def main(modules: list[str]) -> NoReturn:
    harness = socket.socket(fileno=os.dup(0))
    ready = os.dup(1)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    preload.load(modules)
    forking.prepare()
    os.write(ready, b"true\n")
    os.close(ready)
    serve(harness)


def serve(harness: socket.socket) -> NoReturn:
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
                answer = fork(harness, operation, memoryview(control[0][2]).cast("i").tolist())
                children.add(answer)
            harness.sendall(ANSWER.pack(answer))
    for child in children:
        if child > 0:
            os.kill(child, signal.SIGKILL)
    os._exit(0)


def fork(harness: socket.socket, operation: bytes, files: list[int]) -> int:
    """The child's process number, or minus an errno."""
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
            serve(socket.socket(fileno=files[0]))
        become_child(*files)
    except BaseException:
        traceback.print_exc()
    finally:
        # An orderly shutdown of SciPy would take longer than a game.
        os._exit(1)


def become_child(calls: int, replies: int, log: int, *attached: int) -> None:
    """`attached` holds any ruleset, and then a launcher's socket or a debugger's standard input."""
    try:  # noqa: SIM105 (every object that a fresh child touches costs it a page)
        os.setpgid(0, 0)
    except PermissionError:
        pass  # An outer sandbox holds us in its own group.
    os.dup2(log, 1)
    os.dup2(log, 2)
    os.close(log)
    wire = Wire(calls, replies)
    order = wire.read()
    try:  # noqa: SIM105
        # The sandbox will hide this file.
        Clock.statistics = os.open("/proc/self/schedstat", os.O_RDONLY)
    except OSError:
        pass  # This kernel keeps no such figures, so the harness goes by the wall too.
    if order is not None:
        try:
            confine.apply(order, attached[0] if order["landlock"] else None)
        except OSError as error:
            wire.write(str(error))
            return
    task = wire.read()
    if task["job"] == "outline":
        # Python's parser is imported only here, so that every fork does not pay for it.
        from xadmin_host import outline

        wire.write(True)
        outline.serve(wire)
    sys.path[1:] = task["module_path"]
    if task["job"] == "extend":
        extend(wire, task["modules"], socket.socket(fileno=attached[-1]))
    elif task["job"] == "trial":
        wire.write(True)
        wire.write(preload.trial(task["modules"]))
        # It waits to be ended, so that its reply is not taken for a crash.
        wire.read()
    else:
        play(wire, task, order, attached)


def play(
    wire: Wire, task: dict[str, Any], order: dict[str, Any] | None, attached: tuple[int, ...]
) -> None:
    """Becomes a player or a game. Its clock starts once it has said that it is ready."""
    if task["early"]:
        preload.load(task["early"])
    if task["debug"]:
        os.dup2(attached[-1], 0)
        # Later, a file beside the strategy could hide a module that pdb needs.
        importlib.import_module("xadmin_host.debugger")
    wire.write(True)
    host.Host(wire, task, order).serve()


def extend(wire: Wire, modules: list[str], harness: socket.socket) -> NoReturn:
    """Becomes a launcher that has these modules too."""
    preload.load(modules)
    forking.prepare()
    wire.write(True)
    os.close(wire.calls)
    os.close(wire.replies)
    serve(harness)
