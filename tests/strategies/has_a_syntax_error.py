class Player:
    def initial(self, board, *hand):
        return [board]


return Player  # noqa: F706
