"""How cells are fitted to pixels, and shaded when they share them."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tca
from tca.render.camera import Camera
from tca.render.colour import to_oklab, unpack
from tca.render.viewport import IMAGE, TEXT, Medium, viewport
from tca.render.views import draw
from tca.sim.world import Size

SEXTANTS = Medium(aspect=Fraction(4, 3))


def world_of(cells, rule="life", **settings):
    return tca.create(rule, cells=cells, **{"detail": 0, **settings}).simulation.world


def frame(width, height):
    return np.pad(np.zeros((height - 2, width - 2), np.uint8), 1, constant_values=1)


@given(st.integers(3, 900), st.integers(3, 900), st.sampled_from([TEXT, SEXTANTS]))
def test_a_pattern_is_shown_whole_and_if_shrunk_nearly_fills_the_picture(width, height, medium):
    picture = draw(world_of(frame(width, height)), Size(80, 66), medium=medium)
    rows, columns = np.nonzero(picture.pixels != picture.ground)
    (left, right), (top, bottom) = (columns.min(), columns.max()), (rows.min(), rows.max())
    assert (picture.pixels[[top, bottom]] != picture.ground).sum(axis=1).min() >= 0.6 * (right - left + 1)
    assert (picture.pixels[:, [left, right]] != picture.ground).sum(axis=0).min() >= 0.6 * (bottom - top + 1)
    if width > 100 or height > 110:
        assert max((right - left + 1) / 80, (bottom - top + 1) / 66) > 0.9


def test_a_square_is_square_in_sextants():
    picture = draw(world_of(frame(500, 500)), Size(160, 66), medium=SEXTANTS)
    rows, columns = np.nonzero(picture.pixels != picture.ground)
    assert np.ptp(columns) / 2 == pytest.approx(np.ptp(rows) * 2 / 3, rel=0.03)  # In widths of a character.


@given(st.integers(30, 400), st.integers(0, 79), st.integers(0, 43))
def test_the_pixel_of_the_cell_under_a_pixel_is_that_pixel(side, x, y):
    world = world_of(frame(side, side))
    port = viewport(world, Camera.of(world.recipe), Size(80, 44))
    assert port.pixel_at(*port.cell_at(x, y)) == (x, y)


def lightness(pixels):
    return to_oklab(unpack(pixels))[..., 0]


@pytest.mark.parametrize("medium", [TEXT, IMAGE])
def test_a_lone_glider_and_small_differences_of_density_both_show(medium):
    rng, cells = np.random.default_rng(0), np.zeros((3000, 3000), np.uint8)
    cells[:1000, :1000], cells[:1000, 1000:2000] = rng.random((1000, 1000)) < 0.01, rng.random((1000, 1000)) < 0.02
    cells[-3:, -3:] = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    light = lightness(draw(world_of(cells), Size(50, 50), medium=medium).pixels)
    assert light[40:, 40:].max() > light[40, 10] + 0.3
    assert light[4:14, 19:30].mean() > light[4:14, 4:14].mean() + 0.2


def test_shrunk_cells_of_many_states_keep_their_colours():
    cells = np.full((200, 200), 3, np.uint8)
    cells[:, 100:] = 1
    large, small = (draw(world_of(cells, "WireWorld"), Size(side, side)).pixels for side in (202, 70))
    assert small[35, [20, 50]].tolist() == large[100, [50, 150]].tolist()
    assert small[35, 20] != small[35, 50]


@pytest.mark.parametrize(("blend", "bands"), [(True, 2), (False, 2), (True, 9)])
def test_a_field_is_averaged_and_not_sampled(blend, bands):
    noise = np.random.default_rng(0).random((400, 800))
    world = world_of(noise, "heat-2d", palette="mono", blend=blend, bands=bands)
    whole, shrunk = (unpack(draw(world, Size(*size)).pixels)[..., 0] for size in ((800, 400), (80, 40)))
    assert np.abs(shrunk - whole.reshape(40, 10, 80, 10).mean(axis=(1, 3))).max() < 2


def test_generators_stay_round_the_middle_of_a_larger_world():
    cells = tca.create("ripple-tank", size=(400, 240)).step(60).to_numpy()
    assert [round(np.average(at, weights=cells**2)) for at in np.indices(cells.shape)] == [120, 200]
