"""Makes forks cheap. With SciPy loaded, a fork and its page faults cost more than a game does."""

from __future__ import annotations

import contextlib
import gc
import sys

from xadmin_host import confine

MADV_COLLAPSE = 25
HUGE_PAGE = 2 << 20


def prepare() -> None:
    """Call when everything is imported."""
    # A child's collections would write to, and so copy, every page that it could have shared.
    gc.collect()
    gc.freeze()
    if confine.HAS_CTYPES and "numpy" in sys.modules:
        with contextlib.suppress(OSError):
            use_huge_pages()


def use_huge_pages() -> None:
    """A fork then copies one page-table entry for 512. Linux before 6.1 just refuses."""
    with open("/proc/self/maps", "rb") as maps:
        mappings = [line.split() for line in maps]
    for addresses, permissions, _, _, _, *name in mappings:
        if permissions == b"rw-p" and name in ([], [b"[heap]"]):
            start, end = (int(address, 16) for address in addresses.split(b"-"))
            for page in range(start + -start % HUGE_PAGE, end - HUGE_PAGE + 1, HUGE_PAGE):
                confine.libc.madvise(page, HUGE_PAGE, MADV_COLLAPSE)
