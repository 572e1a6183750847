"""Python's launcher, and the jobs that its children are given. No launcher runs an entrant's code,
and only one that is prepared for an entrant holds any."""

from __future__ import annotations

import gc
import importlib
import os
import socket
import sys
from typing import Any, NoReturn

from xadmin_host import forking, preload
from xadmin_host.confine import Sandbox
from xadmin_host.host import Host
from xadmin_host.wire import Wire


def main(modules: list[str]) -> NoReturn:
    """Imports the modules, and serves the socket that is our standard input."""
    harness = socket.socket(fileno=os.dup(0))
    ready = os.dup(1)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    preload.load(modules)
    forking.settle()
    os.write(ready, b"true\n")
    os.close(ready)
    forking.serve(harness, become_child)


def become_child(calls: int, replies: int, attached: list[int]) -> None:
    """Reads its orders, confines itself, and does its job.

    `attached` holds any ruleset, and then a launcher's socket or a debugger's standard input.
    """
    wire = Wire(calls, replies)
    order = wire.read()
    task = wire.read()
    job = task["job"]
    try:
        sandbox = Sandbox(order)
        if job != "prepare":
            sandbox.enter(attached)
    except OSError as error:
        wire.write(str(error))
        return
    if job == "outline":
        # Python's parser is imported only here, so that every fork does not pay for it.
        from xadmin_host import outline

        wire.write(True)
        outline.serve(wire)
    sys.path[1:] = task["module_path"]
    if job == "extend":
        extend(wire, task["modules"], socket.socket(fileno=attached[-1]))
    elif job == "prepare":
        prepare(wire, task, sandbox, socket.socket(fileno=attached[-1]))
    elif job == "trial":
        wire.write(True)
        wire.write(preload.trial(task["modules"]))
        # It waits to be ended, so that its reply is not taken for a crash.
        wire.read()
    else:
        play(wire, task, sandbox, attached)


def play(wire: Wire, task: dict[str, Any], sandbox: Sandbox, attached: list[int]) -> None:
    """Becomes a player or a game. Its clock starts once it has said that it is ready."""
    if task["early"]:
        preload.load(task["early"])
    if task["debug"]:
        os.dup2(attached[-1], 0)
        # Later, a file beside the strategy could hide a module that pdb needs.
        importlib.import_module("xadmin_host.debugger")
    wire.write(True)
    host = Host(wire, task, sandbox.order)
    try:
        greeting = host.load()
    except BaseException as error:
        host.report("load", error)
        return
    wire.write(greeting)
    host.serve()


def prepare(wire: Wire, task: dict[str, Any], sandbox: Sandbox, harness: socket.socket) -> NoReturn:
    """Becomes the launcher of one script, which does once what `play` does for each game.

    The script comes compiled, and only the children run it. See `process/prepared.rs`.
    """

    def play_prepared(calls: int, replies: int, attached: list[int]) -> None:
        wire.calls = calls
        wire.replies = replies
        # The harness sends an empty line once the ruleset is complete.
        wire.read_bytes(1)
        sandbox.enter(attached)
        # These are the two replies that `play` gives: that it is ready, and an empty greeting.
        wire.write_text("true\n{}")
        host.serve()

    wire.write(True)
    host = Host(wire, task, sandbox.order)
    host.load()
    gc.freeze()
    wire.write(True)
    wire.close()
    forking.serve(harness, play_prepared)


def extend(wire: Wire, modules: list[str], harness: socket.socket) -> NoReturn:
    """Becomes a launcher that has these modules too."""
    preload.load(modules)
    forking.settle()
    wire.write(True)
    wire.close()
    forking.serve(harness, become_child)
