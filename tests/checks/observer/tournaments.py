"""Finds its way about knockouts and leagues."""

from pathlib import Path

import records
from playwright.sync_api import expect
from records import knockout, league
from screen import PHONE, fits_every_screen, fragment


def a_league_leads_to_its_games(page):
    standings = league().result["standings"]
    page.goto(league().url)
    expect(page.locator(".standings .name")).to_have_text([it["name"] for it in standings])
    expect(page.locator(".standings .interval")).to_have_count(5)
    expect(page.locator(".versus .share")).to_have_count(20)
    # A phone cannot hover, so a cell's results are written in it.
    page.set_viewport_size(PHONE)
    expect(page.locator(".versus .share small").last).to_be_visible()
    page.locator(".versus .share").last.click()
    expect(page.locator("h1 .name")).to_have_text([standings[4]["name"], standings[3]["name"]])
    expect(page.locator(".share > *")).to_have_text(["0", "0–0–4"])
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
        "player": (league().url + fragment(player=records.HOSTILE[0]), ".rivals"),
        "melburnia": (league().url + "#game=1&turn=end", ".matrix"),
    }
    for name, (url, shown) in views.items():
        page.goto(url)
        expect(page.locator(shown)).to_be_visible()
        fits_every_screen(page, name)


def large_tournaments_open(page):
    page.goto(records.large_league(players=400, games=100_000))
    expect(page.locator(".standings tbody tr")).to_have_count(400)
    expect(page.locator(".selection")).to_contain_text("200 of the 100000 games")
    page.get_by_label("Columns").select_option(index=14)
    names = page.locator(".standings .name").all_text_contents()
    expect(page.locator(".versus thead .name")).to_have_text(names[280:300])
    page.get_by_label("Game number").fill("99999")
    page.keyboard.press("Enter")
    expect(page.get_by_text("xadmin view large-league.jsonl --games 99999")).to_be_visible()
    # Every game here has a forfeit, so each pair of the grid has forfeits as well as results.
    assert Path("large-league.html").stat().st_size < 3_000_000

    page.goto(records.large_knockout(players=10_000))
    expect(page.locator("#status")).to_have_text("Unfinished")
    page.get_by_label("Find a player").fill("p9998")
    expect(page.locator(".players tbody")).to_contain_text("in round 1, at table 3333")
    expect(page.locator(".table")).to_have_count(1)


def a_failed_closing_call_is_not_a_lost_game(page):
    page.goto(records.ungracious_finalists().url)
    said = "Nobody wins: every player that was left at the end failed in end-of-tournament."
    expect(page.locator(".card").first).to_contain_text(said)
    expect(page.locator(".cheater").first).to_contain_text("after its last game")


def a_held_player_is_shown_as_held(page):
    for kind, shown in [("knockout", ".bracket"), ("league", ".standings")]:
        played = records.with_a_held_player(kind)
        for ending in ["#tournament", fragment(player="elm"), fragment(player="ash", rival="elm")]:
            page.goto(played.url + ending)
            expect(page.get_by_text("game broke on").first).to_be_visible()
        page.goto(records.view(f"held-{kind}", "--player", "elm", output="own") + "#tournament")
        expect(page.locator(shown)).to_be_visible()
        expect(page.locator(".cheater")).to_have_count(0)
        fits_every_screen(page, f"held-{kind}")


CHECKS = [
    a_league_leads_to_its_games,
    hostile_names_stay_text,
    a_malformed_address_does_no_harm,
    every_view_fits_its_screen,
    large_tournaments_open,
    a_failed_closing_call_is_not_a_lost_game,
    a_held_player_is_shown_as_held,
]
