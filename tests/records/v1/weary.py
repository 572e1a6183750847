"""Fails in its second game, so it must be given its first one too."""

from careful import Careful


class Player(Careful):
    def take_turn(self, board, first, second):
        if self.games == 2:
            raise ValueError("one game was enough")
        return super().take_turn(board, first, second)
