"""Usage: check.py SHARED WORK [PART...]. Plays with $XADMIN, and reports every disagreement."""

import itertools
import json
import os
import re
import selectors
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

XADMIN = os.environ["XADMIN"]
SHARED, WORK = (Path(argument).resolve() for argument in sys.argv[1:3])
# It only turns a hang into a failure.
PATIENCE = 300

CRASHES = ["raise", "exit", "vanish", "segfault"]
BAD_MOVES = ["nonsense", "nothing"]
SPINS = 3

SCRIPT = """
from scripted import Scripted

class Player(Scripted):
    strategy = {strategy!r}
    failure = {failure!r}
"""
DIARIST = """
    def answer(self, call, arguments, reply):
        import json
        with open({diary!r}, "a") as diary:
            line = dict(player={name!r}, call=[call, arguments], reply=reply)
            print(json.dumps(line), file=diary)
        return reply
"""


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def vectors(name):
    return read_lines(SHARED / "vectors" / f"tsuro-{name}.jsonl")


def xadmin(config, *arguments):
    ran = subprocess.run(
        [XADMIN, *arguments],
        input=config,
        capture_output=True,
        cwd=WORK,
        timeout=PATIENCE,
        check=False,
    )
    if ran.returncode != 0:
        raise RuntimeError(f"exit {ran.returncode}: {ran.stderr.decode()}")
    return ran.stdout


def play(config, *arguments):
    return json.loads(xadmin(config, *arguments))


@contextmanager
def serving(config):
    """A server, and the port that it was given."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([XADMIN, "tsuro", "server", "0"], cwd=WORK, **pipes) as server:
        try:
            server.stdin.write(config)
            server.stdin.close()
            yield server, re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline().decode())[1]
        finally:
            server.kill()


def play_over_tcp(config):
    with serving(config) as (server, port):
        xadmin(config, "tsuro", "clients", "127.0.0.1", port)
        return json.load(server.stdout)


def course(how):
    for path in sorted((SHARED / "course" / "admin").glob("*/*-in.json")):
        expected = path.with_name(path.name.replace("-in", "-out")).read_bytes()
        yield f"{path.parent.name}/{path.name}", how, path.read_bytes(), json.loads(expected)


def tournaments():
    for number, vector in enumerate(vectors("tournaments"), 1):
        yield f"line {number}", play, json.dumps(vector["in"]).encode(), vector["out"]


def write_script(name, strategy, failure=(None, 0, None), more=""):
    (WORK / name).write_text(SCRIPT.format(strategy=strategy, failure=failure) + more)
    return name


def ejections():
    # Each spin costs the time limit, so there are only a few.
    moves = itertools.chain(["spin"] * SPINS, itertools.cycle(CRASHES + BAD_MOVES))
    others = itertools.chain(["spin"] * SPINS, itertools.cycle(CRASHES))
    for number, vector in enumerate(vectors("ejections"), 1):
        for player in vector["in"]:
            if "fail" in player:
                call, count = player.pop("fail")
                how = next(moves if call in ("initial", "take-turn") else others)
                name = f"{player['strategy']}-{call}-{count}-{how}.py"
                player["strategy"] = write_script(name, player["strategy"], (call, count, how))
        yield f"line {number}", play, json.dumps(vector["in"]).encode(), vector["out"]


def calls_to_scripts(strategies):
    diary, players = WORK / "diary.jsonl", []
    for name, strategy in strategies.items():
        more = DIARIST.format(diary=str(diary), name=name)
        players.append({"name": name, "strategy": write_script(f"{name}.py", strategy, more=more)})
    # Only a shared file keeps the order between players, and the sandbox allows none.
    play(json.dumps(players).encode(), "--no-sandbox")
    return read_lines(diary)


def calls_to_sockets(names):
    """Each socket gives its player's replies from the vector, whatever it is asked."""
    replies = {name: [] for name in names}
    for line in vectors("calls"):
        replies[line["player"]].append(line["reply"])
    seen, selector = [], selectors.DefaultSelector()
    with serving(json.dumps([{"name": name} for name in names]).encode()) as (_, port):
        for name in names:
            connection = socket.create_connection(("127.0.0.1", port), PATIENCE)
            selector.register(connection, selectors.EVENT_READ, (name, connection.makefile()))
        while selector.get_map():
            key, _ = selector.select(PATIENCE)[0]
            name, lines = key.data
            line = lines.readline()
            if not line:
                selector.unregister(key.fileobj)
                continue
            reply = replies[name].pop(0)
            seen.append({"player": name, "call": json.loads(line), "reply": reply})
            key.fileobj.sendall(json.dumps(reply).encode())
    return seen


def calls():
    strategies = {"a": "first-s", "b": "second-s", "c": "third-s"}
    yield "local", calls_to_scripts, strategies, vectors("calls")
    yield "TCP", calls_to_sockets, strategies, vectors("calls")


def disagreement(case):
    label, how, given, expected = case
    try:
        actual = how(given)
    except (RuntimeError, OSError, ValueError, LookupError, subprocess.TimeoutExpired) as error:
        actual = repr(error)
    return actual != expected and f"{label}:\n  expected {expected}\n  got      {actual}"


PARTS = {
    "course": lambda: course(play),
    "course-tcp": lambda: course(play_over_tcp),
    "tournaments": tournaments,
    "ejections": ejections,
    "calls": calls,
}


def main():
    shutil.copy(Path(__file__).with_name("scripted.py"), WORK)
    failed = False
    for part in sys.argv[3:] or PARTS:
        cases = list(PARTS[part]())
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            wrong = [found for found in pool.map(disagreement, cases) if found]
        print(*wrong, f"{part}: {len(cases) - len(wrong)} of {len(cases)} agree", sep="\n")
        failed |= bool(wrong) or not cases
    return failed


if __name__ == "__main__":
    sys.exit(main())
