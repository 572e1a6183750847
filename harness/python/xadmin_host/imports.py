"""Hooks on `import`: modules beside the strategy."""

from __future__ import annotations

import os
import sys
from importlib.machinery import BuiltinImporter, ModuleSpec
from importlib.util import spec_from_file_location

# Any Python has loaded these before a script begins, and we supply the last two.
FIXED = {"abc", "codecs", "encodings", "io", "os", "site", "stat", "xadmin", "xadmin_host"}


def make_way_for(modules: list[str]) -> None:
    """Forgets any namesakes that we have loaded, so that a file's own modules win, as in a script."""
    for module in modules:
        if module in sys.modules and module not in FIXED and module not in sys.builtin_module_names:
            for name in [name for name in sys.modules if name.split(".")[0] == module]:
                del sys.modules[name]


class Beside:
    """Finds modules in the strategy's folder and in the game's kit, without listing either, which
    the sandbox may forbid."""

    def __init__(self, strategy: str, top: str | None, kit: str | None) -> None:
        self.strategy = strategy
        self.kit = kit
        self.folders = [folder for folder in (os.path.dirname(strategy), top, kit) if folder]
        self.found: list[str] = []

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if path is not None or BuiltinImporter.find_spec(name):
            return None
        for folder in self.folders:
            stem = os.path.join(folder, name)
            for file in (os.path.join(stem, "__init__.py"), stem + ".py"):
                # An entrant called statistics.py must not hide the library from itself or its rivals.
                if file != self.strategy and can_open(file):
                    self.found.append(name)
                    return spec_from_file_location(name, file)
        return self.kit_package(self.kit) if name == "kit" and self.kit else None

    def kit_package(self, kit: str) -> ModuleSpec | None:
        self.found.append("kit")
        opening = os.path.join(kit, "__init__.py")
        if can_open(opening):
            return spec_from_file_location("kit", opening)
        package = ModuleSpec("kit", None, is_package=True)
        package.submodule_search_locations = [kit]
        return package

    def forget(self) -> None:
        """Makes the next game import them afresh."""
        if self.found:
            for name in [name for name in sys.modules if name.split(".")[0] in self.found]:
                del sys.modules[name]
            self.found.clear()


def can_open(file: str) -> bool:
    try:
        os.close(os.open(file, os.O_RDONLY))
    except OSError:
        return False
    return True
