"""Fails only when it hears the result."""

from careful import Careful


class Player(Careful):
    def end_of_tournament(self, won):
        raise ValueError(f"won={won} after {self.games} games")
