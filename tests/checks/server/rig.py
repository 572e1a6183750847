"""A real server in the working directory, and a client as plain as the students'."""

import json
import os
import re
import socket
import sqlite3
import statistics
import subprocess
import time
import urllib.request
from pathlib import Path

XADMIN = os.environ["XADMIN"]
SERVE = [XADMIN, "melburnia", "serve", "--port", "0", "--http-port", "0"]
DATABASE = "melburnia-data/melburnia.db"
ROOT = Path(__file__).resolve().parents[3]
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def player(value):
    head = "class Player:\n def take_turn(self, data, victory):\n"
    return f"{head}  return {{k: {value} for k in data}}\n"


def wait_for(what, look):
    """The limit only turns a hang into a failure."""
    deadline = time.monotonic() + 300
    while not (found := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return found


def read_answer(connection):
    """Decodes each 1,024 bytes by itself, as the students' client does."""
    answer = ""
    while not answer.endswith("\n"):
        packet = connection.recv(1024)
        if not packet:
            raise ConnectionError("closed without an answer: a student's client would spin")
        answer += packet.decode("utf-8")
    assert answer.isascii() and answer.count("\n") == 1, answer
    return answer[:-1]


def refused(answer, words):
    assert answer.startswith("ERR: ") and words in answer, (words, answer)


def timed(action):
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result


def report(label, seconds):
    middle, worst = 1000 * statistics.median(seconds), 1000 * max(seconds)
    print(f"  {label:<28} n={len(seconds):<4} median {middle:7.1f} ms, slowest {worst:7.1f} ms")


def restore_version_1():
    """Puts the first release's database in the data folder, and returns a connection to it."""
    os.mkdir(os.path.dirname(DATABASE))
    database = sqlite3.connect(DATABASE)
    database.executescript((ROOT / "tests/server/version-1.sql").read_text())
    return database


class Server:
    command = SERVE
    ready = r"submissions at \S+:(\d+)\n"

    def __init__(self, *flags):
        with open("log", "w") as log:
            command = [*self.command, *flags]
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=log)
        try:
            self.port = int(wait_for("the server", self.announcement)[1])
        except BaseException:
            self.kill()
            raise
        self.url = re.search(r"http://\S+/", self.log())[0]

    def announcement(self):
        assert self.process.poll() is None, self.log()
        return re.search(self.ready, self.log())

    def log(self):
        return Path("log").read_text()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=300)

    def send(self, text):
        with self.connect() as connection:
            connection.sendall(f"{text}EOM".encode())
            return read_answer(connection)

    def ask(self, cmd, **keys):
        return self.send(json.dumps({"cmd": cmd, **keys}))

    def get(self, path):
        with DIRECT.open(self.url + path, timeout=300) as response:
            return response.read().decode()

    def board(self):
        return json.loads(self.get("lb.json"))

    def finished(self):
        def look():
            board = self.board()
            return board["played"] == board["scheduled"] and board

        return wait_for("the league", look)


class Contest(Server):
    """`xadmin serve`, which has no port but that of its pages."""

    command = (XADMIN, "serve", "--http-port", "0")
    ready = r"leaderboard at \S+:(\d+)/"
