"""Finds and loads a strategy in this process, for `xadmin.local`."""

from __future__ import annotations

import ast
import os
import sys
from pathlib import Path
from typing import Any

from xadmin import Unfit, _clock, _creation, _project, _usual_seconds
from xadmin._imports import INIT_FILE, Finder
from xadmin._surroundings import Surroundings, compile_file, is_strategy


class Loaded:
    """A player whose methods run among its own modules, and with its own set-up."""

    def __init__(self, player: object, surroundings: Surroundings, is_adapted: bool) -> None:
        self._player = player
        self._surroundings = surroundings
        self._is_adapted = is_adapted

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._player, name)
        if not callable(found):
            return found

        def method(*arguments: object, **keywords: object) -> Any:
            with self._surroundings:
                _clock.start(_usual_seconds(self._surroundings.setup))
                try:
                    return found(*arguments, **keywords)
                finally:
                    # A player that is later called directly must not inherit this call's clock.
                    _clock.current.allowed = None

        return method


def find(name: str | os.PathLike[str], house: list[str]) -> Path:
    """Looks in the project, and then in the working directory."""
    for path in (_project.PACKAGE.parent / name, Path(name).absolute()):
        if path.exists():
            return Path(os.path.normpath(path))
    others = f", and the house players here are {', '.join(house)}" if house else ""
    raise FileNotFoundError(f"there is no file {os.fspath(name)!r}{others}")


def entry_of(path: Path, entry: str | None) -> Path:
    """The file to run, of a strategy that is a file or a folder."""
    if path.is_file():
        return path
    patterns = [f"{entry}/{INIT_FILE}", f"{entry}.py", entry] if entry else []
    files = [file for pattern in patterns for file in path.glob(pattern) if file.is_file()]
    if not files and (path / INIT_FILE).is_file():
        return path / INIT_FILE
    if not entry:
        files = [file for file in path.glob("*.py") if has_player(file)]
    if len(files) != 1:
        wanted = f"has {len(files)} files that fit the entry {entry!r}" if entry else "is a folder"
        raise Unfit(f"{path} {wanted}; name the file to play")
    return files[0]


def has_player(file: Path) -> bool:
    body = ast.parse(file.read_bytes()).body
    return any(isinstance(node, ast.ClassDef) and node.name == "Player" for node in body)


def has_a_rivals_helper(finder: Finder) -> bool:
    """Whether another module, such as another version's, is loaded under a helper's name."""
    folder = Path(finder.folder).resolve()
    for name in finder.survey(is_strategy)[0]:
        file = getattr(sys.modules.get(name), "__file__", None)
        if file and folder not in Path(file).resolve().parents:
            return True
    return False


def load(path: Path, setup: dict[str, Any], adapter: Path | None, entry: str | None) -> Loaded:
    """A new player of the strategy at `path`, which goes through the game's `adapter` if given."""
    file = entry_of(path, entry)
    top = path if path.is_dir() else file.parent
    kit = setup.get("kit", "")
    finder = Finder(str(file), str(top), kit, top_name=top.name, kit_wins=adapter is not None)
    # A plain script shares its helpers with the caller, which may be training them.
    is_plain = adapter is None and path.is_file() and not finder.is_in_package
    is_shared = is_plain and not has_a_rivals_helper(finder)
    surroundings = Surroundings(top, setup, None if is_shared else finder)
    with surroundings:
        adapter_class = _creation.load_adapter(compile_file(adapter)) if adapter else None
        module = finder.run(compile_file(file), as_main=False)
        player = _creation.create(module, finder, adapter_class)
    return Loaded(player, surroundings, adapter is not None)
