"""In a tournament each game and player has a process of its own. Here they take turns in one."""

from __future__ import annotations

import codecs
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import xadmin


class Surroundings:
    """Within `with`, code has this set-up and works in this folder, whose modules it can import.

    The `private` modules hide any others of their names, and are seen only here: a game and a
    student may each have a `drawing.py`.
    """

    def __init__(
        self, folder: Path | None, setup: dict[str, Any], private: Sequence[str] = ()
    ) -> None:
        self.folder, self.setup, self.private = folder, setup, private
        self.modules: dict[str, ModuleType] = {}

    def __enter__(self) -> None:
        self.outer = dict(xadmin.setup), os.getcwd(), self.swap(self.modules)
        xadmin.setup.clear()
        xadmin.setup.update(self.setup)
        if self.folder:
            os.chdir(self.folder)
            # A strategy called random.py must not hide the library.
            sys.path.insert(0 if self.private else len(sys.path), str(self.folder))

    def __exit__(self, *error: object) -> None:
        setup, folder, modules = self.outer
        self.modules = self.swap(modules)
        xadmin.setup.clear()
        xadmin.setup.update(setup)
        if self.folder:
            os.chdir(folder)
            places = [at for at, it in enumerate(sys.path) if it == str(self.folder)]
            del sys.path[places[0 if self.private else -1]]

    def swap(self, modules: dict[str, ModuleType]) -> dict[str, ModuleType]:
        """Puts these under the private names, and gives those that were there."""
        former = {name: sys.modules.pop(name) for name in self.private if name in sys.modules}
        sys.modules.update(modules)
        return former


def modules_in(folder: Path) -> list[str]:
    """The full name of each module of a game, but for those that it shares."""
    files = [*folder.glob("*.py")]
    for opening in folder.glob("*/__init__.py"):
        files += opening.parent.rglob("*.py")
    paths = (file.relative_to(folder).with_suffix("").parts for file in files)
    own = (parts for parts in paths if parts[0] not in ("kit", "xadmin"))
    return [".".join(part for part in parts if part != "__init__") for parts in own]


def compile_file(file: Path) -> CodeType:
    """As xadmin does, this takes UTF-16, and a stray byte in a comment."""
    saved = file.read_bytes()
    is_wide = saved.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    source = saved.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    return compile(source, str(file), "exec", dont_inherit=True)
