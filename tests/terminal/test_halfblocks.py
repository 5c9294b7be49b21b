import numpy as np
import pyte
import pytest

from tca.render.picture import Picture
from tca.terminal.depth import Depth, quantise
from tca.terminal.encoders.halfblocks import HalfBlocks
from tests.pseudo_terminal import pixels_of


def shown(*frames, width):
    screen = pyte.Screen(width, len(frames[0]))
    for rows in frames:
        pyte.Stream(screen).feed("".join(f"\x1b[{y + 1}H{row}" for y, row in enumerate(rows)))
    return screen


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize("colours", [2, 3, 400])
def test_a_terminal_shows_the_pixels_and_then_the_changes(compiled, colours):
    rng = np.random.default_rng(colours)
    palette = rng.integers(2**24, size=colours)
    first = rng.choice(palette, (12, 130))
    second = np.where(rng.random(first.shape) < 0.02, palette[0], first)
    frames = HalfBlocks(Depth.TRUE).rows(first, compiled=compiled), HalfBlocks(Depth.TRUE).rows(second, first, compiled)
    assert np.array_equal(pixels_of(shown(frames[0], width=130), 0, 0, 130, 6), first)
    assert np.array_equal(pixels_of(shown(*frames, width=130), 0, 0, 130, 6), second)
    assert len("".join(frames[1])) < len("".join(frames[0])) / 2


def test_two_colours_are_named_once_a_row():
    (row,) = HalfBlocks(Depth.INDEXED).rows(np.array([[1, 2, 1, 2, 2], [2, 1, 2, 2, 1]]))
    assert row == "\x1b[38;5;1;48;5;2m▀▄▀ ▄\x1b[m"


def test_colours_that_a_terminal_has_come_out_as_themselves():
    pixels = np.array([[0xFF0000, 0x5F87AF], [0x000000, 0xFFFFFF]], np.uint32)
    assert quantise(Picture(pixels), Depth.INDEXED).tolist() == [[196, 67], [16, 231]]
    basic = quantise(Picture(np.array([[0xCD0000, 0x00FF00], [0, 0]], np.uint32), 0), Depth.BASIC)
    assert HalfBlocks(Depth.BASIC).rows(basic) == ["\x1b[31;40m▀\x1b[92m▀\x1b[m"]


def test_mono_dithers_a_gradient_but_not_cells_and_sends_no_colour():
    greys = np.tile(np.arange(0, 256, 64, np.uint32).repeat(16) * 0x010101, (16, 1))
    shares = quantise(Picture(greys), Depth.MONO).reshape(16, 4, 16).mean(axis=(0, 2))
    assert shares[0] == 0 < shares[1] < shares[2] < shares[3]
    cells = Picture(np.array([[0x0000FF, 0x101010, 0x0000FF], [0x0000FF, 0x101010, 0x101010]], np.uint32), 0x101010)
    assert HalfBlocks(Depth.MONO).rows(quantise(cells, Depth.MONO)) == ["█ ▀"]


def test_the_linux_console_gets_bright_colours_only_as_ink_and_never_by_accident():
    codes = np.array([[9, 1, 12, 3, 15], [2, 2, 12, 11, 10]])
    (row,) = HalfBlocks(Depth.CONSOLE).rows(codes)
    cells = [shown([row], width=5).buffer[0][x] for x in range(5)]
    assert [(cell.data, cell.fg, cell.bold, cell.bg) for cell in cells] == [
        ("▀", "red", True, "green"),
        ("▀", "red", False, "green"),
        ("█", "blue", True, "blue"),
        ("▄", "brown", True, "brown"),
        ("▀", "white", True, "green"),
    ]
