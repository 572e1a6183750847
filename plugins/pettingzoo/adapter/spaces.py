"""Between Gymnasium's values and JSON.

An action space is described in the shape of its moves: a list for an array or a tuple, and an
object with a "type" for the rest. Players get that description, and moves are checked against it.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from xadmin import Illegal


def plain(value: Any) -> Any:
    """An observation as JSON, which has no NaN or infinity and gets null for them."""
    if isinstance(value, (np.ndarray, np.generic)):
        clean = value.dtype.kind in "biu" or (value.dtype.kind == "f" and np.isfinite(value).all())
        return value.tolist() if clean else plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def describe(space: Any, mask: Any = None) -> Any:
    """What the space allows, under a mask in the form that its `sample` takes."""
    if isinstance(space, spaces.Discrete):
        allowed = np.arange(space.n) if mask is None else np.flatnonzero(mask)
        # Gymnasium takes the first action when a mask allows none.
        return {"type": "choice", "values": (allowed + space.start).tolist() or [int(space.start)]}
    if isinstance(space, spaces.Box):
        return ranges(space.low, space.high)
    if isinstance(space, spaces.MultiBinary):
        # In this mask, 0 and 1 force that value, and 2 leaves it free.
        forced = np.full(space.shape, 2) if mask is None else np.asarray(mask)
        return ranges(forced == 1, forced != 0)
    if isinstance(space, (spaces.MultiDiscrete, spaces.Tuple)):
        masks = [None] * len(space) if mask is None else mask
        if isinstance(space, spaces.MultiDiscrete) and len(masks) != len(space):
            # Training libraries want the masks joined end to end, so environments give that too.
            masks = np.split(np.asarray(mask), np.cumsum(space.nvec)[:-1])
        return [describe(space[index], masks[index]) for index in range(len(space))]
    if isinstance(space, spaces.Dict):
        keys = {str(key): describe(part, (mask or {}).get(key)) for key, part in space.items()}
        return {"type": "object", "keys": keys}
    raise Illegal(f"an action space of type {type(space).__name__} cannot be played")


def ranges(low: Any, high: Any) -> Any:
    if low.ndim:
        return [ranges(*bounds) for bounds in zip(low, high)]
    if low.dtype.kind != "f":
        return {"type": "integer", "low": int(low), "high": int(high)}
    # By way of text, a float32's 0.1 stays 0.1. An infinite bound becomes the type's largest number.
    low, high = (float(str(np.nan_to_num(bound))) for bound in (low, high))
    return {"type": "real", "low": low, "high": high}


def check(move: Any, allowed: Any, where: str = "the move") -> None:
    if isinstance(allowed, list):
        if not isinstance(move, list) or len(move) != len(allowed):
            raise Illegal(f"{where} must be a list of {len(allowed)}")
        for index, part in enumerate(allowed):
            check(move[index], part, f"{where}[{index}]")
    elif allowed["type"] == "object":
        if not isinstance(move, dict) or move.keys() != allowed["keys"].keys():
            raise Illegal(f"{where} must be an object with the keys {', '.join(allowed['keys'])}")
        for key, part in allowed["keys"].items():
            check(move[key], part, f'{where}["{key}"]')
    elif allowed["type"] == "choice":
        if isinstance(move, bool) or move not in allowed["values"]:
            raise Illegal(f"{where} must be one of {allowed['values']}")
    else:
        low, high, whole = allowed["low"], allowed["high"], allowed["type"] == "integer"
        if type(move) not in (int, float) or not low <= move <= high or (whole and move % 1):
            kind = "a whole number" if whole else "a number"
            raise Illegal(f"{where} must be {kind} from {low} to {high}")


def action(space: Any, move: Any) -> Any:
    """A move that has been checked, in the types that the environment expects."""
    if isinstance(space, spaces.Discrete):
        return int(move)
    if isinstance(space, spaces.Tuple):
        return tuple(action(part, item) for part, item in zip(space, move))
    if isinstance(space, spaces.Dict):
        return {key: action(part, move[str(key)]) for key, part in space.items()}
    return np.array(move, dtype=space.dtype)
