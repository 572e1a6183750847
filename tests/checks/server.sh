# The Melburnia server as a class meets it: the handout's kind of client, crashes, and a crowd.
# Name drivers to run only those. `slow` only measures, so it runs only when it is named.
source "$(dirname "$0")/lib/setup.sh"

need_python ruff==0.17.8
for driver in ${*:-protocol kills upgrade crowd}; do
    mkdir "$WORK/$driver"
    (cd "$WORK/$driver" && RUFF=$VENV/bin/ruff python3 -B "$ROOT/tests/checks/server/$driver.py")
done
