"""A player that prints its reasons loses, and its author finds out why."""

import json
import shutil
import subprocess
from functools import cache
from pathlib import Path

import records
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect
from screen import PHONE, fits_every_screen

PLAYER = """import time

class Player:
    def take_turn(self, view, legal):
        height = len(view["columns"][legal[0]])
        time.sleep(0.2 if height == 2 else 0)
        print(f"<b>column {legal[0]} is {height} high</b>")
        return legal[0]
"""


def xadmin(*arguments):
    subprocess.run([records.XADMIN, *arguments], check=True, capture_output=True)


@cache
def pages():
    """The addresses of the player's own page of the observer, and of its feedback."""
    Path("reasons").mkdir()
    Path("reasons/ash.py").write_text(PLAYER)
    house = {"name": "medium", "strategy": "medium"}
    league = {"game": "connect-four", "limits": {"bank_seconds": 60}, "players": [house]}
    Path("house.json").write_text(json.dumps(league))
    part = {"name": "house", "gauntlet": "house.json", "marks": [[0.5, 2]]}
    Path("assignment.json").write_text(json.dumps({"parts": [part]}))
    xadmin("mark", "assignment.json", "reasons", "--seed", "1", "--out", "reasons-marks")
    xadmin("run", "house.json", "--class", "reasons", "--seed", "1", "--record", "reasons.jsonl")
    xadmin("view", "reasons.jsonl", "--player", "ash")
    files = ["reasons.html", "reasons-marks/feedback/ash.html"]
    return [Path(file).absolute().as_uri() for file in files]


def find_the_slow_move(game):
    """`game` is a page or a frame that shows a game."""
    game.locator(".timeline svg").first.wait_for()
    bars = game.locator(".timeline rect:not(.cursor)")
    heights = bars.evaluate_all("bars => bars.map((bar) => bar.height.baseVal.value)")
    bars.nth(heights.index(max(heights))).click()
    expect(game.locator(".timing .printed")).to_have_text("<b>column 0 is 2 high</b>")
    expect(game.locator(".timing")).to_contain_text("in its bank")
    expect(game.locator("main")).to_contain_text("Column 6")


def the_chart_leads_to_a_move_with_its_output_and_its_time(page):
    page.set_viewport_size(PHONE)
    page.goto(pages()[0])
    page.locator(".games a").first.click()
    find_the_slow_move(page)
    fits_every_screen(page, "reasons")


def feedback_has_the_same_for_a_lost_game(page):
    page.set_viewport_size(PHONE)
    page.goto(pages()[1])
    page.locator("[data-address]").first.click()
    find_the_slow_move(page.frame_locator("iframe").first)
    fits_every_screen(page, "feedback")


def both_pages_work_in_firefox(_):
    def step_to_some_output():
        body = firefox.find_element(By.TAG_NAME, "body")
        Wait(firefox, 60).until(lambda _: firefox.find_elements(By.CSS_SELECTOR, ".timeline svg"))
        for _ in range(4):
            body.send_keys(Keys.ARROW_RIGHT)
            if firefox.find_elements(By.CSS_SELECTOR, ".printed"):
                return firefox.find_element(By.CSS_SELECTOR, ".printed").text
        raise AssertionError("no move had its output")

    firefox = Marionette(
        bin=shutil.which("firefox-esr"), headless=True, port=0, gecko_log="firefox.log"
    )
    try:
        firefox.start_session()
        firefox.timeout.implicit = 1
        firefox.navigate(pages()[0])
        firefox.find_element(By.CSS_SELECTOR, ".games a").click()
        assert step_to_some_output().startswith("<b>column 0")
        firefox.navigate(pages()[1])
        firefox.find_element(By.CSS_SELECTOR, "[data-address]").click()
        firefox.switch_to_frame(firefox.find_element(By.TAG_NAME, "iframe"))
        assert step_to_some_output().startswith("<b>column 0")
    finally:
        firefox.cleanup()


CHECKS = [
    the_chart_leads_to_a_move_with_its_output_and_its_time,
    feedback_has_the_same_for_a_lost_game,
    both_pages_work_in_firefox,
]
