"""Separates the terminal's replies from what the user types, and joins sequences that arrive in pieces."""

import re

REPLY = re.compile(rb"(\x1b\[\d+;\d+R)|\x1b\[\?[\d;]*[cS]|\x1b\[6;\d+;\d+t|\x1b(?:P[01]\$r|P>\||_G)[^\x1b]{0,99}\x1b\\")
"""Where the cursor is, which colour is set, or a reply about the terminal's abilities."""
UNFINISHED = re.compile(
    rb"\x1b(?:\[[0-?]*\$?|\[M[^\x1b]{0,2}|O|P[01>]?\$?|_|(?:P[01]\$r|P>\||_G)[^\x1b]{0,99}\x1b?)?\Z"
)
"""The beginning of a reply, of a report of the mouse, or of a key's sequence."""
MOUSE_REPORT = re.compile(rb"\x1b\[<\d+;\d+;\d+[Mm]")
LONGEST_KEY = 2
"""Bytes. Escape alone, or alt with a letter, is also how a sequence begins. Anything longer was not typed."""


class ReplyFilter:
    """A reply can come at any time: late, in pieces, or in the middle of a paste."""

    def __init__(self) -> None:
        self.held = b""
        """What may be the beginning of a sequence."""
        self.heard = b""
        """The latest replies, but for reports of the cursor."""
        self._given_up = b""
        """What was last held for too long. Its rest may still come."""

    def feed(self, data: bytes) -> tuple[bytes, int]:
        """The user's input, and how many reports of the cursor were among it."""
        data = self._rejoined(self.held + data)
        rest = REPLY.sub(b"", data)
        replies = list(REPLY.finditer(data))
        self.heard = (self.heard + b"".join(reply[0] for reply in replies if not reply[1]))[-2000:]
        tail = UNFINISHED.search(rest, max(0, len(rest) - 128))
        self.held = tail[0] if tail else b""
        return rest.removesuffix(self.held), sum(bool(reply[1]) for reply in replies)

    def _rejoined(self, data: bytes) -> bytes:
        """With the beginning that was given up, if this is plainly its rest."""
        joined, self._given_up = self._given_up + data, b""
        goes_on = joined.startswith(b"\x1b[<") and UNFINISHED.match(joined)
        return joined if goes_on or MOUSE_REPORT.match(joined) or REPLY.match(joined) else data

    def flush(self) -> bytes:
        """Nothing more has come, so what was held is a key after all, if it can be one."""
        held, self.held = self.held, b""
        self._given_up = held or self._given_up
        return held if len(held) <= LONGEST_KEY else b""
