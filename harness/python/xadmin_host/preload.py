"""Imports installed modules and a game's kit into a launcher, so that its children need not."""

from __future__ import annotations

import builtins
import random
import sys

from xadmin_host import draws
from xadmin_host.imports import Beside, Seeder

# No package would choose this seed, so one that seeds a generator is seen to change it.
SEED = 3_141_592_653

kit_modules: list[str] = []


class Unshareable(Exception):
    """A player would not play with this launcher's modules as it would with its own."""


def load(modules: list[str]) -> None:
    """A module of the kit has its folder before its name.

    Raises if any fails. A strategy that needs it will meet the error itself, and be told.
    """
    seeder = Seeder(draws.note_draw)
    seeder.reseed(SEED)
    sys.meta_path.insert(0, seeder)
    builtins.__import__ = draws.note_import
    for kit, _, name in sorted(module.rpartition("/") for module in modules):
        if kit:
            load_from_kit(kit, name)
        else:
            package, _, part = name.rpartition(".")
            # As `from package import part` does, this leaves alone an attribute of that name.
            __import__(package or part, fromlist=[part] if package else [])
    if builtins.__import__ is not draws.note_import:
        raise Unshareable("it changes what `import` does")
    builtins.__import__ = draws.plain_import
    sys.meta_path.remove(seeder)

    numbers = next_numbers()
    seeder.reseed(SEED)
    if numbers != next_numbers():
        raise Unshareable("it changes the random numbers as it is imported")
    if "threading" in sys.modules and sys.modules["threading"].active_count() > 1:
        raise Unshareable("it starts a thread, which a fork would lose")
    if "tempfile" in sys.modules:
        # Each child has a scratch folder of its own.
        vars(sys.modules["tempfile"])["tempdir"] = None


def load_from_kit(kit: str, name: str) -> None:
    if (top := name.partition(".")[0]) in sys.modules and top not in kit_modules:
        raise Unshareable("the kit hides a module that is in use")
    finder = Beside("", None, kit)
    sys.meta_path.insert(0, finder)
    __import__(name)
    sys.meta_path.remove(finder)
    kit_modules.extend(finder.found)


def next_numbers() -> tuple[float, object]:
    numpy = sys.modules.get("numpy.random")
    return random.random(), numpy and numpy.random()
