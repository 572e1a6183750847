"""Loads one file, a strategy or a game, and passes the harness's calls to what it defines."""

from __future__ import annotations

import importlib
import os
import sys
from types import CodeType
from typing import Any, Protocol

import xadmin
from xadmin._imports import SCRIPT, Finder, script

from xadmin_host import bytecode, faults, preload
from xadmin_host.faults import remember_lines
from xadmin_host.player import OBJECTS, HostedPlayer
from xadmin_host.seeds import Seeder
from xadmin_host.wire import Wire, encode


class Hosted(Protocol):
    """A player or a game, which turns calls into the methods of a class."""

    def introduce(self) -> dict[str, str | None]: ...

    def answer(self, name: str, arguments: list[Any]) -> str: ...

    def line(self) -> int | None:
        """The line to blame for an error that arose in none of the file's own."""


class Host:
    """`task` holds the file's `name` and `path`, the `folder` to start in, the `sizes` of the code
    and source to come, the `top_name` that the folder had, the game's `kit`, `adapter` and `calls`,
    and whether to `debug`. If there is no code yet, it also lists the `helpers` to compile."""

    hosted: Hosted | None = None
    guards_kit = False

    def __init__(self, wire: Wire, task: dict[str, Any], sandbox: dict[str, Any] | None) -> None:
        self.wire = wire
        self.task = task
        self.packed, self.source = map(wire.read_bytes, task["sizes"])
        self.sandbox = sandbox
        self.file = task["path"] or task["name"]
        self.finder = Finder(
            task["path"],
            task["folder"] or "",
            task["kit"] or "",
            top_name=task["top_name"],
            kit_wins=task["adapter"] is not None,
        )
        self.seeder = Seeder(task["module_path"])

    def load(self) -> dict[str, str]:
        """Compiles the file and sets up its imports, but runs none of it. Returns the greeting.

        Compiling costs more than a game, so the harness keeps the result for later children.
        """
        greeting = {}
        if not self.packed:
            survey = self.finder.survey(defines_player)
            helpers = self.task["helpers"]
            self.packed = bytecode.pack(self.source.decode(), self.file, helpers, survey)
            greeting["code"] = self.packed.hex()
        self.code, self.survey = bytecode.unpack(self.packed, self.file)
        if self.finder.search_path():
            sys.meta_path.insert(0, self.finder)
            sys.path.extend(self.finder.search_path())
        sys.meta_path.insert(0, self.seeder)
        return greeting

    def serve(self) -> None:
        """Answers the harness until it has no more to say."""
        if self.task["folder"]:
            os.chdir(self.task["folder"])
        while True:
            message = self.wire.read()
            is_call = isinstance(message, list)
            try:
                if is_call and self.hosted:
                    reply = self.hosted.answer(*message)
                elif "create" in message:
                    self.hosted = self.create(self.code, message["create"])
                    reply = encode(self.hosted.introduce())
                else:
                    reply = encode(str(self.hosted)[:200])
            except BaseException as error:
                self.report(faults.kind_of(error) if is_call else "load", error)
            else:
                self.wire.reply(reply)

    def create(self, code: CodeType, setup: dict[str, Any]) -> Hosted:
        """Runs the file as a fresh module."""
        self.finder.forget()
        xadmin.setup.clear()
        xadmin.setup.update(setup)
        sys.argv[:] = [self.file]
        self.seeder.reseed(setup["seed"])
        # Each of these is imported before a file beside the entry can hide a module that it needs,
        # and only if it is needed, so that every fork does not pay for it.
        if self.task["adapter"] is not None or setup.get("adapter"):
            importlib.import_module(OBJECTS)
        if setup.get("role") == "game":
            from xadmin_host.game import HostedGame

            os.chdir(os.path.dirname(self.file))
            self.finder.make_way(self.survey, [])
            module = sys.modules["__main__"] = script(SCRIPT, self.file)
            return HostedGame(code, module, self.seeder)

        self.finder.make_way(self.survey, preload.kit_modules)
        # If this process serves another game, that one imports the kit itself.
        preload.kit_modules.clear()
        is_shadowing = self.finder.displaced and (self.finder.kit or self.task["adapter"])
        if is_shadowing and not self.guards_kit:
            self.finder.guard_kit()
            self.guards_kit = True
        adapter = self.compile_adapter()
        if self.task["debug"]:
            debugger = sys.modules["xadmin_host.debugger"]
            remember_lines(self.file, self.source.decode())
            debugged: Hosted = debugger.DebuggedPlayer(
                code, self.finder, self.task["calls"], adapter
            )
            return debugged
        return HostedPlayer(code, self.finder, self.task["calls"], adapter)

    def compile_adapter(self) -> CodeType | None:
        source = self.task["adapter"]
        if source is None:
            return None
        remember_lines(faults.ADAPTER_FILE, source)
        code: CodeType = compile(source, faults.ADAPTER_FILE, "exec", dont_inherit=True)
        return code

    def report(self, kind: str, error: BaseException) -> None:
        line = self.hosted.line() if self.hosted else None
        fault = faults.describe(error, self.task, self.source.decode(), self.sandbox, line)
        fault["reason"] = fault["reason"].encode(errors="backslashreplace").decode()
        self.wire.write({"xadmin-fault": {"kind": kind, **fault}})


def defines_player(file: str) -> bool:
    """Whether there is such a file, and it is a strategy."""
    from xadmin_host import outline

    try:
        with open(file, encoding="utf-8-sig", errors="replace") as opened:
            source = opened.read()
    except OSError:
        return False
    return "Player" in outline.outline(source)["defined"]
