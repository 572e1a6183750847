"""Carries an engine's own objects from a game to its adapter.

A pickle goes only from the game to a player. Beside it goes a description in JSON, which is what a
record keeps, what any other player is sent, and the only form in which a move comes back.
"""

from __future__ import annotations

import binascii
import contextlib
import enum
import io
import json
import math
import numbers
import operator
import os
import pickle
import re
import sys
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any

from xadmin import NotJson

MAX_DEPTH = 20
# Objects often form a graph, so only this many in a row are described by their attributes.
MAX_OPENED = 3
ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
SCALARS = {str, bool, type(None)}


def describe(value: Any, depth: int = 0, opened: int = 0) -> Any:
    """`value` as JSON that is the same in every run. What is JSON already stays as it is."""
    kind = type(value)
    if kind in SCALARS or (kind is int and -(1 << 63) <= value < 1 << 64):
        return value
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, numbers.Integral):
        return int(value) if int(value).bit_length() < 64 else hex(int(value))
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(value)
    if depth > MAX_DEPTH:
        return f"<{kind.__name__}>"
    if isinstance(value, (list, tuple)):
        return [describe(item, depth + 1, opened) for item in value]
    if isinstance(value, Mapping):
        items = value.items()
        return {key_of(key): describe(item, depth + 1, opened) for key, item in items}
    if isinstance(value, (set, frozenset)):
        return sorted((describe(item, depth + 1, opened) for item in value), key=json.dumps)
    if hasattr(kind, "tolist"):
        return describe(value.tolist(), depth + 1, opened)
    return describe_object(value, depth, opened)


def describe_object(value: Any, depth: int, opened: int) -> Any:
    """The object's own text if its class gives it one, or else its attributes."""
    kind: Any = type(value)
    fields = getattr(kind, "__dataclass_fields__", None)
    if kind.__str__ is not object.__str__ or (kind.__repr__ is not object.__repr__ and not fields):
        return ADDRESS.sub("", str(value))
    if opened == MAX_OPENED:
        return f"<{kind.__name__}>"
    names = fields or getattr(value, "__dict__", None) or getattr(kind, "__slots__", ())
    return {name: describe(getattr(value, name, None), depth + 1, opened + 1) for name in names}


def key_of(key: object) -> str:
    described = describe(key)
    return described if isinstance(described, str) else json.dumps(described)


def name_moves(legal: list[Any]) -> list[Any]:
    """Describes each move, and tells apart any that would look alike."""
    names = [describe(move) for move in legal]
    firsts: dict[str, int] = {}
    for place, name in enumerate(names):
        first = firsts.setdefault(repr(name), place)
        if first != place and not is_equal(legal[first], legal[place]):
            names[place] = f"{key_of(name)} #{place}"
    return names


def is_equal(one: object, other: object) -> bool:
    # Comparing NumPy arrays gives an array, and `bool` of that raises an error.
    with contextlib.suppress(Exception):
        return bool(one == other)
    return False


class Packer(pickle.Pickler):
    """Refuses what a player could not unpickle, because it is defined in the game's `folder`."""

    def __init__(self, output: io.BytesIO, folder: str) -> None:
        super().__init__(output, protocol=4)
        self.folder = folder

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, (type, FunctionType)):
            file = getattr(sys.modules.get(value.__module__), "__file__", None) or ""
            within = file[len(self.folder) + 1 :]
            is_own = file.startswith(self.folder + os.sep) and "-packages" not in within
            if is_own and not within.startswith(f"kit{os.sep}"):
                raise pickle.PicklingError(
                    f"{value.__name__} is defined in {within}, which players cannot read; "
                    "move it to kit/"
                )
        return NotImplemented


def pack(arguments: list[Any], legal: list[Any], names: list[Any], folder: str) -> str:
    """A call's arguments, its legal moves and their names, as text."""
    output = io.BytesIO()
    try:
        Packer(output, folder).dump((arguments, legal, names))
    except Exception as error:
        raise NotJson(f"what a player is to be shown cannot be pickled: {error}") from error
    return binascii.b2a_base64(output.getvalue(), newline=False).decode()


def unpack(packed: str) -> tuple[list[Any], list[Any], Callable[[object], Any]]:
    """A call's arguments, its legal moves, and the function that turns a reply to it into JSON."""
    arguments, legal, names = pickle.loads(binascii.a2b_base64(packed))
    # The player may change the list that it is given.
    offered = list(zip(legal, names))

    def name_of(reply: object) -> Any:
        for is_same in (operator.is_, is_equal):
            for move, name in offered:
                if is_same(move, reply):
                    return name
        return describe(reply)

    return arguments, legal, name_of
