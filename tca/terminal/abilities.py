"""What a terminal can show besides plain text, from its replies and from the environment."""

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

KITTY_QUESTION = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"
QUESTIONS = "\x1b[>q\x1b[?1;1;0S\x1b[?2;4;0S\x1b[16t\x1b[c"
"""Its name, its sixel colours and largest image, the pixels of a character, and last its attributes."""
ATTRIBUTES = re.compile(rb"\x1b\[\?([\d;]*)c")
DRAWS_SEXTANTS = re.compile(r"kitty|foot|wezterm|ghostty|\bvte", re.IGNORECASE)
"""A terminal cannot be asked what its font has, but these draw sextants themselves."""
USUAL_CHARACTER = Size(10, 20)
MADE_UP_WINDOW = (640, 480)
"""The pixels that Windows' ssh.exe reports for every window."""
FIRST_TRUTHFUL_ZELLIJ = 4500
"""Version 0.45, as it reports that. Earlier ones claim sixel whatever terminal they are in."""


class Abilities(NamedTuple):
    kitty: bool = False
    sixel: bool = False
    sextants: bool = False
    is_multiplexed: bool = False
    """Whether tmux or GNU screen stands in between, which would lose or garble an image that it does not know."""
    colours: int = 256
    """That a sixel image may have."""
    largest: Size = Size(9999, 9999)
    """The pixels that a sixel image may span."""
    character: Size | None = None
    """In pixels, if the terminal has said."""


def _is_multiplexed(environment: Mapping[str, str]) -> bool:
    return "TMUX" in environment or "STY" in environment or environment.get("TERM", "").startswith(("tmux", "screen"))


def questions(environment: Mapping[str, str]) -> str:
    """A terminal that does not know one may print it, so the line is then erased."""
    if environment.get("TERM") in ("linux", "dumb") or (_is_multiplexed(environment) and "TMUX" not in environment):
        return ""
    # tmux would take kitty's question for the title of its pane.
    return f"{'' if 'TMUX' in environment else KITTY_QUESTION}{QUESTIONS}\r\x1b[K"


@cache
def _outside_tmux() -> str:
    """The width of a character in the terminal that tmux is in, or 0, and then that terminal's name and features."""
    import subprocess

    with suppress(OSError, subprocess.SubprocessError):
        command = ["tmux", "display-message", "-p", "#{client_cell_width} #{client_termtype} #{client_termfeatures}"]
        return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=1).stdout
    return ""


def abilities_from(replies: bytes, environment: Mapping[str, str]) -> Abilities:
    """With no replies to `questions`, only what the environment makes certain."""

    def numbers(pattern: bytes) -> list[int]:
        found = re.search(pattern.replace(b"#", rb"([1-9]\d{0,4})"), replies)
        return list(map(int, found.groups())) if found else []

    attributes = ATTRIBUTES.search(replies)
    named = re.search(rb"\x1bP>\|([^\x1b]*)", replies)
    name = named[1].decode(errors="replace") if named else ""
    term = environment.get("TERM", "")
    kitty = b"_Gi=31;OK" in replies if attributes else term in ("xterm-kitty", "xterm-ghostty")
    sixel = b"4" in attributes[1].split(b";")[1:] if attributes else term.startswith("foot")
    if is_multiplexed := _is_multiplexed(environment) or name.startswith("tmux"):
        # tmux claims sixel whether or not the terminal outside it has that, and needs its pixels to draw any.
        name = _outside_tmux() if "TMUX" in environment and "STY" not in environment else ""
        kitty = False
        sixel = sixel and bool(re.match(r"[1-9].*sixel", name))
    elif zellij := numbers(rb">\|Zellij\(#\)"):
        sixel &= zellij[0] >= FIRST_TRUTHFUL_ZELLIJ
    else:
        name += f" {term} {'vte' if 'VTE_VERSION' in environment else ''}"
    abilities = Abilities(kitty, sixel, bool(DRAWS_SEXTANTS.search(name)), is_multiplexed)
    (colours,) = numbers(rb"\[\?1;0;#S") or [abilities.colours]
    largest = numbers(rb"\[\?2;0;#;#S") or abilities.largest
    sides = [min(max(side, 3), 200) for side in reversed(numbers(rb"\[6;#;#t"))]
    return abilities._replace(
        colours=max(2, colours), largest=Size(*largest), character=Size(*sides) if sides else None
    )


def character_size(abilities: Abilities) -> Size:
    """In pixels. The size of the window follows a change of font, so it is used unless the terminal has denied it."""
    by_window = _character_by_window()
    replied = abilities.character
    return by_window if by_window and (not replied or _window_agreed_with(replied)) else replied or USUAL_CHARACTER


@cache
def _window_agreed_with(replied: Size) -> bool:
    """When the reply was new."""
    return _character_by_window() == replied


def _character_by_window() -> Size | None:
    with suppress(OSError), open(os.ctermid(), "rb", buffering=0) as terminal:  # noqa: PTH123
        rows, columns, width, height = struct.unpack("4H", fcntl.ioctl(terminal, termios.TIOCGWINSZ, bytes(8)))
        is_likely = 0 < 3 * columns <= width <= 200 * columns and 0 < 3 * rows <= height <= 200 * rows
        if is_likely and (width, height) != MADE_UP_WINDOW:
            return Size(width // columns, height // rows)
    return None
