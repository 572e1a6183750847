"""Types at `xadmin replay --debug` through a pseudo-terminal, as a student would."""

from __future__ import annotations

import contextlib
import json
import os
import pty
import re
import select
import signal
import subprocess
from collections.abc import Iterator
from pathlib import Path

# This only ends a wait for words that never come.
PATIENCE_SECONDS = 120

STRATEGY = """\
class Player:
    def take_turn(self, view, legal):
        discs = len("".join(view["columns"]))
        if discs == 4:
            {}
        return legal[discs % len(legal)]
"""


class Terminal:
    def __init__(self, child: int, file: int) -> None:
        self.child, self.file, self.unread = child, file, ""

    def shows(self, pattern: str) -> re.Match[str]:
        while not (found := re.search(pattern, self.unread)):
            more = b""
            if select.select([self.file], [], [], PATIENCE_SECONDS)[0]:
                with contextlib.suppress(OSError):  # Linux's way of saying that it has closed.
                    more = os.read(self.file, 4096)
            assert more, f"{pattern!r} is not in:\n{self.unread}"
            self.unread += more.decode()
        self.unread = self.unread[found.end() :]
        return found

    def type(self, line: str) -> None:
        os.write(self.file, f"{line}\n".encode())

    def command(self, line: str) -> None:
        self.shows(r"\(Pdb\) ")
        self.type(line)


@contextlib.contextmanager
def debugging(strategy: str, status: int) -> Iterator[Terminal]:
    """Records a game of the strategy, and replays it to this exit status."""
    players = [{"name": "mine", "strategy": strategy}, {"name": "easy", "strategy": "easy"}]
    config = {"game": "connect-four", "format": "single", "players": players}
    Path("game.jsonl").unlink(missing_ok=True)
    run = ["xadmin", "run", "-", "--record", "game.jsonl"]
    subprocess.run(run, input=json.dumps(config).encode(), check=True, capture_output=True)
    child, file = pty.fork()
    if not child:
        os.execvp("xadmin", ["xadmin", "replay", "game.jsonl", "--debug"])
    try:
        yield Terminal(child, file)
    except BaseException:
        os.kill(child, signal.SIGKILL)
        raise
    assert os.waitpid(child, 0)[1] == status << 8
    os.close(file)


def script(statement: str) -> str:
    Path("mine.py").write_text(STRATEGY.format(statement))
    return "mine.py"


def a_breakpoint_stops() -> None:
    with debugging(script("breakpoint()"), 0) as terminal:
        terminal.command("p discs * 111")
        terminal.shows("444")
        terminal.command("c")
        terminal.shows("the fault is mended")


def an_exception_opens_pdb_where_it_was_raised() -> None:
    with debugging(script("legal[discs + 5]"), 1) as terminal:
        terminal.shows(r"IndexError[\s\S]*mine.py\(5\)take_turn")
        terminal.command("p discs * 111")
        terminal.shows("444")
        terminal.command("c")
        terminal.shows("the fault is reproduced")


def an_illegal_move_opens_pdb_at_its_call() -> None:
    with debugging(script("return 9"), 1) as terminal:
        terminal.shows(r"mine.py\(\d\)take_turn")
        terminal.command("until 4")
        terminal.command("p discs * 111")
        terminal.shows("444")
        terminal.command("c")
        terminal.shows("the fault is reproduced")
    with debugging("mine.py", 1) as terminal:
        terminal.command("q")
        terminal.shows("stopped in the debugger")


def ctrl_c_ends_it() -> None:
    with debugging(script("return 9"), 130) as terminal:
        terminal.command("\x03")


def gdb_attaches_to_a_library_before_its_fault() -> None:
    new = ["xadmin", "new", "crashing", "--game", "connect-four", "--lang", "c"]
    subprocess.run(new, check=True, capture_output=True)
    source = Path("crashing/strategy.c")
    crash = "static int calls; if (++calls == 3) *(volatile int *)0 = 1;\n"
    source.write_text(source.read_text().replace("(void)view;\n", crash))
    subprocess.run(["make", "-C", "crashing", "CFLAGS=-g"], check=True, capture_output=True)
    with debugging("crashing/libcrashing.so", 1) as terminal:
        command = terminal.shows(r"before its call 3,[\s\S]*(gdb -p \d+)\s")[1].split()
        for line in ("echo attached\\n", "continue", "print calls"):
            command += ["-ex", line]
        with subprocess.Popen(
            [*command, "-nx", "-batch"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as gdb:
            assert gdb.stdout and "attached\n" in gdb.stdout
            terminal.type("")
            said = gdb.stdout.read()
        assert re.search(r"SIGSEGV[\s\S]*strategy.c:\d+[\s\S]*= 3", said), said
        terminal.shows("the fault is reproduced")


for check in (
    a_breakpoint_stops,
    an_exception_opens_pdb_where_it_was_raised,
    an_illegal_move_opens_pdb_at_its_call,
    ctrl_c_ends_it,
    gdb_attaches_to_a_library_before_its_fault,
):
    check()
    print("debugging:", check.__name__.replace("_", " "), flush=True)
