#!/usr/bin/env bash
# Kaggle's agents make the same moves, and get the same rewards, here as in the library itself.
source "$(dirname "$0")/lib/setup.sh"
# The library pins packages that other checks need in other versions.
VENV=$BUILDS/venv-kaggle
need_python kaggle-environments==1.33.3

export XADMIN_PYTHON=$VENV/bin/python PYTHONDONTWRITEBYTECODE=1
"$XADMIN_PYTHON" tests/checks/adapters/kaggle.py "$WORK"
