"""In a tournament each game and player has a process of its own. Here they take turns in one."""

from __future__ import annotations

import codecs
import contextlib
import os
import re
import sys
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import xadmin
from xadmin._imports import Finder, take_out


class Surroundings:
    """Within `with`, code has this set-up and works in this folder, whose modules it can import.

    The modules that a `finder` leads to hide any others of their names, and are seen only here:
    two hand-ins may each have a package `agent`.
    """

    def __init__(
        self, folder: Path | None, setup: dict[str, Any], finder: Finder | None = None
    ) -> None:
        self.folder = folder
        self.setup = setup
        self.finder = finder
        self.private = set(finder.survey(is_strategy)[0]) if finder else set()
        self.modules: dict[str, ModuleType] = {}
        # It comes last, since a strategy called random.py must not hide the library.
        self.path = finder.search_path() if finder else [str(folder)] if folder else []

    def __enter__(self) -> None:
        self.outer_setup = dict(xadmin.setup)
        self.outer_folder = os.getcwd()
        self.outer_modules = self.swap(self.modules)
        xadmin.setup.clear()
        xadmin.setup.update(self.setup)
        sys.path.extend(self.path)
        if self.finder:
            sys.meta_path.insert(0, self.finder)
        if self.folder:
            os.chdir(self.folder)

    def __exit__(self, *error: object) -> None:
        if self.finder:
            sys.meta_path.remove(self.finder)
            self.private |= self.finder.found
        self.modules = self.swap(self.outer_modules)
        xadmin.setup.clear()
        xadmin.setup.update(self.outer_setup)
        for folder in self.path:
            places = [place for place, known in enumerate(sys.path) if known == folder]
            if places:
                del sys.path[places[-1]]
        if self.folder:
            os.chdir(self.outer_folder)

    def swap(self, modules: dict[str, ModuleType]) -> dict[str, ModuleType]:
        """Puts these under the private names, and gives those that were there."""
        former = take_out(self.private)
        sys.modules.update(modules)
        return former


def is_strategy(file: str) -> bool:
    """Whether there is such a file, and it defines a class `Player`."""
    try:
        return re.search(rb"(?m)^class Player\b", Path(file).read_bytes()) is not None
    except OSError:
        return False


def compile_file(file: Path) -> CodeType:
    """As xadmin does, this takes UTF-16, a `# coding:` line, and a stray byte in a comment."""
    saved = file.read_bytes()
    is_wide = saved.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    source = saved.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    if "\N{REPLACEMENT CHARACTER}" in source:
        with contextlib.suppress(SyntaxError, ValueError):
            return compile(saved, str(file), "exec", dont_inherit=True)
    return compile(source, str(file), "exec", dont_inherit=True)
