"""A student looks for the games that it lost."""

import re
import shlex
import subprocess
from pathlib import Path

import records
from playwright.sync_api import expect
from screen import fits_every_screen, fragment


def a_name_leads_to_a_loss_to_each_rival_in_two_clicks(page):
    played = records.classroom()
    names = records.CLASS
    for player, name in enumerate(names):
        page.goto(played.url + "#tournament")
        page.locator(".standings").get_by_role("link", name=name, exact=True).click()
        expect(page.locator("h1")).to_have_text(name)
        assert set(page.locator(".games .tag").all_text_contents()) == {"lost"}
        rows = page.locator(".rivals tbody tr").evaluate_all(
            "rows => rows.map((it) => [it.firstChild.textContent, it.lastChild.textContent])"
        )
        assert len(rows) == len(names) - 1
        for rival, link in rows:
            lost = [it for it in played.games if records.is_behind(it, player, names.index(rival))]
            assert link in ([f"Game {it['number']}" for it in lost] or [""]), (name, rival, link)
    first = page.locator(".games a").first
    expect(first).to_be_in_viewport()
    first.click()
    page.get_by_label("Last step").click()
    expect(page.locator(".outcome .names").last.locator(".name")).to_have_text(name)
    page.goto(played.url + "#tournament")
    fits_every_screen(page, "class")


def all_of_a_players_games_are_marked(page):
    page.goto(records.league().url + fragment(player=records.HOSTILE[1]))
    page.get_by_role("button", name="All", exact=True).click()
    page.get_by_role("button", name="Show all 16").click()
    marks = page.locator(".games .tag").all_text_contents()
    standings = records.league().result["standings"]
    own = next(it for it in standings if it["name"] == records.HOSTILE[1])
    counts = [marks.count(it) for it in ("won", "drew", "lost")]
    assert counts == [own["wins"], own["draws"], own["losses"]]


def a_pair_has_only_its_own_forfeits(page):
    played = records.league()
    page.goto(played.url + fragment(player=records.HOSTILE[4]))
    expect(page.locator(".cheater")).to_contain_text("in 16 games")
    for rival in range(4):
        page.goto(played.url + fragment(player=records.HOSTILE[rival], rival=records.HOSTILE[4]))
        first = next(it for it in played.games if set(it["players"]) == {rival, 4})
        expect(page.locator(".cheater p > a")).to_contain_text(f"game {first['number']},")
        expect(page.locator(".cheater")).to_contain_text("in 4 games")
    page.goto(played.url + fragment(player=records.HOSTILE[0], rival=records.HOSTILE[1]))
    expect(page.locator(".rivals")).to_be_visible()
    expect(page.locator(".cheater")).to_have_count(0)


def the_command_for_other_games_reaches_them_all(page):
    played = records.long_rivalry()
    flags, seen = ["--player", "a", "--player", "b"], set()
    for _ in range(3):
        subprocess.run(
            [records.XADMIN, "view", "rivalry.jsonl", *flags], check=True, capture_output=True
        )
        page.goto("about:blank")
        page.goto(played.url)
        page.get_by_role("button", name="All", exact=True).click()
        page.get_by_role("button", name="Show all").click()
        seen.update(page.locator(".games a").all_text_contents())
        flags = shlex.split(page.locator(".selection code").first.text_content())[3:]
    assert len(seen) == len(played.games) > 200


def a_students_page_opens_at_its_name_and_keeps_others_secrets(page):
    records.league()
    for name, is_own in (records.HOSTILE[4], True), (records.HOSTILE[1], False):
        page.goto("about:blank")
        page.goto(records.view("league", f"--player={name}", output="own"))
        expect(page.locator("h1")).to_have_text(name)
        text = Path("own.html").read_text()
        assert [it in text for it in ("ValueError", r"printed\u003c", "failing.py")] == [is_own] * 3
        page.locator("#crumbs a").click()
        expect(page.locator(".cheater")).to_contain_text("raised an error")


def a_forced_loss_is_not_shown_as_cheating(page):
    page.goto(records.dead_ends().url + "#tournament")
    expect(page.locator(".card:has(.cheater) h2")).to_have_text(["Forced losses"])
    expect(page.locator(".games")).to_contain_text("no legal move")
    expect(page.locator("main .bad")).to_have_count(0)
    page.locator(".cheater p > a").first.click()
    expect(page.locator(".fault h2")).to_contain_text("had no legal move")
    expect(page.locator(".choice:not(.illegal)")).to_have_count(0)
    fits_every_screen(page, "forced")
    page.keyboard.press("End")
    expect(page.locator(".outcome")).to_contain_text("had no legal move")
    expect(page.locator("main .bad")).to_have_count(0)


def places_say_whether_they_are_settled(page):
    """The last player forfeits every game, and the second and third play alike."""
    page.goto(records.league().url)
    settled = page.locator(".standings td[data-label=Settled]")
    expect(settled.last).to_have_text("yes")
    expect(settled.nth(1)).to_have_text(re.compile(r"no: [12] to [34]"))


CHECKS = [
    a_name_leads_to_a_loss_to_each_rival_in_two_clicks,
    all_of_a_players_games_are_marked,
    a_pair_has_only_its_own_forfeits,
    a_forced_loss_is_not_shown_as_cheating,
    places_say_whether_they_are_settled,
    the_command_for_other_games_reaches_them_all,
    a_students_page_opens_at_its_name_and_keeps_others_secrets,
]
