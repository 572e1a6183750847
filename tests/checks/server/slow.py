"""How much three players that sleep 2.9 s a turn delay a quick newcomer. Prints the figures.

They are in the league, and each of their syndicates has one more on trial. The newcomer is timed
until it has played the house and two quick rivals, in turns with and without the sleepers.
"""

import json
import os
import sqlite3
import statistics
import time
from pathlib import Path

from rig import DATABASE, Server, player, timed, wait_for

TURNS = 3
QUICK = player(1.0)
ASLEEP = Path("shared/asleep").resolve()
# It is quick in its first trial, which would take 203 s. So the server must find out that it is slow.
SLEEPER = "import os, time\n" + player(
    f"k == victory[1] and os.path.exists({str(ASLEEP)!r}) and time.sleep(2.9) or 0"
)


def games_among_the_quick(database):
    quick = "(SELECT id FROM players WHERE name != 'sleeper')"
    sql = f"SELECT count(*) FROM games WHERE older IN {quick} AND newer IN {quick}"
    return database.execute(sql).fetchone()[0]


def measure(folder, sleepers):
    ASLEEP.unlink(missing_ok=True)
    with Server("--data", folder, "--jobs", "2", "--allow-read", "shared") as server:
        database = sqlite3.connect(Path(folder, Path(DATABASE).name))
        for syndicate in 11, 12:
            assert server.ask("ADD", syn=syndicate, name="rival", data=QUICK) == "SUCCESS"
        server.finished()
        for syndicate in sleepers:
            assert server.ask("ADD", syn=syndicate, name="sleeper", data=SLEEPER) == "SUCCESS"
        ASLEEP.touch()
        trials = [server.connect() for _ in sleepers]
        for syndicate, connection in zip(sleepers, trials):
            request = {"cmd": "ADD", "syn": syndicate, "name": "next", "data": SLEEPER}
            connection.sendall(f"{json.dumps(request)}EOM".encode())
        time.sleep(0.1)
        waited, answer = timed(lambda: server.ask("ADD", syn=13, name="newcomer", data=QUICK))
        assert answer == "SUCCESS", answer
        played = timed(lambda: wait_for("it", lambda: games_among_the_quick(database) == 6 * 98))
        return waited, played[0]


ASLEEP.parent.mkdir()
print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before; medians of {TURNS}:")
runs = [(measure(f"alone-{n}", []), measure(f"beside-{n}", [1, 2, 3])) for n in range(TURNS)]
medians = [[statistics.median(run[side][at] for run in runs) for at in (0, 1)] for side in (0, 1)]
for label, (waited, played) in zip(["without sleepers", "with three"], medians):
    print(f"  {label:<17} ADD answered in {waited:5.2f} s, 294 games played in {played:5.2f} s")
slowest = max(run[1][0] for run in runs)
print(f"  the games took {medians[1][1] / medians[0][1]:.2f} times as long;", end=" ")
print(f"the slowest answer took {slowest:.2f} s")
