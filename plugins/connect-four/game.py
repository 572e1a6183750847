"""Connect Four: drop discs into seven columns, and be the first with four in a line."""

from __future__ import annotations

from random import Random

from xadmin import Illegal

WIDTH, HEIGHT = 7, 6
MOST_OPENING_MOVES = 6  # One more could end the game.
DISCS = "RY"  # Seat 0 is red, and seat 1 is yellow.
PAINT = {"R": "#e5383b", "Y": "#ffd23f", " ": "#0c2454"}

CELLS = [(x, y) for x in range(WIDTH) for y in range(HEIGHT)]
LINES = [
    {(x + step * dx, y + step * dy) for step in range(4)}
    for x, y in CELLS
    for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]
    if (x + 3 * dx, y + 3 * dy) in CELLS
]
LINES_THROUGH = {cell: [line for line in LINES if cell in line] for cell in CELLS}


class Game:
    seats = 2
    options = {"opening_moves": 0}
    seat_colours = [PAINT[disc] for disc in DISCS]

    def __init__(self, seats: int, options: dict[str, object], rng: Random) -> None:
        self.columns = [""] * WIDTH  # Each lists its discs from the bottom up, as in "RYR".
        self.held: list[set[tuple[int, int]]] = [set(), set()]  # The cells of each seat.
        self.marked: set[tuple[int, int]] = set()  # The last disc, or the winning line.
        self.turn = 0
        self.winner: int | None = None
        opening_moves = options.get("opening_moves", 0)
        if not isinstance(opening_moves, int) or not 0 <= opening_moves <= MOST_OPENING_MOVES:
            raise Illegal(f"opening_moves must be a whole number from 0 to {MOST_OPENING_MOVES}")
        for _ in range(opening_moves):
            self.play(self.turn, rng.choice(self.legal(self.turn)))

    def to_move(self) -> list[int]:
        return [self.turn] if self.winner is None and self.legal(self.turn) else []

    def view(self, seat: int) -> dict[str, object]:
        return {"columns": self.columns, "you": DISCS[seat]}

    def legal(self, seat: int) -> list[int]:
        return [x for x in range(WIDTH) if len(self.columns[x]) < HEIGHT]

    def play(self, seat: int, x: int) -> None:
        # xadmin has already refused any move that `legal` did not list.
        cell = (x, len(self.columns[x]))
        self.columns[x] += DISCS[seat]
        self.held[seat].add(cell)
        self.marked, self.turn = {cell}, 1 - seat
        for line in filter(self.held[seat].issuperset, LINES_THROUGH[cell]):
            self.marked |= line
            self.winner = seat

    def scores(self) -> list[float]:
        if self.winner is None:
            return [0.5, 0.5]
        return [1, 0] if self.winner == 0 else [0, 1]

    def move_name(self, seat: int, x: int) -> str:
        return f"Column {x}"

    def draw(self) -> str:
        svg = [
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-7 -7 74 69">',
            '<rect x="-7" y="-7" width="74" height="69" fill="#2563d4"/>',
        ]
        for x, y in CELLS:
            centre = f'cx="{10 * x}" cy="{50 - 10 * y}"'
            paint = PAINT[self.columns[x].ljust(HEIGHT)[y]]
            ring = "white" if (x, y) in self.marked else "#1a4aa8"
            svg.append(f'<circle {centre} r="4" fill="{paint}" stroke="{ring}"/>')
        svg.append('<g fill="white" font-family="sans-serif" font-size="3" text-anchor="middle">')
        svg += [f'<text x="{10 * x}" y="59">{x}</text>' for x in range(WIDTH)]
        return "\n".join([*svg, "</g>", "</svg>"])
