"""Puts the calls of one of a contest's games to your own copy of your player.

    python fault.pyz PLAYER

PLAYER is your Python file, or the folder that holds it. To stop in the debugger where it fails,
add --debug. Nothing is timed out here, and the game's rules are not needed.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import pdb
import subprocess
import sys
import sysconfig
import tempfile
import time
import traceback
import zipfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).absolute().parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("player", type=Path, help="your Python file, or the folder that holds it")
    parser.add_argument("--debug", action="store_true", help="open pdb where it fails")
    arguments = parser.parse_args()
    if not arguments.player.exists():
        parser.error(f"there is no {arguments.player}")
    if HERE.is_file():
        return run_unpacked()
    game = json.loads((HERE / "game.json").read_bytes())
    try:
        return repeat(game, create(game, arguments.player.absolute()))
    except Exception as error:
        traceback.print_exc()
        if arguments.debug:
            pdb.post_mortem(error.__traceback__)
        return 1


def run_unpacked() -> int:
    """Unpacks this zip, runs it in a new Python, and returns that one's exit status.

    A kit cannot open its files inside a zip, and the hash seed can be set only as Python starts.
    """
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(HERE) as archive:
        archive.extractall(folder)
        environment = {**os.environ, "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
        return subprocess.call([sys.executable, "-B", folder, *sys.argv[1:]], env=environment)


def find_entry(path: Path, entry: str | None) -> tuple[Path, Path]:
    """The outermost folder that has the entry, and the entry's file."""
    from xadmin import Unfit
    from xadmin._strategies import entry_of

    if path.is_file():
        return path.parent, path
    folders = [path, *(inner for inner in path.rglob("*") if inner.is_dir())]
    for folder in sorted(folders, key=lambda folder: len(folder.parts)):
        with contextlib.suppress(Unfit):
            return folder, entry_of(folder, entry)
    return path, entry_of(path, entry)


def create(game: dict[str, Any], path: Path) -> Any:
    """Makes the player as the contest did, with the same set-up and the same random numbers."""
    import xadmin
    from xadmin import _objects  # noqa: F401 (an adapted player expects it to be loaded)
    from xadmin._imports import Finder
    from xadmin._surroundings import compile_file, is_strategy

    from xadmin_host.player import HostedPlayer
    from xadmin_host.seeds import Seeder

    top, file = find_entry(path, game["entry"])
    kit = str(HERE / "kit") if (HERE / "kit").is_dir() else ""
    adapter = HERE / "game-adapter.py"
    xadmin.setup.update(game["setup"], **({"kit": kit} if kit else {}))
    finder = Finder(str(file), str(top), kit, top_name=top.name, kit_wins=adapter.exists())
    seeder = Seeder([sysconfig.get_path("purelib")])
    finder.make_way(finder.survey(is_strategy), [])
    finder.guard_kit()
    sys.meta_path[:0] = [seeder, finder]
    sys.path.extend(finder.search_path())
    os.chdir(top)
    seeder.reseed(game["setup"]["seed"])
    adapter_code = compile_file(adapter) if adapter.exists() else None
    return HostedPlayer(compile_file(file), finder, game["methods"], adapter_code)


def repeat(game: dict[str, Any], player: Any) -> int:
    """Returns 0 if the player gets through the call at which it failed."""
    for call in game["calls"]:
        name, arguments = json.loads(call["text"])
        place = f"turn {call['turn']}, call {name}"
        started = time.monotonic()
        reply = json.loads(player.answer(name, arguments, call["extra"]))
        seconds = time.monotonic() - started
        if "fault" not in call:
            if reply != call["reply"]:
                recorded = json.dumps(call["reply"])
                print(f"{place}: it replies {json.dumps(reply)}, but in the game {recorded}")
            continue
        print(f"{place}: in the game it {call['fault']}")
        print(f"here it replies {json.dumps(reply)}, after {seconds:.3f} s")
        if call["legal"] is not None and reply not in call["legal"]:
            print(f"that is not among the legal moves: {json.dumps(call['legal'])}")
            return 1
        return int(reply == call["reply"] or seconds > call["extra"]["seconds"])
    print("it answered every call")
    return 0


if __name__ == "__main__":
    sys.exit(main())
