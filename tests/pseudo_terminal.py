"""Runs a real program under a pseudo-terminal, and reads its screen back with pyte."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from contextlib import suppress

import numpy as np
import pyte

TCA = [sys.executable, "-m", "tca"]
KEYS = {
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "home": "\x1b[H",
    "enter": "\r",
    "tab": "\t",
    "space": " ",
    "escape": "\x1b[27u",
    "backspace": "\x7f",
}
# pyte prints the tails of these rather than ignore them.
UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[[<>]\d*u|\x1b\[\?\d+\$p|\x1b[P_].*?\x1b\\|\x1b\[>q|\x1b\[\?[\d;]+S")
UNFINISHED = re.compile(rb"\x1b(\[[0-?$]*|P[^\x1b]*\x1b?)?\Z")
SIXEL, KITTY = b"\x1b[?62;4c", b"\x1b_Gi=31;OK\x1b\\\x1b[?62;c"
"""How a terminal with each kind of image replies when it is asked for its attributes."""


class Terminal:
    def __init__(self, command, columns=80, rows=24, env=None, emulate=True, answers=False, attributes=b"\x1b[?6c"):
        self.attributes = attributes
        self.master, self.slave = os.openpty()
        self.screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self.screen) if emulate else None
        self.output, self._held, self.answers = bytearray(), b"", answers
        self.resize(columns, rows)
        self.settings = termios.tcgetattr(self.slave)
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env={**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor", **(env or {})},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.hang_up()

    def hang_up(self):
        for descriptor in {self.master, self.slave} - {None}:
            os.close(descriptor)
        self.master = self.slave = None

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def press(self, *keys):
        os.write(self.master, "".join(KEYS.get(key, key) for key in keys).encode())

    def click(self, x, y, button=0):
        self.press(f"\x1b[<{button};{x + 1};{y + 1}M\x1b[<{button};{x + 1};{y + 1}m")

    def read(self, timeout=0.02):
        """Take whatever has been written, and return it."""
        if not select.select([self.master], [], [], timeout)[0]:
            return b""
        data = self._held + os.read(self.master, 1 << 16)
        cut = UNFINISHED.search(data, max(0, len(data) - 64))
        data, self._held = (data[: cut.start()], data[cut.start() :]) if cut else (data, b"")
        self.output += data
        if self._stream:
            self._stream.feed(UNKNOWN_TO_PYTE.sub(b"", data))
        if self.answers:
            os.write(self.master, self.attributes * (b"\x1b[c" in data) + b"\x1b[1;1R" * data.count(b"\x1b[6n"))
        return data

    def run_for(self, seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self.read()

    def until(self, condition, timeout=60):
        """Read until `condition` holds, or until that text is on the screen."""
        holds = (lambda: condition in self.text) if isinstance(condition, str) else condition
        end = time.monotonic() + timeout
        while not holds():
            assert time.monotonic() < end, f"never saw {condition!r}:\n{self.text}\n{bytes(self.output[-600:])}"
            pause = time.monotonic() + 0.1
            while self.read(0.01) and time.monotonic() < pause:
                pass

    def wait(self, timeout=20):
        self.until(lambda: self.process.poll() is not None, timeout)
        while self.read(0.05):
            pass
        return self.process.returncode

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def pixels(self, x, y, width, rows):
        """The colours of some half blocks, two pixels to a row. Anything else gives -1."""
        return pixels_of(self.screen, x, y, width, rows)

    def is_restored(self):
        modes = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", bytes(self.output)))
        left_on = {int(mode) for mode, state in modes.items() if state == b"h"} - {7, 25}
        cursor_and_wrap = modes.get(b"25", b"h") + modes.get(b"7", b"h")
        return not left_on and cursor_and_wrap == b"hh" and termios.tcgetattr(self.slave) == self.settings


def pixels_of(screen, x, y, width, rows):
    def colour(name):
        return int(name, 16) if re.fullmatch("[0-9a-f]{6}", name) else -1

    pixels = np.full((2 * rows, width), -1)
    for row, column in np.ndindex(rows, width):
        cell = screen.buffer[y + row][x + column]
        ink, paper = colour(cell.fg), colour(cell.bg)
        halves = {"▀": (ink, paper), "▄": (paper, ink), "█": (ink, ink), " ": (paper, paper)}
        pixels[2 * row : 2 * row + 2, column] = halves.get(cell.data, (-1, -1))
    return pixels
