#!/usr/bin/env bash
# The bundled Python games pass `game check`, and Fish gives the answers of its course's tests.
source "$(dirname "$0")/lib/setup.sh"

"$XADMIN" game check connect-four --games 30 --output table
"$XADMIN" game check fish --games 30 --output table

has_shared || exit 0

for harness in xboard:16 xstate:11 xtree:20 xstrategy:38 xref:128; do
    name=${harness%:*} count=${harness#*:}
    "$XADMIN" grade "$SHARED/fish/$name" --game fish --harness "$name" --output table |
        tee "$WORK/said"
    grep -qx "$count tests: $count passed" "$WORK/said" || fail "grade $name"
done

# The harness xref has a loop of its own, so the referee must reach the same winners too.
python3 - "$SHARED/fish/xref" "$WORK" <<'END'
import json, os, subprocess, sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

tests, work = sorted(Path(sys.argv[1]).glob("*-in.json")), Path(sys.argv[2])
strategies = {1: "depth-1", 2: "depth-2"}
for depth in (3, 5):  # Two tests look further than the house players do.
    file = work / f"depth_{depth}.py"
    source = Path("plugins/fish/strategies/depth_2.py").read_text()
    file.write_text(source.replace("depth = 2", f"depth = {depth}"))
    strategies[depth] = str(file)


def play(path):
    test = json.loads(path.read_bytes())
    config = {
        "game": "fish",
        "format": "single",
        "options": {"rows": test["row"], "columns": test["column"], "fish": test["fish"]},
        "players": [{"name": name, "strategy": strategies[d]} for name, d in test["players"]],
    }
    result = json.loads(
        subprocess.check_output([os.environ["XADMIN"]], input=json.dumps(config).encode())
    )
    winners = json.loads(path.with_name(path.name.replace("-in", "-out")).read_bytes())
    assert result["winners"][0] == winners and "cheaters" not in result, (path, result)


assert len(tests) == 128
with ThreadPoolExecutor(2) as pool:
    list(pool.map(play, tests))
END
echo "fish: 213 tests pass, and tournaments reach the winners of all 128 games"
