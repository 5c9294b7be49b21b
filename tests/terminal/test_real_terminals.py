"""xterm and kitty on a virtual screen. A photograph of it has to show a pattern's cells, each in its place."""

import os
import shlex
import time
from pathlib import Path

import numpy as np
import pytest

from tests.desktop import TERMINALS, desktop_with
from tests.oracle import encode
from tests.outside import needs
from tests.pseudo_terminal import TCA

pytestmark = [needs(program) for program in ("Xvfb", "xdotool", "xterm", "kitty", "tmux")]


def cells_on(desktop, shape):
    """The green pixels, sampled on a grid of this shape. None if there are none."""
    red, green, blue = np.array(desktop.photograph(), int).transpose(2, 0, 1)[:3]
    is_live = (green > 150) & (green > red + 10) & (green > blue + 50)
    if not is_live.any():
        return None
    spans = [(at.min(), np.ptp(at) + 1) for at in np.nonzero(is_live)]
    middles = (
        first + (np.arange(count) + 0.5) * side / count for (first, side), count in zip(spans, shape, strict=True)
    )
    return is_live[np.ix_(*(places.astype(int) for places in middles))]


def shows(desktop, expected):
    """Those cells, or with None, no picture at all."""
    deadline = time.monotonic() + 60
    while not np.array_equal(cells_on(desktop, (1, 1) if expected is None else expected.shape), expected):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True


def still_pattern(width, height):
    cells = np.random.default_rng(0).random((height, width)) < 0.4
    Path("still.rle").write_text(encode(cells.astype(int), "B/S012345678"))
    return cells


@pytest.mark.sweep(sample=1)
@pytest.mark.parametrize(
    ("terminal", "in_tmux", "size"),
    [("xterm", False, (280, 150)), ("kitty", False, (280, 150)), ("xterm", True, (70, 36)), ("kitty", True, (150, 60))],
    ids=["sixel", "kitty", "half blocks in tmux", "sextants in tmux"],
)
def test_a_preview_shows_every_cell(terminal, in_tmux, size):
    # tmux takes a moment to learn which terminal it is in.
    wait = "until tmux display -p '#{client_termtype}' | grep -q .; do sleep 0.1; done" if in_tmux else "sleep 0.5"
    cells, command = still_pattern(*size), ["sh", "-c", f"{wait}; {shlex.join(TCA)} preview still.rle; sleep 90"]
    Path("tmux.conf").write_text("set -g status off\nset -g destroy-unattached on")
    tmux = ["tmux", "-L", f"tca-picture-{os.getpid()}", "-f", "tmux.conf", "new"] if in_tmux else []
    with desktop_with(terminal, [*tmux, *command]) as desktop:
        assert shows(desktop, cells)


@pytest.mark.long
@pytest.mark.parametrize("terminal", TERMINALS)
def test_the_lab_draws_its_image_again_and_leaves_none_behind(terminal):
    cells = still_pattern(110, 70)
    with desktop_with(terminal, ["sh", "-i"]) as desktop:
        desktop.xdotool("type", "--delay", "1", f"{shlex.join(TCA)} still.rle --graphics auto\r")
        assert shows(desktop, cells)
        for keys, expected in (("question", None), ("Escape", cells), ("ctrl+z", None), ("f g Return", cells)):
            desktop.xdotool("key", *keys.split())
            assert shows(desktop, expected), keys
            time.sleep(0.3)
        desktop.xdotool("key", "question")
        assert shows(desktop, None)
        desktop.xdotool("windowsize", desktop.window, "500", "330", "key", "Escape")
        assert shows(desktop, cells)
        desktop.xdotool("key", "q")
        assert shows(desktop, None)
