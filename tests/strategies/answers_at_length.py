class Player:
    def initial(self, board, *hand):
        return "x" * 5_000_000
