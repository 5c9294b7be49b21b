"""Works out what a terminal can show besides plain text, from its replies to questions and from the environment."""

# Some imports are inside functions, so that commands which do not need them start sooner.

import fcntl
import os
import re
import struct
import termios
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from tca.sim.world import Size

ASK_ABOUT_KITTY_IMAGES = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"
ASK_FOR_NAME = "\x1b[>q"
ASK_FOR_SIXEL_COLOURS = "\x1b[?1;1;0S"
ASK_FOR_MAX_SIXEL_SIZE = "\x1b[?2;4;0S"
ASK_FOR_CHARACTER_PIXELS = "\x1b[16t"
ASK_FOR_ATTRIBUTES = "\x1b[c"
"""The question whose reply tells of sixel. Every terminal answers it, so that reply also shows that it was heard."""
ERASE_LINE = "\r\x1b[K"

ATTRIBUTES_REPLY = re.compile(rb"\x1b\[\?([\d;]*)c")
"""The reply that lists a terminal's attributes, after a first number for its model."""
SIXEL_ATTRIBUTE = b"4"
KITTY_IMAGES_REPLY = b"_Gi=31;OK"
NAME_REPLY = re.compile(rb"\x1bP>\|([^\x1b]*)")

DRAWS_SEXTANTS = re.compile(r"kitty|foot|wezterm|ghostty|\bvte", re.IGNORECASE)
"""The terminals that themselves draw sextants, the characters of 2x3 blocks. None can be asked if its font has them."""
FIRST_TRUTHFUL_ZELLIJ = 4500
"""Zellij 0.45, as it reports its version. Earlier ones claim sixel whatever terminal they are in."""

USUAL_CHARACTER_PIXELS = Size(10, 20)
MIN_CHARACTER_SIDE = 3
"""The fewest pixels along a side of a character that can be believed."""
MAX_CHARACTER_SIDE = 200
MADE_UP_WINDOW_PIXELS = (640, 480)
"""The size that Windows' ssh.exe reports for every window."""


class Abilities(NamedTuple):
    """The kinds of graphics that a terminal can show, and its limits."""

    kitty: bool = False
    sixel: bool = False
    sextants: bool = False
    is_multiplexed: bool = False
    """Whether tmux or GNU screen stands in between, which would lose or garble an image that it does not know."""
    sixel_colours: int = 256
    """The most colours that a sixel image may have."""
    max_sixel_size: Size = Size(9999, 9999)
    """The most pixels that a sixel image may span."""
    character_pixels: Size | None = None
    """The size of a character, if the terminal has said."""


def _is_multiplexed(environment: Mapping[str, str]) -> bool:
    return "TMUX" in environment or "STY" in environment or environment.get("TERM", "").startswith(("tmux", "screen"))


def questions(environment: Mapping[str, str]) -> str:
    """Return the text that asks a terminal about its abilities, or nothing where it is not safe to ask."""
    is_in_tmux = "TMUX" in environment
    if environment.get("TERM") in ("linux", "dumb") or (_is_multiplexed(environment) and not is_in_tmux):
        return ""
    kitty_question = "" if is_in_tmux else ASK_ABOUT_KITTY_IMAGES  # tmux would take it for the title of its pane.
    return (
        kitty_question
        + ASK_FOR_NAME
        + ASK_FOR_SIXEL_COLOURS
        + ASK_FOR_MAX_SIXEL_SIZE
        + ASK_FOR_CHARACTER_PIXELS
        + ASK_FOR_ATTRIBUTES
        + ERASE_LINE  # A terminal that does not know a question may print it.
    )


@cache
def _outside_tmux() -> str:
    """Ask tmux about the terminal outside it: the pixels across a character, or 0, and then its name and features."""
    import subprocess

    with suppress(OSError, subprocess.SubprocessError):
        command = ["tmux", "display-message", "-p", "#{client_cell_width} #{client_termtype} #{client_termfeatures}"]
        return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=1).stdout
    return ""


