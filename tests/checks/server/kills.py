"""SIGKILL at 20 random moments during submissions. Nothing acknowledged or counted is lost."""

import contextlib
import http.client
import itertools
import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

from rig import DATABASE, Server, player, wait_for

KILLS = 20
RESULTS = ["wins", "draws", "losses"]
chance = random.Random(7)
names = map(str, itertools.count())
# The players whose ADD, and whose DEL, the server has acknowledged. A request that got no answer
# may or may not have taken effect, so its player is in neither set.
present, absent = set(), set()
answers = []


def submit(server, syndicate, deleting):
    with contextlib.suppress(OSError):
        while True:
            own = sorted(it for it in present.copy() if it[0] == syndicate)
            if deleting and len(own) > 1:
                command, key, known = "DEL", own[0], absent
                present.remove(key)
            else:
                command, key, known = "ADD", (syndicate, next(names)), present
            answers.append(server.ask(command, syn=syndicate, name=key[1], data=player(key[1][-1])))
            known.add(key)


def watch(server):
    """The last leaderboard that the server showed."""
    board = None
    with contextlib.suppress(OSError, http.client.HTTPException):
        while True:
            board = server.board()
            time.sleep(0.02)
    return board


def by_player(board):
    return {(it["syndicate"], it["name"]): it for it in board["standings"]}


def check(board, before, deleting):
    now = by_player(board)
    assert present <= set(now), f"acknowledged players are lost: {present - set(now)}"
    assert not absent & set(now), f"deleted players are back: {absent & set(now)}"
    for key, old in by_player(before).items():
        for result in RESULTS if key in now else []:
            assert now[key]["against_house"][result] >= old["against_house"][result], key
            # A deletion rightly takes away games against other syndicates.
            assert deleting or now[key][result] >= old[result], key
    assert deleting or board["played"] >= before["played"]


shown, deleting = {"standings": [], "played": 0}, False
for life in range(KILLS):
    with ThreadPoolExecutor(4) as pool, Server("--max-players", "1000") as server:
        start = server.board()
        check(start, shown, deleting)
        deleting, so_far = life % 2 == 1, len(answers)
        watcher = pool.submit(watch, server)
        clients = [pool.submit(submit, server, syndicate, deleting) for syndicate in (1, 2, 3)]
        wait_for("an answer", lambda so_far=so_far: len(answers) > so_far)
        time.sleep(chance.uniform(0, 1.5))
    shown = watcher.result() or start
    for client in clients:
        client.result()

with Server() as server:
    check(server.board(), shown, deleting)
assert set(answers) == {"SUCCESS"} and absent and shown["played"], set(answers)
database = sqlite3.connect(DATABASE)
assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
gaps = "SELECT 1 FROM games GROUP BY older, newer HAVING count(*) != max(number) + 1"
assert not database.execute(gaps).fetchall()
(games,) = database.execute("SELECT count(*) FROM games").fetchone()
print(f"{KILLS} kills lost none of {len(answers)} acknowledged changes; {games} games are stored")
