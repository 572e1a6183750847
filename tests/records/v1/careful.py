"""Plays legally, but for the fault that a subclass adds."""

from xadmin import tsuro


class Careful:
    games = 0

    def playing_as(self, colour):
        self.colour = colour
        self.games += 1

    def initial(self, board, first, second, third):
        port, x, y = tsuro.Board(board).starts(tsuro.COUNTER_CLOCKWISE, "AHGFEDCB")[0]
        return (third, 0), port, x, y

    def take_turn(self, board, first, second):
        legal = tsuro.Board(board).legal_moves(self.colour, (second, first))
        return legal[0] if legal else (second, 0)
