"""What `xadmin new` leaves in a project's copy of this package, for use away from xadmin."""

from __future__ import annotations

import json
import sys
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).absolute().parent
# The game's kit, and its rules and house players where those are shared.
GAME = PACKAGE / "game"


def read() -> dict[str, Any]:
    """The `setup` of a player, and the `game_setup` of the game. Outside a project it is empty."""
    file = PACKAGE / "project.json"
    return json.loads(file.read_bytes()) if file.exists() else {}


def adopt() -> dict[str, Any]:
    """Lets the project import its game's kit, and gives a player's default set-up."""
    return {**read()["setup"], **offer_kit(GAME)}


def offer_kit(game: Path) -> dict[str, str]:
    """Allows `import board` and `from kit import board`, and gives the set-up's key for the kit."""
    kit = game / "kit"
    if not kit.is_dir():
        return {}
    if str(kit) not in sys.path:
        sys.path.append(str(kit))
        sys.meta_path.append(KitFinder(game))
    return {"kit": str(kit)}


class KitFinder:
    """Finds the package `kit`, and nothing else of the game's folder. With that folder on
    `sys.path`, a player could import the rules, which a tournament hides."""

    def __init__(self, game: Path) -> None:
        self.game = game

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(self.game)]) if name == "kit" else None
