"""Answers a game's calls with a class `Player`, which is a strategy's own or the adapter's."""

from __future__ import annotations

import sys
from types import CodeType
from typing import Any

import xadmin
from xadmin import Unfit, _clock, _creation
from xadmin._imports import Finder

from xadmin_host.wire import encode

# Only a player that has an adapter needs this module, which its host then imports.
OBJECTS = "xadmin._objects"
NO_EXTRA: dict[str, Any] = {}


class HostedPlayer:
    """`calls` says how the game's calls reach methods, as `PythonCalls` does in Rust."""

    def __init__(
        self, code: CodeType, finder: Finder, calls: dict[str, Any], adapter: CodeType | None
    ) -> None:
        self.finder = finder
        self.calls = calls
        self.is_adapted = adapter is not None
        limits = xadmin.setup["limits"]
        self.usual_seconds = limits["call_seconds"]
        _clock.start(limits["load_seconds"])
        adapter_class = _creation.load_adapter(adapter) if adapter else None
        self.module = finder.run(code, as_main=True)
        self.player = _creation.create(self.module, finder, adapter_class)

    def __str__(self) -> str:
        return str(self.player)

    def introduce(self) -> dict[str, str | None]:
        """Says which game the class seems to be written for."""
        # The game being played is tried first, since a helper may have the name of another's call.
        played = xadmin.setup["game"]
        telltales = sorted(self.calls["telltales"], key=lambda telltale: telltale[0] != played)
        for game, method_name, arguments in telltales:
            method = getattr(type(self.player), method_name, None)
            code = getattr(method, "__code__", None)
            if method and (arguments is None or (code and code.co_argcount == 1 + arguments)):
                return {"game": game}
        return {"game": None}

    def answer(self, name: str, arguments: list[Any], extra: dict[str, Any] = NO_EXTRA) -> str:
        """`extra` has the call's `seconds` if those are not the usual ones. For an adapter it has
        the `objects` that take the place of the arguments."""
        _clock.start(extra.get("seconds", self.usual_seconds))
        objects = extra.get("objects")
        try:
            if objects is None:
                return encode(self.call(name, arguments))
            arguments, _, name_of = sys.modules[OBJECTS].unpack(objects)
            reply = self.call(name, arguments)
            return encode(reply if name in self.calls["informing"] else name_of(reply))
        except AttributeError as error:
            _creation.explain_if_missing(error, self.module, self.finder)
            raise

    def call(self, name: str, arguments: list[Any]) -> object:
        method_name = name.replace("-", "_")
        method = getattr(self.player, method_name, None)
        if name in self.calls["one_list"]:
            arguments = [arguments]
        elif name in self.calls["tuples"]:
            arguments = [tuple(item) if isinstance(item, list) else item for item in arguments]
        if name in self.calls["informing"]:
            if callable(method):  # An attribute may well have the name of a call.
                method(*arguments)
            return "void"
        if method is None:
            owner = "the adapter's class" if self.is_adapted else "class"
            game = xadmin.setup["game"]
            raise Unfit(f"{owner} Player has no method {method_name}, which {game} needs")
        return method(*arguments)

    def line(self) -> None:
        return None
