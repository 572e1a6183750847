"""From a name, such as `classic/go_v6(board_size=9)`, to a function that makes the environment."""

from __future__ import annotations

import ast
import difflib
import functools
import importlib
import importlib.util
import re
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, Callable

import pettingzoo
from xadmin import Illegal

Maker = Callable[..., Any]
FACTORIES = ("parallel_env", "env", "raw_env")
# Configurations are JSON, and OpenSpiel's names also spell these in lower case.
JSON_WORDS = {"true": True, "false": False, "null": None}


def find(argument: str, local: str | None) -> functools.partial[Any]:
    name, bracket, rest = argument.partition("(")
    name = name.strip()
    if not name:
        raise Illegal("name an environment after a colon, as in pettingzoo:classic/tictactoe_v3")
    keywords = read_keywords(bracket + rest) if bracket else {}
    return functools.partial(
        registered(name) if "/" in name else in_module(name, local), **keywords
    )


def read_keywords(text: str) -> dict[str, Any]:
    try:
        call = ast.parse("make" + text, mode="eval").body
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and not call.args:
            return {str(keyword.arg): literal(keyword.value) for keyword in call.keywords}
    except (SyntaxError, ValueError, TypeError, KeyError):
        pass
    raise Illegal(f"cannot read {text}; write arguments as in (size=9, mode='fast')")


def literal(node: ast.expr) -> Any:
    return JSON_WORDS[node.id] if isinstance(node, ast.Name) else ast.literal_eval(node)


def registered(name: str) -> Maker:
    if not hasattr(pettingzoo, "make"):
        raise Illegal("this PettingZoo has no registry; run `pip install --upgrade pettingzoo`")
    errors = importlib.import_module("pettingzoo.env_registry.exceptions")
    for kind in ("parallel", "aec"):
        try:
            spec = pettingzoo.spec(kind, name)
        except errors.PettingZooRegistryError:
            continue
        return functools.partial(make_registered, spec)
    known = [re.sub(r"-(v\d+)$", r"_\1", known) for known in pettingzoo.aec_registry]
    close = " or ".join(difflib.get_close_matches(name, known, n=1))
    hint = f"did you mean {close}?" if close else "pettingzoo.pprint_registry() lists them"
    raise Illegal(f'PettingZoo has no environment called "{name}"; {hint}')


def make_registered(spec: Any, **keywords: Any) -> Any:
    try:
        return spec.make(**keywords)
    except ImportError as error:
        raise Illegal(
            f"{spec.name} needs more ({error}); run `pip install 'pettingzoo[{spec.namespace}]'`"
        ) from None


def in_module(name: str, local: str | None) -> Maker:
    """The maker in `module`, or the one that `module:maker` names."""
    path, _, attribute = name.partition(":")
    module = import_module(path, local)
    for candidate in [attribute] if attribute else FACTORIES:
        maker: Maker | None = getattr(module, candidate, None)
        if callable(maker):
            return maker
    if attribute:
        raise Illegal(f"{path} has no function or class called {attribute}")
    classes = [
        value
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, (pettingzoo.AECEnv, pettingzoo.ParallelEnv))
        and not value.__module__.startswith("pettingzoo.utils")
    ]
    if len(classes) != 1:
        raise Illegal(
            f"{path} has no parallel_env, env or raw_env, and {len(classes)} environment classes; "
            f"name the function or class that makes it, as in {path}:MyEnv"
        )
    return classes[0]


def import_module(path: str, local: str | None) -> ModuleType:
    if not all(part.isidentifier() for part in path.split(".")):
        raise Illegal(f'"{path}" is not a name like classic/tictactoe_v3 or my_course.envs.tag')
    try:
        if local:
            import_local(path.partition(".")[0], Path(local))
        return importlib.import_module(path)
    except ImportError as error:
        if isinstance(error, ModuleNotFoundError) and f"{path}.".startswith(f"{error.name}."):
            raise Illegal(
                f'there is no module "{error.name}" beside the configuration or installed; '
                "PettingZoo's own environments are named as in classic/tictactoe_v3"
            ) from None
        raise Illegal(f"{path} cannot be imported by this Python (--python): {error}") from None


def import_local(name: str, path: Path) -> None:
    """Imports a file or folder by its path, as the sandbox forbids listing the folder above."""
    source = path / "__init__.py" if path.is_dir() else path
    spec = importlib.util.spec_from_file_location(name, source) if source.exists() else None
    if spec is None:
        # As in Python itself, a folder without __init__.py gives way to an installed module.
        if importlib.util.find_spec(name):
            return
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(path)]
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    if spec.loader:
        spec.loader.exec_module(module)
