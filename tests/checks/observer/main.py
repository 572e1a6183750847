"""Uses the observer as a person would. Arguments: a folder for screenshots, then any check names."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlencode

import records
from playwright.sync_api import expect, sync_playwright

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
DESKTOP, PHONE = {"width": 1366, "height": 768}, {"width": 360, "height": 740}
PATIENCE_MS = 90_000

knockout, league = lru_cache(records.knockout), lru_cache(records.league)


def fragment(**fields):
    return "#" + urlencode(fields)


def keys_step_a_tsuro_game(page):
    game = knockout().games[0]
    page.goto(knockout().url)
    page.locator(".bracket").get_by_role("link", name="Game 1 ").click()
    tiles = page.locator(".board .placed")
    expect(page.locator(".choice")).to_have_count(3)
    page.keyboard.press("ArrowLeft")
    for placed in range(7):
        expect(tiles).to_have_count(placed)
        page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowLeft")
    expect(tiles).to_have_count(6)
    expect(page).to_have_url(re.compile("#game=1&turn=1&seat=2$"))

    page.reload()
    seat, (index, rotation) = [move for move in game["moves"] if move[1] != "void"][6]
    expect(page.locator(".seat.acting .name")).to_have_text(records.HOSTILE[seat])
    expect(page.locator(".stage h2")).to_contain_text(f"plays tile {index} at {rotation}°")
    expect(page.locator(".choice.chosen")).to_contain_text(f"{rotation}°")
    page.keyboard.press("End")
    winners = [records.HOSTILE[seat] for seat in game["outcome"]["ranks"][0]]
    expect(page.locator(".outcome .names").first.locator(".name")).to_have_text(winners)
    page.keyboard.press("Home")
    expect(tiles).to_have_count(0)
    page.go_back()
    expect(page.locator(".bracket")).to_be_visible()


def an_illegal_move_is_shown_with_the_legal_ones(page):
    game = next(it for it in knockout().games if "ejections" in it)
    ejection = game["ejections"][0]
    page.goto(knockout().url)
    expect(page.locator(".cheater .name")).to_have_count(len(knockout().result["cheaters"]))
    at = fragment(game=game["number"], turn=ejection["turn"], seat=ejection["seat"] + 1)
    page.locator(f'.cheater a[href="{at}"]').click()
    reason = ejection["fault"]["reason"]
    expect(page.locator(".fault .reason")).to_have_text(reason)
    expect(page.locator(".choice.chosen.refused.illegal")).to_have_count(1)
    legal = reason.partition("legal moves:")[2].count("[")
    expect(page.locator(".choice:not(.illegal)")).to_have_count(legal)


def any_refused_reply_can_be_shown(page):
    played = records.refused_replies()
    ejections = [(game, it) for game in played.games for it in game.get("ejections", [])]
    assert len(ejections) == len(records.REFUSED)
    for game, it in ejections:
        page.goto(played.url + fragment(game=game["number"], turn=it["turn"], seat=it["seat"] + 1))
        expect(page.locator(".fault .reason")).to_have_text(it["fault"]["reason"].splitlines()[0])


def keys_and_buttons_step_a_melburnia_game(page):
    game = next(it for it in league().games if "ejections" not in it)
    page.clock.install()
    page.goto(league().url + fragment(game=game["number"]))
    rows = page.locator(".matrix tr.filled:not(.pending)")
    expect(page.locator(".plot")).to_have_count(5)
    for turn in range(3):
        expect(rows).to_have_count(2 * turn)
        page.keyboard.press("ArrowRight")
        page.get_by_label("Step forward").click()
    page.keyboard.press("ArrowLeft")
    expect(rows).to_have_count(4)

    page.keyboard.press("Space")
    page.clock.run_for(60_000)
    expect(rows).to_have_count(20)
    expect(page.get_by_label("Play or pause")).to_have_attribute("aria-pressed", "false")
    shown = rows.locator("td").evaluate_all("cells => cells.map(it => Number(it.title))")
    names = page.locator(".matrix thead .name").all_text_contents()
    assert shown == [row[name] for _, row in game["moves"] for name in names]
    verdicts = ["✓ met" if goal["met"] else "not met" for goal in game["outcome"]["goals"]]
    expect(page.locator(".goal .tag")).to_have_text(verdicts)


def a_league_leads_to_its_games(page):
    standings = league().result["standings"]
    page.goto(league().url)
    expect(page.locator(".standings .name")).to_have_text([it["name"] for it in standings])
    expect(page.locator(".standings .interval")).to_have_count(5)
    expect(page.locator(".versus .share")).to_have_count(20)
    page.locator(".versus .share").last.click()
    expect(page.locator("h1 .name")).to_have_text([standings[4]["name"], standings[3]["name"]])
    expect(page.locator(".share")).to_have_text("0")
    page.locator(".games a").first.click()
    page.get_by_label("Last step").click()
    page.locator(".outcome").get_by_text("raised an error").click()
    expect(page.locator(".fault")).to_contain_text("ValueError: <b>raised</b>")
    expect(page.locator(".fault")).to_contain_text("<b>printed</b>")
    expect(page.locator("b")).to_have_count(0)


def hostile_names_stay_text(page):
    page.goto(knockout().url)
    for index, name in enumerate(records.HOSTILE):
        page.locator(".players a.name").nth(index).click()
        expect(page.locator("h1")).to_have_text(name)
        page.locator(".games a").first.click()
        expect(page.locator(".seat .name").filter(has_text=name).first).to_have_text(name)
        page.locator("#crumbs a").click()
        expect(page.locator(".players a.name")).to_have_count(11)
        expect(page.locator("b, img")).to_have_count(0)
    assert page.evaluate("window.hacked") is None


def a_malformed_address_does_no_harm(page):
    for ending, shown in [
        ("%E0%A4%A", ".bracket"),
        ("game=1&turn=-3&seat=constructor", ".board"),
        ("game=__proto__&player=toString", ".bracket"),
        ("game=99", "text=There is no game 99"),
        ("game=" + "9" * 400, ".bracket"),
        ("game=1&turn=<b>", ".board"),
    ]:
        page.goto(f"{knockout().url}#{ending}")
        expect(page.locator(shown)).to_be_visible()


def every_view_fits_its_screen(page):
    views = {
        "knockout": (knockout().url + "#tournament", ".bracket"),
        "tsuro": (knockout().url + "#game=1&turn=2", ".board"),
        "league": (league().url + "#tournament", ".standings"),
        "melburnia": (league().url + "#game=1&turn=end", ".matrix"),
    }
    for name, (url, shown) in views.items():
        page.goto(url)
        expect(page.locator(shown)).to_be_visible()
        for size in DESKTOP, PHONE:
            page.set_viewport_size(size)
            for scheme in "light", "dark":
                page.emulate_media(color_scheme=scheme)
                page.screenshot(path=Path(sys.argv[1], f"{name}-{size['width']}-{scheme}.png"))
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], name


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


def large_tournaments_open(page):
    page.goto(records.large_league(players=400, games=100_000))
    expect(page.locator(".standings tbody tr")).to_have_count(400)
    expect(page.locator(".selection")).to_contain_text("100 of the 100000 games")
    page.get_by_label("Columns").select_option(index=14)
    names = page.locator(".standings .name").all_text_contents()
    expect(page.locator(".versus thead .name")).to_have_text(names[280:300])
    page.get_by_label("Game number").fill("5000")
    page.keyboard.press("Enter")
    expect(page.get_by_text("xadmin view large-league.jsonl --games 5000")).to_be_visible()
    assert Path("large-league.html").stat().st_size < 2_000_000

    page.goto(records.large_knockout(players=10_000))
    expect(page.locator("#status")).to_have_text("Unfinished")
    page.get_by_label("Find a player").fill("p9998")
    expect(page.locator(".players tbody")).to_contain_text("in round 1, at table 3333")
    expect(page.locator(".table")).to_have_count(1)


CHECKS = [
    keys_step_a_tsuro_game,
    an_illegal_move_is_shown_with_the_legal_ones,
    any_refused_reply_can_be_shown,
    keys_and_buttons_step_a_melburnia_game,
    a_league_leads_to_its_games,
    hostile_names_stay_text,
    a_malformed_address_does_no_harm,
    every_view_fits_its_screen,
    the_live_page_follows_a_tournament,
    large_tournaments_open,
]


def run_check(browser, check):
    page = browser.new_page(viewport=DESKTOP)
    page.set_default_timeout(PATIENCE_MS)
    problems, fetched = [], []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error.stack))
    page.on("request", lambda request: fetched.append(request.url))
    try:
        check(page)
    finally:
        assert not problems, problems
    assert all(url.startswith(("file:", "http://127.0.0.1:")) for url in fetched), fetched
    page.close()
    print("ok", check.__name__.replace("_", " "), flush=True)


def main():
    expect.set_options(timeout=PATIENCE_MS)
    by_name = {check.__name__: check for check in CHECKS}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        for name in sys.argv[2:] or by_name:
            run_check(browser, by_name[name])


main()
