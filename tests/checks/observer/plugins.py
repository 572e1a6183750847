"""Games that the page has never heard of."""

import json
import re
import shutil
from pathlib import Path

import records
from playwright.sync_api import expect
from records import Played, entrants
from screen import fits_every_screen, fragment

RUN = "top.hacked = 1; console.log(1)"
MARKUP = f"</script><b>x</b><img src=x onerror='{RUN}'>"
DRAWINGS = [
    f"""\n <svg viewBox="0 0 40 20" onload="{RUN}"><script>{RUN}</script>
    <a xlink:href="javascript:{RUN}"><rect width="40" height="20" fill="teal" onclick="{RUN}"/></a>
    <foreignObject width="40" height="9"><img xmlns="http://www.w3.org/1999/xhtml" src="x"
    onerror="{RUN}"/></foreignObject><text y="15" font-size="4">é # %</text></svg>""",
    '<svg xmlns="http://www.w3.org/2000/svg" width="10" height="20"><circle r="9"/></svg>',
    f"<svg>{MARKUP}",
    MARKUP,
]
GAME = """
class Game:
    name = {name!r}
    seats = {seats}
    knockout = {{"ranks": 1, "opening": ("hello", []), "closing": "goodbye"}}

    def __init__(self, seats, options, rng):
        self.count, self.played = seats, 0

    def to_move(self):
        return [self.played % self.count] if self.played < {moves} else []

    def view(self, seat):
        return {{"markup": {markup!r}, "large": 2**53 + 1}}

    def legal(self, seat):
        return [{markup!r}]

    def play(self, seat, move):
        self.played += 1

    def scores(self):
        return [1.5 - seat for seat in range(self.count)]
"""
DRAW = f"""
    def draw(self):
        return {DRAWINGS!r}[self.played % 4]
"""
NAME = "<b>a. game</b>"


def play(folder, players, seats=2, moves=4, draw=DRAW, **config):
    Path(folder).mkdir()
    source = GAME.format(name=NAME, seats=seats, moves=moves, markup=MARKUP)
    Path(folder, "game.py").write_text(source + draw)
    return Played(folder, {"game": f"./{folder}", "players": players, **config})


def nothing_that_a_game_gives_can_run(page):
    page.goto(play("hostile", entrants(records.HOSTILE[:2], ["random"]), format="single").url)
    image = page.locator(".picture img")
    expect(image).to_have_attribute("src", re.compile("foreignObject"))
    image.click()
    assert image.bounding_box()["width"] > 500
    expect(page.locator(".seen pre")).to_be_hidden()
    page.locator(".seen summary").click()
    expect(page.locator(".seen pre")).to_contain_text(f'"large": {2**53 + 1}')
    fits_every_screen(page, "plugin-svg")

    # The first picture is still there at the moment of the step.
    step = "() => (view.go(1), document.querySelector('.picture img').src)"
    assert "foreignObject" in page.evaluate(step)
    expect(image).to_have_attribute("src", re.compile("circle"))
    assert 300 < image.bounding_box()["height"] < 768
    page.keyboard.press("ArrowRight")
    expect(page.locator(".picture")).to_contain_text("not valid SVG")
    expect(page.locator(".picture pre")).to_have_text(DRAWINGS[2])
    page.keyboard.press("ArrowRight")
    expect(page.locator(".picture")).to_have_text(MARKUP)
    expect(page.locator(".seen pre")).to_contain_text(MARKUP)
    expect(page.locator(".seen pre")).to_be_visible()

    page.keyboard.press("End")
    expect(page.locator(".outcome .score")).to_have_text(["1.5", "0.5"])
    expect(page.locator(".seen")).to_have_count(0)
    expect(page.locator(".moves code")).to_have_text([json.dumps(MARKUP)] * 4)
    page.locator(".moves button").nth(1).click()
    expect(page.locator("output")).to_contain_text("2 / 5")
    expect(page.locator(".seen")).to_have_count(1)
    expect(page.locator("#crumbs a")).to_have_text(f"{NAME} game")
    expect(page.locator("b, main script, foreignObject, img:not(.picture > img)")).to_have_count(0)
    assert page.evaluate("window.hacked") is None


def a_long_game_of_many_seats_shows_views_or_else_moves(page):
    players = entrants([f"p{seat}" for seat in range(12)], ["random"])
    played = play("crowd", players, seats=12, moves=300, draw="", format="single")
    page.goto(played.url)
    expect(page.locator(".seat .token text")).to_have_text([str(it) for it in range(1, 13)])
    expect(page.locator(".seat .token path[d]")).to_have_count(12)
    expect(page.locator(".seen pre")).to_be_visible()
    fits_every_screen(page, "plugin-view")
    page.keyboard.press("End")
    page.get_by_role("button", name="100 earlier moves").click()
    expect(page.locator(".moves code")).to_have_count(100)

    shutil.rmtree("crowd")
    page.goto(records.view("crowd", output="undrawn") + fragment(game=1, turn="end"))
    expect(page.get_by_text("The positions cannot be shown")).to_be_visible()
    expect(page.locator(".moves code")).to_have_count(200)
    expect(page.locator(".outcome .score")).to_have_count(12)


def a_knockout_has_byes_and_faults_before_any_game(page):
    Path("rude.py").write_text("class Player:\n    def hello(self):\n        raise ValueError\n")
    players = entrants("abcde", ["random"]) + entrants("f", ["rude.py"])
    page.goto(play("cup", players, draw="").url)
    expect(page.locator(".byes .name")).to_have_text(["e", "c"])
    statuses = ["1st place", "out in round 1", "2nd place", "out in round 1", "out in round 2"]
    expect(page.locator(".players td[data-label=Status]")).to_have_text([*statuses, "✕ ejected"])
    expect(page.locator(".cheater")).to_contain_text("before the first game")
    fits_every_screen(page, "plugin-knockout")


def a_league_says_what_its_ranks_go_by(page):
    for figure in "points", "score":
        played = play(figure, entrants("abc", ["random"]), format="league", rank_by=figure)
        page.goto(played.url)
        expect(page.get_by_text(f"Ranks go by {figure}.")).to_be_visible()
        shown = [f"{it[figure]:.3f}" for it in played.result["standings"]]
        expect(page.locator(".standings strong")).to_have_text(shown)
        expect(page.locator(".standings td[data-label^=Points]")).to_have_text(["1.000"] * 3)
        expect(page.locator(".games .score").first).to_have_text("1.5")


def standings_with_points_and_a_long_name_fit(page):
    names = ["a_name_with_nowhere_to_break_it_" * 2, *"bcdefghijkl"]
    played = play("wide", entrants(names, ["random"]), format="league", max_games=30)
    page.goto(played.url)
    expect(page.locator(".standings td[data-label^=Points]")).to_have_count(len(names))
    fits_every_screen(page, "plugin-league")


CHECKS = [
    nothing_that_a_game_gives_can_run,
    a_long_game_of_many_seats_shows_views_or_else_moves,
    a_knockout_has_byes_and_faults_before_any_game,
    a_league_says_what_its_ranks_go_by,
    standings_with_points_and_a_long_name_fit,
]
