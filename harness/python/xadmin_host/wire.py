"""Lines of JSON on the two pipes, which are not the strategy's standard input and output."""

from __future__ import annotations

import json
import math
import numbers
import os
import reprlib
from collections.abc import Mapping
from typing import Any

# JSON readers refuse an integer past the greatest float, and no shorter text can hold one.
SURELY_IN_RANGE = 300
# This is deeper than the referee lets a move be, so no sound move is cut short.
MAX_DEPTH = 40

decode = json.JSONDecoder().raw_decode


class Wire:
    def __init__(self, calls: int, replies: int) -> None:
        self.calls = calls
        self.replies = replies
        self.unread = self.unsent = b""

    def close(self) -> None:
        os.close(self.calls)
        os.close(self.replies)

    def read(self) -> Any:
        while b"\n" not in self.unread:
            more = os.read(self.calls, 65536)
            if not more:
                os._exit(0)
            self.unread += more
        line, _, self.unread = self.unread.partition(b"\n")
        return decode(line.decode())[0]

    def read_bytes(self, count: int) -> bytes:
        """Reads exactly `count` bytes, past `unread`. That is safe only because the harness sends
        them after it has had a reply to its last line."""
        pieces = []
        while count:
            piece = os.read(self.calls, count)
            if not piece:
                os._exit(0)
            pieces.append(piece)
            count -= len(piece)
        return b"".join(pieces)

    def write(self, value: object) -> None:
        self.write_text(encode(value))

    def write_text(self, text: str) -> None:
        unsent, self.unsent = self.unsent + text.encode() + b"\n", b""
        while unsent:
            unsent = unsent[os.write(self.replies, unsent) :]

    def reply(self, text: str) -> None:
        """Calls that came together are answered together, which wakes the harness only once."""
        if b"\n" in self.unread:
            self.unsent += text.encode() + b"\n"
        else:
            self.write_text(text)


def encode(value: object) -> str:
    if type(value) is int and value.bit_length() < 64:
        return str(value)
    try:
        text = encode_strictly(value)
    except (ValueError, TypeError):
        return encode_strictly(plain(value))
    return text if len(text) < SURELY_IN_RANGE else encode_strictly(plain(value))


def plain(value: object, depth: int = 0) -> object:
    """`value` in JSON's types. What has no such form becomes a string for the referee to quote."""
    if value is None or isinstance(value, (str, bool)):
        return value
    if isinstance(value, numbers.Integral):
        bits = int(value).bit_length()
        return int(value) if bits < 1000 else f"<an integer of {bits} bits>"
    if isinstance(value, numbers.Real):
        return float(value) if math.isfinite(value) else f"<{float(value)}>"
    if depth < MAX_DEPTH:
        if isinstance(value, Mapping):
            return {str(key): plain(item, depth + 1) for key, item in value.items()}
        if isinstance(value, (list, tuple)):
            return [plain(item, depth + 1) for item in value]
        if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
            return plain(value.tolist(), depth + 1)
    # Other types may show their address, which differs from run to run.
    shown = f" {reprlib.repr(value)}" if isinstance(value, (set, bytes, numbers.Number)) else ""
    return f"<{type(value).__name__}{shown}>"


encode_strictly = json.JSONEncoder(allow_nan=False, default=plain, separators=(",", ":")).encode
