#!/usr/bin/env bash
# The house players are as strong as the docs say. Every league here is seeded.
source "$(dirname "$0")/lib/setup.sh"

# holds CONDITION: tests the league on standard input, whose standings are `first` and `second`.
holds() {
    "$XADMIN" run - --reuse-processes 2>/dev/null | python3 -c '
import json, sys
first, second = json.load(sys.stdin)["standings"][:2]
print(*("{name} {score} {interval}".format(**it) for it in (first, second)), sep=", ")
sys.exit(not eval(sys.argv[1]))' "$1" || fail "$1"
}

for rules in handout 2018; do
    for rival in seeker:0.55 random:0.65; do
        echo -n "$rules: "
        holds "first['name'] == 'champion' and first['score'] >= ${rival#*:} and not first['forfeits']" <<END
{"game": "melburnia", "rounds": 3, "options": {"rules": "$rules"},
 "players": [{"name": "champion", "strategy": "champion"}, {"name": "${rival%:*}", "strategy": "${rival%:*}"}]}
END
    done
done

holds "first['name'] == 'lookahead' and first['interval'][0] > second['interval'][1]" <<END
{"format": "league", "rounds": 50, "players": [
 {"name": "lookahead", "strategy": "lookahead"}, {"name": "first-s", "strategy": "first-s"},
 {"name": "second-s", "strategy": "second-s"}, {"name": "third-s", "strategy": "third-s"}]}
END

# Each Connect Four player beats the one before it.
weaker=random
for stronger in easy plugins/connect-four/template/python/strategy.py medium hard; do
    holds "first['name'] == '$stronger' and first['score'] > 0.6 and not second['forfeits']" <<END
{"game": "connect-four", "rounds": 4, "players": [
 {"name": "$weaker", "strategy": "$weaker"}, {"name": "$stronger", "strategy": "$stronger"}]}
END
    weaker=$stronger
done
