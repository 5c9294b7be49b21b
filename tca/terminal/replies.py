"""Separates the terminal's replies from what the user types, and joins sequences that arrive in pieces."""

import re

REPLY = re.compile(
    rb"""
      (?P<cursor> \x1b\[ \d+;\d+ R )                           # Where the cursor is.
    | \x1b\[\? [\d;]* [cS]                                     # The terminal's attributes, or its limits for sixel.
    | \x1b\[6; \d+;\d+ t                                       # The pixels of a character.
    | \x1b (?: P[01]\$r | P>\| | _G ) [^\x1b]{0,99} \x1b\\     # The colour that is set, its name, or kitty's answer.
    """,
    re.VERBOSE,
)
UNFINISHED_SEQUENCE = re.compile(
    rb"""
    \x1b (?:
          \[ [0-?]* \$?                                        # A control sequence that lacks its final letter.
        | \[M [^\x1b]{0,2}                                     # An old report of the mouse, which has three bytes.
        | O                                                    # The beginning of a function key.
        | P [01>]? \$? | _                                     # Part of the opening of a reply that is a string.
        | (?: P[01]\$r | P>\| | _G ) [^\x1b]{0,99} \x1b?       # Such a reply, without all of its terminator.
    )? \Z
    """,
    re.VERBOSE,
)
"""The beginning of a reply, of a report of the mouse, or of a key's sequence, at the very end of some input."""
MOUSE_REPORT_START = b"\x1b[<"
MOUSE_REPORT = re.compile(rb"\x1b\[<\d+;\d+;\d+[Mm]")
MAX_KEY_BYTES = 2
"""Escape alone, or alt with a letter, is also how a sequence begins. A beginning that is longer was not typed."""
MAX_UNFINISHED_BYTES = 128
"""How far from the end of the input to look for an unfinished sequence."""
MAX_HEARD_BYTES = 2000
"""How much of the latest replies is kept."""


class ReplyFilter:
    """Takes the terminal's replies out of its input. They can come at any time: late, in pieces, or within a paste."""

    def __init__(self) -> None:
        self.held = b""
        """The end of the input so far, which is held back because it may be the beginning of a sequence."""
        self.heard = b""
        """The latest replies, apart from reports of the cursor."""
        self._abandoned = b""
        """The bytes that were last held for too long. The rest of their sequence may still come."""

    def feed(self, data: bytes) -> tuple[bytes, int]:
        """Take some more input, and return what the user typed and how many reports of the cursor were among it."""
        data = self._rejoin_abandoned(self.held + data)
        cursor_reports = 0
        for reply in REPLY.finditer(data):
            if reply["cursor"]:
                cursor_reports += 1
            else:
                self.heard = (self.heard + reply[0])[-MAX_HEARD_BYTES:]
        typed = REPLY.sub(b"", data)
        unfinished = UNFINISHED_SEQUENCE.search(typed, max(0, len(typed) - MAX_UNFINISHED_BYTES))
        self.held = unfinished[0] if unfinished else b""
        return typed.removesuffix(self.held), cursor_reports

    def _rejoin_abandoned(self, data: bytes) -> bytes:
        """Put the abandoned beginning of a sequence back before some input, if that input is plainly its rest."""
        joined = self._abandoned + data
        self._abandoned = b""
        is_unfinished_mouse_report = joined.startswith(MOUSE_REPORT_START) and UNFINISHED_SEQUENCE.match(joined)
        if is_unfinished_mouse_report or MOUSE_REPORT.match(joined) or REPLY.match(joined):
            return joined
        return data

    def flush(self) -> bytes:
        """Give up waiting for the rest of a sequence, and return what was held if it could be a key after all."""
        held = self.held
        self.held = b""
        if held:
            self._abandoned = held
        return held if len(held) <= MAX_KEY_BYTES else b""
