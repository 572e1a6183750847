"""An agent for Kaggle's games. The last function in the file is the one that plays."""

from __future__ import annotations

from typing import Any


def agent(observation: Any, configuration: Any) -> object:
    """Returns an action. This one suits ConnectX: it takes the first column that has room."""
    top_row = observation.get("board", [0])[: configuration.get("columns", 1)]
    return top_row.index(0)
