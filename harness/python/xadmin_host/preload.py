"""Imports installed modules into a launcher, so that its children need not."""

from __future__ import annotations

import random
import sys

from xadmin_host.imports import Seeder

MAX_DRAWN_WORDS = 10_000

# How many 32-bit words the imports drew from `random`. SciPy draws some for its docstrings.
drawn_words = 0


class Unshareable(Exception):
    """A player would not play with this launcher's modules as it would with its own."""


def load(modules: list[str]) -> None:
    """Raises if any fails. A strategy that needs it will meet the error itself, and be told."""
    global drawn_words
    seeder = Seeder()
    seeder.reseed(0)
    sys.meta_path.insert(0, seeder)
    for name in modules:
        package, _, part = name.rpartition(".")
        # As `from package import part` does, this leaves alone an attribute of that name.
        __import__(package or part, fromlist=[part] if package else [])
    sys.meta_path.remove(seeder)

    next_word, numpy = random.getrandbits(32), sys.modules.get("numpy.random")
    next_number = numpy and numpy.random()
    seeder.reseed(0)
    words = (count for count in range(MAX_DRAWN_WORDS) if random.getrandbits(32) == next_word)
    drawn = next(words, None)
    if drawn is None or (numpy and numpy.random() != next_number):
        raise Unshareable("it changes the random numbers as it is imported")
    drawn_words += drawn
    if "threading" in sys.modules and sys.modules["threading"].active_count() > 1:
        raise Unshareable("it starts a thread, which a fork would lose")
    if "tempfile" in sys.modules:
        # Each child has a scratch folder of its own.
        vars(sys.modules["tempfile"])["tempdir"] = None


def repeat_draws() -> None:
    """Leaves `random` as it would be if this player had imported the modules itself."""
    if drawn_words:
        random.getrandbits(32 * drawn_words)
