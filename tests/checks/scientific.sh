#!/usr/bin/env bash
# A player that uses NumPy and SciPy, in a venv and in the sandbox, is as repeatable as any other.
source "$(dirname "$0")/lib/setup.sh"
need_python numpy scipy

cp tests/strategies/scientist.py "$WORK"
echo "from scientist import Player" > "$WORK/indirect.py"
# No import statement leads from this to NumPy, so nothing is preloaded and the seed must wait.
mkdir "$WORK/hidden"
cp "$WORK/scientist.py" "$WORK/hidden/words.txt"
printf '%s\n' 'class Player: ...' "exec(open('words.txt').read())" > "$WORK/hidden/bot.py"
printf '%s\n' '# This needs no scipy, and leaves os.environ alone.' 'import numpy' 'class Player:' \
    '    def take_turn(self, data, victory): return {name: numpy.random.default_rng().random() for name in data}' \
    > "$WORK/commented.py"
tail -n +2 "$WORK/commented.py" > "$WORK/plain.py"
league() {
    local strategy=$1 games=$2
    shift 2
    cat > "$WORK/league.json" <<END
{"game": "melburnia", "max_games": $games, "options": {"rules": "2018"},
 "players": [{"name": "a", "strategy": "$strategy"}, {"name": "b", "strategy": "random"}]}
END
    rm -f "$WORK/record"
    XADMIN_PYTHON=$VENV/bin/python "$XADMIN" run "$WORK/league.json" --record "$WORK/record" "$@" >/dev/null
    ! grep -q '"ejections"' "$WORK/record" || fail "$strategy forfeited"
    grep '^{"game"' "$WORK/record" | sha256sum
}

alone=$(league scientist.py 98 --jobs 1)
[ "$alone" = "$(league scientist.py 98 --jobs 4)" ] || fail "4 jobs played other moves than 1"
[ "$alone" = "$(league scientist.py 98 --reuse-processes)" ] || fail "reused processes played other moves"
reseeded=$(league scientist.py 98 --seed 1)
[ "$alone" != "$reseeded" ] || fail "the seed changed nothing"
late=$(league hidden 2)
[ "$late" = "$(league indirect.py 2)" ] || fail "a late import of NumPy played other moves than a shared one"
commented=$(league commented.py 2)
plain=$(league plain.py 2)
[ "$commented" = "$plain" ] || fail "a comment changed the moves"
echo "scientific: every move is the same with 1 job, 4 jobs and reused processes"
