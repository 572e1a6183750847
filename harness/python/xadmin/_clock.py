"""The fair clock, as a player sees it: it is charged for running and sleeping, but not for waiting
for a core."""

from __future__ import annotations

import os
from time import monotonic, process_time

# Between two looks at the kernel's figures, all the time that passes is taken to be charged.
SECONDS_BETWEEN_LOOKS = 0.001


class Clock:
    """The time of the present call."""

    # The file in which Linux counts this process's waiting, where that could be opened.
    statistics: int | None = None

    def __init__(self, allowed: float) -> None:
        self.allowed = allowed
        self.started = self.looked = monotonic()
        self.cpu = process_time()
        self.waiting = self.waited()
        self.charged = 0.0

    def waited(self) -> float:
        if self.statistics is None:
            return 0.0
        return int(os.pread(self.statistics, 80, 0).split()[1]) / 1e9

    def left(self) -> float:
        now = monotonic()
        if now - self.looked > SECONDS_BETWEEN_LOOKS:
            on_the_wall = now - self.started - (self.waited() - self.waiting)
            self.charged = max(on_the_wall, process_time() - self.cpu)
            self.looked = now
        return max(0.0, self.allowed - self.charged - (now - self.looked))


current: Clock | None = None


def start(allowed: float) -> None:
    """Begins a call that may take this many seconds."""
    global current
    current = Clock(allowed)
