"""The course's strategy, which the house players and the harnesses share."""

from __future__ import annotations

from math import inf
from typing import Any

from fish_rules import Action, Position, State, neighbours


class TooDeep(Exception):
    """A search has looked at as many states as it was allowed."""


class Search:
    """Maximin with alpha-beta pruning. `allowance` caps the states of all its searches together."""

    def __init__(self, allowance: float = inf) -> None:
        self.allowance = allowance

    def best_action(self, state: State, depth: int) -> Action | None:
        """The least of the actions that assure the highest score after `depth` of its own turns."""
        best, alpha = None, -inf
        for action in state.actions():
            score = self.assured(state.move(action), len(state.players) - 1, depth - 1, alpha, inf)
            if score > alpha:
                best, alpha = action, score
        return best

    def assured(self, state: State, wait: int, turns: int, alpha: float, beta: float) -> float:
        """The score, after `turns` more, of the player whose turn comes after `wait` others.

        It is exact between `alpha` and `beta`. Beyond either, it is only known to be beyond it.
        """
        self.allowance -= 1
        if self.allowance < 0:
            raise TooDeep
        team = state.players[wait]
        # A penguin that is stuck stays stuck, since a tile that is left is removed.
        exits = {place: sum(map(state.is_free, neighbours(place))) for place in team.places}
        if turns == 0 or not any(exits.values()):
            return team.score
        if turns == 1:
            # The last turn scores a tile that it is on now, and each rival can close one exit.
            most = team.score + max(state.fish(place) for place in exits if exits[place])
            safe = [state.fish(place) for place in exits if exits[place] > wait]
            least = team.score + max(safe, default=0)
            alpha, beta = max(alpha, least), min(beta, most)
            if alpha >= beta:
                return min(alpha, most)

        actions = state.actions()
        for after in map(state.move, actions) if actions else [state.skip()]:
            if wait == 0:
                rivals = len(state.players) - 1
                alpha = max(alpha, self.assured(after, rivals, turns - 1, alpha, beta))
            else:
                beta = min(beta, self.assured(after, wait - 1, turns, alpha, beta))
            if alpha >= beta:
                break
        return alpha if wait == 0 else beta


class CoursePlayer:
    """A player of this strategy. A subclass sets the depth."""

    depth: int

    def setup(self, state: dict[str, Any]) -> Position:
        return State.from_json(state).free_tiles()[0]

    def take_turn(self, state: dict[str, Any], actions: list[Any]) -> Action | None:
        return Search().best_action(State.from_json(state), self.depth)
