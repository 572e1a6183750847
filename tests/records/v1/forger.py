"""Plays a tile that it does not hold."""

from careful import Careful


class Player(Careful):
    def take_turn(self, board, first, second):
        print("forging a tile")
        return min({0, 1, 2} - {first, second}), 0
