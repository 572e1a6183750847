#!/usr/bin/env bash
# manual.sh [PAGE...]: the commands of the README and the guides work, and every link leads somewhere.
# Given pages, it checks only those. manual/commands.py says which blocks of a page are run.
pages=()
for page in "$@"; do pages+=("$(realpath -e "$page")") || exit 2; done
source "$(dirname "$0")/lib/setup.sh"
need zip zip

status=0
python3 -B tests/checks/manual/links.py "${pages[@]}" || status=1
[ $# != 0 ] || pages=(README.md docs/guides/*.md)
python3 -B tests/checks/manual/commands.py "$WORK" "${pages[@]}" || status=1
exit $status
