class Player:
    def take_turn(self, view, legal):
        return legal[-1]
