"""Serves a game's rules to the harness, and tells where they were if they hang or crash."""

from __future__ import annotations

import faulthandler
import signal
import sys
import traceback
from types import CodeType, FrameType, ModuleType
from typing import Any

from xadmin._rules import Rules

from xadmin_host.faults import HOST_FOLDER
from xadmin_host.imports import Seeder

# Half of the least time that the harness allows a game.
SLOW_SECONDS = 5


class GameAdapter(Rules):
    def __init__(self, code: CodeType, module: ModuleType, seeder: Seeder) -> None:
        # The harness ends a game that hangs or crashes, and these leave its line in the log.
        faulthandler.enable()
        signal.signal(signal.SIGALRM, tell_where)
        signal.setitimer(signal.ITIMER_REAL, SLOW_SECONDS)
        super().__init__(code, module, seeder.reseed)

    def introduce(self) -> dict[str, str | None]:
        return {}

    def answer(self, name: str, arguments: list[Any]) -> str:
        signal.setitimer(signal.ITIMER_REAL, SLOW_SECONDS)
        reply: str = getattr(self, f"on_{name}")(*arguments)
        return reply


def tell_where(_signal: int, frame: FrameType | None) -> None:
    own = [it for it in traceback.extract_stack(frame) if not is_ours(it.filename)]
    if own:
        where = "".join(traceback.format_list(own[-3:]))
        print(f"after {SLOW_SECONDS} s it was still at:\n{where}", end="", file=sys.stderr)


def is_ours(file: str) -> bool:
    return file.startswith((HOST_FOLDER.rpartition("/")[0], "<frozen"))
