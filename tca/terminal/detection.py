"""Asks the terminal about itself, and finds out how many colours it has."""

import fcntl
import os
import re
import select
import termios
import time
import tty
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from typing import NamedTuple

from tca.terminal.depth import DEPTHS, Depth

TRUE_TERMS = re.compile("direct|truecolor|24bit|kitty|alacritty|wezterm|foot|ghostty|contour|iterm")
ASK_FOR_RGB = b"\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[m\r\x1b[K"
"""Sets a colour and asks what is set. A terminal that does not know the question may print it, so erase that."""
CURSOR_REPORT = re.compile(rb"\x1b\[\d+;\d+R")
PATIENCE = 1.5
"""Seconds. Only a terminal that never answers makes anyone wait so long."""


def depth_from(environment: Mapping[str, str]) -> Depth:
    term = environment.get("TERM", "").casefold()
    if environment.get("NO_COLOR") or re.match(r"vt\d|dumb|.*-m(ono)?$", term):
        return Depth.MONO
    if term == "linux":
        return Depth.CONSOLE
    if _is_in_screen(environment):
        return Depth.INDEXED if "256" in term else Depth.BASIC
    if (
        "TMUX" in environment  # It converts colours for the terminal outside.
        or term.startswith("tmux")
        or environment.get("COLORTERM") in ("truecolor", "24bit")
        or environment.get("LC_TERMINAL") == "iTerm2"  # Unlike COLORTERM, ssh forwards this.
        or TRUE_TERMS.search(term)
    ):
        return Depth.TRUE
    return Depth.INDEXED if "256" in term or term == "xterm" or term.startswith("putty") else Depth.BASIC


def _is_in_screen(environment: Mapping[str, str]) -> bool:
    """GNU screen passes on the variables of the terminal outside it, but not truecolor. ssh drops STY."""
    term = environment.get("TERM", "")
    if "STY" in environment:
        return not term.startswith("tmux")
    return term.startswith("screen") and "TMUX" not in environment


class Detection(NamedTuple):
    depth: Depth
    late_replies: int = 0
    """Reports of the cursor that were asked for, and had not come when the wait ended."""


@cache
def detect() -> Detection:
    """Asks the terminal itself, where ssh may have dropped the news. Call it before taking the terminal over."""
    depth = depth_from(os.environ)
    is_xterm = os.environ.get("TERM", "").startswith("xterm") and not _is_in_screen(os.environ)
    if depth not in (Depth.BASIC, Depth.INDEXED) or not (is_xterm and can_ask()):
        return Detection(depth)
    reply = ask(ASK_FOR_RGB)
    keeps_rgb = re.search(rb"48[:;]2[:;]+(\d*:)?1[:;]2[:;]3m", reply)
    return Detection(Depth.TRUE if keeps_rgb else depth, 0 if CURSOR_REPORT.search(reply) else 1)


def chosen_depth(choice: str, may_ask: bool = True) -> Depth:
    if choice not in DEPTHS:
        return detect().depth if may_ask else depth_from(os.environ)
    return Depth.CONSOLE if (choice, os.environ.get("TERM")) == ("16", "linux") else DEPTHS[choice]


def _keyboard() -> int:
    """When a pattern is piped in, replies are read from where the output goes."""
    return 0 if os.isatty(0) else 1


def can_ask() -> bool:
    """A job in the background would be stopped for asking."""
    with suppress(OSError):
        is_readable = fcntl.fcntl(_keyboard(), fcntl.F_GETFL) & os.O_ACCMODE != os.O_WRONLY
        return os.isatty(1) and is_readable and os.tcgetpgrp(1) == os.getpgrp()
    return False


@contextmanager
def key_by_key() -> Iterator[int]:
    """The keyboard, with no echo and no wait for a whole line."""
    settings = termios.tcgetattr(keyboard := _keyboard())
    try:
        tty.setcbreak(keyboard, termios.TCSANOW)
        changed = termios.tcgetattr(keyboard)
        changed[tty.LFLAG] |= termios.NOFLSH  # Or Ctrl-C would throw away questions and replies that are under way.
        termios.tcsetattr(keyboard, termios.TCSANOW, changed)
        yield keyboard
    finally:
        termios.tcsetattr(keyboard, termios.TCSANOW, settings)


def has_typed_ahead() -> bool:
    """Whether keys are waiting for the shell. Reading a reply would take them away."""
    with key_by_key() as keyboard:
        return bool(select.select([keyboard], [], [], 0)[0])


def ask(questions: bytes) -> bytes:
    """The replies. They are complete if they hold a `CURSOR_REPORT`, which is asked for last."""
    reply = b""
    deadline = time.monotonic() + PATIENCE
    with key_by_key() as keyboard:
        os.write(1, questions + b"\x1b[6n")
        while not CURSOR_REPORT.search(reply) and (left := deadline - time.monotonic()) > 0:
            reply += os.read(keyboard, 256) if select.select([keyboard], [], [], left)[0] else b""
    return reply
