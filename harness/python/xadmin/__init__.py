"""What xadmin offers a Python strategy. `from xadmin import tsuro` gives Tsuro's rules."""

from __future__ import annotations

from typing import Any

# What this player was created with: "protocol", "game", "options" and "seed".
# It is filled in before the strategy's file runs.
setup: dict[str, Any] = {}
