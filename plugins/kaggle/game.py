"""Plays the game of kaggle-environments that is named after the colon, as in `kaggle:connectx`."""

from __future__ import annotations

import difflib
import json
import random
from typing import Any

import xadmin
from xadmin import Illegal

try:
    import kaggle_environments as library
except ModuleNotFoundError as error:
    raise Illegal(
        f"kaggle-environments is not installed ({error}); run `pip install kaggle-environments`, "
        "and name that Python with --python"
    ) from None

# These keys of a configuration are the library's own clock, whose place xadmin's takes.
CLOCK_KEYS = ("actTimeout", "agentTimeout", "runTimeout")


def sample(name: str) -> Any:
    """Makes one game of this name, from which its seats, options and limits are read."""
    if name not in library.environments:
        known = sorted(library.environments)
        near = difflib.get_close_matches(name, known, 1)
        advice = f"did you mean {near[0]}?" if near else "name one, as in kaggle:connectx"
        raise Illegal(f"kaggle-environments has no game {name!r}; {advice}")
    return library.make(name)


NAME = xadmin.setup.get("argument", "")
SAMPLE = sample(NAME)
TABLE_SIZES = [size for size in SAMPLE.specification.agents if size > 1]
if not TABLE_SIZES:
    raise Illegal(f"{NAME} is for one player, and a tournament needs two")


def shown(first: dict[str, Any], own: dict[str, Any], schema: dict[str, Any]) -> dict[str, Any]:
    """Returns one agent's observation. What is shared lies in that of the `first` agent."""
    observation = dict(own)
    for key, field in schema.items():
        if field.get("hidden"):
            observation.pop(key, None)
        elif field.get("shared"):
            observation[key] = first[key]
        elif "properties" in field:
            observation[key] = shown(first[key], own[key], field["properties"])
    return observation


class Game:
    name = f"kaggle:{NAME}"
    seats = (min(TABLE_SIZES), max(TABLE_SIZES))
    entry = "main"
    # The sample's own configuration would not do, since a game may have put a seed in it.
    options = {
        key: field.get("default")
        for key, field in SAMPLE.specification.configuration.items()
        if key not in CLOCK_KEYS
    }
    limits = {
        "call_seconds": SAMPLE.configuration.actTimeout,
        "bank_seconds": SAMPLE.state[0].observation.remainingOverageTime,
    }
    seat_colours = ["#22b8cf", "#f1f3f5"] if NAME == "connectx" else []

    def __init__(self, seats: int, options: dict[str, Any], rng: random.Random) -> None:
        if seats not in TABLE_SIZES:
            raise Illegal(f"it is for {' or '.join(map(str, TABLE_SIZES))} players")
        chosen = {key: value for key, value in options.items() if value is not None}
        try:
            self.environment = library.make(NAME, configuration=chosen)
        except library.errors.InvalidArgument as error:
            raise Illegal(str(error)) from None
        self.environment.reset(seats)
        # The actions so far of those who move at once.
        self.actions: dict[int, object] = {}

    def to_move(self) -> list[int]:
        states = [] if self.environment.done else self.environment.state
        return [seat for seat, state in enumerate(states) if state.status == "ACTIVE"]

    def view(self, seat: int) -> Any:
        states = self.environment.state
        schema = self.environment.specification.observation
        observation = shown(states[0].observation, states[seat].observation, schema)
        view = {"observation": observation, "configuration": self.environment.configuration}
        # An agent need not import the library, so it is given none of the library's classes.
        return json.loads(json.dumps(view))

    def legal(self, seat: int) -> list[int] | None:
        """Lists ConnectX's moves, which help to explain a loss. The library lists no game's."""
        if NAME != "connectx":
            return None
        board = self.environment.state[0].observation.board
        top_row = board[: self.environment.configuration.columns]
        return [column for column, mark in enumerate(top_row) if mark == 0]

    def play(self, seat: int, action: object) -> None:
        refusal, _ = library.utils.process_schema(self.environment.specification.action, action)
        if refusal:
            raise Illegal(refusal.splitlines()[0])
        self.act(seat, action)

    def eject(self, seat: int) -> None:
        self.act(seat, RuntimeError("it was ejected"))

    def act(self, seat: int, action: object) -> None:
        """Keeps a seat's action, and steps the game once every seat that is to move has one."""
        self.actions[seat] = action
        if self.actions.keys() >= set(self.to_move()):
            seats = range(len(self.environment.state))
            self.environment.step([self.actions.get(each) for each in seats])
            self.actions = {}

    def scores(self) -> list[float]:
        """Returns the rewards. An agent that the library found at fault has none, and comes last."""
        rewards = [state.reward for state in self.environment.state]
        least = min((reward for reward in rewards if reward is not None), default=0)
        return [least - 1 if reward is None else reward for reward in rewards]

    def scores_so_far(self) -> list[float]:
        return self.scores()

    def move_name(self, seat: int, action: object) -> str:
        if NAME == "connectx":
            return f"Column {action}"
        if NAME == "rps" and action in (0, 1, 2):
            return ["Rock", "Paper", "Scissors"][int(str(action))]
        return action if isinstance(action, str) else json.dumps(action)

    def draw(self) -> str:
        try:
            return str(self.environment.render(mode="ansi") or "")
        except (AttributeError, KeyError):  # Some of the library's renderers fail in mid-game.
            return f"rewards: {self.scores()}"
