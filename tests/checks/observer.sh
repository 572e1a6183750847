#!/bin/bash
# Drives the observer in headless Chromium. Screenshots are kept in $SHOTS, if that is set.
source "$(dirname "$0")/lib/setup.sh"
need chromium chromium
need_python playwright

SHOTS=$(realpath -m "${SHOTS:-$WORK/shots}")
XADMIN=$(realpath "$XADMIN")
cd "$WORK"
"$VENV/bin/python" -B "$ROOT/tests/checks/observer/main.py" "$SHOTS" "$@"
