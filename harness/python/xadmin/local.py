"""Plays a Python game in this process, for tests and for training. It needs Python alone.

    game = local.Game()                              # the project's own
    match = game.play("mine.py", "random", seed=1)   # a whole game
    match.scores, match.winners

    match = game.start()                             # or one move at a time
    while match.turn:
        match.play(choose(match.turn.view, match.turn.legal))

There is no sandbox, and no limit is enforced. An error is raised as it is, and a refused move as `Illegal`.
"""

from __future__ import annotations

import contextlib
import copy
import importlib
import json
import os
import random
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import xadmin
from xadmin import Illegal, Unfit, _objects, _project, _strategies
from xadmin._imports import Finder, script
from xadmin._rules import Rules, as_json
from xadmin._strategies import Loaded
from xadmin._surroundings import Surroundings, compile_file

# As in a tournament, a game that has made this many calls is taken never to end.
MAX_CALLS = 100_000
USUAL_LIMITS = {"call_seconds": 3.0, "load_seconds": 20.0, "memory_mb": 1024}


class Turn(NamedTuple):
    """The call that a game is waiting on. `legal` is None if the game lists no moves."""

    seat: int
    name: str
    arguments: list[Any]
    legal: list[Any] | None

    @property
    def view(self) -> Any:
        """All that the player may know: the call's first argument."""
        return self.arguments[0]


class Game:
    """The rules in a game's `folder`. `argument` is what follows the colon in the game's name."""

    def __init__(self, folder: str | os.PathLike[str] | None = None, argument: str = "") -> None:
        self.folder = _project.GAME if folder is None else Path(folder).absolute()
        file = self.folder / "game.py"
        if not file.is_file():
            raise FileNotFoundError(
                f"there is no {file}"
                if folder is not None
                else "there is no copy of a game's rules here. Only a project of `xadmin new` has "
                "one, for a game in Python, and never in a tournament; or name the game's folder"
            )
        project = _project.read() if folder is None else {}
        name = project["setup"]["game"] if project else self.folder.name
        kit = _project.offer_kit(self.folder)
        self._setup: dict[str, Any] = {"protocol": 1, "game": name, "options": {}, "seed": 0, **kit}
        setup = {**self._setup, "role": "game"}
        if argument := argument or project.get("argument", ""):
            setup["argument"] = argument
        self._adapter = _adapter_in(self.folder)
        finder = Finder(str(file), "", kit.get("kit", ""))
        self._surroundings = Surroundings(self.folder, setup, finder)
        with self._surroundings:
            module = script("__game__", str(file))
            has_adapter = self._adapter is not None
            self._rules = Rules(compile_file(file), module, lambda _: None, has_adapter)
            described = json.loads(self._rules.on_describe())
        self._setup["game"] = described["name"] or name
        stated = project.get("setup", {}).get("limits") or described.get("limits", {})
        self._setup["limits"] = {**USUAL_LIMITS, **stated}
        # The seats that play together. Without sides, `play` takes a player for each seat.
        self.sides: list[list[int]] = described.get("sides", [])
        seats = described["seats"]
        fewest, most = (seats, seats) if isinstance(seats, int) else seats
        if "seats" in project and not self.sides:
            fewest = most = project["seats"]
        self.seats = range(fewest, most + 1)
        # A contest's project has the contest's options in place of the defaults.
        chosen = project["setup"]["options"] if project else {}
        defaults = described["options"] or {}
        self.options: dict[str, Any] = {key: chosen.get(key, defaults[key]) for key in defaults}
        self.variants: list[dict[str, Any]] = described["variants"] or []

    def start(
        self,
        seats: int | None = None,
        *,
        options: Mapping[str, Any] | None = None,
        seed: int | None = None,
    ) -> Match:
        """Begins a game, whose moves you make. A `seed` also seeds `random` and `numpy.random`."""
        seats = self.seats[0] if seats is None else seats
        return Match(self, seats, self._checked(seats, options), _generator(seed), lambda *_: None)

    def play(
        self, *players: object, options: Mapping[str, Any] | None = None, seed: int | None = None
    ) -> Match:
        """Plays a whole game. Each seat's player is a strategy's file or folder, the name of a house
        player, a class, or an instance that you keep. A class or an instance is a `Player` itself,
        and needs no adapter. In a game with sides, give one for each side. A `seed` also seeds `random` and `numpy.random`."""
        if self.sides and len(players) == len(self.sides):
            by_seat = {seat: one for one, side in zip(players, self.sides) for seat in side}
            players = tuple(by_seat[seat] for seat in sorted(by_seat))
        options = self._checked(len(players), options)
        generator = _generator(seed)
        # What a variant sets may be a secret of the game.
        public = {
            key: options[key]
            for key in options
            if all(key not in variant for variant in self.variants)
        }
        seated = [
            self._seat(
                player, {**self._setup, "options": public, "seed": generator.getrandbits(32)}
            )
            for player in players
        ]
        match = Match(
            self, len(players), options, generator, lambda seat, call: tell(seated[seat], *call)
        )
        while match.turn:
            chooser = seated[match.turn.seat]
            if isinstance(chooser, _Random):
                match.play(chooser.choose(match.turn))
            else:
                match._play_json(ask(chooser, *match._call))
        return match

    def _checked(self, seats: int, options: Mapping[str, Any] | None) -> dict[str, Any]:
        if seats not in self.seats:
            allowed = " to ".join(map(str, sorted({self.seats[0], self.seats[-1]})))
            raise ValueError(f"this game is for {allowed} players, not {seats}")
        for key in options or {}:
            if key not in self.options:
                raise ValueError(f"this game has no option {key!r}; it has {list(self.options)}")
        chosen: dict[str, Any] = _as_sent({**self.options, **(options or {})}, "the options")
        return chosen

    def _seat(self, player: object, setup: dict[str, Any]) -> object:
        if isinstance(player, Loaded):
            return player
        if not isinstance(player, (str, os.PathLike)):
            surroundings = Surroundings(None, setup)
            with surroundings:
                instance = player() if isinstance(player, type) else player
            return Loaded(instance, surroundings, is_adapted=False)
        paths = self.folder.glob("strategies/[!_.]*")
        house = {path.stem.replace("_", "-"): path for path in paths if _is_python(path)}
        if player == "random" and player not in house:
            return _Random(setup["seed"])
        path = house.get(str(player)) or _strategies.find(player, sorted({*house, "random"}))
        return _strategies.load(path, setup, self._adapter, self._rules.attribute("entry"))


