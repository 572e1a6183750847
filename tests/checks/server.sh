# The Melburnia server as a class meets it: the handout's kind of client, crashes, and a crowd.
source "$(dirname "$0")/lib/setup.sh"

need_python ruff==0.17.8
for driver in protocol kills crowd; do
    mkdir "$WORK/$driver"
    (cd "$WORK/$driver" && RUFF=$VENV/bin/ruff python3 -B "$ROOT/tests/checks/server/$driver.py")
done
