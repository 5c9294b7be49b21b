from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tca as library
from tca.render.colour import to_oklab, unpack
from tca.render.look import look_parameters, with_settings
from tca.render.palettes import GRADIENTS, RETRO_GRADIENTS, ramp
from tca.render.views import draw
from tca.sim.resolver import resolve
from tca.sim.world import Size


def picture(name, size, steps=0, **settings):
    recipe = with_settings(resolve(name, 1), settings)
    world = recipe.create()
    world.step(steps)
    return draw(world, Size(*size)).pixels, world


def live(pixels):
    return ["".join(".#"[int(pixel == 0xFFFFFF)] for pixel in row) for row in pixels]


def test_scroll_cycle_down_and_wire_show_rule_30():
    def view(name, steps):
        return live(picture("rule-30", (9, 4), steps, view=name, palette="capow")[0])

    rows = [".....#...", "....###..", "...##..#.", "..##.####", ".##..#..."]
    assert view("scroll", 2) == [".........", *rows[:3]]
    assert view("scroll", 4) == rows[1:]
    assert view("cycle-down", 4) == [rows[4], *rows[1:4]]
    assert view("wire", 2) == [".........", rows[2], ".........", "........."]


def test_the_graph_follows_the_values():
    pixels, world = picture("wave", (200, 60), view="graph", start="wave", range="full", palette="mono", bands=2)
    assert np.abs(unpack(pixels)[..., 0].argmax(axis=0) + 0.5 - 30 * (1 - world.cells() / 10)).max() < 1.5


def test_split_is_a_history_over_a_graph():
    split = picture("wave", (200, 60), 99, view="split")[0]
    assert np.array_equal(split[:42], picture("wave", (200, 42), 99, view="scroll")[0])
    assert np.array_equal(split[42:], picture("wave", (200, 18), 99, view="graph")[0])


def test_the_point_view_plots_one_cell_through_time():
    settings = {"start": "half-max", "amplitude": 0, "spring": 4, "range": "full", "palette": "mono", "bands": 2}
    pixels, _ = picture("oscillators", (200, 120), 199, view="point", **settings)
    swing = 50 * np.cos(2 * 0.05 * (np.arange(200) + 0.5))
    assert np.abs(unpack(pixels[60:])[..., 0].argmax(axis=0) + 0.5 - 30 * (1 - swing / 100)).max() < 2


@pytest.mark.parametrize(("cells", "first"), [("even", 0), ("odd", 1)])
def test_odd_or_even_cells(cells, first):
    pixels, world = picture("rule-110", (200, 2), 9, cells=cells, palette="capow")
    assert np.array_equal(pixels[-1] > 0, world.cells()[first::2].repeat(2))


@pytest.mark.parametrize(("quantity", "plane", "limit"), [("activator", 0, 1), ("inhibitor", 1, 2)])
def test_the_flat_view_uses_capows_scale(quantity, plane, limit):
    pixels, world = picture("winfree", (200, 100), 9, quantity=quantity, range="full", palette="mono")
    assert np.abs(unpack(pixels)[..., 0] - 255 * (world.present[plane] + limit) / (2 * limit)).max() < 1.5


def test_zoom_and_pan_show_the_cells_they_should():
    pixels, world = picture("analog-life", (40, 20), 5, zoom=1, pan_x=30, pan_y=-1000, palette="mono")
    assert np.array_equal(pixels > 0x808080, world.cells()[:10, 120:140].repeat(2, 0).repeat(2, 1))


def test_a_narrow_range_is_stretched_over_the_palette():
    def contrast(**settings):
        return np.ptp(unpack(picture("zhabo-worms", (200, 100), 3000, palette="mono", **settings)[0]))

    assert contrast(range="full") < 30
    assert contrast() > 240


