"""Encodes text for a terminal whose locale is not UTF-8, with ASCII standing in for the characters that it lacks."""

import codecs
import sys

STAND_IN_HANDLER = "tca"
"""The name of the error handler, for `str.encode` and for streams, that puts in the stand-ins."""
CHARACTERS_BY_STAND_IN = {
    ".": "░▃·…",
    '"': "▀",
    ",": "▄",
    "#": "█▆▇",
    "_": "▁▂",
    "o": "▅●",
    "=": "━═",
    "-": "─",
    "|": "│┤║",
    "+": "╔╗╚╝┌┐└┘",
    "x": "×",
    "<": "‹↵←",
    ">": "›▸→",
    "^": "↑",
    "v": "↓",
    "*": "★",
}
STAND_INS = {character: stand_in for stand_in, characters in CHARACTERS_BY_STAND_IN.items() for character in characters}
FIRST_BRAILLE = "\u2800"
LAST_BRAILLE = "\u28ff"


def _stand_in_for(character: str) -> str:
    if FIRST_BRAILLE <= character <= LAST_BRAILLE:
        return "."
    return STAND_INS.get(character, "?")


def _replace_with_stand_ins(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    unencodable = error.object[error.start : error.end]
    return "".join(map(_stand_in_for, unencodable)), error.end


codecs.register_error(STAND_IN_HANDLER, _replace_with_stand_ins)


def has_half_blocks() -> bool:
    """Say whether the terminal's encoding has the half blocks that pictures are usually drawn with."""
    return encode_for_terminal("▀") != STAND_INS["▀"].encode()


def encode_for_terminal(text: str) -> bytes:
    """Encode some text for the terminal, with stand-ins for any characters that it lacks."""
    encoding = sys.__stdout__.encoding if sys.__stdout__ else "utf-8"
    return text.encode(encoding, STAND_IN_HANDLER)
