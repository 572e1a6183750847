"""What an environment knows of its actions' names and its agents' colours.

PettingZoo has no interface for either, so this reads them where its environments keep them.
"""

from __future__ import annotations

import importlib
from typing import Any

COLOURS = {"black", "white", "red", "blue", "green", "yellow", "orange", "purple"}


def colours(env: Any) -> list[str]:
    """Each agent's colour, for chess and for agents with names such as `red_0`; or else none."""
    if is_chess(getattr(env, "unwrapped", env)):
        return ["white", "black"]
    words = [str(agent).split("_")[0] for agent in env.possible_agents]
    return words if COLOURS.issuperset(words) else []


def action_name(env: Any, seat: int, action: Any) -> str | None:
    """The name of a discrete action, if the environment has one for it."""
    inner = getattr(env, "unwrapped", env)
    if not isinstance(action, int):
        return None
    if is_chess(inner):
        utilities = importlib.import_module("pettingzoo.classic.chess.chess_utils")
        return str(inner.board.san(utilities.action_to_move(inner.board, action, seat)))
    names = action_names(inner)
    return str(names[action]).capitalize() if 0 <= action < len(names) else None


def action_names(inner: Any) -> list[Any]:
    if hasattr(inner, "get_action_meanings"):  # This is Gymnasium's custom.
        return list(inner.get_action_meanings())
    module = type(inner).__module__
    if module.startswith("pettingzoo.classic.rps"):
        return list(getattr(inner, "_moves", []))
    if module.startswith("pettingzoo.classic.rlcard_envs"):
        actions = getattr(inner.env, "actions", [])
        return [getattr(action, "name", action).replace("_", " ") for action in actions]
    return []


def is_chess(inner: Any) -> bool:
    return type(inner).__module__.startswith("pettingzoo.classic.chess")
