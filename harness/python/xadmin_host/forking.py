"""Makes forks cheap. With SciPy loaded, a fork and its page faults cost more than a game does."""

from __future__ import annotations

import contextlib
import gc
import mmap
import os
import sys
from typing import NamedTuple

from xadmin_host import confine
from xadmin_host.imports import Seeder
from xadmin_host.wire import decode, encode

MADV_COLLAPSE = 25
HUGE_PAGE = 2 << 20
# Python rewrites a function's bytecode over its first calls, which would copy its pages.
REHEARSALS = 10
# The size classes of Python's allocator.
SMALLEST_BYTES, LARGEST_SMALL_OBJECT, ALIGNMENT = 48, 512, 16
# So many bytes of neighbours in a row show that a size class has no gaps left.
UNBROKEN_BYTES = 2048
MAX_PLUGS = 100_000
# About what SciPy's small objects take.
RESERVED_BYTES = 24 << 20
# Less than an arena of Python's allocator, in any version.
ANCHOR_SPACING = 200 << 10

plugs: list[bytes] = []

if confine.HAS_CTYPES:
    import ctypes

    libc = ctypes.PyDLL(None, use_errno=True)
    libc.madvise.argtypes = [ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int]
    libc.mprotect.argtypes = libc.madvise.argtypes
    c_fork = libc.fork


class Mapping(NamedTuple):
    start: int
    end: int
    permissions: bytes
    name: bytes


def fork() -> int:
    """0 in the child; in the parent, the child's number or minus an errno."""
    if confine.HAS_CTYPES:
        # os.fork also tidies up after other threads, which a launcher does not have.
        child: int = c_fork()
        return child if child >= 0 else -ctypes.get_errno()
    try:
        return os.fork()
    except OSError as error:
        return -(error.errno or 1)


def reserve_heap() -> None:
    """Call before importing SciPy. The allocator's arenas would else lie singly between its
    libraries, each too small for a huge page. One object in each keeps it from being given back."""
    filling = [b""] * (RESERVED_BYTES // LARGEST_SMALL_OBJECT)
    for at in range(len(filling)):  # A list that grew would leave gaps between the arenas.
        filling[at] = bytes(LARGEST_SMALL_OBJECT - sys.getsizeof(b""))
    plugs.extend(filling[:: ANCHOR_SPACING // LARGEST_SMALL_OBJECT])


def prepare() -> None:
    """Call once, when everything is imported."""
    for _ in range(REHEARSALS):
        with contextlib.suppress(Exception):
            rehearse()
    # Collecting would write to, and so copy, every page that children could have shared.
    gc.collect()
    gc.freeze()
    if confine.HAS_CTYPES and "numpy" in sys.modules:
        with contextlib.suppress(OSError):
            join_mappings()
            use_huge_pages()
        plug_holes()


def rehearse() -> None:
    """Does what most children would otherwise each do for the first time."""
    Seeder().reseed(0)
    values = decode(encode([1.0, 2.0, 4.0]))[0]
    if numpy := sys.modules.get("numpy"):
        encode([numpy.array(values).sum(), numpy.mean(values), *numpy.random.uniform(0, 1, 2)])
    if stats := sys.modules.get("scipy.stats"):
        stats.pearsonr(values, range(3))


def plug_holes() -> None:
    """Fills the gaps that importing left in the heap. A child's new objects would land in them,
    and each would cost the copy of a page; now they lie side by side."""
    for size in range(SMALLEST_BYTES, LARGEST_SMALL_OBJECT + 1, ALIGNMENT):
        run, previous = 0, 0
        while run * size < UNBROKEN_BYTES and len(plugs) < MAX_PLUGS:
            plugs.append(bytes(size - sys.getsizeof(b"")))
            run = run + 1 if id(plugs[-1]) - previous == size else 0
            previous = id(plugs[-1])


def mappings() -> list[Mapping]:
    with open("/proc/self/maps", "rb") as maps:
        lines = [line.split() for line in maps]
    found = []
    for addresses, permissions, _, _, _, *name in lines:
        start, end = (int(address, 16) for address in addresses.split(b"-"))
        found.append(Mapping(start, end, permissions, b" ".join(name)))
    return found


def join_mappings() -> None:
    """A fork pays for each mapping, and a library has five. Given a neighbour's permissions, its
    read-only parts merge into it. They guard nothing in a process that runs a stranger's code."""
    found = mappings()
    for one, following in zip(found, found[1:]):
        if one.permissions == b"r--p" and b".so" in one.name:
            is_data = (following.name, following.permissions) == (one.name, b"rw-p")
            more = mmap.PROT_WRITE if is_data else mmap.PROT_EXEC
            libc.mprotect(one.start, one.end - one.start, mmap.PROT_READ | more)


def use_huge_pages() -> None:
    """A fork then copies one page-table entry for 512. Linux before 6.1 just refuses."""
    for start, end, permissions, name in mappings():
        if permissions == b"rw-p" and name in (b"", b"[heap]"):
            for page in range(start + -start % HUGE_PAGE, end - HUGE_PAGE + 1, HUGE_PAGE):
                libc.madvise(page, HUGE_PAGE, MADV_COLLAPSE)
