"""Follows the leaderboard's links in Chromium: light, dark and on a phone."""

from browser import VIEWS, chromium, inspect, open_page, problems
from playwright.sync_api import expect
from rig import ROOT, Server, player

MARKUP = "</script><img src=x onerror=alert(1)>"
PLAYERS = {
    "Zoë's 队": (ROOT / "plugins/melburnia/strategies/seeker.py").read_text(),
    # It passes its trial, since the house never plays 777.
    MARKUP: player("print('SECRET') or {}['SECRET'] if 777 in data[k] else len(data[k])"),
    "W" * 64: player(777),
}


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


with chromium() as browser:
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
