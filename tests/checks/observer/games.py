"""Steps through the games that have drawings of their own."""

import re

import records
from playwright.sync_api import expect
from records import knockout, league
from screen import fragment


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
    page.get_by_label("Show every digit").check()
    shown = [float(it) for it in rows.locator("td").all_inner_texts()]
    names = page.locator(".matrix thead .name").all_text_contents()
    assert shown == [row[name] for _, row in game["moves"] for name in names]
    verdicts = ["✓ met" if goal["met"] else "not met" for goal in game["outcome"]["goals"]]
    expect(page.locator(".goal .tag")).to_have_text(verdicts)


CHECKS = [
    keys_step_a_tsuro_game,
    an_illegal_move_is_shown_with_the_legal_ones,
    any_refused_reply_can_be_shown,
    keys_and_buttons_step_a_melburnia_game,
]
