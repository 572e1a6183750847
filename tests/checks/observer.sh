#!/bin/bash
# Drives the observer in headless Chromium, and once in Firefox. Screenshots are kept in $SHOTS, if that is set.
source "$(dirname "$0")/lib/setup.sh"
need chromium chromium
need firefox-esr firefox-esr
need_python playwright marionette_driver==3.8.0

SHOTS=$(realpath -m "${SHOTS:-$WORK/shots}")
XADMIN=$(realpath "$XADMIN")
cd "$WORK"
"$VENV/bin/python" -B "$ROOT/tests/checks/observer/main.py" "$SHOTS" "$@"