def test_anchors_and_mono_ramp_as_capows_do():
    colours = ramp("#000000 #ff0080 #00ff00", 3)
    assert colours[[0, 1, 255, 511, 1022, 1023]].tolist() == [0x80, 0, 0x7F003F, 0xFF0080, 0x00FF00, 0x800000]
    assert ramp("mono", 3)[[0, 511, 1022, 1023]].tolist() == [0, 0xFFFFFF, 0, 0xFFFFFF]


@pytest.mark.parametrize(
    "palette", [*sorted(set(GRADIENTS) - {"tide", *RETRO_GRADIENTS}), *(f"random:{seed}" for seed in range(30))]
)
def test_gradients_climb_from_dark_to_light(palette):
    lightness = to_oklab(unpack(ramp(palette, 2)[::32]))[:, 0]
    assert np.diff(lightness).min() > -0.01
    assert np.ptp(lightness) > 0.5


@settings(max_examples=200)
@given(st.sampled_from(["wave", "rule-30", "wave-2d"]), st.integers(1, 300), st.integers(1, 150), st.data())
def test_any_look_fills_any_size(name, width, rows, data):
    parameters = look_parameters(resolve(name).rule)
    look = {key: st.sampled_from(p.options) for key, p in parameters.items() if hasattr(p, "options")}
    look |= {"zoom": st.integers(-9, 9), "pan_x": st.integers(-999, 999), "pan_y": st.integers(-999, 999)}
    look |= {"detail": st.sampled_from([0, 0.001, 0.3, 1, 16])}
    steps = data.draw(st.sampled_from([0, 1, 7, 900]))
    pixels, _ = picture(name, (width, 2 * rows), steps, **data.draw(st.fixed_dictionaries(look)))
    assert (pixels.shape, pixels.dtype) == ((2 * rows, width), np.uint32)
    assert pixels.max() < 2**24


def test_an_afterglow_stays_where_the_cells_were_while_the_camera_follows_them():
    world = library.open("glider", colouring="glow", follow=True, palette="mono", zoom=-2).simulation.world
    shown = draw(world, Size(61, 61))
    for _ in range(40):
        world.step(1)
        shown = draw(world, Size(61, 61), past=shown.past)
    light = unpack(shown.pixels)[..., 0].astype(int)
    behind, ahead = light[:27, :27].sum(), light[34:, 34:].sum()  # It flies down and to the right.
    assert (light > 200).sum() == 5
    assert behind > 20 * max(ahead, 1)
    assert light[20, 20] < light[25, 25]


@pytest.mark.sweep(sample=1)
@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ((Path(__file__).parent.parent / "faults" / "rounding-as-pattern.rule").read_text(), 40_000),
        ("u' = 0.2*laplace(u); start u = random()", 40_000),
        ("u' = 0.0001*(3 - u); v' = x - v; start u = 3 + normal()", 200_000),
    ],
    ids=["reaction", "heat", "slow"],
)
def test_a_world_that_is_level_but_for_rounding_looks_flat(text, steps):
    world = library.create(text, size=(128, 128), seed=1).step(steps)
    assert np.ptp(world.to_numpy()) > 0
    assert np.ptp(np.asarray(world.to_image()), axis=(0, 1)).max() <= 4


@pytest.mark.parametrize("text", ["u' = 0", "next u = u", "u' = 1000 + x - u"])
def test_a_slight_pattern_that_is_real_keeps_its_contrast(text):
    world = library.create(f"{text}; start u = 1000 + x", size=(128, 16)).step(200_000)
    assert np.ptp(np.asarray(world.to_image()), axis=(0, 1)).max() > 150


def test_a_fixed_range_with_no_width_to_speak_of_is_like_one_with_none():
    world = resolve("gray-scott").create()
    look = {"range": "fixed", "range_low": 0, "quantity": world.recipe.rule.quantities[1]}
    with np.errstate(all="raise"):
        narrow = draw(world, Size(40, 20), look | {"range_high": 1e-300})
    assert np.array_equal(narrow.pixels, draw(world, Size(40, 20), look | {"range_high": 0}).pixels)