def _numbers_in(replies: bytes, pattern: bytes) -> list[int]:
    """Find a reply by a pattern in which each `#` stands for a positive number, and return those numbers, or none."""
    match = re.search(pattern.replace(b"#", rb"([1-9]\d{0,4})"), replies)
    return [int(number) for number in match.groups()] if match else []


def abilities_from(replies: bytes, environment: Mapping[str, str]) -> Abilities:
    """Work out a terminal's abilities. If it has not replied, they are only what the environment makes certain."""
    term = environment.get("TERM", "")
    if attributes := ATTRIBUTES_REPLY.search(replies):
        kitty = KITTY_IMAGES_REPLY in replies
        sixel = SIXEL_ATTRIBUTE in attributes[1].split(b";")[1:]
    else:
        kitty = term in ("xterm-kitty", "xterm-ghostty")
        sixel = term.startswith("foot")

    name_reply = NAME_REPLY.search(replies)
    name = name_reply[1].decode(errors="replace") if name_reply else ""
    is_multiplexed = _is_multiplexed(environment) or name.startswith("tmux")
    if is_multiplexed:
        # tmux claims sixel whether or not the terminal outside it has that, and needs its pixels to draw any.
        # So that terminal's description must begin with a width other than 0, and have sixel among its features.
        name = _outside_tmux() if "TMUX" in environment and "STY" not in environment else ""
        kitty = False
        sixel = sixel and re.match(r"[1-9].*sixel", name) is not None
    elif zellij_version := _numbers_in(replies, rb">\|Zellij\(#\)"):
        sixel = sixel and zellij_version[0] >= FIRST_TRUTHFUL_ZELLIJ
    else:
        name += f" {term}"
        if "VTE_VERSION" in environment:
            name += " vte"
    sextants = DRAWS_SEXTANTS.search(name) is not None
    return _with_replied_limits(Abilities(kitty, sixel, sextants, is_multiplexed), replies)


def _with_replied_limits(abilities: Abilities, replies: bytes) -> Abilities:
    if colours := _numbers_in(replies, rb"\[\?1;0;#S"):
        abilities = abilities._replace(sixel_colours=max(2, colours[0]))
    if width_and_height := _numbers_in(replies, rb"\[\?2;0;#;#S"):
        abilities = abilities._replace(max_sixel_size=Size(*width_and_height))
    if height_and_width := _numbers_in(replies, rb"\[6;#;#t"):
        height, width = (min(max(side, MIN_CHARACTER_SIDE), MAX_CHARACTER_SIDE) for side in height_and_width)
        abilities = abilities._replace(character_pixels=Size(width, height))
    return abilities


def character_size(abilities: Abilities) -> Size:
    """Return the size of a character in pixels.

    There are two sources: the terminal's reply, and the window's pixels divided by its characters. Only the second
    follows a change of font, so it is preferred, unless the two disagreed when they were first compared.
    """
    by_window = _character_size_by_window()
    replied = abilities.character_pixels
    if replied is None:
        return by_window or USUAL_CHARACTER_PIXELS
    return by_window if by_window and _window_agreed_with(replied) else replied


@cache  # The first result is kept, since the reply goes out of date when the font changes.
def _window_agreed_with(replied: Size) -> bool:
    return _character_size_by_window() == replied


def _character_size_by_window() -> Size | None:
    """Divide the window's pixels by its characters, or return None if the system's figures cannot be believed."""

    def is_believable(pixels: int, characters: int) -> bool:
        return characters > 0 and MIN_CHARACTER_SIDE * characters <= pixels <= MAX_CHARACTER_SIDE * characters

    with suppress(OSError), open(os.ctermid(), "rb", buffering=0) as terminal:  # noqa: PTH123
        rows, columns, width, height = struct.unpack("4H", fcntl.ioctl(terminal, termios.TIOCGWINSZ, bytes(8)))
        if is_believable(width, columns) and is_believable(height, rows) and (width, height) != MADE_UP_WINDOW_PIXELS:
            return Size(width // columns, height // rows)
    return None
