from xadmin import Illegal


class Game:
    seats = (2, 3)
    options = {"most": 3}
    variants = [{"most": 2}, {"most": 4}]
    knockout = {"ranks": 1, "opening": ("start", [True]), "closing": "end"}

    def __init__(self, seats, options, rng):
        self.prize, self.most = rng.randint(5, 9), options["most"]
        self.bids = dict.fromkeys(range(seats))

    def to_move(self):
        return [seat for seat, bid in self.bids.items() if bid is None]

    def view(self, seat):
        return {"prize": self.prize}

    def legal(self, seat):
        return range(1, self.most + 1)

    def play(self, seat, move):
        if self.bids[seat] is not None:
            raise Illegal("one bid each")
        self.bids[seat] = move

    def eject(self, seat):
        self.bids[seat] = 0

    def scores(self):
        best = max(self.bids.values())
        return [self.prize * (bid == best) - bid / 2 for bid in self.bids.values()]

    def draw(self):
        return f"prize {self.prize}, bids {list(self.bids.values())}"
