"""Separates the terminal's replies from what the user types."""

import re

REPLY = re.compile(rb"(\x1b\[\d+;\d+R)|\x1bP[01]\$r[^\x1b]{0,99}\x1b\\")
"""Where the cursor is, or which colour is set."""
UNFINISHED = re.compile(rb"\x1b(?:\[(?:\d+(?:;\d*)?)?|P(?:[01](?:\$(?:r[^\x1b]{0,99}\x1b?)?)?)?)?\Z")


class ReplyFilter:
    """A reply can come at any time: late, in pieces, or in the middle of a paste."""

    def __init__(self) -> None:
        self.held = b""
        """What may be the beginning of a reply."""

    def feed(self, data: bytes) -> tuple[bytes, int]:
        """The user's input, and how many reports of the cursor were among it."""
        data = self.held + data
        rest, reports = REPLY.sub(b"", data), sum(map(bool, REPLY.findall(data)))
        tail = UNFINISHED.search(rest, max(0, len(rest) - 128))
        self.held = tail[0] if tail else b""
        return rest.removesuffix(self.held), reports

    def flush(self) -> bytes:
        """Nothing more has come, so what was held is input after all."""
        held, self.held = self.held, b""
        return held
