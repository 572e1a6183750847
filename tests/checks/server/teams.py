"""Two teams enter a game for three with a browser alone: one directly, and one on a phone through
a proxy that puts the site under a sub-path."""

import io
import json
import re
import shutil
import zipfile
from pathlib import Path

from browser import chromium, inspect, open_page, problems
from playwright.sync_api import expect
from proxy import PREFIX, start_proxy
from rig import ROOT, Contest

TEAMS = {"light": ("<b>Owls</b>", "owls-token"), "phone": ("12", "twelve-token")}
BOT = """from helper import share

class Player:
    def take_turn(self, view, legal):
        print("{secret}", view)
        return share(legal)
"""


def secret_of(view):
    return f"SECRET-{view}"


def upload(page, view, helper):
    """A zip as a Mac makes it."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("our bot/bot.py", BOT.format(secret=secret_of(view)))
        archive.writestr("our bot/helper.py", f"def share(legal):\n    return {helper}\n")
        archive.writestr("__MACOSX/our bot/._bot.py", "\0")
    file = {"name": "our bot.zip", "mimeType": "application/zip", "buffer": packed.getvalue()}
    page.get_by_label("Name on the leaderboard").fill("thrifty")
    page.get_by_label("File").set_input_files(file)
    page.get_by_role("button", name="Upload").click()


def enter(page, url, view, rivals_secret):
    team, token = TEAMS[view]
    page.goto(url)
    expect(page.locator("header")).to_contain_text("One game written three times")
    expect(page.locator("#status")).to_contain_text("close at 2999-05-01 09:00+10:00")
    inspect(page, f"first-{view}")
    with page.expect_download() as download:
        page.get_by_role("link", name="Python").click()
    assert "player/player.py" in zipfile.ZipFile(download.value.path()).namelist()
    page.get_by_role("link", name="Rules").click()
    expect(page.locator("article")).to_contain_text("purse of coins")
    inspect(page, f"rules-{view}")

    page.get_by_role("link", name="Your team").click()
    page.get_by_label("token").fill("mistyped")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("alert")).to_contain_text("not on the roster")
    inspect(page, f"sign-in-{view}")
    page.get_by_label("token").fill(f" {token} ")
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator("h1")).to_have_text(f"Team {team}")

    upload(page, view, "legal[99]")
    expect(page.get_by_role("status")).to_contain_text(re.compile(r"IndexError[\s\S]*helper.py"))
    inspect(page, f"broken-{view}", rivals_secret)
    upload(page, view, f"legal[len(legal) // {len(view) + len(team)}] or legal[-1] // 2")
    expect(page.get_by_role("status")).to_contain_text("passed its trial")


def watch(page, view, rivals_secret):
    """Returns the address of its practice game."""
    page.get_by_role("link", name="Leaderboard").click()
    row = page.locator("#standings tr", has_text=f"team\xa0{TEAMS[view][0]},")
    inspect(page, f"standings-{view}")
    row.get_by_role("link", name="thrifty").click()
    inspect(page, f"grid-{view}")
    page.locator("#grid a").first.click()
    page.get_by_role("button", name="Last step").click()
    expect(page.locator(".outcome")).to_contain_text(f"thrifty (team {TEAMS[view][0]})")
    page.get_by_role("link", name="Leaderboard").click()

    page.get_by_role("link", name="Your team").click()
    page.get_by_label("Against").select_option(index=1)
    page.get_by_role("button", name="Play a practice game").click()
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator("output")).to_contain_text("2 / 10")
    inspect(page, f"practice-{view}", rivals_secret)
    game = re.search(r"replay.html\?id=\d+", page.url)[0]
    page.get_by_role("link", name="Leaderboard").click()
    page.get_by_role("link", name="Your team").click()
    page.locator(".entry summary").click(position={"x": 5, "y": 10})
    expect(page.locator(".own").get_by_text(secret_of(view))).to_be_visible()
    inspect(page, f"team-{view}", rivals_secret)
    return game


shutil.copytree(ROOT / "tests/games/bids", "bids", ignore=shutil.ignore_patterns("game", "*.rs"))
house = [{"name": "keen", "strategy": "keen"}]
Path("contest.json").write_text(json.dumps({"game": "./bids", "players": house}))
Path("roster.csv").write_text("\n".join(map(",".join, [("team", "token"), *TEAMS.values()])))
flags = ["contest.json", "--roster", "roster.csv", "--deadline", "2999-05-01T09:00+10:00"]
with chromium() as browser, Contest(*flags) as server:
    urls = {"light": server.url, "phone": start_proxy(server.port)}
    pages = {view: open_page(browser, view) for view in TEAMS}
    rivals = dict(zip(TEAMS, reversed(TEAMS)))
    for view, page in pages.items():
        enter(page, urls[view], view, secret_of(rivals[view]))
    server.finished()
    games = {view: watch(page, view, secret_of(rivals[view])) for view, page in pages.items()}
    assert [it["path"] for it in pages["phone"].context.cookies()] == [PREFIX[:-1]]
    for view, page in pages.items():
        assert page.goto(urls[view] + games[rivals[view]]).status == 404
        assert page.evaluate("document.cookie") == ""

    page = pages["phone"]
    page.get_by_role("link", name="Your team", exact=True).click()
    page.locator(".withdraw summary").click()
    page.get_by_role("button", name="Withdraw this player").click()
    expect(page.locator("#upload")).to_contain_text("You have 0 of your 5 players")
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("#standings tbody tr")).to_have_count(1)
    page.get_by_role("link", name="Your team").click()
    expect(page.locator("h1")).to_have_text("Sign in")
    assert not problems, problems
print("two teams entered, mended and watched their players")
