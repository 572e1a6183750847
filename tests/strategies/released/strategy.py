"""A strategy that uses the Python helper of the first release. Do not change it to make it run."""

import xadmin.tsuro
from xadmin import setup, tsuro
from xadmin.tsuro import COUNTER_CLOCKWISE, PORTS, ROTATIONS, SIZE, Board

assert xadmin.tsuro is tsuro and (len(tsuro.PATHS), len(tsuro.CLOCKWISE)) == (35, 36)
assert (setup["protocol"], setup["game"]) == (1, "tsuro") and "deck" in setup["options"]
assert tsuro.exit_port((0, 0), "A") == "E"


class Player:
    def playing_as(self, colour):
        self.colour = colour

    def others(self, colours):
        assert self.colour not in colours

    def initial(self, board, *hand):
        starts = Board(board).starts(COUNTER_CLOCKWISE, PORTS)
        return ((hand[2], ROTATIONS[1]), *starts[setup["seed"] % len(starts)])

    def take_turn(self, board, *hand):
        board = Board(board)
        square = board.target(self.colour)
        assert square == tsuro.faced(board.avatars[self.colour]) and square[0] < SIZE
        legal = board.legal_moves(self.colour, hand)
        plain = [tile for tile in legal if board.outcome(self.colour, tile).kind == "plain"]
        return (plain[::-1] or legal or tsuro.options(hand))[0]

    def end_of_tournament(self, won):
        pass
