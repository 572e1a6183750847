"""The fair clock, as a player sees it: it is charged for running and sleeping, but not for waiting
for a core."""

from __future__ import annotations

import os
import sys
from time import monotonic, process_time

# The kernel's figures are not read again within this long, since that costs as much as a quick call.
SECONDS_BETWEEN_READINGS = 0.001


class Clock:
    """The time of the present call."""

    # The file in which Linux counts this process's waiting, where that could be opened.
    statistics: int | None = None

    def __init__(self) -> None:
        self.allowed: float | None = None
        self.started = self.looked = self.charged = 0.0
        # The kernel's figures from shortly before this call, and when they were read.
        self.cpu = self.waiting = self.read_at = 0.0

    def start(self, allowed: float) -> None:
        """Begins a call that may take this many seconds."""
        self.allowed = allowed
        self.started = self.looked = now = monotonic()
        self.charged = 0.0
        if now - self.read_at > SECONDS_BETWEEN_READINGS:
            self.cpu = process_time()
            self.waiting = self.waited()
            self.read_at = now

    def waited(self) -> float:
        if self.statistics is None or sys.platform != "linux":
            return 0.0
        return int(os.pread(self.statistics, 80, 0).split()[1]) / 1e9

    def left(self, allowed: float) -> float:
        now = monotonic()
        if now - self.looked > SECONDS_BETWEEN_READINGS:
            on_the_wall = now - self.started - (self.waited() - self.waiting)
            self.charged = max(on_the_wall, process_time() - self.cpu)
            self.looked = now
        return max(0.0, allowed - self.charged - (now - self.looked))


current = Clock()
start = current.start
