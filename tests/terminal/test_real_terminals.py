"""xterm and kitty on a virtual screen. A photograph of it has to show a pattern's cells, each in its place."""

import os
import shlex
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from tests.oracle import encode
from tests.outside import needs
from tests.pseudo_terminal import TCA

pytestmark = [needs(program) for program in ("Xvfb", "xdotool", "xterm", "kitty", "tmux")]
TERMINALS = {
    "xterm": "xterm -ti vt340 -tn xterm-256color -fa Mono -fs 10 -bg black -geometry 80x24+0+0 -e",
    "kitty": "kitty --config NONE -o font_size=10 -o remember_window_size=no -o cursor_blink_interval=0"
    " -o initial_window_width=80c -o initial_window_height=24c",
}


class Desktop:
    def __init__(self, display):
        self.env = {**os.environ, "DISPLAY": display, "LC_ALL": "C.UTF-8", "LIBGL_ALWAYS_SOFTWARE": "1", "PS1": ""}

    def xdotool(self, *arguments):
        return subprocess.check_output(["xdotool", *arguments], env=self.env, text=True, timeout=60)

    def cells(self, shape):
        """The green pixels, sampled on a grid of this shape. None if there are none."""
        red, green, blue = np.array(ImageGrab.grab(xdisplay=self.env["DISPLAY"]), int).transpose(2, 0, 1)[:3]
        is_live = (green > 150) & (green > red + 10) & (green > blue + 50)
        if not is_live.any():
            return None
        spans = [(at.min(), np.ptp(at) + 1) for at in np.nonzero(is_live)]
        middles = (
            first + (np.arange(count) + 0.5) * side / count for (first, side), count in zip(spans, shape, strict=True)
        )
        return is_live[np.ix_(*(places.astype(int) for places in middles))]

    def shows(self, expected):
        """Those cells, or with None, no picture at all."""
        deadline = time.monotonic() + 60
        while not np.array_equal(self.cells((1, 1) if expected is None else expected.shape), expected):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.1)
        return True


@contextmanager
def desktop_with(terminal, command):
    number, writer = os.pipe()
    server = ["Xvfb", "-displayfd", str(writer), "-screen", "0", "900x600x24", "-nolisten", "tcp"]
    with subprocess.Popen(server, pass_fds=[writer], stderr=subprocess.DEVNULL) as screen:
        os.close(writer)
        with os.fdopen(number) as reply:
            desktop = Desktop(f":{reply.readline().strip()}")
        window = subprocess.Popen([*TERMINALS[terminal].split(), *command], env=desktop.env, stderr=subprocess.DEVNULL)
        try:
            found = desktop.xdotool("search", "--sync", "--onlyvisible", "--class", terminal).split()[0]
            desktop.xdotool("windowfocus", found, "mousemove", "899", "599")
            desktop.window = found
            yield desktop
        finally:
            window.kill()
            window.wait()
            screen.terminate()


def still_pattern(width, height):
    cells = np.random.default_rng(0).random((height, width)) < 0.4
    Path("still.rle").write_text(encode(cells.astype(int), "B/S012345678"))
    return cells


@pytest.mark.parametrize(
    ("terminal", "in_tmux", "size"),
    [("xterm", False, (280, 150)), ("kitty", False, (280, 150)), ("xterm", True, (70, 36)), ("kitty", True, (150, 60))],
    ids=["sixel", "kitty", "half blocks in tmux", "sextants in tmux"],
)
def test_a_preview_shows_every_cell(terminal, in_tmux, size):
    cells, command = still_pattern(*size), ["sh", "-c", f"sleep 0.5; {shlex.join(TCA)} preview still.rle; sleep 90"]
    Path("tmux.conf").write_text("set -g status off\nset -g destroy-unattached on")
    tmux = ["tmux", "-L", f"tca-picture-{os.getpid()}", "-f", "tmux.conf", "new"] if in_tmux else []
    with desktop_with(terminal, [*tmux, *command]) as desktop:
        assert desktop.shows(cells)


@pytest.mark.parametrize("terminal", TERMINALS)
def test_the_lab_draws_its_image_again_and_leaves_none_behind(terminal):
    cells = still_pattern(110, 70)
    with desktop_with(terminal, ["sh", "-i"]) as desktop:
        desktop.xdotool("type", "--delay", "1", f"{shlex.join(TCA)} still.rle --graphics auto\r")
        assert desktop.shows(cells)
        for keys, expected in (("question", None), ("Escape", cells), ("ctrl+z", None), ("f g Return", cells)):
            desktop.xdotool("key", *keys.split())
            assert desktop.shows(expected), keys
            time.sleep(0.3)
        desktop.xdotool("key", "question")
        assert desktop.shows(None)
        desktop.xdotool("windowsize", desktop.window, "500", "330", "key", "Escape")
        assert desktop.shows(cells)
        desktop.xdotool("key", "q")
        assert desktop.shows(None)
