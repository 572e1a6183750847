"""Answers a game's calls with a strategy's class `Player`."""

from __future__ import annotations

import os
from types import CodeType, ModuleType
from typing import Any

import xadmin
from xadmin import Unfit

from xadmin_host.wire import encode


class PlayerAdapter:
    """`calls` says how the game's calls reach methods, as `PythonCalls` does in Rust."""

    def __init__(self, code: CodeType, module: ModuleType, calls: dict[str, Any]) -> None:
        exec(code, vars(module))
        if not callable(vars(module).get("Player")):
            raise Unfit(f"{os.path.basename(code.co_filename)} has no class called Player")
        self.player = module.Player()
        self.calls = calls

    def __str__(self) -> str:
        return str(self.player)

    def introduce(self) -> dict[str, str | None]:
        """Says which game the class seems to be written for."""
        for game, method_name, arguments in self.calls["telltales"]:
            method = getattr(type(self.player), method_name, None)
            code = getattr(method, "__code__", None)
            if method and (arguments is None or (code and code.co_argcount == 1 + arguments)):
                return {"game": game}
        return {"game": None}

    def answer(self, name: str, arguments: list[Any]) -> str:
        method_name = name.replace("-", "_")
        method = getattr(self.player, method_name, None)
        if name in self.calls["one_list"]:
            arguments = [arguments]
        elif name in self.calls["tuples"]:
            arguments = [tuple(it) if isinstance(it, list) else it for it in arguments]
        if name in self.calls["informing"]:
            if callable(method):  # An attribute may well have the name of a call.
                method(*arguments)
            return '"void"'
        if method is None:
            game = xadmin.setup["game"]
            raise Unfit(f"class Player has no method {method_name}, which {game} needs")
        return encode(method(*arguments))

    def line(self) -> None:
        return None
