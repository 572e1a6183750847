"""Keeps its penguins free to move, and hems the others in."""

from __future__ import annotations

from typing import Any

from fish_rules import Action, Position, State, Team


def room(state: State, team: Team) -> int:
    """How many fish a player's penguins can reach in one move."""
    return sum(map(state.fish, {end for start in team.places for end in state.reachable(start)}))


def judge(state: State) -> float:
    """A guess at how well the player that has just moved stands. It is last in the list."""
    *rivals, own = (team.score + room(state, team) for team in state.players)
    return own - max(rivals, default=0)


class Player:
    def setup(self, state: dict[str, Any]) -> Position:
        now = State.from_json(state)
        return max(now.free_tiles(), key=lambda tile: judge(now.place(tile)))

    def take_turn(self, state: dict[str, Any], actions: list[Any]) -> Action:
        now = State.from_json(state)
        return max(now.actions(), key=lambda action: judge(now.move(action)))
