import re

import numpy as np
import pyte
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tca.render.picture import Picture
from tca.sim.geometry.region import Region
from tca.sim.world import Size
from tca.terminal.depth import Depth
from tca.terminal.encoders.images import uncovered
from tca.terminal.encoders.kitty import Kitty
from tca.terminal.encoders.mosaics import Braille, Sextants
from tca.terminal.encoders.sixel import Sixel
from tests.outside import needs
from tests.terminal.decoding import SIXEL_IMAGE, from_kitty, from_mosaic, from_sixel, inked

GROUND, LIVE = 0x070B24, 0xC9F98A


def channels(pixels):
    return np.asarray(pixels, int)[..., None] >> [16, 8, 0] & 255


def blotches(size, colours, seed=0):
    """Random colours, in runs of many lengths and in rows that sometimes repeat."""
    rng = np.random.default_rng(seed)
    palette = rng.choice(64**3, colours, replace=False)
    palette = (palette >> 12 << 18 | (palette >> 6 & 63) << 10 | (palette & 63) << 2).astype(np.uint32)
    rows, columns = (np.cumsum(rng.random(side) < 0.4) for side in size[::-1])
    return Picture(rng.choice(palette, (size.height + 1, size.width + 1))[np.ix_(rows, columns)])


def soup(size, seed=0):
    return Picture(
        np.where(np.random.default_rng(seed).random(size[::-1]) < 0.5, LIVE, GROUND).astype(np.uint32), GROUND
    )


@needs("sixel2png")
@settings(max_examples=25)
@given(
    st.integers(5, 12),
    st.integers(11, 25),
    st.integers(2, 5),
    st.integers(1, 30),
    st.integers(1, 4),
    st.integers(1, 256),
)
def test_sixel2png_reads_back_the_picture(across, down, fineness, columns, rows, colours):
    encoder = Sixel(Depth.TRUE, Size(across, down), fineness)
    picture = blotches(size := encoder.pixels(columns, rows), colours)
    y, x = (
        np.arange(rows * down) * size.height // (rows * down),
        np.arange(columns * across) * size.width // (columns * across),
    )
    shown = from_sixel(encoder.printed(encoder.codes(picture)).encode())
    assert np.abs(channels(shown) - channels(picture.pixels[np.ix_(y, x)])).max() <= 2  # Sixel counts in percent.


@needs("sixel2png")
@pytest.mark.parametrize(("registers", "error"), [(16, 24), (256, 5)])
def test_too_many_colours_are_merged_but_the_ground_is_kept(registers, error):
    encoder, (y, x) = Sixel(Depth.TRUE, Size(10, 20), 10, registers), np.indices((100, 200))
    pixels = np.where(x % 3, GROUND, x << 16 | 2 * y << 8 | 90).astype(np.uint32)
    text = encoder.printed(encoder.codes(Picture(pixels)))
    errors = np.abs(channels(from_sixel(text.encode())) - channels(pixels))
    assert max(map(int, re.findall(r"#(\d+)", text))) < registers
    assert errors[x % 3 > 0].max() <= 2
    assert errors[x % 3 == 0].mean() < error


@pytest.mark.parametrize("limits", [{"max_size": Size(95, 50)}, {"max_bytes": 9000}], ids=["pixels", "bytes"])
def test_a_sixel_image_is_cut_to_what_the_terminal_takes(limits):
    encoder = Sixel(Depth.TRUE, Size(10, 20), 10, **limits)
    parts = encoder.update(encoder.codes(blotches(Size(200, 100), 50)), None, (0, 0))
    sizes = [Size(*map(int, re.search(r'"1;1;(\d+);(\d+)', part).groups())) for part in parts]
    assert sum(width * height for width, height in sizes) == 200 * 100
    assert all(width <= encoder.max_size.width and height <= encoder.max_size.height for width, height in sizes)
    assert max(len(SIXEL_IMAGE.search(part.encode())[0]) for part in parts) <= encoder.max_bytes


def test_kittys_image_is_the_picture_and_covers_its_characters():
    encoder = Kitty(Depth.TRUE, Size(10, 20), 5)
    picture = blotches(encoder.pixels(60, 12), 256)
    (update,) = encoder.update(codes := encoder.codes(picture), None, (3, 4))
    pixels, keys = from_kitty(update.encode())
    assert np.array_equal(pixels, picture.pixels)
    assert (update[:6], keys[b"c"], keys[b"r"], keys[b"C"]) == ("\x1b[5;4H", b"60", b"12", b"1")
    assert encoder.update(codes, codes, (3, 4)) == []


@given(st.lists(st.tuples(st.integers(-5, 25), st.integers(-5, 15), st.integers(0, 20), st.integers(0, 9)), max_size=4))
def test_images_cover_all_but_the_notifications_once(holes):
    counts, expected = np.zeros((40, 60), int), np.zeros((40, 60), int)
    expected[5:15, 5:25] = 1
    for x, y, width, height in holes:
        expected[y + 5 : y + 5 + height, x + 5 : x + 5 + width] = 0
    for (x, y), (width, height) in uncovered(Region.box(0, 0, 20, 10), [Region.box(*hole) for hole in holes]):
        counts[y + 5 : y + 5 + height, x + 5 : x + 5 + width] += 1
    assert np.array_equal(counts, expected)


@pytest.mark.parametrize("kind", [Sextants, Braille])
def test_a_mosaic_shows_two_states_cell_for_cell_and_updates_what_changed(kind):
    encoder, screen, shown = kind(Depth.TRUE), pyte.Screen(60, 20), None
    first = soup(encoder.pixels(60, 20))
    first.pixels[:12, :8] = LIVE
    second = first._replace(pixels=first.pixels.copy())
    second.pixels[20:30, 31:50] = soup(Size(19, 10), 1).pixels
    for picture, most_rows in ((first, 20), (second, 4)):
        update = encoder.update(codes := encoder.codes(picture), shown, (0, 0))
        pyte.Stream(screen).feed("".join(update))
        assert np.array_equal(from_mosaic(screen, encoder.pixels_per_character.height), picture.pixels)
        assert len(update) <= most_rows
        assert encoder.rows(codes, shown) == encoder.rows(codes, shown, compiled=False)
        shown = codes


@pytest.mark.parametrize("kind", [Sextants, Braille])
def test_without_colours_a_mosaic_is_plain_text(kind):
    encoder = kind(Depth.MONO)
    picture = soup(encoder.pixels(30, 9))
    rows = encoder.rows(encoder.codes(picture), compiled=False)
    assert np.array_equal(
        np.block([[inked(c, encoder.pixels_per_character.height) for c in row] for row in rows]), picture.pixels == LIVE
    )