class Match:
    """One game. `turn` is None once it is over, and then it has `scores`, by seat."""

    def __init__(
        self,
        game: Game,
        seats: int,
        options: dict[str, Any],
        generator: random.Random,
        tell: Callable[[int, list[Any]], None],
    ) -> None:
        self.turn: Turn | None = None
        self.scores: list[float] = []
        # Each seat and its move, in order.
        self.moves: list[tuple[int, Any]] = []
        self._surroundings = game._surroundings
        self._tell = tell
        # The waiting call as a player is sent it, and what turns a move for it into JSON.
        self._call: list[Any] = []
        self._name_of: Callable[[object], Any] = _unchanged
        self._rules = copy.copy(game._rules)
        self._rules.offered = {}
        # The turns still to be answered, of which there are several if seats move at once. A player
        # gets a copy, so it cannot change the list that its move is checked against.
        self._waiting: deque[dict[str, Any]] = deque()
        self._calls = 0
        with self._surroundings:
            _accept(self._rules.on_start(seats, copy.deepcopy(options), generator.getrandbits(53)))
        self._advance()

    @property
    def winners(self) -> list[int]:
        """The seats with the highest score."""
        return [seat for seat, score in enumerate(self.scores) if score == max(self.scores)]

    def play(self, move: object) -> None:
        """Answers `turn`. If it raises `Illegal`, the game is as it was."""
        self._play_json(self._name_of(move))

    def _play_json(self, move: object) -> None:
        if not self.turn:
            raise Illegal("the game is over")
        seat = self.turn.seat
        legal = self._waiting[0].get("legal")
        move = _as_sent(move, f"the move of seat {seat}")
        index = None
        if legal is not None:
            index = next((at for at, listed in enumerate(legal) if _is_same(listed, move)), None)
            if index is None:
                shown = f"{json.dumps(move)} is not among the legal moves: {json.dumps(legal)}"
                raise Illegal(f"seat {seat}: {shown}")
        self._answer(seat, copy.deepcopy(move), index)
        self.moves.append((seat, move))
        self._advance()

    def draw(self) -> str:
        """The game's own picture of the position, as text or SVG; empty if it draws none."""
        with self._surroundings:
            return json.loads(self._rules.on_draw()) if "draw" in self._rules.methods else ""

    def _answer(self, seat: int, move: object, index: int | None) -> None:
        with self._surroundings:
            _accept(self._rules.on_play(seat, move, index))
        self._waiting.popleft()

    def _advance(self) -> None:
        """Goes on to the next call that needs a move."""
        # It takes one more pass than there are calls, to learn that the game is over.
        while self._calls <= MAX_CALLS:
            self._calls += 1
            if not self._waiting:
                with self._surroundings:
                    reply = json.loads(self._rules.on_next())
                if "scores" in reply:
                    self.turn, self.scores = None, reply["scores"]
                    return
                self._waiting.extend(reply["turns"])
            shown = self._waiting[0]
            legal = _as_sent(shown.get("legal"), "the legal moves")
            name, arguments = shown.get("call") or ("take-turn", [shown["view"], legal])
            self._call = [name, arguments, shown.get("objects")]
            if "objects" in shown:
                arguments, moves, self._name_of = _objects.unpack(shown["objects"])
                legal = None if legal is None else moves
            self.turn = Turn(shown["seat"], name, arguments, legal)
            if name not in self._rules.informing:
                return
            self._tell(self.turn.seat, self._call)
            self._answer(self.turn.seat, "void", None)
        raise Unfit(f"the game has not ended after {MAX_CALLS:,} calls to its players")


