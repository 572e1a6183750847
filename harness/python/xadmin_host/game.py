"""Serves a game's rules to the harness, and tells where they were if they hang or crash."""

from __future__ import annotations

import faulthandler
import signal
import sys
import time
import traceback
from types import CodeType, FrameType, ModuleType
from typing import Any

import xadmin
from xadmin._rules import Rules

from xadmin_host.faults import HOST_FOLDER
from xadmin_host.seeds import Seeder

# Half of the least time that the harness allows a game.
SLOW_SECONDS = 5


class HostedGame(Rules):
    def __init__(self, code: CodeType, module: ModuleType, seeder: Seeder) -> None:
        # The harness ends a game that hangs or crashes, and these leave its line in the log.
        faulthandler.enable()
        signal.signal(signal.SIGALRM, tell_where)
        self.set_alarm()
        super().__init__(code, module, seeder.reseed, has_adapter="adapter" in xadmin.setup)

    def introduce(self) -> dict[str, str | None]:
        return {}

    def answer(self, name: str, arguments: list[Any]) -> str:
        if time.monotonic() > self.alarm_serves_until:
            self.set_alarm()
        reply: str = getattr(self, f"on_{name}")(*arguments)
        return reply

    def set_alarm(self) -> None:
        """One alarm serves all the calls of a second, since setting it costs as much as a move."""
        signal.setitimer(signal.ITIMER_REAL, SLOW_SECONDS + 1)
        self.alarm_serves_until = time.monotonic() + 1


def tell_where(_signal: int, frame: FrameType | None) -> None:
    own = [place for place in traceback.extract_stack(frame) if not is_ours(place.filename)]
    if own:
        where = "".join(traceback.format_list(own[-3:]))
        print(f"after {SLOW_SECONDS} s it was still at:\n{where}", end="", file=sys.stderr)


def is_ours(file: str) -> bool:
    return file.startswith((HOST_FOLDER.rpartition("/")[0], "<frozen"))
