"""Plays the game of OpenSpiel that is named after the colon, as in `openspiel:go(board_size=9)`."""

from __future__ import annotations

import difflib
import importlib
import random
import re
from typing import Any

import drawing
import xadmin
from xadmin import Illegal

try:
    import pyspiel
except ModuleNotFoundError as error:
    raise Illegal(
        f"OpenSpiel is not installed ({error}); run `pip install open_spiel` "
        "with Python 3.11 or later, and name that Python with --python"
    ) from None

SEED_PARAMETERS = ("rng_seed", "seed")
PARTNERSHIPS = ("bridge", "euchre", "spades", "tiny_bridge_4p")


def game_type(name: str) -> Any:
    if name not in pyspiel.registered_names():
        # The games that are written in Python are slow to import, and seldom wanted.
        importlib.import_module("open_spiel.python.games")
    types = {known.short_name: known for known in pyspiel.registered_games()}
    if name not in types:
        close = " or ".join(difflib.get_close_matches(name, types, cutoff=0.5))
        hint = f"did you mean {close}?" if close else "pyspiel.registered_names() lists them"
        raise Illegal(f'OpenSpiel has no game called "{name}"; {hint}')
    return types[name]


def seeded(parameters: dict[str, Any], seed: int) -> dict[str, Any]:
    """Adds the seed wherever a game, or one that it wraps, takes one and was given none."""
    accepted = game_type(parameters["name"]).parameter_specification
    filled: dict[str, Any] = {key: seed for key in SEED_PARAMETERS if key in accepted}
    for key, value in parameters.items():
        filled[key] = seeded(value, seed) if isinstance(value, dict) else value
    return filled


def load(parameters: dict[str, Any], seed: int) -> Any:
    filled = seeded(parameters, seed)
    return pyspiel.load_game(filled.pop("name"), filled)


def find(argument: str) -> tuple[dict[str, Any], int]:
    """The game's parameters and its number of players, if it is one that can be played."""
    if not argument:
        raise Illegal("name one of OpenSpiel's games after a colon, as in openspiel:kuhn_poker")
    try:
        # OpenSpiel would take a space after a comma as part of the next parameter's name.
        parameters = pyspiel.game_parameters_from_string(re.sub(r"\s*([(),=])\s*", r"\1", argument))
        game = load(parameters, 0)
        game.new_initial_state()  # Some games check their parameters only now.
    except (pyspiel.SpielError, ValueError, IndexError) as error:
        raise Illegal(f"OpenSpiel cannot load {argument}: {' '.join(str(error).split())}") from None
    if game.get_type().dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD:
        raise Illegal(f"{argument} is a mean-field game, which has a population and no seats")
    if game.num_players() < 2:
        raise Illegal(f"{argument} is a game for one player, and a tournament needs two or more")
    return parameters, game.num_players()


ARGUMENT: str = xadmin.setup.get("argument", "").strip()
PARAMETERS, SEATS = find(ARGUMENT)


class Game:
    name = f"openspiel:{ARGUMENT}"
    seats = SEATS
    sides = [[0, 2], [1, 3]] if PARAMETERS["name"] in PARTNERSHIPS and SEATS == 4 else []
    options = {"tensors": False}
    seat_names = drawing.seat_names(PARAMETERS["name"], SEATS)
    seat_colours = drawing.seat_colours(PARAMETERS["name"])

    def __init__(self, seats: int, options: dict[str, Any], rng: random.Random) -> None:
        # Some games keep a generator or an observer between plays, so each play loads its own.
        game = load(PARAMETERS, rng.getrandbits(30))
        self.kind = game.get_type()
        self.state = game.new_initial_state()
        self.rng = rng
        self.tensors = options["tensors"]
        self.chosen: dict[int, int] = {}
        self.play_chance()

    def to_move(self) -> list[int]:
        if self.state.is_terminal():
            return []
        if self.state.is_simultaneous_node():
            return [seat for seat in range(self.seats) if self.legal(seat)]
        return [self.state.current_player()]

    def legal(self, seat: int) -> list[int]:
        return list(self.state.legal_actions(seat))

    def view(self, seat: int) -> dict[str, Any]:
        view: dict[str, Any] = {"seat": seat}
        for key in ("observation", "information_state"):
            view[key] = self.provided(f"{key}_string", seat)
            if self.tensors:
                view[f"{key}_tensor"] = self.provided(f"{key}_tensor", seat)
        if view["observation"] is None and view["information_state"] is None:
            # The iterated prisoner's dilemma has an observation, but does not declare it.
            view["observation"] = self.state.observation_string(seat)
        view["action_names"] = [self.state.action_to_string(seat, a) for a in self.legal(seat)]
        return view

    def provided(self, method: str, seat: int) -> Any:
        if not getattr(self.kind, f"provides_{method}"):
            return None
        return getattr(self.state, method)(seat)

    def play(self, seat: int, move: int) -> None:
        self.chosen[seat] = move
        if len(self.chosen) < len(self.to_move()):
            return
        chosen, self.chosen = self.chosen, {}
        if self.state.is_simultaneous_node():
            # OpenSpiel wants an action even from a seat that has none, and ignores it.
            self.state.apply_actions([chosen.get(mover, 0) for mover in range(self.seats)])
        else:
            self.state.apply_action(move)
        self.play_chance()

    def play_chance(self) -> None:
        """Plays on until a seat has a move, or the game is over."""
        while not self.state.is_terminal() and (self.state.is_chance_node() or not self.to_move()):
            if self.state.is_chance_node():
                outcomes, weights = zip(*self.state.chance_outcomes())
                self.state.apply_action(self.rng.choices(outcomes, weights)[0])
            else:
                self.state.apply_actions([0] * self.seats)

    def scores(self) -> list[float]:
        return list(self.state.returns())

    def move_name(self, seat: int, move: int) -> str:
        return str(self.state.action_to_string(seat, move))

    def draw(self) -> str:
        return drawing.draw(str(self.state), self.kind.short_name)
