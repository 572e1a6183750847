"""The course's own engine, which knows nothing of xadmin."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Take:
    count: int


@dataclass(frozen=True)
class Heap:
    stones: int

    def moves(self):
        return [Take(count) for count in (1, 2, 3) if count <= self.stones]

    def after(self, move):
        return Heap(self.stones - move.count)
