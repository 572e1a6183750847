# The contest's pages in Chromium, and their speed in a large league. Name drivers to run only those.
# Set SCREENSHOTS to a folder to keep pictures of the pages.
source "$(dirname "$0")/lib/setup.sh"

need chromium chromium
need_python playwright
for driver in ${*:-pages teams term large}; do
    mkdir "$WORK/$driver"
    (cd "$WORK/$driver" && "$VENV/bin/python" -B "$ROOT/tests/checks/server/$driver.py")
done
