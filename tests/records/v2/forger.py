class Player:
    def take_turn(self, view, legal):
        print("forging a bid")
        return 3
