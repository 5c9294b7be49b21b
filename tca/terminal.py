"""Finds out how many colours the terminal has."""

import os
import re
import select
import termios
import time
import tty
from collections.abc import Mapping
from functools import cache

from tca.render.depth import DEPTHS, Depth

TRUE_TERMS = re.compile("direct|truecolor|24bit|kitty|alacritty|wezterm|foot|ghostty|contour|iterm")
ASK_FOR_RGB = b"\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[m\r\x1b[K\x1b[6n"
"""Sets a colour and asks what is set. A terminal that does not know the question may print it, so erase that."""


def depth_from(environment: Mapping[str, str]) -> Depth:
    term = environment.get("TERM", "").casefold()
    if environment.get("NO_COLOR") or re.match(r"vt\d|dumb|.*-m(ono)?$", term):
        return Depth.MONO
    if term == "linux":
        return Depth.BASIC
    if "TMUX" in environment or term.startswith("tmux"):  # It converts colours for the terminal outside.
        return Depth.TRUE
    # GNU screen passes COLORTERM on, but not such colours.
    if "STY" not in environment and (
        environment.get("COLORTERM") in ("truecolor", "24bit")
        or environment.get("LC_TERMINAL") == "iTerm2"  # Unlike COLORTERM, ssh forwards this.
        or TRUE_TERMS.search(term)
    ):
        return Depth.TRUE
    return Depth.INDEXED if "256" in term else Depth.BASIC


@cache
def detected_depth() -> Depth:
    """Asks the terminal itself, where ssh may have dropped the news. Call it before taking the terminal over."""
    depth = depth_from(os.environ)
    is_xterm = os.environ.get("TERM", "").startswith("xterm") and os.isatty(0) and os.isatty(1)
    return Depth.TRUE if depth in (Depth.BASIC, Depth.INDEXED) and is_xterm and _keeps_rgb() else depth


def chosen_depth(choice: str, may_ask: bool = True) -> Depth:
    return DEPTHS[choice] if choice in DEPTHS else detected_depth() if may_ask else depth_from(os.environ)


def _keeps_rgb() -> bool:
    settings, reply = termios.tcgetattr(0), b""
    deadline = time.monotonic() + (1.5 if "SSH_CONNECTION" in os.environ else 0.25)
    try:
        tty.setcbreak(0, termios.TCSANOW)
        os.write(1, ASK_FOR_RGB)
        while not re.search(rb"\x1b\[\d+;\d+R", reply) and (left := deadline - time.monotonic()) > 0:
            reply += os.read(0, 256) if select.select([0], [], [], left)[0] else b""
    finally:
        termios.tcsetattr(0, termios.TCSANOW, settings)
    return bool(re.search(rb"48[:;]2[:;]+(\d*:)?1[:;]2[:;]3m", reply))
