"""What the checks share: addresses, screen sizes and screenshots."""

import sys
from pathlib import Path
from urllib.parse import urlencode

DESKTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}
SMALL_PHONE, TABLET = {"width": 360, "height": 740}, {"width": 1024, "height": 768}

# A grid of many players must scroll, and so may a drawing made of text.
CUT_OFF = """() => [...document.querySelectorAll(".name, td, .scroll:not(pre, :has(.versus))")]
    .filter((it) => it.scrollWidth > it.clientWidth + 1)
    .map((it) => it.outerHTML.slice(0, 200))"""


def fragment(**fields):
    return "#" + urlencode(fields)


def fits_every_screen(page, name):
    """Nothing of what is on show is cut off. Keeps screenshots in both themes."""
    for size in SMALL_PHONE, PHONE, TABLET, DESKTOP:
        page.set_viewport_size(size)
        for scheme in ("light", "dark") if size in (PHONE, DESKTOP) else ():
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=Path(sys.argv[1], f"{name}-{size['width']}-{scheme}.png"))
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], name
        assert page.evaluate(CUT_OFF) == [], (name, size, page.evaluate(CUT_OFF))
