class Player:
    def initial(self, board, *hand):
        return {1, 2}
