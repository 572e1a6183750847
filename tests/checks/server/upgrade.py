"""SIGKILL while an older database is copied and upgraded. Its marks and leaderboard are intact."""

import json
import os
import sqlite3
import subprocess
import time
from pathlib import Path

from rig import DATABASE, ROOT, SERVE, XADMIN, Contest, Server, restore_version_1, wait_for

COPY = f"{DATABASE}.version-1"


def query(path, sql):
    database = sqlite3.connect(path)
    try:
        return database.execute(sql).fetchone()[0]
    finally:
        database.close()


def marks(out):
    subprocess.run([XADMIN, "melburnia", "marks", "--out", out], check=True, capture_output=True)
    return Path(out, "marks.csv").read_text()


def size(path):
    try:
        return os.path.getsize(path)
    except FileNotFoundError:
        return 0


def kill_when(what, is_time, command=SERVE):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            give_up = time.monotonic() + 300
            while not is_time():
                assert process.poll() is None and time.monotonic() < give_up, what
                time.sleep(0.001)
        finally:
            process.kill()


with restore_version_1() as old:
    # A deleted player's games count for nothing, and make the upgrade long enough to interrupt.
    old.execute(
        """INSERT INTO games
           WITH RECURSIVE series(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM series LIMIT 600000)
           SELECT 0, 2, n, n % 7, n % 5, 0, 1 FROM series"""
    )
old.close()
games, before = query(DATABASE, "SELECT count(*) FROM games"), marks("before")

kill_when("the copy", lambda: size(f"{DATABASE}.draft") or size(COPY))
# The transaction outgrows SQLite's cache, and so reaches the log long before it is committed.
kill_when("the transaction", lambda: size(f"{DATABASE}-wal") > 1 << 20)
for path in DATABASE, COPY:
    assert query(path, "PRAGMA user_version") == 1, path
    assert query(path, "PRAGMA integrity_check") == "ok"
    assert query(path, "SELECT count(*) FROM games") == games
assert marks("after") == before

released = json.loads((ROOT / "tests/server/version-1.json").read_text())["lb.json"]
with Server() as server:
    board = wait_for("the final standings", lambda: server.board()["final"] and server.board())
    assert len(board["standings"]) == len(released["standings"]), board
    for found, wanted in zip(board["standings"], released["standings"]):
        assert found.items() >= wanted.items(), found
    assert query(DATABASE, "SELECT count(*) FROM games WHERE newer = 2") == 600001


def standings(out):
    subprocess.run([XADMIN, "export", "--out", out], check=True, capture_output=True)
    return Path(out, "standings.csv").read_text()


os.mkdir("contest-data")
second = "contest-data/contest.db"
with sqlite3.connect(second) as old:
    old.executescript((ROOT / "tests/server/version-2.sql").read_text())
    # The upgrade copies every replay, so many of them make it long enough to interrupt.
    old.execute(
        """INSERT INTO replays
           WITH RECURSIVE series(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM series LIMIT 100000)
           SELECT NULL, 99, purpose, topic, company, played, score, times, is_private, limits,
               output, record
           FROM series, (SELECT * FROM replays LIMIT 1)"""
    )
old.close()
replays, before = query(second, "SELECT count(*) FROM replays"), standings("before-2")
config = {"game": str(ROOT / "tests/games/bids/game.py"), "variants": [{"coins": 4}]}
Path("contest.json").write_text(json.dumps(config))
serve = [*Contest.command, "contest.json"]
kill_when("the copy", lambda: size(f"{second}.draft") or size(f"{second}.version-2"), serve)
kill_when("the transaction", lambda: size(f"{second}-wal") > 1 << 20, serve)
for path in second, f"{second}.version-2":
    assert query(path, "PRAGMA user_version") == 2, path
    assert query(path, "PRAGMA integrity_check") == "ok"
with Contest("contest.json") as server:
    server.finished()
    assert query(second, "PRAGMA user_version") == 3
    assert query(second, "SELECT count(*) FROM replays") == replays
    assert standings("after-2") == before
print("upgrades from both versions, each killed twice, lost nothing")
