"""Imports installed modules and a game's kit into a launcher, so that its children need not."""

from __future__ import annotations

import builtins
import math
import os
import random
import sys
import time

from xadmin._imports import Finder

from xadmin_host.seeds import Seeder

# No package would choose this seed, so one that seeds a generator is seen to change it.
SEED = 3_141_592_653

kit_modules: list[str] = []


class Unshareable(Exception):
    """A player would not play with this launcher's modules as it would with its own."""


def load(modules: list[str]) -> None:
    """Imports the modules. One of the kit has its folder before its name.

    Raises if any fails, but only after it has tried them all. A strategy that needs that module
    will meet the error itself, and be told.
    """
    seeder = Seeder(sys.path[1:])
    seeder.reseed(SEED)
    sys.meta_path.insert(0, seeder)
    plain_import = builtins.__import__
    errors = []
    for kit, _, name in sorted(module.rpartition("/") for module in modules):
        try:
            if kit:
                load_from_kit(kit, name)
            else:
                package, _, part = name.rpartition(".")
                # As `from package import part` does, this leaves alone an attribute of that name.
                __import__(package or part, fromlist=[part] if package else [])
        except BaseException as error:
            errors.append(error)
    sys.meta_path.remove(seeder)
    if errors:
        raise Unshareable("it cannot be imported") from errors[0]
    if builtins.__import__ is not plain_import:
        raise Unshareable("it changes what `import` does")

    numbers = next_numbers(seeder)
    seeder.reseed(SEED)
    if numbers != next_numbers(seeder):
        raise Unshareable("it changes the random numbers as it is imported")
    if "threading" in sys.modules and sys.modules["threading"].active_count() > 1:
        raise Unshareable("it starts a thread, which a fork would lose")
    if "tempfile" in sys.modules:
        # Each child has a scratch folder of its own.
        vars(sys.modules["tempfile"])["tempdir"] = None


def load_from_kit(kit: str, name: str) -> None:
    if (top := name.partition(".")[0]) in sys.modules and top not in kit_modules:
        raise Unshareable("the kit hides a module that is in use")
    finder = Finder("", "", kit)
    sys.meta_path.insert(0, finder)
    try:
        __import__(name)
    finally:
        sys.meta_path.remove(finder)
        kit_modules.extend(finder.found_in_kit)


def next_numbers(seeder: Seeder) -> tuple[float, object, int]:
    numpy = sys.modules.get("numpy.random")
    return random.random(), numpy and numpy.random(), seeder.entropy(64)


def trial(modules: list[str]) -> dict[str, object]:
    """Imports the modules, and says what that took and whether a launcher could hold them."""
    bytes_before = own_bytes()
    start = time.monotonic()
    try:
        load(modules)
    except Unshareable:
        is_shareable = False
    else:
        is_shareable = True
    return {
        "megabytes": max(0, math.ceil((own_bytes() - bytes_before) / 2**20)),
        "seconds": time.monotonic() - start,
        "is_shareable": is_shareable,
    }


def own_bytes() -> int:
    """The memory that this process holds, less what is mapped from files."""
    with open("/proc/self/statm") as figures:
        _, resident, of_files, *_ = map(int, figures.read().split())
    return (resident - of_files) * os.sysconf("SC_PAGE_SIZE")
