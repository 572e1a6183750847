#!/usr/bin/env bash
# A sample of OpenSpiel's and PettingZoo's games, played through xadmin and again in the library.
# With --all it runs `xadmin game check` on every game instead; further flags go to that command.
source "$(dirname "$0")/lib/setup.sh"
need_python open_spiel==2.0.2 'pettingzoo[classic]==1.28.0'

export XADMIN_PYTHON=$VENV/bin/python PYTHONDONTWRITEBYTECODE=1
if [ "${1:-}" = --all ]; then
    "$XADMIN_PYTHON" tests/checks/adapters/sweep.py "${@:2}"
else
    "$XADMIN_PYTHON" tests/checks/adapters/sample.py "$WORK"
fi
