class Player:
    """Written for the 2018 server, whose columns are never empty."""

    def take_turn(self, data, victory):
        column = data[victory[1]]
        return dict.fromkeys(data, column[-1])
