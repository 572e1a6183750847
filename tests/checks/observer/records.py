"""Tournaments for the browser to look at, written to the working directory."""

import json
import os
import random
import subprocess
from functools import cache
from pathlib import Path

XADMIN = os.environ["XADMIN"]

HOSTILE = [
    "</script><script>window.hacked = 1</script>",
    "<b>x</b>",
    "<!--",
    "<img src=x onerror=window.hacked=1>",
    "\u202eשלום & #game=1 '\"",
    "__proto__",
    "W" * 64,
]

FAILING = """
class Player:
    def take_turn(self, data, victory):
        print("<b>printed</b>")
        if len(data[victory[1]]) == 4:
            raise ValueError("<b>raised</b>")
        return {name: 0.25 for name in data}
"""

UNGRACIOUS = """
from xadmin import tsuro

class Player:
    def playing_as(self, colour):
        self.colour = colour

    def initial(self, entries, *hand):
        return (hand[0], 0), *tsuro.Board(entries).starts()[0]

    def take_turn(self, entries, *hand):
        return tsuro.Board(entries).legal_moves(self.colour, hand)[0]

    def end_of_tournament(self, won):
        raise ValueError
"""

CLASS = [f"comp90001-semester-two-student-{number}" for number in range(12)]

REFUSED = ["[[2, 0], 'C', 5, 5]", "[7, 'C', 99, {'x': 1}]", "{'a': '<b>'}", "None", "1 / 0"]


def entrants(names, strategies):
    return [
        {"name": name, "strategy": strategies[index % len(strategies)]}
        for index, name in enumerate(names)
    ]


def view(name, *flags, output=None):
    page = Path(f"{output or name}.html")
    command = [XADMIN, "view", f"{name}.jsonl", "-o", page, *flags]
    subprocess.run(command, check=True, capture_output=True)
    return page.resolve().as_uri()


def is_behind(game, player, rival):
    """Both played, and `player` was ejected or ranked after `rival`."""
    ranks = game["outcome"]["ranks"]
    places = {game["players"][seat]: place for place, rank in enumerate(ranks) for seat in rank}
    together = {player, rival} <= set(game["players"])
    return together and (player not in places or places[player] > places.get(rival, len(ranks)))


class Played:
    """A real tournament: its result, its games and the address of its page."""

    def __init__(self, name, config, flags=(), status=0):
        Path(f"{name}.json").write_text(json.dumps(config))
        command = [XADMIN, "run", f"{name}.json", "--record", f"{name}.jsonl", *flags]
        ran = subprocess.run(command, check=False, capture_output=True)
        assert ran.returncode == status, ran.stderr
        self.result = json.loads(ran.stdout)
        self.events = [json.loads(line) for line in Path(f"{name}.jsonl").read_bytes().splitlines()]
        self.games = [event["game"] for event in self.events if "game" in event]
        self.url = view(name)


@cache
def knockout():
    names = HOSTILE + ["bilby", "dingo", "galah", "koala"]
    return Played("knockout", entrants(names, ["second-s", "third-s", "first-s"]))


@cache
def league():
    Path("failing.py").write_text(FAILING)
    players = entrants(HOSTILE[:5], ["seeker", "random", "constant", "random", "failing.py"])
    return Played("league", {"game": "melburnia", "max_games": 40, "players": players})


BREAKABLE = """
class Game:
    seats = 2
    knockout = {"ranks": 1}

    def __init__(self, seats, options, rng):
        self.bids = []

    def to_move(self):
        return [len(self.bids)] if len(self.bids) < 2 else []

    def view(self, seat):
        return seat

    def play(self, seat, bid):
        self.bids.append(bid + 0)

    def scores(self):
        return self.bids
"""


def with_a_held_player(kind):
    """Plays a class as a league or a knockout. The game breaks on the move of "elm"."""
    Path("breakable.py").write_text(BREAKABLE)
    Path("bidders").mkdir(exist_ok=True)
    for name, bid in {"ash": 1, "elm": None, "fir": 2, "oak": 3}.items():
        source = f"class Player:\n    def take_turn(self, view, legal):\n        return {bid}\n"
        Path("bidders", f"{name}.py").write_text(source)
    config = {"game": "breakable.py", "format": kind, "seed": 1}
    return Played(f"held-{kind}", config, flags=["--class", "bidders"], status=1)


@cache
def classroom():
    players = entrants(CLASS, ["seeker", "random", "random"])
    return Played("class", {"game": "melburnia", "max_games": 264, "players": players})


@cache
def long_rivalry():
    players = entrants("ab", ["random", "constant"])
    config = {"game": "melburnia", "rounds": 3, "max_games": 220, "players": players}
    return Played("rivalry", config)


def dead_ends():
    """In this game, two players are dealt hands that have no legal move."""
    players = entrants("abc", ["second-s", "third-s", "random"])
    config = {"format": "single", "seed": 5, "options": {"deck": "shuffled"}, "players": players}
    return Played("dead-ends", config)


def ungracious_finalists():
    Path("ungracious.py").write_text(UNGRACIOUS)
    return Played("ungracious", entrants("abcdef", ["ungracious.py"]))


def refused_replies():
    for index, reply in enumerate(REFUSED):
        source = f"class Player:\n    def initial(self, *_):\n        return {reply}\n"
        Path(f"refused{index}.py").write_text(source)
    return Played("refused", entrants("abcde", [f"refused{index}.py" for index in range(5)]))


def enlarged(name, players, form, rest):
    """A record whose games are copies of one short game, so that it is quick to make."""
    config = {"format": "single", "players": entrants("abc", ["first-s"])}
    seed = Played(f"{name}-seed", config)
    start = seed.events[0]["start"]
    start["config"]["players"] = entrants([f"p{index}" for index in range(players)], ["first-s"])
    start["config"]["format"] = form
    start["hashes"] = [""] * players
    with open(f"{name}.jsonl", "w") as file:
        print(json.dumps({"start": start}), file=file)
        for event in rest(seed.games[0]):
            print(json.dumps(event), file=file)
    return view(name)


def large_league(players, games):
    def rest(game):
        draw = random.Random(1)
        for number in range(1, games + 1):
            yield {"game": {**game, "number": number, "players": draw.sample(range(players), 3)}}

    return enlarged("large-league", players, "league", rest)


def large_knockout(players):
    """Its first round is half played."""

    def rest(game):
        tables = [[first, first + 1, first + 2] for first in range(0, players - 2, 3)]
        yield {"round": {"round": 1, "tables": tables}}
        for number, table in enumerate(tables[: len(tables) // 2], 1):
            yield {"game": {**game, "number": number, "players": table}}

    return enlarged("large-knockout", players, "knockout", rest)
