#!/usr/bin/env bash
# The course's own tests: every sound one passes, and each faulty one has its mistake named.
source "$(dirname "$0")/lib/setup.sh"
has_shared || exit 0
cd "$SHARED/course"

# passes COUNT ARGUMENT...
passes() {
    local count=$1
    shift
    "$XADMIN" grade --output table --timeout 60 "$@" | tee "$WORK/said"
    grep -qx "$count tests: $count passed" "$WORK/said" || fail "grade $*"
}
passes 135 admin board rules tiles
passes 17 admin --sandbox -- "$XADMIN"
passes 42 board -- "$XADMIN" tsuro board
passes 54 rules -- "$XADMIN" tsuro rules
passes 22 tiles -- "$XADMIN" tsuro tiles

# fails TEST WORDS...
fails() {
    local test=$1 status=0
    shift
    "$XADMIN" grade --output table "faulty/$test-in.json" >"$WORK/said" || status=$?
    [ "$status" = 1 ] || fail "faulty/$test gave status $status"
    for words in "$@"; do
        grep -qF -- "$words" "$WORK/said" || fail "no '$words' in: $(cat "$WORK/said")"
    done
}
fails admin/1 ': wrong: at $.' 'player13 is a cheater for the test, but unplaced for xadmin'
fails admin/3 ': wrong: at $.' 'player10 is a cheater for the test, but in rank 4 for xadmin'
fails board/1 ': broken test:' 'wrapped in an extra array' '3 is not a port'
fails board/2 ': broken test: 2-out.json is not JSON' 'needs double quotes'
echo "course: 135 sound tests pass, and 4 faulty ones are explained"
