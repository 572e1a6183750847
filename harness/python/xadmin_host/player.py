"""Loads one strategy's `Player` class and answers the harness's calls with it."""

from __future__ import annotations

import marshal
import os
import sys
from types import CodeType, ModuleType
from typing import Any

import xadmin

from xadmin_host import faults
from xadmin_host.imports import Beside, Seeder
from xadmin_host.wire import Wire, encode

# Not the file's own name, which could be that of a module that it imports.
MODULE_NAME = "__strategy__"
VOID_CALLS = ("playing-as", "others", "end-of-tournament")


class Host:
    """`task` holds the file's `name` and `path`, and the `sizes` of the code and source to come."""

    def __init__(self, wire: Wire, task: dict[str, Any], sandbox: dict[str, Any] | None) -> None:
        self.wire = wire
        self.task = task
        self.code, self.source = map(wire.read_bytes, task["sizes"])
        self.sandbox = sandbox
        self.beside = Beside(task["path"])
        self.seeder = Seeder()
        self.player: Any = None

    def serve(self) -> None:
        try:
            code = self.compile()
        except BaseException as error:
            self.report("load", error)
            return
        if self.task["path"]:
            sys.meta_path.insert(0, self.beside)
            sys.path.append(os.path.dirname(self.task["path"]))
        sys.meta_path.insert(0, self.seeder)
        while True:
            message = self.wire.read()
            is_call = isinstance(message, list)
            try:
                if is_call:
                    reply = encode(self.call(*message))
                elif "create" in message:
                    reply = encode(self.create(code, message["create"]))
                else:
                    reply = encode(str(self.player)[:200])
            except BaseException as error:
                kind = "crash" if isinstance(error, SystemExit) else "exception"
                self.report(kind if is_call else "load", error)
            else:
                self.wire.write_text(reply)

    def compile(self) -> CodeType:
        """Compiling costs more than a game, so the harness keeps the result for later children."""
        code: CodeType
        if self.code:
            code = marshal.loads(self.code)
            self.wire.write({})
        else:
            code = compile(self.source.decode(), self.task["name"], "exec", dont_inherit=True)
            self.wire.write({"code": marshal.dumps(code).hex()})
        return code

    def create(self, code: CodeType, setup: dict[str, Any]) -> dict[str, str | None]:
        """Makes a fresh module and player, and says which game it seems to be written for."""
        self.beside.forget()
        xadmin.setup.clear()
        xadmin.setup.update(setup)
        module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
        module.__file__ = self.task["path"] or self.task["name"]
        sys.argv[:] = [module.__file__]
        self.seeder.reseed(setup["seed"])
        exec(code, vars(module))
        if not callable(vars(module).get("Player")):
            raise faults.Unfit(f"{self.task['name']} has no class called Player")
        self.player = module.Player()
        return {"game": guess_game(self.player)}

    def call(self, name: str, arguments: list[Any]) -> object:
        method_name = name.replace("-", "_")
        method = getattr(self.player, method_name, None)
        if name in VOID_CALLS:
            if callable(method):  # `self.others` may well be a list.
                method(*([arguments] if name == "others" else arguments))
            return "void"
        if method is None:
            game = xadmin.setup["game"]
            raise faults.Unfit(f"class Player has no method {method_name}, which {game} needs")
        if len(arguments) == 2 and isinstance(arguments[0], dict):
            return method(
                arguments[0], tuple(arguments[1])
            )  # Melburnia's handout promises a tuple.
        return method(*arguments)

    def report(self, kind: str, error: BaseException) -> None:
        fault = faults.describe(error, self.task, self.source.decode(), self.sandbox)
        fault["reason"] = fault["reason"].encode(errors="backslashreplace").decode()
        self.wire.write({"xadmin-fault": {"kind": kind, **fault}})


def guess_game(player: object) -> str | None:
    if hasattr(type(player), "initial"):
        return "tsuro"
    code = getattr(getattr(type(player), "take_turn", None), "__code__", None)
    return "melburnia" if code and code.co_argcount == 3 else None
