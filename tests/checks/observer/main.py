"""Uses the observer as a person would. Arguments: a folder for screenshots, then any check names."""

import shutil
import sys

import games
import live
import reasons
import students
import tournaments
from playwright.sync_api import expect, sync_playwright
from screen import DESKTOP

import plugins

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PATIENCE_MS = 90_000
CHECKS = games.CHECKS + plugins.CHECKS + tournaments.CHECKS + students.CHECKS + live.CHECKS
CHECKS += reasons.CHECKS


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
    assert all(
        url.startswith(("file:", "data:", "blob:", "http://127.0.0.1:")) for url in fetched
    ), fetched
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
