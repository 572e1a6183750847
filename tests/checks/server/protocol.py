"""Every command and kind of error from a plain socket client, and a term's housekeeping."""

import contextlib
import csv
import ctypes
import errno
import json
import os
import signal
import socket
import sqlite3
import struct
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from rig import DATABASE, SERVE, XADMIN, Server, player, read_answer, refused, wait_for

UP, DOWN = player(1.1), player(-1.1)
GAME = {"data": UP, "data2": DOWN, "vt1": "SumPos", "vt2": "SumNeg"}


def trickle(server, **request):
    with server.connect() as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in (json.dumps(request, ensure_ascii=False) + "EOM").encode():
            connection.send(bytes([byte]))
            time.sleep(0.001)
        return read_answer(connection)


def result(answer):
    word, _, game = answer.partition(" ")
    assert word == "SUCCESS", answer
    return json.loads(game)


def commands(server):
    assert server.ask("PING") == trickle(server, cmd="PING") == "SUCCESS"
    source = UP + 'EOM = "}EOM"  # 终 EOM'
    assert trickle(server, cmd="ADD", syn="4", name="Zoë 队 😀", data=source) == "SUCCESS"
    assert server.ask("ADD", syn=5, name="=1+1", data=DOWN) == "SUCCESS"
    assert server.ask("ADD", syn=4, name="EOM", data=source) == "SUCCESS"
    assert trickle(server, cmd="DEL", syn=4, name="EOM", data="") == "SUCCESS"
    assert {it["name"] for it in server.board()["standings"]} == {"Zoë 队 😀", "=1+1"}

    matrix, first, second, winner, gg = result(server.ask("TEST", syn=4, name="T4", **GAME))
    assert list(matrix.values()) == [[1.1, -1.1] * 10] * 5
    assert (first[1], second[1], winner, gg) == ("SumPos", "SumNeg", 0, "gg")
    assert "Player object" in first[0] and len({first[2], second[2]} & set(matrix)) == 2
    game = result(trickle(server, cmd="TEST", **{**GAME, "data": player(2)}, same_col=True))
    assert game[1][2] == game[2][2] and game[3] == 1


def errors(server):
    for text in ["", "PING", "[]", "{", str({"cmd": "PING"}), '{"cmd": "PING', '{"cmd": 1}{}']:
        refused(server.send(text), "JSON")
    refused(server.ask("LIST"), "PING, ADD, DEL or TEST")
    refused(server.ask("ADD", syn=4, name="Zoë 队 😀", data=UP), "already has")
    refused(server.ask("DEL", syn=5, name="Zoë 队 😀"), "syndicate 5 has no player")
    refused(server.ask("ADD", syn=4, name="big", data="#" * 3_000_000), "limit of 1024 KB")
    add = {"syn": 4, "name": "new", "data": UP}
    for command, good in [("ADD", add), ("DEL", {"syn": 4, "name": "new"}), ("TEST", GAME)]:
        for key in good:
            refused(server.ask(command, **{**good, key: [1]}), key)
            refused(server.ask(command, **{k: good[k] for k in good if k != key}), key)
    for source, cause in [
        ("\nclass Player:\npass", "line 3"),
        ("import näh", "ModuleNotFoundError"),
        ("class Player: pass", "take_turn"),
        (player("data[k][99]"), "IndexError: list index out of range (player.py, line 3)"),
        (player(1024), "1023"),
        (player("float('nan')"), "turn 1"),
        (player("'1'"), "malformed"),
        (player("__import__('os')._exit(3)"), "crashed"),
        (player("sum(iter(int, 1))"), "ran out of time"),
    ]:
        refused(server.ask("ADD", **{**add, "data": source}), cause)
        refused(server.ask("TEST", **{**GAME, "data2": source}), cause)


def descendants(pid):
    for file in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in map(int, file.read_text().split()):
            yield child
            yield from descendants(child)


def lost_launchers(server):
    """Kills all that our server has started, in mid-league."""

    def started():
        with contextlib.suppress(OSError):  # A player ended while we looked.
            return list(descendants(server.process.pid))

    for pid in wait_for("the server's processes", started):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    result(server.ask("TEST", **GAME))
    for standing in server.finished()["standings"]:
        assert standing["forfeits"] == standing["against_house"]["forfeits"] == 0
    assert "starting new launchers" in server.log()


def marks_from_a_live_backup():
    os.mkdir("backup")
    sqlite3.connect(DATABASE).backup(sqlite3.connect("backup/melburnia.db"))
    tools = {**os.environ, "PATH": os.path.dirname(os.environ["RUFF"])}
    marks = [XADMIN, "melburnia", "marks", "--data", "backup"]
    subprocess.run(marks, env=tools, check=True, capture_output=True)
    assert "\n    def take_turn" in Path("marks/syndicate-4.py").read_text()
    with open("marks/marks.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["player"] for row in rows} == {"Zoë 队 😀", "'=1+1"}
    assert [row["mark"] for row in rows if row["mark"]] == ["3", "2", "3", "3", "0", "3"]


def one_slow_syndicate():
    """Its first TEST never ends, its second waits, and its third is refused. Others are served."""
    flags = ["--jobs", "1", "--max-queue", "1", "--call-seconds", "3600"]
    asleep = {**GAME, "data": player("__import__('time').sleep(3600)")}
    with ThreadPoolExecutor(3) as pool, Server("--data", "slow", *flags) as server:
        tests = [pool.submit(server.ask, "TEST", syn=1, **asleep) for _ in range(3)]
        refused(next(as_completed(tests, timeout=300)).result(), "busy")
        result(server.ask("TEST", syn=2, **GAME))
        assert server.ask("ADD", syn=2, name="a", data=UP) == "SUCCESS"


def hide_landlock():
    """Makes this process's kernel look like one without Landlock."""
    landlock_create_ruleset, fail, allow = 444, 0x50000 | errno.ENOSYS, 0x7FFF0000
    # A seccomp filter: load the call's number; if it is Landlock's, fail; else allow.
    steps = [
        (0x20, 0, 0, 0),
        (0x15, 0, 1, landlock_create_ruleset),
        (6, 0, 0, fail),
        (6, 0, 0, allow),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl, no_new_privs, seccomp = ctypes.CDLL(None).prctl, 38, 22
    assert prctl(no_new_privs, *map(ctypes.c_ulong, [1, 0, 0, 0])) == 0
    assert prctl(seccomp, ctypes.c_ulong(2), struct.pack("HP", 4, ctypes.addressof(code))) == 0


def no_sandbox():
    hide_landlock()
    ran = subprocess.run(SERVE, capture_output=True, text=True, timeout=300, check=False)
    assert ran.returncode == 3 and "--no-sandbox" in ran.stderr, ran
    with Server("--no-sandbox") as server:
        result(server.ask("TEST", **GAME))


with Server("--call-seconds", "1") as running:
    commands(running)
    lost_launchers(running)
    errors(running)
    marks_from_a_live_backup()
one_slow_syndicate()
no_sandbox()
print("every command and error was answered")
