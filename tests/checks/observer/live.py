"""Pages that a server keeps up to date."""

import json
import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import records
from playwright.sync_api import expect
from screen import fragment


def the_live_page_follows_a_tournament(page):
    """The run is held still until the page has seen it unfinished, so no race decides this."""
    players = records.entrants(records.HOSTILE[:3], ["random", "constant"])
    config = {"game": "melburnia", "rounds": 2, "players": players}
    command = [records.XADMIN, "run", "-", "--jobs", "1", "--watch", "--linger", "600"]
    # The harness waits whenever a record that is a pipe is full.
    os.mkfifo("gate")
    gate = os.open("gate", os.O_RDWR | os.O_NONBLOCK)
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*command, "--record", "gate"], text=True, **pipes) as run:
        try:
            run.stdin.write(json.dumps(config))
            run.stdin.close()
            page.goto(next(it for line in run.stderr for it in re.findall(r"http://\S+", line)))
            expect(page.locator("#status")).to_have_text("● Live")
            expect(page.locator(".heading p")).to_contain_text(re.compile(r"[1-9]\d* of 588 games"))
            page.get_by_label("Game number").fill("1")

            while page.locator("#status").text_content() != "Finished":
                assert run.poll() is None
                drain(gate)
            standings = json.loads(run.stdout.readline())["standings"]
            scores = [f"{it['score']:.3f}" for it in standings]
            expect(page.locator(".standings strong")).to_have_text(scores)
            page.keyboard.press("Enter")
            expect(page.locator(".matrix tr.filled")).to_have_count(1)
            page.keyboard.press("ArrowRight")
            expect(page.locator(".matrix tr.filled")).to_have_count(2)
            run.send_signal(signal.SIGINT)
            assert run.wait() == 0
        finally:
            run.kill()
            os.close(gate)


def drain(pipe):
    try:
        os.read(pipe, 1 << 20)
    except BlockingIOError:
        time.sleep(0.05)


@contextmanager
def served(record):
    command = [records.XADMIN, "view", record, "--serve"]
    with subprocess.Popen(command, text=True, stderr=subprocess.PIPE) as server:
        try:
            yield next(it for line in server.stderr for it in re.findall(r"http://\S+", line))
        finally:
            server.kill()


def a_growing_record_is_followed_but_never_under_the_hand(page):
    records.league()
    whole = Path("league.jsonl").read_bytes()
    lines = whole.splitlines(keepends=True)
    record = Path("growing.jsonl")
    status, heading = page.locator("#status"), page.locator(".heading p")

    def grow(games):
        """Extends the record to this many games and a torn line, as a run would."""
        end = len(b"".join(lines[: games + 1])) + 30 if games < 40 else len(whole)
        with record.open("ab") as file:
            file.write(whole[file.tell() : end])

    grow(5)
    with served(record) as url:
        page.goto(url + fragment(game=7))
        expect(page.locator("h2")).to_have_text("Game 7 is not here")
        expect(status).to_have_text("Unfinished")
        grow(7)
        expect(page.locator(".matrix")).to_be_visible()
        expect(status).to_have_text("● Live")
        grow(8)
        expect(page.get_by_role("link", name="Game 8")).to_be_visible()

        page.locator("#crumbs a").click()
        page.locator("h1").select_text()
        grow(12)
        expect(status).to_have_text("Paused: text is selected")
        expect(heading).to_contain_text("8 of 40 games")
        page.evaluate("getSelection().removeAllRanges()")
        expect(heading).to_contain_text("12 of 40 games")

        # The page's clock stands still, so that the pointer has always just moved.
        page.evaluate("{ const now = performance.now(); performance.now = () => now; }")
        page.locator(".standings .name").nth(1).hover()
        grow(40)
        expect(status).to_have_text("Paused: you are pointing")
        expect(heading).to_contain_text("12 of 40 games")
        page.mouse.move(0, 0)
        expect(status).to_have_text("Finished")
        expect(heading).to_contain_text("· 40 games")


def a_server_lists_every_game_of_a_pair(page):
    played = records.long_rivalry()
    links = page.locator(".games a")
    with served("rivalry.jsonl") as url:
        page.goto(url + fragment(player="a", rival="b"))
        page.get_by_role("button", name="All", exact=True).click()
        page.get_by_role("button", name="Show all").click()
        for latest in range(len(played.games), 0, -100):
            numbers = range(latest, max(latest - 100, 0), -1)
            expect(links).to_have_text([f"Game {number}" for number in numbers])
            if latest > 100:
                page.get_by_role("button", name="Earlier games").click()
        page.get_by_role("button", name="Lost").click()
        lost = [it for it in reversed(played.games) if records.is_behind(it, 0, 1)]
        expect(links).to_have_text([f"Game {it['number']}" for it in lost[:100]])


CHECKS = [
    the_live_page_follows_a_tournament,
    a_growing_record_is_followed_but_never_under_the_hand,
    a_server_lists_every_game_of_a_pair,
]
