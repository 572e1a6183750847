class Player:
    def take_turn(self, view, legal):
        worth = view["prize"] * (2 if view["prize"] == view["favourite"] else 1)
        return min(legal[-1], worth // 2)
