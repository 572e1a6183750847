"""A term in small, with a browser alone: staff and three teams, some of them behind a proxy."""

import csv
import datetime
import io
import json
import shutil
import subprocess
import zipfile
from pathlib import Path

from browser import chromium, inspect, open_page, problems
from playwright.sync_api import expect
from proxy import start_proxy
from rig import ROOT, XADMIN, Contest

GATES = Path("gates").absolute()
# It fails while the gate `armed` is there, and loads only once the gate `open` is.
BOT = """import os, time
while not os.path.exists("{gates}/open"):
    time.sleep(0.02)

class Player:
    def take_turn(self, view, legal):
        if {is_fragile} and os.path.exists("{gates}/armed"):
            raise KeyError("fragile")
        return {bid}
"""


def click(page, name):
    page.get_by_role("button", name=name).click()


def sign_in(browser, url, view, token):
    page = open_page(browser, view)
    page.goto(url + "team.html")
    page.get_by_label("token").fill(token)
    click(page, "Sign in")
    return page


def upload(page, name, bid, is_fragile=False):
    source = BOT.format(gates=GATES, bid=bid, is_fragile=is_fragile)
    page.get_by_role("link", name="Your team").click()
    page.get_by_label("Name on the leaderboard").fill(name)
    file = {"name": "bot.py", "mimeType": "text/x-python", "buffer": source.encode()}
    page.get_by_label("File").set_input_files(file)
    click(page, "Upload")
    return expect(page.get_by_role("status"))


def opened(staff, team):
    """Returns a team's part of the staff's page."""
    part = staff.locator(".team", has=staff.locator("summary", has_text=team))
    part.locator("summary").click(position={"x": 5, "y": 10})
    return part


def now():
    return datetime.datetime.now(datetime.timezone.utc).isoformat()


GATES.mkdir()
(GATES / "open").touch()
shutil.copytree(ROOT / "tests/games/bids", "bids", ignore=shutil.ignore_patterns("game", "*.rs"))
contest = {"game": "./bids", "options": {"table_size": 2}, "limits": {"load_seconds": 120}}
Path("contest.json").write_text(json.dumps(contest))
roster = subprocess.check_output([XADMIN, "roster", "Owls", "Foxes", "--staff"], text=True)
Path("roster.csv").write_text(roster)
tokens = {row["team"]: row["token"] for row in csv.DictReader(io.StringIO(roster))}
flags = ["contest.json", "--roster", "roster.csv", "--allow-read", str(GATES)]
flags += ["--deadline", "2999-05-01T09:00[Australia/Melbourne]"]

with chromium() as browser:
    with Contest(*flags) as server:
        proxied = start_proxy(server.port)
        staff = sign_in(browser, proxied, "light", tokens["staff"])
        staff.get_by_label("New team").fill("Bats")
        click(staff, "Add the team")
        tokens["Bats"] = staff.locator("#token").inner_text()
        owls = sign_in(browser, server.url, "dark", tokens["Owls"])
        foxes = sign_in(browser, proxied, "light", tokens["Foxes"])
        bats = sign_in(browser, proxied, "phone", tokens["Bats"])

        upload(owls, "wise", "0", is_fragile=True).to_contain_text("passed its trial")
        server.finished()
        (GATES / "armed").touch()
        upload(foxes, "spare", "0").to_contain_text("passed its trial")
        server.finished()
        (GATES / "armed").unlink()
        foxes.locator(".withdraw summary").click()
        click(foxes, "Withdraw this player")
        expect(foxes.get_by_role("status")).to_contain_text("since withdrawn")
        owls.reload()
        expect(owls.locator(".own")).to_contain_text("KeyError: 'fragile'")
        inspect(owls, "term-fault")
        owls.get_by_role("link", name="Watch its games").click()
        inspect(owls, "term-games")
        owls.locator(".rival", has_text="spare").get_by_role("link", name="1: lost").click()
        click(owls, "Last step")
        expect(owls.locator(".outcome")).to_contain_text("spare (team Foxes)")
        owls.goto(server.url)

        upload(owls, "wise", "1 // 0").to_contain_text("The version that you had stays in")
        upload(owls, "wise", "1").to_contain_text("passed its trial")
        expect(owls.locator(".own")).to_have_count(1)
        upload(foxes, "RUDE", "1").to_contain_text("passed its trial")
        (GATES / "open").unlink()
        upload(foxes, "sly", "0")
        expect(foxes.locator("h1")).to_contain_text("Trying sly")
        foxes.goto("about:blank")

    (GATES / "open").touch()
    with Contest(*flags) as server:
        proxied = start_proxy(server.port)
        # A browser's cookies ignore the port, which is new.
        for page in staff, foxes, bats:
            page.goto(proxied + "team.html")
        while "passed" not in foxes.get_by_role("status").inner_text():
            expect(foxes.get_by_role("status")).not_to_contain_text("not entered")
            foxes.reload()
        expect(foxes.locator(".own")).to_have_count(2)

        expect(staff.locator("#not-entered")).to_have_text("Not entered: Bats.")
        staff.get_by_label("New deadline").fill(now())
        click(staff, "Move the deadline")
        part = opened(staff, "Bats")
        part.get_by_label("Extension until").fill("2999-05-03 09:00")
        click(part, "Give the extension")
        part = opened(staff, "Foxes").locator(".player", has_text="RUDE")
        part.get_by_label("Reason").fill("its name is offensive")
        inspect(staff, "term-staff")
        click(part, "Remove this player")

        foxes.reload()
        expect(foxes.locator(".removed")).to_contain_text("its name is offensive")
        expect(foxes.locator("#upload")).to_contain_text("Submissions closed")
        inspect(foxes, "term-removed")
        upload(bats, "late", "0").to_contain_text("passed its trial")
        expect(bats.locator("#upload")).to_contain_text("an extension until 2999-05-03 09:00")
        inspect(bats, "term-extension")
        assert not server.finished()["final"]

        part = opened(staff, "Bats")
        part.get_by_label("Extension until").fill(now())
        click(part, "Give the extension")
        expect(staff.locator("#contest .tag")).to_have_text("final")
        expect(staff.locator("#acts p")).to_have_count(5)
        with staff.expect_download() as download:
            staff.get_by_role("link", name="Download the export").click()
        export = zipfile.ZipFile(download.value.path())
        rows = csv.DictReader(io.StringIO(export.read("export/standings.csv").decode("utf-8-sig")))
        found = [(row["team"], row["player"], row["final"]) for row in rows]
        assert sorted(found) == [
            ("Bats", "late", "yes"),
            ("Foxes", "sly", "yes"),
            ("Owls", "wise", "yes"),
        ]
        assert b"return 1" in export.read("export/class/Owls/bot.py")
        staff.set_viewport_size({"width": 375, "height": 700})
        opened(staff, "Foxes")
        inspect(staff, "term-staff-phone")
assert not problems, problems
print("staff ran a term with an extension, a removal and a restart")
