"""A small course's engine, wrapped as a game: whoever takes the last stone wins."""

from engine import Heap


class Game:
    seats = 2
    entry = "agent"
    options = {"stones": 10}
    limits = {"call_seconds": 0, "bank_seconds": 30}

    def __init__(self, seats, options, rng):
        self.heap = Heap(options["stones"] + rng.randrange(4))
        self.mover = 0

    def to_move(self):
        return [self.mover] if self.heap.stones else []

    def view(self, seat):
        return self.heap

    def legal(self, seat):
        return self.heap.moves()

    def play(self, seat, move):
        self.heap = self.heap.after(move)
        self.mover = 1 - seat

    def scores(self):
        return [int(seat != self.mover) for seat in range(2)]
