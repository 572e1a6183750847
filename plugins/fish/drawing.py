"""Draws a state as SVG. Each thing keeps its own line, so a move changes only a few of them."""

from __future__ import annotations

from fish_rules import Action, Position, State

# A tile is 120 wide and 104 high, with a flat top.
RADIUS, HALF_HEIGHT = 60, 52
MARGIN = 24
CARD_WIDTH, CARD_HEIGHT, CARD_GAP = 228, 96, 12
TEXT = 'font-family="Arial, sans-serif" text-anchor="middle"'

PAINT = {"red": "#e02f35", "white": "#ffffff", "brown": "#96592b", "black": "#1b1d22"}
# Where the fish of a tile lie, for each number of them.
SHOALS: tuple[list[tuple[int, int]], ...] = (
    [],
    [(0, -6)],
    [(-5, -18), (5, 6)],
    [(0, -28), (0, -8), (0, 12)],
    [(-20, -18), (20, -18), (-20, 6), (20, 6)],
    [(0, -30), (-21, -10), (21, -10), (-19, 11), (19, 11)],
)
SHAPES = """<defs>
<path id="tile" d="M-56 0L-28-48H28L56 0L28 48H-28Z"/>
<g id="fish">
<path d="M-18 0Q-5-15 9-2L18-8V8L9 2Q-5 15-18 0Z" fill="#1f74b8"/>
<circle cx="-10" cy="-1" r="1.8" fill="#fff"/>
</g>
<g id="penguin" stroke="#10151c" stroke-width="2.5" stroke-linejoin="round">
<path d="M-20-10Q-38 6-35 21Q-26 17-20 8ZM20-10Q38 6 35 21Q26 17 20 8Z"/>
<path d="M0-42C16-42 20-29 21-15C31 8 29 37 0 37C-29 37-31 8-21-15C-20-29-16-42 0-42Z"/>
<ellipse cy="14" rx="13" ry="17" fill="#fff" stroke-width="1"/>
<path d="M-22 41Q-13 27-4 41ZM22 41Q13 27 4 41ZM-7-17H7L0-8Z" fill="#ffb020" stroke-width="1.5"/>
<path d="M-8-26h.1M8-26h.1" stroke="#fff" stroke-width="10" stroke-linecap="round"/>
<path d="M-7-26h.1M7-26h.1" stroke-width="5" stroke-linecap="round"/>
</g>
</defs>"""


def draw(state: State, colours: tuple[str, ...], acting: list[int], last: Action | None) -> str:
    """`colours` are those of every seat, `acting` the seats to move, and `last` the last action."""
    rows, columns = len(state.board), len(state.board[0])
    ice_width = centre((min(rows - 1, 1), columns - 1))[0] + RADIUS
    ice_height = (rows + 1) * HALF_HEIGHT
    cards_width = len(colours) * (CARD_WIDTH + CARD_GAP) - CARD_GAP
    width = max(ice_width, cards_width) + 2 * MARGIN
    height = ice_height + CARD_HEIGHT + 3 * MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" {TEXT}>',
        SHAPES,
        f'<rect width="{width}" height="{height}" fill="#0f3d63"/>',
        f'<g transform="translate({(width - ice_width) // 2} {MARGIN})">',
    ]
    tiles = [(row, column) for row in range(rows) for column in range(columns)]
    penguins = {place: team.colour for team in state.players for place in team.places}
    lines += [tile(at, state.fish(at), at in penguins, at in (last or ())) for at in tiles]
    lines.append(trail(last))
    for place, colour in sorted(penguins.items(), key=lambda penguin: penguin[1]):
        lines.append(penguin(colour, *centre(place)))
    lines.append("</g>")

    scores = {team.colour: team.score for team in state.players}
    for seat, colour in enumerate(colours):
        x = (width - cards_width) // 2 + seat * (CARD_WIDTH + CARD_GAP)
        won = not acting and colour in scores and scores[colour] == max(scores.values())
        face = card(colour, scores.get(colour), seat in acting, won)
        lines.append(f'<g transform="translate({x} {ice_height + 2 * MARGIN})">{face}</g>')
    return "\n".join([*lines, "</svg>"])


def centre(position: Position) -> tuple[int, int]:
    row, column = position
    return RADIUS + (2 * column + row % 2) * RADIUS * 3 // 2, (row + 1) * HALF_HEIGHT


def tile(position: Position, fish: int, taken: bool, in_last_action: bool) -> str:
    paint = "#17507f" if not fish else "#ffe9a3" if in_last_action else "#cfe9f7"
    parts = [f'<use href="#tile" fill="{paint}"/>']
    if not taken:
        parts += [f'<use href="#fish" x="{x}" y="{y}"/>' for x, y in SHOALS[fish]]
        ink = "#3d617a" if fish else "#7fa9cb"
        parts.append(f'<text y="41" font-size="19" fill="{ink}">{position[0]},{position[1]}</text>')
    x, y = centre(position)
    return f'<g transform="translate({x} {y})">{"".join(parts)}</g>'


def trail(action: Action | None) -> str:
    if action is None:
        return "<path/>"
    (x1, y1), (x2, y2) = map(centre, action)
    dots = 'stroke-width="11" stroke-linecap="round" stroke-dasharray="0 18"'
    return f'<path d="M{x1} {y1}L{x2} {y2}" stroke="#f59300" {dots}/>'


def penguin(colour: str, x: int, y: int) -> str:
    return f'<use href="#penguin" x="{x}" y="{y}" fill="{PAINT[colour]}"/>'


def card(colour: str, score: int | None, acting: bool, won: bool) -> str:
    """A player's line of the scoreboard. One that was ejected has no score."""
    paint = "#ffe9a3" if won else "#7f9db3" if score is None else "#cfe9f7"
    edge = ' stroke="#f59300" stroke-width="8"' if acting else ""
    return (
        f'<rect width="{CARD_WIDTH}" height="{CARD_HEIGHT}" rx="14" fill="{paint}"{edge}/>'
        + penguin(colour, 50, 48)
        + f'<text x="154" y="34" font-size="26">{colour.capitalize()}</text>'
        + '<text x="154" y="80" font-size="46" font-weight="bold">'
        + f"{'out' if score is None else score}{' ★' if won else ''}</text>"
    )
