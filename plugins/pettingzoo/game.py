"""Plays the environment that is named after the colon, as in `pettingzoo:classic/tictactoe_v3`."""

from __future__ import annotations

import random
from typing import Any

import xadmin
from adapter import drawing, finding, names, spaces
from adapter.episodes import Episode
from xadmin import Illegal

ARGUMENT: str = xadmin.setup.get("argument", "").strip()
MAKE = finding.find(ARGUMENT, xadmin.setup.get("local"))


def first_environment() -> Any:
    """Makes the environment once, so that one that cannot be played is refused as it loads."""
    try:
        env = MAKE()
    except (TypeError, ValueError, AssertionError) as error:
        if not MAKE.keywords:
            raise
        raise Illegal(f"PettingZoo cannot make {ARGUMENT}: {error}") from None
    agents = getattr(env, "possible_agents", None)
    if agents is None:
        raise Illegal(f"{ARGUMENT} has no possible_agents, so its seats cannot be counted")
    if len(agents) < 2:
        raise Illegal(f"{ARGUMENT} is for a single agent, and a tournament needs two or more")
    for agent in agents:
        spaces.describe(env.action_space(agent))
    return env


FIRST = first_environment()


class Game:
    name = f"pettingzoo:{ARGUMENT}"
    seats = len(FIRST.possible_agents)
    seat_names = [str(agent) for agent in FIRST.possible_agents]
    seat_colours = names.colours(FIRST)

    def __init__(self, seats: int, options: dict[str, Any], rng: random.Random) -> None:
        self.seed = rng.getrandbits(30)
        self.episode = Episode(MAKE, self.seed)
        self.agents = list(self.episode.env.possible_agents)
        self.chosen: dict[Any, Any] = {}
        self.turns: list[dict[Any, Any]] = []
        self.rendering = False

    def to_move(self) -> list[int]:
        return [self.agents.index(agent) for agent in self.episode.acting]

    def allowed(self, seat: int) -> Any:
        agent = self.agents[seat]
        return spaces.describe(self.episode.env.action_space(agent), self.episode.mask(agent))

    def legal(self, seat: int) -> list[int] | None:
        allowed = self.allowed(seat)
        return allowed.get("values") if isinstance(allowed, dict) else None

    def view(self, seat: int) -> dict[str, Any]:
        agent = self.agents[seat]
        # The info is left out, as environments put what no agent should know in it.
        observation, _ = self.episode.acting[agent]
        view = {
            "seat": seat,
            "agent": str(agent),
            "observation": spaces.plain(observation),
            "reward": spaces.plain(self.episode.recent[agent]),
        }
        if self.legal(seat) is None:
            view["action_space"] = self.allowed(seat)
        return view

    def play(self, seat: int, move: Any) -> None:
        spaces.check(move, self.allowed(seat))
        self.chosen[self.agents[seat]] = move
        if len(self.chosen) == len(self.episode.acting):
            self.step(self.chosen)
            self.turns.append(self.chosen)
            self.chosen = {}

    def step(self, moves: dict[Any, Any]) -> None:
        space = self.episode.env.action_space
        self.episode.step({agent: spaces.action(space(agent), moves[agent]) for agent in moves})

    def scores(self) -> list[float]:
        return [self.episode.totals[agent] for agent in self.agents]

    def move_name(self, seat: int, move: Any) -> str | None:
        return names.action_name(self.episode.env, seat, move)

    def draw(self) -> str:
        if not self.rendering:
            # A render mode slows every step, and can only be given to a new environment. So a
            # tournament has none, and the first drawing plays the game so far again.
            self.rendering = True
            self.episode = Episode(drawing.renderer(MAKE, self.episode.env), self.seed)
            for moves in self.turns:
                self.step(moves)
        picture = drawing.render(self.episode.env)
        if picture.startswith("<svg"):
            return picture
        seen = [f"{agent} sees {seen}" for agent, (seen, _) in self.episode.acting.items()]
        totals = [f"{agent} has {total:g}" for agent, total in self.episode.totals.items()]
        return "\n".join([picture or "\n".join(seen), "", *totals]).strip("\n")
