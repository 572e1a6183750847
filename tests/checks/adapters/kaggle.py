"""Usage: kaggle.py FOLDER. Plays deterministic agents through xadmin, and again with `env.run`."""

import importlib
import json
import os
import random
import runpy
import subprocess
import sys
import tarfile
from pathlib import Path

import kaggle_environments
import numpy

# Each agent's move depends on all that it is shown, so any difference in a view shows.
DIGEST = """
import json, zlib
def digest(observation):
    shown = {key: observation[key] for key in observation if key != "remainingOverageTime"}
    return zlib.crc32(json.dumps(shown, sort_keys=True).encode())
"""
AGENTS = {
    "connectx": """
def agent(observation, configuration):
    free = [x for x in range(configuration.columns) if observation["board"][x] == 0]
    return free[digest(observation) % len(free)]
""",
    "rps": "def anything(observation):\n    return digest(observation) % 3\n",
    "hungry_geese": """
def agent(observation, configuration):
    return ["NORTH", "EAST"][digest(observation) % 2]
""",
    "halite": """
from kaggle_environments.envs.halite.helpers import Board, ShipAction, ShipyardAction
def agent(observation, configuration):
    me = Board(observation, configuration).current_player
    for ship in me.ships:
        moves = ShipAction.moves()
        ship.next_action = moves[digest(observation) % 4] if me.shipyards else ShipAction.CONVERT
    for yard in me.shipyards:
        yard.next_action = None if me.ships else ShipyardAction.SPAWN
    return me.next_actions
""",
}
SEATS = {"connectx": 2, "rps": 2, "hungry_geese": 4, "halite": 4}
OPTIONS = {"rps": {"episodeSteps": 50}, "halite": {"episodeSteps": 30}}


def xadmin(*arguments):
    command = [os.environ["XADMIN"], *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def compare(name):
    Path("main.py").write_text(DIGEST + AGENTS[name])
    with tarfile.open("submission.tar.gz", "w:gz") as archive:
        archive.add("main.py")
    strategies = ["submission.tar.gz"] + ["main.py"] * (SEATS[name] - 1)
    players = [{"name": str(seat), "strategy": it} for seat, it in enumerate(strategies)]
    options = OPTIONS.get(name, {})
    config = {"game": f"kaggle:{name}", "format": "single", "options": options, "players": players}
    Path("config.json").write_text(json.dumps(config))
    xadmin("run", "config.json", "--record", f"{name}.jsonl")
    game = json.loads(Path(f"{name}.jsonl").read_text().splitlines()[2])["game"]
    assert "ejections" not in game, game["ejections"]

    random.seed(game["seed"] >> 21)
    numpy.random.seed(game["seed"] >> 21)
    environment = kaggle_environments.make(name, configuration=options)
    steps = environment.run([str(Path("main.py").absolute())] * SEATS[name])
    moves = [
        [seat, state.action]
        for before, after in zip(steps, steps[1:])
        for seat, state in enumerate(after)
        if before[seat].status == "ACTIVE"
    ]
    assert moves == game["moves"], (name, moves[:8], game["moves"][:8])
    assert [state.reward for state in steps[-1]] == game["outcome"]["scores"], name
    xadmin("view", f"{name}.jsonl")
    print(f"kaggle:{name}: the same {len(moves)} moves, and the same rewards")


def hidden_fields_stay_hidden():
    """No game of the four has a hidden field, so the view is tried on a schema that has."""
    top = Path(__file__).parents[3]
    sys.path.append(str(top / "harness/python"))
    importlib.import_module("xadmin").setup["argument"] = "rps"
    scope = runpy.run_path(str(top / "plugins/kaggle/game.py"))
    schema = {"secret": {"hidden": True, "shared": True}, "common": {"shared": True}, "own": {}}
    first = {"secret": 1, "common": 7, "own": 0}
    assert scope["shown"](first, first, schema) == {"common": 7, "own": 0}
    assert scope["shown"](first, {"own": 1}, schema) == {"common": 7, "own": 1}


if __name__ == "__main__":
    hidden_fields_stay_hidden()
    os.chdir(sys.argv[1])
    for game_name in AGENTS:
        compare(game_name)
    for game_name in ["connectx", "rps"]:
        xadmin(
            "game", "check", f"kaggle:{game_name}", "--games", "2", "--option", "episodeSteps=50"
        )
    xadmin("new", "mine", "--game", "kaggle:connectx", "--lang", "python")
    xadmin("check", "mine/mine.py", "--game", "kaggle:connectx", "--games", "4")
