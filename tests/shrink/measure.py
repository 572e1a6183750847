"""Usage: measure.py XADMIN [TESTS]. Shrinks failing tests of 20 players against each seeded bug.

It prints a table of sizes and times, and fails unless every small test still shows its bug.
"""

from __future__ import annotations

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True
import administrator

XADMIN = str(Path(sys.argv[1]).resolve())
TESTS = int(sys.argv[2]) if len(sys.argv) > 2 else 5
PROGRAM = ["--", sys.executable, administrator.__file__]
STRATEGIES = ("first-s", "second-s", "third-s")


def grade(*arguments: str) -> Any:
    """The verdict and details of the one test that the arguments name."""
    ran = subprocess.run([XADMIN, "grade", *arguments], capture_output=True, check=False)
    return json.loads(ran.stdout)["tests"][0]


def failing_field(bug: str, rng: random.Random) -> list[dict[str, str]]:
    while True:
        field = [{"name": f"p{it}", "strategy": rng.choice(STRATEGIES)} for it in range(1, 21)]
        if administrator.knockout(field, bug) != administrator.knockout(field, ""):
            return field


def shrink(field: list[dict[str, str]], bug: str, folder: Path) -> tuple[float, ...]:
    """The players and bytes that are left, the inputs tried and the seconds taken."""
    test = folder / "1-in.json"
    test.write_text(json.dumps(field))
    grade(str(test), "--bless")
    start = time.monotonic()
    # With time to spare, the sizes are the same on any machine.
    flags = ["--shrink", str(folder / "small"), "--shrink-budget", "600"]
    small = grade(str(test), *flags, *PROGRAM, bug)["shrunk"]
    seconds = time.monotonic() - start
    verdicts = [grade(small["name"], *it)["verdict"] for it in ([*PROGRAM, bug], PROGRAM, [])]
    assert verdicts == ["wrong", "passed", "passed"], (bug, small, verdicts)
    return small["after"]["players"], small["after"]["bytes"], small["tries"], round(seconds, 1)


def spread(figures: tuple[float, ...]) -> str:
    if min(figures) == max(figures):
        return f"{figures[0]:g}"
    return f"{statistics.median(figures):g} ({min(figures):g} to {max(figures):g})"


def main() -> None:
    print("| Bug | Players left | Bytes left | Inputs tried | Seconds |\n|---|---|---|---|---|")
    for bug in administrator.BUGS:
        rng = random.Random(0)
        with tempfile.TemporaryDirectory() as folder:
            rows = [shrink(failing_field(bug, rng), bug, Path(folder)) for _ in range(TESTS)]
        print("|", " | ".join([f"`{bug}`", *map(spread, zip(*rows))]), "|", flush=True)


if __name__ == "__main__":
    main()
