"""Usage: sweep.py [FLAG...]. Runs `$XADMIN game check` on every game that the adapters promise."""

import os
import subprocess
import sys
import time

import open_spiel.python.games  # noqa: F401 (it registers the games that are written in Python)
import pettingzoo
import pyspiel


def games():
    for kind in sorted(pyspiel.registered_games(), key=lambda kind: kind.short_name):
        if kind.default_loadable and pyspiel.load_game(kind.short_name).num_players() > 1:
            yield f"openspiel:{kind.short_name}"
    for name in sorted(pettingzoo.aec_registry):
        if name.startswith("classic/"):
            yield f"pettingzoo:{name.replace('-v', '_v')}"


def passes(game):
    began = time.monotonic()
    command = [os.environ["XADMIN"], "game", "check", game, *(sys.argv[1:] or ["--games", "1"])]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    verdict = "FAILED" if run.returncode else "passed"
    print(f"{verdict} {time.monotonic() - began:5.1f} s  {game}", flush=True)
    if run.returncode:
        print(run.stdout, run.stderr, flush=True)
    return not run.returncode


results = [passes(game) for game in games()]
print(f"adapters: {sum(results)} of {len(results)} games pass")
sys.exit(not all(results))
