"""Follows the leaderboard's links in Chromium: light, dark and on a phone."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from rig import Server, player

FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
FLAGS += ["--disable-component-update", "--disable-sync"]
VIEWS = {"light": ("light", 1200), "dark": ("dark", 1200), "phone": ("light", 375)}
MARKUP = "</script><img src=x onerror=alert(1)>"
PLAYERS = {
    "Zoë's 队": (Path(__file__).parents[3] / "plugins/melburnia/strategies/seeker.py").read_text(),
    # It passes its trial, since the house never plays 777.
    MARKUP: player("print('SECRET') or {}['SECRET'] if 777 in data[k] else len(data[k])"),
    "W" * 64: player(777),
}
problems = []
expect.set_options(timeout=60_000)


def inspect(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", full_page=True)
    assert "SECRET" not in page.content() and page.locator("img").count() == 0
    overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
    if page.evaluate(overflow):
        problems.append(f"{name} is wider than the screen")


def tour(page, server, view, board):
    page.goto(server.url)
    rows = page.locator("#standings tbody tr")
    expect(rows).to_have_count(len(PLAYERS))
    for row, standing in zip(rows.all(), board["standings"]):
        rank, _, score, _, rating, *results = row.locator("td").all_inner_texts()
        assert row.get_by_role("link").text_content() == standing["name"]
        assert (int(rank), score) == (standing["rank"], f"{standing['score']:.3f}")
        assert results == [str(standing[key]) for key in ("wins", "draws", "losses")]
        assert abs(int(rating.split()[0]) - standing["rating"]) <= 0.5 and " to " in rating
    expect(page.locator("#standings .tag")).to_have_count(0)
    inspect(page, f"leaderboard-{view}")

    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator("#grid tbody a")).to_have_count(49)
    expect(page.locator("#faults tbody tr")).to_contain_text(["raised an error 3 98"])
    inspect(page, f"player-{view}")

    page.locator("#faults a").first.click()
    expect(page.locator(".fault")).to_contain_text("line 3")
    expect(page.locator("main")).to_contain_text(MARKUP)
    inspect(page, f"replay-{view}")
    page.get_by_role("link", name="Leaderboard").click()
    expect(rows).to_have_count(len(PLAYERS))


def open_page(browser, view):
    scheme, width = VIEWS[view]
    page = browser.new_page(color_scheme=scheme, viewport={"width": width, "height": 700})
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: problems.append(dialog) or dialog.dismiss())
    page.on("console", lambda message: message.type == "error" and problems.append(message))
    return page


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
    pages = {view: open_page(browser, view) for view in VIEWS}
    with Server("--deadline", "2999-05-01T09:00+10:00") as server:
        pages["light"].goto(server.url + "lb.html")
        expect(pages["light"].locator("main")).to_contain_text("No players yet")
        for syndicate, (name, source) in enumerate(PLAYERS.items(), 1):
            assert server.ask("ADD", syn=syndicate, name=name, data=source) == "SUCCESS"
        board = server.finished()
        for view, page in pages.items():
            tour(page, server, view, board)
    with Server("--rounds", "1000") as server:
        for view, page in pages.items():
            page.goto(server.url)
            expect(page.locator("#standings .tag")).to_have_text(["provisional"] * len(PLAYERS))
            expect(page.locator("#status")).to_contain_text("close at 2999-05-01 09:00+10:00")
            inspect(page, f"provisional-{view}")
    assert not problems, problems
print("the pages are right in", ", ".join(VIEWS))
