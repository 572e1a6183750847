"""Makes a strategy's `Player`, which is its own or else that of the game's adapter."""

from __future__ import annotations

import os
import re
from types import CodeType, ModuleType
from typing import Any

from xadmin import Unfit
from xadmin._imports import ADAPTER, Finder, script

MISSING_FROM_A_MODULE = re.compile(r"module '(.+?)' has no attribute '(\w+)'")
MAX_NAMES_SHOWN = 12
# The harness knows by these words that the player is not to blame.
BROKEN_ADAPTER = "the game's adapter.py cannot be loaded: "


def load_adapter(code: CodeType) -> Any:
    """The adapter's class `Player`."""
    module = script(ADAPTER, code.co_filename)
    exec(code, vars(module))
    if not callable(vars(module).get("Player")):
        raise Unfit(f"{BROKEN_ADAPTER}it has no class called Player")
    return module.Player


def create(module: ModuleType, finder: Finder, adapter: Any = None) -> Any:
    """`module` is the entry, and `adapter` is what `load_adapter` gave."""
    if adapter is None:
        if not callable(vars(module).get("Player")):
            raise Unfit(f"{shown(module, finder)} has no class called Player")
        return module.Player()
    try:
        return adapter(module)
    except AttributeError as error:
        explain_if_missing(error, module, finder)
        raise


def explain_if_missing(error: AttributeError, module: ModuleType, finder: Finder) -> None:
    """Raises `Unfit` if the error is that the entry lacks a name that the adapter asked it for."""
    missing = MISSING_FROM_A_MODULE.match(str(error))
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    is_adapters = trace is not None and trace.tb_frame.f_globals.get("__name__") == ADAPTER
    if missing and missing[1] == module.__name__ and is_adapters:
        names = [name for name, value in vars(module).items() if is_definition(name, value)]
        there = ", ".join(names[-MAX_NAMES_SHOWN:]) or "no class or function"
        raise Unfit(
            f"{shown(module, finder)} has no {missing[2]}, which this game looks for; it has {there}"
        ) from None


def is_definition(name: str, value: object) -> bool:
    return callable(value) and not name.startswith("_")


def shown(module: ModuleType, finder: Finder) -> str:
    """The entry's file, as its author knows it."""
    file = module.__file__ or ""
    return os.path.relpath(file, finder.top) if finder.top else file
