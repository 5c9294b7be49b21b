"""Separates the terminal's replies from what the user types."""

import re

REPLY = re.compile(rb"(\x1b\[\d+;\d+R)|\x1b\[\?[\d;]*[cS]|\x1b\[6;\d+;\d+t|\x1b(?:P[01]\$r|P>\||_G)[^\x1b]{0,99}\x1b\\")
"""Where the cursor is, which colour is set, or a reply about the terminal's abilities."""
UNFINISHED = re.compile(rb"\x1b(?:\[\??[\d;]*|P[01>]?\$?|_|(?:P[01]\$r|P>\||_G)[^\x1b]{0,99}\x1b?)?\Z")


class ReplyFilter:
    """A reply can come at any time: late, in pieces, or in the middle of a paste."""

    def __init__(self) -> None:
        self.held = b""
        """What may be the beginning of a reply."""
        self.heard = b""
        """The latest replies, but for reports of the cursor."""

    def feed(self, data: bytes) -> tuple[bytes, int]:
        """The user's input, and how many reports of the cursor were among it."""
        data = self.held + data
        rest = REPLY.sub(b"", data)
        replies = list(REPLY.finditer(data))
        self.heard = (self.heard + b"".join(reply[0] for reply in replies if not reply[1]))[-2000:]
        tail = UNFINISHED.search(rest, max(0, len(rest) - 128))
        self.held = tail[0] if tail else b""
        return rest.removesuffix(self.held), sum(bool(reply[1]) for reply in replies)

    def flush(self) -> bytes:
        """Nothing more has come, so what was held is input after all."""
        held = self.held
        self.held = b""
        return held
