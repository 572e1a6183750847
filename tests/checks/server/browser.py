"""Chromium, and what must hold on every page. Set SCREENSHOTS to a folder to keep pictures."""

import contextlib
import os
import shutil

from playwright.sync_api import expect, sync_playwright

FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
FLAGS += ["--disable-component-update", "--disable-sync"]
VIEWS = {"light": ("light", 1200), "dark": ("dark", 1200), "phone": ("light", 375)}
problems = []
expect.set_options(timeout=60_000)


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


def open_page(browser, view):
    """Returns a new page, with its own cookies, whose errors go into `problems`."""

    def note(message):
        if message.type == "error" and "status of 4" not in message.text:
            problems.append(message)

    scheme, width = VIEWS[view]
    page = browser.new_page(color_scheme=scheme, viewport={"width": width, "height": 700})
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: problems.append(dialog) or dialog.dismiss())
    page.on("console", note)
    return page


def inspect(page, name, secret="SECRET"):
    """Fails if the page shows `secret` or any image, and notes a problem if it is too wide."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", full_page=True)
    assert secret not in page.content() and page.locator("img").count() == 0, name
    overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
    if page.evaluate(overflow):
        problems.append(f"{name} is wider than the screen")
