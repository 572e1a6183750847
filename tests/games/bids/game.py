from xadmin import Illegal


def winner(bids):
    if not isinstance(bids, list) or not all(bid is None or type(bid) is int for bid in bids):
        raise Illegal("the bids must be a list of integers and nulls")
    best = max((bid for bid in bids if bid is not None), default=None)
    return bids.index(best) if best is not None and bids.count(best) == 1 else None


class Game:
    name = "bids"
    seats = (2, 3)
    options = {"rounds": 3, "coins": 5}
    variants = [{"coins": 4}, {"coins": 7}]
    knockout = {"ranks": 1, "opening": ("start", [True]), "closing": "end"}
    harnesses = {"winner": winner}

    def __init__(self, seats, options, rng):
        if options["rounds"] < 1:
            raise Illegal("there must be a round")
        self.state = rng.getrandbits(32)
        self.left = options["rounds"]
        self.purses = [options["coins"]] * seats
        self.favourites = [self.throw() for _ in range(seats)]
        self.prize = self.throw()
        self.points = [0] * seats
        self.bids = [None] * seats
        self.playing = list(range(seats))

    def throw(self):
        self.state = (self.state * 1664525 + 1013904223) % 2**32
        return 1 + (self.state >> 16) % 6

    def to_move(self):
        return self.playing if self.left else []

    def view(self, seat):
        return {
            "prize": self.prize,
            "purse": self.purses[seat],
            "favourite": self.favourites[seat],
            "left": self.left,
        }

    def legal(self, seat):
        return range(self.purses[seat] + 1)

    def play(self, seat, move):
        self.purses[seat] -= move
        self.bids[seat] = move
        self.settle()

    def eject(self, seat):
        self.playing = [other for other in self.playing if other != seat]
        self.settle()

    def settle(self):
        if any(self.bids[seat] is None for seat in self.playing):
            return
        seat = winner(self.bids)
        if seat is not None:
            self.points[seat] += self.prize * (2 if self.prize == self.favourites[seat] else 1)
        self.bids = [None] * len(self.bids)
        self.prize = self.throw()
        self.left -= 1

    def scores(self):
        return self.points

    def draw(self):
        return f"prize {self.prize}, purses {self.purses}, favourites {self.favourites}"
