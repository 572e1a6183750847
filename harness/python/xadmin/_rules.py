"""Answers the line protocol of `docs/reference/games.md` with a game's class `Game`.

The harness's host and `xadmin.local` both play through this, so a player is shown the same in each.
"""

from __future__ import annotations

import importlib
import inspect
import json
import os
import random
import re
from collections.abc import Callable, Iterable, Mapping
from types import CodeType, ModuleType
from typing import Any

from xadmin import Illegal, NotJson, Unfit

METHODS = (
    "to_move",
    "view",
    "call",
    "legal",
    "play",
    "eject",
    "scores",
    "draw",
    "move_name",
    "scores_so_far",
)
DECLARED = ("name", "options", "variants", "knockout")
# The attributes that join the description only if they have this type, since an older game may use
# the same name for something of its own.
OPTIONAL: dict[str, type | tuple[type, ...]] = {
    "entry": str,
    "limits": Mapping,
    "sides": (list, tuple),
    "seat_names": (list, tuple),
    "seat_colours": (list, tuple),
}
MAY_BE_TOO_LARGE = re.compile(r"\d{19}")


class Rules:
    """Runs `code` in `module`. `reseed` seeds the generators that all code shares."""

    def __init__(
        self, code: CodeType, module: ModuleType, reseed: Callable[[int], None], has_adapter: bool
    ) -> None:
        # Only a game that has an adapter may show objects, and so pays for importing this.
        self.objects = importlib.import_module("xadmin._objects") if has_adapter else None
        self.file = code.co_filename
        self.reseed = reseed
        self.game: Any = None
        # The latest of the game's methods to be called.
        self.method = ""
        # Each seat's own objects for the moves that it was offered.
        self.offered: dict[int, list[Any]] = {}
        try:
            exec(code, vars(module))
        except Illegal as refusal:
            raise Unfit(str(refusal)) from None
        self.rules: Any = vars(module).get("Game")
        if not isinstance(self.rules, type):
            raise Unfit(f"{self.file} has no class called Game")
        # Found through the class, since an instance may well have a list called `scores`.
        self.methods = {
            name: inspect.getattr_static(self.rules, name)
            for name in METHODS
            if callable(getattr(self.rules, name, None))
        }
        for name in ["to_move", "call" if "call" in self.methods else "view", "play", "scores"]:
            if name not in self.methods:
                raise Unfit(f"class Game has no method {name}")
        self.informing = as_name_list(self.attribute("informing", ()))
        self.harnesses = self.attribute("harnesses", {})

    def attribute(self, name: str, default: object = None) -> Any:
        value = getattr(self.rules, name, None)
        return default if value is None or callable(value) else value

    def run(self, method: str, *arguments: object) -> Any:
        self.method = method
        return self.methods[method].__get__(self.game, self.rules)(*arguments)

    def line(self, method: str = "") -> int | None:
        """Where the method is defined."""
        code = getattr(getattr(self.rules, method or self.method, None), "__code__", None)
        return code.co_firstlineno if code and code.co_filename == self.file else None

    def on_describe(self) -> str:
        seats = self.attribute("seats")
        if seats is None:
            raise Unfit("class Game does not say how many play; add a line such as `seats = 2`")
        if not isinstance(self.harnesses, Mapping):
            raise Unfit("harnesses must be a dictionary of names and functions")
        description = {
            **{key: self.attribute(key) for key in DECLARED},
            "seats": [seats[0], seats[-1]] if isinstance(seats, range) and seats else seats,
            "informing": self.informing,
            "harnesses": list(self.harnesses),
            "lists_moves": "legal" in self.methods,
            "draws": "draw" in self.methods,
            "ejects": "eject" in self.methods,
            "keeps_score": "scores_so_far" in self.methods,
            "names_moves": "move_name" in self.methods,
        }
        for key, kind in OPTIONAL.items():
            if isinstance(self.attribute(key), kind):
                description[key] = self.attribute(key)
        return as_json(description, "the game's options and variants")

    def on_where(self, method: str) -> str:
        return as_json(self.line(method), "a line")

    def on_start(self, seats: int, options: dict[str, Any], seed: int) -> str:
        # A game that draws from `random` or NumPy in place of `rng` repeats too.
        # The seed has 53 bits, and NumPy takes only 32.
        self.reseed(seed >> (53 - 32))
        self.method = "__init__"
        try:
            self.game = self.rules(seats, options, random.Random(seed))
        except Illegal as refusal:
            return refused(refusal)
        return "null"

    def on_next(self) -> str:
        seats = self.listed("to_move") or []
        if not seats:
            return f'{{"scores":{as_json(self.scores(), "what scores() gave")}}}'
        self.offered.clear()
        return f'{{"turns":[{",".join(map(self.turn, seats))}]}}'

    def on_scores_so_far(self) -> str:
        return as_json(self.scores("scores_so_far"), "what scores_so_far() gave")

    def scores(self, method: str = "scores") -> object:
        scores = self.run(method)
        if not isinstance(scores, Iterable) or isinstance(scores, (str, Mapping)):
            return scores
        scores = [score.item() if hasattr(score, "item") else score for score in scores]
        return [int(score) if isinstance(score, bool) else score for score in scores]

    def turn(self, seat: Any) -> str:
        self.method = "to_move"
        if not hasattr(seat, "__index__") or isinstance(seat, bool):
            as_json(seat, "what to_move() gave")
            raise Unfit(f"to_move() gave {seat!r} as a seat; seats are numbered from 0")
        turn = {"seat": seat}
        if "call" in self.methods:
            turn["call"] = self.call(seat)
        else:
            turn["view"] = self.run("view", seat)
        if "legal" in self.methods and not ("call" in turn and turn["call"][0] in self.informing):
            legal = self.listed("legal", seat)
            if legal is not None:
                turn["legal"] = self.offered[seat] = legal
        if self.objects:
            turn = self.with_objects(turn, self.objects)
        try:
            return as_json(turn, "its turn")
        except NotJson:
            # Each part is tried by itself, so that the error names its method.
            for key, part in turn.items():
                self.method, given = ("to_move", "") if key == "seat" else (key, seat)
                as_json(part, f"what {self.method}({given}) gave")
            raise

    def with_objects(self, turn: dict[str, Any], objects: ModuleType) -> dict[str, Any]:
        """The turn described in JSON, with a pickle of the objects themselves."""
        legal = turn.get("legal")
        described = {"seat": turn["seat"]}
        if legal is not None:
            described["legal"] = objects.name_moves(legal)
        if "call" in turn:
            self.method = "call"
            name, arguments = turn["call"]
            described["call"] = [name, objects.describe(arguments)]
        else:
            self.method = "view"
            arguments = [turn["view"], legal]
            described["view"] = objects.describe(turn["view"])
        names = described.get("legal", [])
        folder = os.path.dirname(self.file)
        return {**described, "objects": objects.pack(list(arguments), legal or [], names, folder)}

    def call(self, seat: int) -> Any:
        call = self.run("call", seat)
        if not (
            isinstance(call, (list, tuple))
            and len(call) == 2
            and isinstance(call[0], str)
            and isinstance(call[1], (list, tuple))
        ):
            raise Unfit(f"call({seat}) must give a name and a list of arguments")
        return call

    def listed(self, method: str, *arguments: object) -> list[Any] | None:
        items = self.run(method, *arguments)
        if items is not None and not isinstance(items, (list, Iterable)):
            raise Unfit(f"{method}() must give a list, and gave {items!r}")
        return None if items is None else list(items)

    def on_play(self, seat: int, move: object, index: int | None) -> str:
        try:
            self.run("play", seat, move if index is None else self.offered[seat][index])
        except Illegal as refusal:
            return refused(refusal)
        return "null"

    def on_names(self, seat: int, moves: list[tuple[object, int | None]]) -> str:
        own = [move if index is None else self.offered[seat][index] for move, index in moves]
        return as_json([str(self.run("move_name", seat, move)) for move in own], "a move's name")

    def on_eject(self, seat: int) -> str:
        self.run("eject", seat)
        return "null"

    def on_draw(self) -> str:
        return as_json(self.run("draw"), "what draw() gave")

    def on_harness(self, name: str, values: list[Any]) -> str:
        self.method = ""
        function = self.harnesses[name]
        takes_all = inspect.isgeneratorfunction(function)
        try:
            answers = list(function(values) if takes_all else map(function, values))
        except Illegal as refusal:
            return refused(refusal)
        what = f"what the harness {name} gave"
        texts = [as_json(answer, what, is_exact=True) for answer in answers]
        if any(map(MAY_BE_TOO_LARGE.search, texts)):
            return encode({"texts": texts})
        return f'{{"values":[{",".join(texts)}]}}'


def as_name_list(declared: Any) -> list[str]:
    # `("start")` is a string, where a tuple was meant.
    return [declared] if isinstance(declared, str) else sorted(declared)


def refused(refusal: Illegal) -> str:
    return as_json({"illegal": str(refusal).encode(errors="replace").decode()}, "a refusal")


def as_json(value: object, what: str, *, is_exact: bool = False) -> str:
    """Returns `value` as JSON, or raises `NotJson`, calling it `what`. Integers must fit in 64
    bits, unless `is_exact` says that the text is passed on without being parsed."""
    try:
        text = encode(value)
        if not is_exact and MAY_BE_TOO_LARGE.search(text):
            json.loads(text, parse_int=check_size)
    except (TypeError, ValueError, RecursionError) as error:
        raise NotJson(f"{what} is not JSON: {error}") from None
    return text


def check_size(digits: str) -> None:
    if not -(1 << 63) <= int(digits) < 1 << 64:
        raise ValueError("it holds an integer of over 64 bits; give that as a string")


def from_numpy(value: Any) -> object:
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"it holds a value of type {type(value).__name__}")


encode = json.JSONEncoder(allow_nan=False, default=from_numpy, separators=(",", ":")).encode
