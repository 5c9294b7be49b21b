"""The monitors of the 1980s, beside what their hardware could show."""

import numpy as np
import pyte
import pytest

from tca.render.colour import unpack
from tca.render.look import with_settings
from tca.render.views import draw
from tca.sim.resolver import resolve
from tca.sim.world import Size
from tca.terminal.depth import Depth
from tca.terminal.display import shades_if_text_monitor
from tca.terminal.encoders.halfblocks import HalfBlocks

RAMP = "next u = u; start u = x"
SIZE = Size(200, 40)


def world_on(monitor, rule=RAMP, **settings):
    return with_settings(resolve(rule, 1), {"monitor": monitor, "palette": "dusk", "pace": 10, **settings}).create()


def test_cga_has_four_colours_and_dithers_between_them():
    pixels = draw(world_on("cga"), SIZE).pixels
    assert set(pixels.ravel()) == {0x000000, 0xFF55FF, 0x55FFFF, 0xFFFFFF}
    assert len({block.sum() for block in np.split(pixels[:4].astype(int), 50, axis=1)}) > 30


@pytest.mark.parametrize("palette", ["ember", "aurora", "random:5", "capow:1"])
def test_ega_has_two_bits_for_each_of_red_green_and_blue(palette):
    pixels = draw(world_on("ega", palette=palette), SIZE).pixels
    assert set(unpack(pixels).ravel()) <= {0, 0x55, 0xAA, 0xFF}
    assert len(set(pixels.ravel())) >= 4


def test_vga_cycles_its_palette_over_still_cells_and_keeps_its_ground():
    world, pictures = world_on("vga"), []
    for _ in range(3):
        pictures.append(draw(world, SIZE).pixels)
        world.step(40)
    assert np.array_equal(pictures[0], pictures[2])
    assert (pictures[0] != pictures[1]).mean() > 0.8
    assert not np.array(pictures)[..., 0].any()


@pytest.mark.parametrize(("monitor", "channel"), [("green", 1), ("amber", 0)])
def test_a_phosphor_has_scanlines_and_fades_slowly(monitor, channel):
    world = world_on(monitor, "next u = 0; start u = 1", range="positive")
    lit = draw(world, SIZE)
    light = unpack(lit.pixels)[..., channel]
    assert light[::2].min() > light[1::2].max() > 100
    world.step()
    fading, dark = (unpack(draw(world, SIZE, past=past).pixels)[0, 0, channel] for past in (lit.past, None))
    assert light[0, 0] > fading > dark + 100


@pytest.mark.parametrize("depth", [Depth.TRUE, Depth.INDEXED, Depth.BASIC])
def test_text_mode_is_made_of_shade_characters(depth):
    encoder, screen = shades_if_text_monitor(HalfBlocks(depth), "text"), pyte.Screen(200, 20)
    pyte.Stream(screen).feed("".join(encoder.update(encoder.codes(draw(world_on("text"), SIZE)), None, (0, 0))))
    assert set("".join(screen.display)) == set(" ░▒▓")
    assert len({colour for char in screen.buffer[5].values() for colour in (char.fg, char.bg)} - {"default"}) == 5
