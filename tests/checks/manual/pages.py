"""Splits a Markdown page into its prose and its fenced blocks."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
FENCE = re.compile(r"( *)(```+)([^`]*)")


@dataclass
class Block:
    line: int  # That of the opening fence, from 1.
    info: list[str]  # The words after that fence.
    lines: list[str]


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.name = str(self.path).replace(f"{ROOT}/", "", 1)
        self.prose: list[tuple[int, str]] = []
        self.blocks: list[Block] = []
        lines = enumerate(self.path.read_text(encoding="utf-8").splitlines(), 1)
        for number, line in lines:
            fence = FENCE.fullmatch(line)
            if not fence:
                self.prose.append((number, line))
                continue
            indent, ticks, info = fence.groups()
            block = Block(number, info.split(), [])
            for _, inside in lines:
                if inside.strip() == ticks:
                    break
                block.lines.append(inside[len(indent) :])
            else:
                raise SystemExit(f"FAILED: {self.name}:{number}: this block is never closed")
            self.blocks.append(block)
