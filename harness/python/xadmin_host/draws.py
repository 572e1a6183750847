"""Gives a player the random numbers that it would have had if it had imported its packages itself.

NumPy's `default_rng()` takes its seed from `random`, and SciPy and scikit-learn call it as they
load. A launcher notes those draws, and each player makes them at the import that leads to them.
"""

from __future__ import annotations

import builtins
import random
import sys
import traceback
from collections.abc import Iterator
from importlib.util import resolve_name
from typing import Any

plain_import = builtins.__import__
# How many bits each draw took.
sizes: list[int] = []
# For each module, the draws that were made by it or by anything that it imports.
leads_to: dict[str, set[int]] = {}


def note_draw(bits: int) -> int:
    """Stands in for `random.getrandbits` in a launcher."""
    for module in loading():
        leads_to.setdefault(module, set()).add(len(sizes))
    sizes.append(bits)
    return 0


def note_import(*arguments: Any, **options: Any) -> Any:
    """Stands in for `__import__` in a launcher. A module draws only for its first importer."""
    imported = plain_import(*arguments, **options)
    if draws := draws_of(*arguments, **options):
        for module in loading():
            leads_to.setdefault(module, set()).update(draws)
    return imported


def repeat(but_for: str) -> None:
    """Call as a game starts. The draws that the module `but_for` leads to are left out."""
    owed = set(range(len(sizes))).difference(leads_to.get(but_for, ()))

    def draw_and_import(*arguments: Any, **options: Any) -> Any:
        for draw in owed & draws_of(*arguments, **options):
            owed.remove(draw)
            random.getrandbits(sizes[draw])
        return plain_import(*arguments, **options)

    if owed:
        builtins.__import__ = draw_and_import


def draws_of(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> set[int]:
    """The draws that a call of `__import__` leads to."""
    if level and globals and globals.get("__package__"):
        name = resolve_name("." * level + name, globals["__package__"])
    modules = [f"{name}.{member}" for member in fromlist or ()]
    while name:
        modules.append(name)
        name = name.rpartition(".")[0]
    return {draw for module in modules for draw in leads_to.get(module, ())}


def loading() -> Iterator[str]:
    """The modules whose imports are under way."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        name = frame.f_globals.get("__name__", "__main__")
        if frame.f_code.co_name == "<module>" and name != "__main__":
            yield name
