"""A league of 300 players and 4.4 million made-up games. Prints how long its upgrade and pages take."""

import os

from rig import DATABASE, Server, player, report, restore_version_1, timed

PLAYERS = 300
with restore_version_1() as database:
    # "WHERE id" spares player 0, the house.
    database.executescript("DELETE FROM games; DELETE FROM replays; DELETE FROM players WHERE id")
    players = [(id, id // 3, f"p{id}", player(1)) for id in range(1, PLAYERS + 1)]
    database.executemany("INSERT INTO players VALUES (?, ?, ?, 0, NULL, ?)", players)
    games = database.execute(
        """INSERT INTO games
           WITH RECURSIVE series(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM series WHERE n < 97)
           SELECT a.id, b.id, n, n % 7, n / 14, n < a.id / 4, (n * 5) % 98 < b.id / 4
           FROM players a CROSS JOIN players b CROSS JOIN series
           WHERE a.id < b.id AND a.syndicate IS NOT b.syndicate"""
    ).rowcount
database.close()
print(f"{PLAYERS} players, {games} games, {os.path.getsize(DATABASE) >> 20} MB:")

seconds, server = timed(Server)
server.kill()
report("start, from version 1", [seconds])
seconds, server = timed(Server)
with server:
    report("start", [seconds])
    report("/lb.html, computed", [timed(lambda: server.get("lb.html"))[0]])
    for path in ["lb.html", "player.html?id=150"]:
        report(f"/{path}", [timed(lambda path=path: server.get(path))[0] for _ in range(20)])
    board = server.board()
    assert board["played"] == board["scheduled"] == games
    assert [it["syndicate"] for it in board["standings"][:: PLAYERS - 1]] == [100, 0]
