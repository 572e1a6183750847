from pathlib import Path


def level() -> int:
    return int(Path("level.txt").read_text())
