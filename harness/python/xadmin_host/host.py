"""Loads one file, a strategy or a game, and passes the harness's calls to what it defines."""

from __future__ import annotations

import os
import sys
from types import CodeType, ModuleType
from typing import Any, Protocol

import xadmin

from xadmin_host import bytecode, faults, preload
from xadmin_host.imports import Beside, make_way_for
from xadmin_host.player import PlayerAdapter
from xadmin_host.seeds import Seeder
from xadmin_host.wire import Wire, encode

# Not the file's own name, which could be that of a module that it imports.
MODULE_NAME = "__strategy__"


class Adapter(Protocol):
    """Turns calls into the methods of a class."""

    def introduce(self) -> dict[str, str | None]: ...

    def answer(self, name: str, arguments: list[Any]) -> str: ...

    def line(self) -> int | None:
        """The line to blame for an error that arose in none of the file's own."""


class Host:
    """`task` holds the file's `name` and `path`, the `folder` to start in, the `sizes` of the code
    and source to come, the names of its own `modules`, the game's `kit` and `calls`, and whether
    to `debug`. If there is no code yet, it also lists the `helpers` to compile."""

    adapter: Adapter | None = None

    def __init__(self, wire: Wire, task: dict[str, Any], sandbox: dict[str, Any] | None) -> None:
        self.wire = wire
        self.task = task
        self.code, self.source = map(wire.read_bytes, task["sizes"])
        self.sandbox = sandbox
        self.file = task["path"] or task["name"]
        self.beside = Beside(task["path"], task["folder"], task["kit"])
        self.seeder = Seeder(task["module_path"])

    def serve(self) -> None:
        try:
            code = self.compile()
        except BaseException as error:
            self.report("load", error)
            return
        if self.task["folder"]:
            os.chdir(self.task["folder"])
        if self.beside.folders:
            sys.meta_path.insert(0, self.beside)
            sys.path.extend(self.beside.folders)
        sys.meta_path.insert(0, self.seeder)
        while True:
            message = self.wire.read()
            is_call = isinstance(message, list)
            try:
                if is_call and self.adapter:
                    reply = self.adapter.answer(*message)
                elif "create" in message:
                    reply = encode(self.create(code, message["create"]))
                else:
                    reply = encode(str(self.adapter)[:200])
            except BaseException as error:
                self.report(faults.kind_of(error) if is_call else "load", error)
            else:
                self.wire.reply(reply)

    def compile(self) -> CodeType:
        """Compiling costs more than a game, so the harness keeps the result for later children."""
        if self.code:
            self.wire.write({})
        else:
            self.code = bytecode.pack(self.source.decode(), self.file, self.task["helpers"])
            self.wire.write({"code": self.code.hex()})
        return bytecode.unpack(self.code, self.file)

    def create(self, code: CodeType, setup: dict[str, Any]) -> dict[str, str | None]:
        """Runs the file as a fresh module."""
        self.beside.forget()
        xadmin.setup.clear()
        xadmin.setup.update(setup)
        module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
        module.__file__ = self.file
        # A pickle that the file made as a script looks for its classes there.
        sys.modules["__main__"] = module
        sys.argv[:] = [module.__file__]
        self.seeder.reseed(setup["seed"])
        own_modules = [it for it in self.task["modules"] if it not in preload.kit_modules]
        # If this process serves another game, that one must not find the kit as this one left it.
        self.beside.found += preload.kit_modules
        if setup.get("role") == "game":
            # Imported only here, so that a player's fork does not pay for it.
            from xadmin_host.game import GameAdapter

            os.chdir(os.path.dirname(module.__file__))
            make_way_for(own_modules)
            self.adapter = GameAdapter(code, module, self.seeder)
        elif self.task["debug"]:
            from xadmin_host.debugger import DebuggedPlayer

            make_way_for(own_modules)
            self.adapter = DebuggedPlayer(code, module, self.task["calls"], self.source.decode())
        else:
            make_way_for(own_modules)
            self.adapter = PlayerAdapter(code, module, self.task["calls"])
        return self.adapter.introduce()

    def report(self, kind: str, error: BaseException) -> None:
        line = self.adapter.line() if self.adapter else None
        fault = faults.describe(error, self.task, self.source.decode(), self.sandbox, line)
        fault["reason"] = fault["reason"].encode(errors="backslashreplace").decode()
        self.wire.write({"xadmin-fault": {"kind": kind, **fault}})
