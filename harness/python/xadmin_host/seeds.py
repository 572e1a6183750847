"""Seeds the generators that all the code in a process shares, whenever their packages arrive."""

from __future__ import annotations

import random
import sys
import traceback
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

SEEDED_PACKAGES = ("numpy.random", "torch")


class Seeder:
    """A finder for `sys.meta_path`. `module_path` has the folders of what is installed."""

    def __init__(self, module_path: list[str]) -> None:
        self.installed = tuple(f"{folder}/" for folder in module_path)
        self.seed = 0
        # The source of seeds for `default_rng()`, which is made when it is first needed.
        self.stream: random.Random | None = None

    def reseed(self, seed: int) -> None:
        self.seed = seed
        self.stream = None
        random.seed(seed)
        for name in SEEDED_PACKAGES:
            if name in sys.modules:
                self.seed_package(name, sys.modules[name])

    def seed_package(self, name: str, module: Any) -> None:
        if name == "numpy.random":
            module.seed(self.seed)
            if hasattr(module, "bit_generator"):
                module.bit_generator.randbits = self.entropy
        elif hasattr(module, "default_generator"):
            module.default_generator.manual_seed(self.seed)

    def entropy(self, bits: int) -> int:
        """The seed of a NumPy generator that was given none.

        SciPy makes such generators as it loads, which may be in a launcher or in the player. They
        take nothing from the stream, so that the player's own are the same either way.
        """
        for frame, _ in traceback.walk_stack(sys._getframe()):
            code = frame.f_code
            if code.co_name == "<module>" and code.co_filename.startswith(self.installed):
                return 0
        if self.stream is None:
            self.stream = random.Random(f"default_rng {self.seed}")
        return self.stream.getrandbits(bits)

    def find_spec(self, name: str, path: Any, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in SEEDED_PACKAGES else None
        if spec is None or spec.loader is None:
            return None
        run = spec.loader.exec_module

        def run_and_seed(module: ModuleType) -> None:
            run(module)
            self.seed_package(name, module)

        spec.loader.exec_module = run_and_seed  # type: ignore[method-assign]
        return spec
