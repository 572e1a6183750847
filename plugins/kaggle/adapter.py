"""Calls an agent as Kaggle does: the last callable of its file, with as much as it takes."""

from __future__ import annotations

from types import ModuleType
from typing import Any

import xadmin


class Struct(dict):  # type: ignore[type-arg]
    """A dictionary whose keys are attributes too."""

    def __init__(self, **entries: object) -> None:
        super().__init__(entries)
        self.__dict__.update(entries)

    def __setattr__(self, name: str, value: object) -> None:
        self.__dict__[name] = self[name] = value


def structured(value: Any) -> Any:
    """Returns JSON with a `Struct` for each of its dictionaries."""
    if isinstance(value, list):
        return [structured(item) for item in value]
    if isinstance(value, dict):
        return Struct(**{key: structured(item) for key, item in value.items()})
    return value


class Player:
    def __init__(self, module: ModuleType) -> None:
        callables = [value for value in vars(module).values() if callable(value)]
        if not callables:
            raise xadmin.Unfit("it defines no function; Kaggle's agent is the last one in the file")
        self.agent = callables[-1]

    def take_turn(self, view: dict[str, Any], legal: object) -> object:
        observation = structured(view["observation"])
        configuration = structured(view["configuration"])
        configuration.actTimeout = xadmin.setup["limits"]["call_seconds"]
        observation.remainingOverageTime = max(0, xadmin.time_left() - configuration.actTimeout)
        code = getattr(self.agent, "__code__", None)
        arguments = [observation, configuration]
        return self.agent(*arguments[: code.co_argcount if code else 2])
