#!/usr/bin/env bash
# Whole Tsuro tournaments, local and over TCP, against the instructor's tests and the vectors.
source "$(dirname "$0")/lib/setup.sh"

has_shared || exit 0
python3 tests/checks/tournaments/check.py "$SHARED" "$WORK" "$@"
