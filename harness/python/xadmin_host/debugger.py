"""Under `xadmin replay --debug`, opens pdb where a strategy failed."""

from __future__ import annotations

import os
import pdb
import sys
from bdb import BdbQuit
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

from xadmin import Unfit
from xadmin._imports import ADAPTER, Finder

from xadmin_host.player import NO_EXTRA, HostedPlayer

# The harness sends this before a call at whose start the player is to stop.
PAUSE = "xadmin-pause"
NOT_THE_PLAYERS = ["xadmin_host.*", "xadmin._*", ADAPTER, "json.*", "contextlib", "importlib*"]


class DebuggedPlayer(HostedPlayer):
    def __init__(
        self, code: CodeType, finder: Finder, calls: dict[str, Any], adapter: CodeType | None
    ) -> None:
        self.pauses = False
        with post_mortem():
            super().__init__(code, finder, calls, adapter)

    def answer(self, name: str, arguments: list[Any], extra: dict[str, Any] = NO_EXTRA) -> str:
        if name == PAUSE:
            self.pauses = True
            return '"void"'
        with post_mortem():
            if not self.pauses:
                return super().answer(name, arguments, extra)
            self.pauses = False
            reply = pdb.Pdb(skip=NOT_THE_PLAYERS).runcall(super().answer, name, arguments, extra)
            if reply is None:
                raise BdbQuit
            return reply


@contextmanager
def post_mortem() -> Iterator[None]:
    try:
        yield
    except BdbQuit:
        raise Unfit("it was stopped in the debugger") from None
    except Unfit:
        raise
    except Exception as error:
        sys.settrace(None)
        if os.isatty(0):
            print(f"{type(error).__name__}: {error}")
            print("This is pdb, where that was raised: `p NAME` shows a value, and `c` goes on.")
            pdb.post_mortem(error.__traceback__)
        raise