class _Random:
    """The player that makes any listed move."""

    def __init__(self, seed: int) -> None:
        self.generator = random.Random(seed)

    def choose(self, turn: Turn) -> object:
        if not turn.legal:
            raise Unfit("random plays only listed moves, and the game listed none for this call")
        return self.generator.choice(turn.legal)


def player(strategy: str | os.PathLike[str]) -> Any:
    """A new `Player` of the strategy in a file or a folder. In a project whose game has an adapter,
    it is the adapter's."""
    path = _strategies.find(strategy, [])
    adapter = _adapter_in(_project.GAME)
    loaded = _strategies.load(path, dict(xadmin.setup), adapter, _project.read().get("entry"))
    return loaded if loaded._surroundings.finder else loaded._player


def tell(player: object, name: str, arguments: Sequence[Any], objects: str | None = None) -> None:
    """Makes a call that only informs, if the player has a method for it."""
    method = getattr(player, name.replace("-", "_"), None)
    if callable(method):
        method(*_as_given(player, arguments, objects)[0])


def ask(player: object, name: str, arguments: Sequence[Any], objects: str | None = None) -> Any:
    """Makes a call, and gives the reply as the game would get it: a tuple becomes a list."""
    arguments, name_of = _as_given(player, arguments, objects)
    reply = getattr(player, name.replace("-", "_"))(*arguments)
    return _as_sent(name_of(reply), f"the reply to {name}")


def _as_given(
    player: object, arguments: Sequence[Any], objects: str | None
) -> tuple[Sequence[Any], Callable[[object], Any]]:
    """The arguments that this player gets, and what turns its reply into JSON."""
    if objects and isinstance(player, Loaded) and player._is_adapted:
        arguments, _, name_of = _objects.unpack(objects)
        return arguments, name_of
    return arguments, _unchanged


def _unchanged(reply: object) -> Any:
    return reply


def _adapter_in(game: Path) -> Path | None:
    adapter = game / "adapter.py"
    return adapter if adapter.is_file() else None


def _is_python(strategy: Path) -> bool:
    return strategy.suffix == ".py" or strategy.is_dir()


def _generator(seed: int | None) -> random.Random:
    """The source of one game's seeds."""
    generator = random.Random(seed)
    if seed is not None:
        shared = generator.getrandbits(32)
        random.seed(shared)
        # A player that is yet to be loaded may be the first to import NumPy.
        with contextlib.suppress(ImportError):
            importlib.import_module("numpy.random").seed(shared)
    return generator


def _as_sent(value: object, what: str) -> Any:
    return json.loads(as_json(value, what))


def _is_same(one: Any, other: Any) -> bool:
    """As JSON values, `0` is `0.0` but not `false`."""
    if one != other:
        return False
    if isinstance(one, list):
        return all(map(_is_same, one, other))
    if isinstance(one, dict):
        return all(_is_same(one[key], other[key]) for key in one)
    return isinstance(one, bool) == isinstance(other, bool)


def _accept(reply: str) -> None:
    if refusal := json.loads(reply):
        raise Illegal(refusal["illegal"])
