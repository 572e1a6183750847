class Player:
    def take_turn(self, data, victory):
        return {**dict.fromkeys(data, 1), "C": float("nan")}
