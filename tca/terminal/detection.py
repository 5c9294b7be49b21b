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

STDIN = 0
STDOUT = 1
MONO_TERMS = re.compile(r"vt\d|dumb|.*-m(ono)?$")
TRUECOLOR_TERMS = re.compile("direct|truecolor|24bit|kitty|alacritty|wezterm|foot|ghostty|contour|iterm")
ASK_FOR_RGB = b"\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[m\r\x1b[K"
"""Text that sets a background of red 1, green 2 and blue 3, and asks what is set.

A terminal that does not know the question may print it, so the text ends by erasing the line.
"""
RGB_WAS_KEPT = re.compile(rb"48[:;]2[:;]+(\d*:)?1[:;]2[:;]3m")
"""The reply of a terminal that has truecolor, in any of the spellings that are in use."""
ASK_FOR_CURSOR = b"\x1b[6n"
CURSOR_REPORT = re.compile(rb"\x1b\[\d+;\d+R")
REPLY_TIMEOUT_SECONDS = 1.5
"""The seconds to wait for replies. Only a terminal that never answers makes anyone wait so long."""


def depth_from(environment: Mapping[str, str]) -> Depth:
    """Guess how many colours a terminal has from the environment's variables alone."""
    term = environment.get("TERM", "").casefold()
    if environment.get("NO_COLOR") or MONO_TERMS.match(term):
        return Depth.MONO
    if term == "linux":
        return Depth.CONSOLE
    if _is_in_gnu_screen(environment):  # It passes on the variables of the terminal outside it, but not truecolor.
        return Depth.INDEXED if "256" in term else Depth.BASIC
    if (
        "TMUX" in environment  # It converts colours for the terminal outside.
        or term.startswith("tmux")
        or environment.get("COLORTERM") in ("truecolor", "24bit")
        or environment.get("LC_TERMINAL") == "iTerm2"  # Unlike COLORTERM, ssh forwards this.
        or TRUECOLOR_TERMS.search(term)
    ):
        return Depth.TRUE
    if "256" in term or term == "xterm" or term.startswith("putty"):
        return Depth.INDEXED
    return Depth.BASIC


def _is_in_gnu_screen(environment: Mapping[str, str]) -> bool:
    term = environment.get("TERM", "")
    if "STY" in environment:
        return not term.startswith("tmux")
    return term.startswith("screen") and "TMUX" not in environment  # ssh drops STY.


class Detection(NamedTuple):
    """The outcome of finding out how many colours the terminal has."""

    depth: Depth
    late_replies: int = 0
    """The number of reports of the cursor that were asked for, and had not come when the wait ended."""


@cache
def detect() -> Detection:
    """Find the terminal's depth, asking it if ssh may have dropped COLORTERM. Call this before taking it over."""
    depth = depth_from(os.environ)
    is_xterm = os.environ.get("TERM", "").startswith("xterm") and not _is_in_gnu_screen(os.environ)
    if depth not in (Depth.BASIC, Depth.INDEXED) or not is_xterm or not can_ask():
        return Detection(depth)
    replies = ask(ASK_FOR_RGB)
    if RGB_WAS_KEPT.search(replies):
        depth = Depth.TRUE
    return Detection(depth, late_replies=0 if CURSOR_REPORT.search(replies) else 1)


def chosen_depth(choice: str, may_ask: bool = True) -> Depth:
    """Return the depth for the user's choice of colours, which is one of `DEPTHS` or else asks for detection."""
    if choice not in DEPTHS:
        return detect().depth if may_ask else depth_from(os.environ)
    if choice == "16" and os.environ.get("TERM") == "linux":
        return Depth.CONSOLE
    return DEPTHS[choice]


def _keyboard() -> int:
    """Return the file descriptor to read replies from. When a pattern is piped in, that is where the output goes."""
    return STDIN if os.isatty(STDIN) else STDOUT


def can_ask() -> bool:
    """Say whether there is a terminal to ask, with this job in front. A background job would be stopped."""
    with suppress(OSError):
        access_mode = fcntl.fcntl(_keyboard(), fcntl.F_GETFL) & os.O_ACCMODE
        return os.isatty(STDOUT) and access_mode != os.O_WRONLY and os.tcgetpgrp(STDOUT) == os.getpgrp()
    return False


@contextmanager
def key_by_key() -> Iterator[int]:
    """Turn off echo and the wait for a whole line, and yield the file descriptor of the keyboard."""
    keyboard = _keyboard()
    usual_settings = termios.tcgetattr(keyboard)
    try:
        tty.setcbreak(keyboard, termios.TCSANOW)
        settings = termios.tcgetattr(keyboard)
        settings[tty.LFLAG] |= termios.NOFLSH  # Or Ctrl-C would throw away questions and replies that are under way.
        termios.tcsetattr(keyboard, termios.TCSANOW, settings)
        yield keyboard
    finally:
        termios.tcsetattr(keyboard, termios.TCSANOW, usual_settings)


def _wait_for_input(keyboard: int, seconds: float) -> bool:
    readable, _, _ = select.select([keyboard], [], [], seconds)
    return bool(readable)


def has_typed_ahead() -> bool:
    """Say whether keys are waiting for the shell. Reading a reply would take them away."""
    with key_by_key() as keyboard:
        return _wait_for_input(keyboard, seconds=0)


def ask(questions: bytes) -> bytes:
    """Send some questions, and return the replies. They are complete if they hold a `CURSOR_REPORT`.

    That report is asked for last. Every terminal gives it, so there is no wait for questions that it ignores.
    """
    replies = b""
    deadline = time.monotonic() + REPLY_TIMEOUT_SECONDS
    with key_by_key() as keyboard:
        os.write(STDOUT, questions + ASK_FOR_CURSOR)
        while not CURSOR_REPORT.search(replies):
            seconds_left = deadline - time.monotonic()
            if seconds_left <= 0:
                break
            if _wait_for_input(keyboard, seconds_left):
                replies += os.read(keyboard, 256)
    return replies
