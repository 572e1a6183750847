"""links.py [PAGE...]: every relative link, in these pages or in all, has its file and heading."""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pages import ROOT, Page


def all_pages() -> list[Path]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.md"]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return [ROOT / name for name in names if (ROOT / name).is_file()]


def links(page: Page) -> list[tuple[int, str]]:
    return [
        (number, target)
        for number, line in page.prose
        for target in re.findall(r"\]\(([^)\s]+)", re.sub(r"`[^`]*`", "", line))
        if not urlsplit(target).scheme
    ]


def anchors(page: Page) -> set[str]:
    """Names the headings as GitHub does, which numbers any that repeat."""
    found: set[str] = set()
    for _, line in page.prose:
        heading = re.fullmatch(r"#+ +(.*?) *", line)
        if heading:
            words = re.sub(r"\]\([^)]*\)", "", heading[1]).lower()
            anchor = first = re.sub(r"[^\w\- ]", "", words).replace(" ", "-")
            repeats = 0
            while anchor in found:
                repeats += 1
                anchor = f"{first}-{repeats}"
            found.add(anchor)
    return found


def problem(page: Page, target: str) -> str | None:
    name, _, anchor = unquote(target).partition("#")
    path = page.path.parent / name if name else page.path
    if not path.exists():
        return "there is no such file"
    if anchor and path.suffix == ".md" and anchor not in anchors(Page(path)):
        return "there is no such heading"
    return None


def main() -> int:
    pages = [Page(path) for path in [Path(it) for it in sys.argv[1:]] or all_pages()]
    count = broken = 0
    for page in pages:
        for number, target in links(page):
            count += 1
            why = problem(page, target)
            if why:
                broken += 1
                print(f"FAILED: {page.name}:{number}: {target}: {why}")
    print(f"manual: {count - broken} of {count} links in {len(pages)} pages lead somewhere")
    return int(broken > 0)


if __name__ == "__main__":
    sys.exit(main())
