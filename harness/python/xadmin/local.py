"""Plays a Python game in this process, for tests and for training. It needs Python alone.

    game = local.Game()                              # the project's own
    match = game.play("mine.py", "random", seed=1)   # a whole game
    match.scores, match.winners

    match = game.start()                             # or one move at a time
    while match.turn:
        match.play(choose(match.turn.view, match.turn.legal))

There is no sandbox and no clock. An error is raised as it is, and a refused move as `Illegal`.
"""

from __future__ import annotations

import contextlib
import copy
import importlib
import json
import os
import random
import sys
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import xadmin
from xadmin import Illegal, Unfit, _project
from xadmin._rules import Rules, as_json
from xadmin._surroundings import Surroundings, compile_file, modules_in

# As in a tournament, a game that has made this many calls is taken never to end.
MAX_CALLS = 100_000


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
        self._surroundings = Surroundings(self.folder, setup, modules_in(self.folder))
        with self._surroundings:
            self._rules = Rules(compile_file(file), _module("__game__", file), lambda _: None)
            described = json.loads(self._rules.on_describe())
        self._setup["game"] = described["name"] or name
        seats = described["seats"]
        fewest, most = (seats, seats) if isinstance(seats, int) else seats
        self.seats = range(fewest, most + 1)
        self.options: dict[str, Any] = described["options"] or {}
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
        return Match(self, seats, self._checked(seats, options), _generator(seed), lambda _: None)

    def play(
        self, *players: object, options: Mapping[str, Any] | None = None, seed: int | None = None
    ) -> Match:
        """Plays a whole game. Each seat's player is a strategy's file, the name of a house player,
        a class, or an instance that you keep. A `seed` also seeds `random` and `numpy.random`."""
        options, generator = self._checked(len(players), options), _generator(seed)
        # What a variant sets may be a secret of the game.
        public = {
            key: options[key] for key in options if all(key not in it for it in self.variants)
        }
        seated = [
            self._seat(it, {**self._setup, "options": public, "seed": generator.getrandbits(32)})
            for it in players
        ]
        match = Match(self, len(players), options, generator, lambda it: seated[it.seat].tell(it))
        while match.turn:
            match.play(seated[match.turn.seat].choose(match.turn))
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

    def _seat(self, player: object, setup: dict[str, Any]) -> _Seat:
        if not isinstance(player, (str, os.PathLike)):
            surroundings = Surroundings(None, setup)
            with surroundings:
                return _Seat(player() if isinstance(player, type) else player, surroundings)
        house = {it.stem.replace("_", "-"): it for it in self.folder.glob("strategies/*.py")}
        if player == "random" and player not in house:
            return _Seat(None, Surroundings(None, setup))
        file = house.get(str(player)) or _find(player, sorted({*house, "random"}))
        surroundings = Surroundings(file.parent, setup)
        with surroundings:
            return _Seat(_create(file), surroundings)


class Match:
    """One game. `turn` is None once it is over, and then it has `scores`, by seat."""

    def __init__(
        self,
        game: Game,
        seats: int,
        options: dict[str, Any],
        generator: random.Random,
        tell: Callable[[Turn], None],
    ) -> None:
        self.turn: Turn | None = None
        self.scores: list[float] = []
        # Each seat and its move, in order.
        self.moves: list[tuple[int, Any]] = []
        self._surroundings, self._tell = game._surroundings, tell
        self._rules = copy.copy(game._rules)
        self._rules.offered = {}
        # The turns of those that move at once, which a player cannot change as it can its own.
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
        if not self.turn:
            raise Illegal("the game is over")
        seat, legal = self.turn.seat, self._waiting[0].get("legal")
        move, index = _as_sent(move, f"the move of seat {seat}"), None
        if legal is not None:
            index = next((at for at, it in enumerate(legal) if _is_same(it, move)), None)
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
        while self._calls < MAX_CALLS:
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
            self.turn = Turn(shown["seat"], name, arguments, legal)
            if name not in self._rules.informing:
                return
            self._tell(self.turn)
            self._answer(self.turn.seat, "void", None)
        raise Unfit(f"the game has not ended after {MAX_CALLS:,} calls to its players")


class _Seat:
    """A player with its set-up. With no player, it makes any listed move."""

    def __init__(self, player: object, surroundings: Surroundings) -> None:
        self.player, self.surroundings = player, surroundings
        self.generator = random.Random(surroundings.setup["seed"])

    def tell(self, turn: Turn) -> None:
        with self.surroundings:
            tell(self.player, turn.name, turn.arguments)

    def choose(self, turn: Turn) -> object:
        if self.player is not None:
            with self.surroundings:
                return ask(self.player, turn.name, turn.arguments)
        if not turn.legal:
            raise Unfit("random plays only listed moves, and the game listed none for this call")
        return self.generator.choice(turn.legal)


def player(file: str | os.PathLike[str]) -> Any:
    """A new `Player` of the strategy in a file, whose name need not be one that can be imported."""
    found = _find(file, [])
    with Surroundings(found.parent, dict(xadmin.setup)):
        return _create(found)


def tell(player: object, name: str, arguments: Sequence[Any]) -> None:
    """Makes a call that only informs, if the player has a method for it."""
    method = getattr(player, name.replace("-", "_"), None)
    if callable(method):
        method(*arguments)


def ask(player: object, name: str, arguments: Sequence[Any]) -> Any:
    """Makes a call, and gives the reply as the game would get it: a tuple becomes a list."""
    reply = getattr(player, name.replace("-", "_"))(*arguments)
    return _as_sent(reply, f"the reply to {name}")


def _find(file: str | os.PathLike[str], house: list[str]) -> Path:
    """Looks in the project, and then in the working directory."""
    for path in (_project.PACKAGE.parent / file, Path(file).absolute()):
        if path.is_file():
            return path
    others = f", and the house players here are {', '.join(house)}" if house else ""
    raise FileNotFoundError(f"there is no file {os.fspath(file)!r}{others}")


def _create(file: Path) -> Any:
    module = _module("__strategy__", file)
    exec(compile_file(file), vars(module))
    if not callable(vars(module).get("Player")):
        raise Unfit(f"{file.name} has no class called Player")
    return module.Player()


def _module(name: str, file: Path) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    return module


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
