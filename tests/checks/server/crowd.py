"""200 clients at once, 40 of them stalling, while the league plays. Prints the latencies."""

import os
import socket
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from rig import Server, player, read_answer, refused, report, timed

CROWD = ["PING"] * 60 + ["TEST"] * 60 + ["ADD"] * 20 + ["bad JSON"] * 20 + ["stalling"] * 40
SOURCE = player(1.0)
together = threading.Barrier(len(CROWD))


def act(server, kind, number):
    if kind == "stalling":
        with server.connect() as connection:
            connection.sendall(b'{"cmd": "AD' if number % 2 else b"")
            refused(read_answer(connection), "stopped for 10s")
    elif kind == "bad JSON":
        refused(server.send("{cmd}"), "not valid JSON")
    else:
        game = {"data2": SOURCE, "vt1": "Max", "vt2": "Min"}
        answer = server.ask(kind, syn=number, name="p", data=SOURCE, **game)
        assert answer.startswith("SUCCESS"), answer


def client(server, kind, number):
    together.wait()
    return timed(lambda: act(server, kind, number))[0]


latencies = defaultdict(list)
load = os.getloadavg()[0]
with ThreadPoolExecutor(len(CROWD)) as pool, Server("--rounds", "100") as server:
    for syndicate in (1001, 1002, 1003):
        assert server.ask("ADD", syn=syndicate, name="p", data=SOURCE) == "SUCCESS"
    pages = ("127.0.0.1", urlsplit(server.url).port)
    stalled_browsers = [socket.create_connection(pages) for _ in range(20)]
    clients = [pool.submit(client, server, kind, number) for number, kind in enumerate(CROWD)]
    while not all(it.done() for it in clients):
        latencies["/lb.html meanwhile"].append(timed(lambda: server.get("lb.html"))[0])
        time.sleep(0.05)
    for kind, finished in zip(CROWD, clients):
        latencies[kind].append(finished.result())
    board = server.board()
    assert len(board["standings"]) == 3 + CROWD.count("ADD") and board["played"]

print(f"all {len(CROWD)} clients were answered ({os.cpu_count()} cores, load {load:.1f} before):")
for label, seconds in latencies.items():
    report(label, seconds)
