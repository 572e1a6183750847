"""Compiles a file and its helpers once, for all the children that will run them."""

from __future__ import annotations

import contextlib
import marshal
import warnings
from importlib.machinery import SourceFileLoader
from importlib.util import source_hash
from types import CodeType
from typing import Any

# By the hash of its source, so that a file that has changed is compiled again.
helpers: dict[bytes, bytes] = {}
compile_source = SourceFileLoader.source_to_code


def pack(source: str, file: str, helper_files: list[str], survey: Any) -> bytes:
    """Compiles the file and its helpers into the bytes that `unpack` reads. `survey`, from
    `Finder.survey`, goes with them, since it too is the same for every child."""
    code = compile(source, file, "exec", dont_inherit=True)
    compiled = {}
    for helper in helper_files:
        # One with an error or a warning is left to be compiled, and reported, in every game.
        with contextlib.suppress(Exception), warnings.catch_warnings(record=True) as warned:
            with open(helper, "rb") as opened:
                text = opened.read()
            helper_code = compile(text, helper, "exec", dont_inherit=True)
            if not warned:
                compiled[source_hash(text)] = marshal.dumps(helper_code)
    return marshal.dumps((code, compiled, survey))


def unpack(packed: bytes, file: str) -> tuple[CodeType, Any]:
    """The file's code, and the survey. Its helpers' code is kept for when they are imported."""
    code, compiled, survey = marshal.loads(packed)
    if compiled:
        helpers.update(compiled)
        SourceFileLoader.source_to_code = recall  # type: ignore[method-assign, assignment]
    return moved(code, file), survey


def recall(loader: Any, text: bytes, file: str, *more: Any, **options: Any) -> CodeType:
    known = helpers.get(source_hash(text)) if isinstance(text, bytes) else None
    if known is None:
        return compile_source(loader, text, file, *more, **options)
    return moved(marshal.loads(known), file)


def moved(code: CodeType, file: str) -> CodeType:
    """The code as if it had been compiled from `file`. Each game has its own copy of a folder."""
    if code.co_filename == file:
        return code
    inner = (
        moved(constant, file) if isinstance(constant, CodeType) else constant
        for constant in code.co_consts
    )
    return code.replace(co_filename=file, co_consts=tuple(inner))
