#!/usr/bin/env bash
# A league of each game is killed at 20 seeded random moments and resumed. Its result and its
# record must be those of an unbroken run.
source "$(dirname "$0")/lib/setup.sh"
cp tests/records/v1/*.py "$WORK"
cd "$WORK"
RANDOM=6

size() { stat -c %s "$1" 2>/dev/null || echo 0; }

# check CONFIG
check() {
    echo "$1" >league.json
    rm -f whole.jsonl broken.jsonl
    "$XADMIN" run league.json --record whole.jsonl >whole.out 2>log
    grep -q '"ejections"' whole.jsonl || fail "the league should have faults"
    # A moment is a size that the record has reached, so that it does not depend on the machine.
    local moments=() killed=0 pid status
    for _ in $(seq 20); do moments+=($((RANDOM * $(size whole.jsonl) / 40000))); done
    for moment in $(printf "%s\n" "${moments[@]}" | sort -n); do
        "$XADMIN" run league.json --record broken.jsonl --resume --jobs $((RANDOM % 3 + 1)) >out 2>log &
        pid=$!
        while kill -0 $pid 2>/dev/null && [ "$(size broken.jsonl)" -lt "$moment" ]; do sleep 0.002; done
        kill -KILL $pid 2>/dev/null || true
        wait $pid 2>/dev/null && status=0 || status=$?
        case $status in
        137) killed=$((killed + 1)) ;;
        0) ;;
        *) fail "a resumed run exited with $status: $(cat log)" ;;
        esac
    done
    "$XADMIN" run league.json --record broken.jsonl --resume >broken.out 2>log
    cmp whole.out broken.out || fail "the results differ"
    cmp whole.jsonl broken.jsonl || fail "the records differ"
    [ $killed = 20 ] || fail "only $killed of the 20 kills found the league running"
    echo "killed $killed times in $(grep -c '^{"game"' whole.jsonl) games: the same bytes"
}

check '{"format": "league", "rounds": 100, "players": [
    {"name": "a", "strategy": "random"}, {"name": "b", "strategy": "second-s"},
    {"name": "c", "strategy": "forger.py"}, {"name": "d", "strategy": "third-s"}]}'
check '{"game": "melburnia", "rounds": 4, "players": [
    {"name": "a", "strategy": "random"}, {"name": "b", "strategy": "quitter.py"}]}'
