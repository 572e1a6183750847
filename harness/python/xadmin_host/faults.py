"""Tells the harness why a strategy or a game failed, in its own lines."""

from __future__ import annotations

import importlib
import linecache
import os
import sys
import traceback
from errno import EACCES, ENOENT
from typing import Any

from xadmin import NotJson, Unfit
from xadmin._creation import BROKEN_ADAPTER
from xadmin._imports import INIT_FILE, can_open, names_in

HOST_FOLDER = os.path.dirname(__file__)
# How the names of files begin whose lines would tell an author nothing.
HIDDEN_FILES = (
    HOST_FOLDER,
    os.path.dirname(HOST_FOLDER) + "/xadmin/_",
    "<frozen",
    importlib.__file__,
)
# What a traceback calls the adapter, whose file a player cannot read.
ADAPTER_FILE = "the game's adapter.py"
SHOWN_FRAMES = 8
SHOWN_MODULES = 20

WRITING = "In the sandbox a strategy writes only in its working directory."
READING = (
    "The sandbox hides that from it."
    " --allow-read PATH opens any file or folder but an answer or a rival."
)
ALONE = "A submitted player is one file, alone, and can import only what is installed."
SCRATCH = (
    "The working directory is an empty scratch folder."
    " For a file beside the strategy, use pathlib.Path(__file__).with_name(NAME)."
)
OTHER_RULES = (
    "The sandbox allows a player no network, and no change to other files than its own."
    " --no-sandbox lifts this."
)
NO_TERMINAL = "A player has a terminal for breakpoint() only under `xadmin replay --debug`."
# Libraries for the network wrap these in errors of their own.
REFUSALS = ("Operation not permitted", "name resolution")


def kind_of(error: BaseException) -> str:
    if isinstance(error, NotJson):
        return "malformed"
    return "crash" if isinstance(error, SystemExit) else "exception"


def describe(
    error: BaseException,
    task: dict[str, Any],
    source: str,
    sandbox: dict[str, Any] | None,
    suspect: int | None,
) -> Any:
    """The reason for `error`, and the line of the file at which it arose, or else `suspect`."""
    name = task["name"]
    file = task["path"] or name
    if isinstance(error, Unfit):
        return {"reason": str(error), "line": suspect}
    remember_lines(file, source)
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith(HIDDEN_FILES)
    ]
    top = task["folder"] or os.path.dirname(task["path"])
    own = [frame for frame in frames if frame.filename == file or is_under(frame.filename, top)]
    if own and task["adapter"] is not None:
        frames = frames[frames.index(own[0]) :]
    lines = [frame.lineno for frame in frames if frame.filename == file]
    if isinstance(error, SyntaxError) and error.filename == file:
        lines.append(error.lineno)
        error.text = error.text or linecache.getline(file, error.lineno or 0)
    line = lines[-1] if lines else suspect

    where = f" ({name}, line {line})" if line else ""
    if own and (not lines or name == INIT_FILE):
        where = f" ({os.path.relpath(own[-1].filename, top)}, line {own[-1].lineno})"
    parts = [f"{headline(error)}{where}\n"]
    is_in_adapter = any(
        frame.filename == ADAPTER_FILE and frame.name == "<module>" for frame in frames
    )
    if is_in_adapter or (isinstance(error, SyntaxError) and error.filename == ADAPTER_FILE):
        parts.insert(0, BROKEN_ADAPTER)
    if frames:
        parts.append("Traceback (most recent call last):\n")
        parts += traceback.format_list(frames[-SHOWN_FRAMES:])
    if isinstance(error, SyntaxError):
        parts += traceback.format_exception_only(type(error), error)[:-1]
    parts.append(advice(error, task["path"], top, sandbox))
    reason = "".join(parts).rstrip()
    if task["path"] and not task["folder"]:
        reason = reason.replace(f'File "{os.path.dirname(file)}/', 'File "')
    return {"reason": reason, "line": line}


def remember_lines(file: str, source: str) -> None:
    """Lets a traceback or pdb quote a source that has no file."""
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)


def is_under(file: str, folder: str) -> bool:
    return bool(folder) and file.startswith(f"{folder}/")


def headline(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"it called sys.exit, with status {error.code or 0!r}"[:500]
    try:
        message = error.msg if isinstance(error, SyntaxError) else str(error)
    except Exception:
        message = ""
    return f"{type(error).__name__}: {message[:500]}" if message else type(error).__name__


def advice(error: BaseException, path: str, top: str, sandbox: dict[str, Any] | None) -> str:
    """Returns a hint on how to mend the error, or "". A strategy with no `path` came over the
    network, so its author is not told of flags that they cannot set."""
    if isinstance(error, ModuleNotFoundError):
        return advice_on_module(error.name or "", top) if path else ALONE
    if type(error).__module__ == "bdb":
        return NO_TERMINAL
    if not sandbox:
        return ""
    if isinstance(error, OSError) and isinstance(error.filename, str):
        file = error.filename
        if error.errno == EACCES and not os.path.realpath(file).startswith(sandbox["folder"]):
            is_hidden = os.path.exists(file) and not can_open(file)
            return (READING if path else ALONE) if is_hidden else WRITING
        if error.errno == ENOENT and not os.path.isabs(file):
            if not path:
                return ALONE
            return SCRATCH if os.path.exists(os.path.join(os.path.dirname(path), file)) else ""
    return OTHER_RULES if any(words in headline(error) for words in REFUSALS) else ""


def advice_on_module(name: str, top: str) -> str:
    """Says what the hand-in at `top` has, since the module may well be one of its own."""
    package, _, part = name.rpartition(".")
    if package:
        places = getattr(sys.modules.get(package), "__path__", [])
        parts = sorted({found for place in places for found in modules_in(place)})
        there = f"; it has {', '.join(parts[:SHOWN_MODULES])}" if parts else ""
        return f"The package {package} has no module {part!r}{there}."
    for folder, subfolders, files in os.walk(top):
        if folder != top and (name in subfolders or f"{name}.py" in files):
            place = os.path.relpath(folder, top)
            return f"Its own {name} is in {place}/, where `import {name}` does not look."
        subfolders.sort()
    own = modules_in(top)[:SHOWN_MODULES]
    there = f"Its own modules are {', '.join(own)}. " if len(own) > 1 else ""
    return (
        f"{there}The interpreter {sys.executable} has no package {name!r}. "
        "Whoever runs xadmin can install it there, or choose another with --python."
    )


def modules_in(folder: str) -> list[str]:
    """The Python files in a folder, and the folders there that hold some."""

    def is_module(name: str) -> bool:
        stem = os.path.join(folder, name)
        inside = (f"{stem}/{inner}.py" for inner in names_in(stem))
        return name != "__init__" and any(map(can_open, [f"{stem}.py", *inside]))

    return sorted(filter(is_module, set(names_in(folder))))
