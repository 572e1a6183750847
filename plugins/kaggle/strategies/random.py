"""Plays the library's own random agent, or else any of a game's numbered actions."""

from __future__ import annotations

import random
from typing import Any

import kaggle_environments
import xadmin

NAME = xadmin.setup["game"].partition(":")[2]
AGENTS = kaggle_environments.environments[NAME].get("agents") or {}


def agent(observation: Any, configuration: Any) -> object:
    own = AGENTS.get("random")
    if own is None:
        return random.randrange(configuration.get("signs", 1))
    return own(*[observation, configuration][: own.__code__.co_argcount])
