from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tca.evolution.variation import randomize
from tca.experiment.playback import Playback
from tca.render.views import drawing_of
from tca.sim import catalog
from tca.sim.continuous.rule import FieldRule
from tca.sim.generators import GeneratorList
from tca.sim.geometry.edges import EDGES
from tca.sim.geometry.region import Region
from tca.sim.parameters import Choice, Flag, Integer, Real
from tca.sim.protocols import Discrete
from tca.sim.recipe import Recipe
from tca.sim.resolver import resolve
from tca.sim.world import Size
from tests.sim.continuous import plain_formulas as formulas

FAMILIES = ("Creatures", "Equations", "Gray Scott", "Physics", "Turmites")
FAMOUS = {each.name for family in FAMILIES for each in catalog.families()[family]}
"""These have their statements in test_equations.py, test_famous.py and test_lenia.py."""
FIELD_RULES = [name for name, rule in catalog.rules().items() if isinstance(rule, FieldRule) and name not in FAMOUS]


def world_of(name, size=(200, 100), seed=1, **values):
    return replace(Recipe.of(catalog.rules()[name], seed, **values), size=Size(*size)).create()


@pytest.mark.parametrize("name", FIELD_RULES)
def test_kernel_agrees_with_its_formula_on_every_edge(name):
    rng = np.random.default_rng(5)
    for edge, roughness in ((edge, roughness) for edge in EDGES for roughness in (0.02, 1.2)):
        recipe = randomize(resolve(name), rng)
        steady = {key: p.draw(None, rng) for key, p in recipe.rule.own_parameters.items() if isinstance(p, Choice)}
        extra = {key: 1.1 for key in ("friction", "phase", "dx_ratio") if key in recipe.values}
        world = replace(recipe.with_values({"edge": edge, **steady, **extra}), size=Size(37, 11)).create()
        limit = recipe.values["max_intensity"]
        for level in (world.present, world.previous):
            noise = np.clip(rng.uniform(-1, 1, level.shape) * roughness, -1, 1) * limit
            level[:] = noise > 0 if name == "analog-life" else noise
        for _ in range(4):  # Past a whole turn of the three levels.
            before = world.present.copy(), world.previous.copy()
            border = 2 if name.startswith("big-nabe") else 1
            expected = formulas.step(name, *before, world.recipe.values, world.time, world.diversity, border)
            world.step()
            wrong = ~np.isclose(world.present, expected, rtol=2e-3, atol=2e-4 * np.abs(expected).max())
            assert not wrong.any(), (edge, roughness, np.argwhere(wrong)[:5])


@pytest.mark.sweep(sample=4)
@pytest.mark.parametrize("name", FIELD_RULES)
@settings(max_examples=25)
@given(data=st.data())
def test_no_allowed_value_gives_nan(name, data):
    def values_of(parameter):
        if isinstance(parameter, Integer):
            return st.sampled_from([parameter.low, parameter.high]) | st.integers(parameter.low, parameter.high)
        if isinstance(parameter, Real):
            return st.sampled_from([parameter.low, parameter.high]) | st.floats(parameter.low, parameter.high)
        if isinstance(parameter, GeneratorList):
            return st.sampled_from(["", "3,2,1,4,0; 30,30,1,9,1"])
        return st.booleans() if isinstance(parameter, Flag) else st.sampled_from(parameter.options)

    values = data.draw(st.fixed_dictionaries({k: values_of(p) for k, p in catalog.rules()[name].parameters.items()}))
    world = world_of(name, (data.draw(st.integers(1, 20)), data.draw(st.integers(1, 9))), **values)
    world.step(40)
    assert np.isfinite(world.present).all()
    assert np.abs(world.cells()).max() <= values["max_intensity"] * (1 + 1e-6)
    assert np.isfinite(
        [drawing_of(world, Size(8, 8), {"quantity": name})[0].span for name in world.rule.quantities]
    ).all()


@pytest.mark.parametrize("name", ["wave-oscillators", "hodge", "boiling-wave"])
def test_many_steps_at_once_equal_one_at_a_time(name):
    together, apart = world_of(name), world_of(name)
    together.step(50)
    for _ in range(50):
        apart.step()
    assert np.array_equal(together.window(together.extent), apart.window(apart.extent))


def pulse(world, centre):
    x = np.arange(world.recipe.size.width)
    world.present[0] = world.previous[0] = np.exp(-(((x - centre) / 12) ** 2))


@pytest.mark.parametrize(
    ("name", "ratio", "speed"), [("wave", 1.2, 1 / 1.2), ("wave", 2, 0.5), ("wave-2d", 1.2, 1 / 2.4)]
)
def test_a_pulse_travels_at_the_speed_of_the_scheme(name, ratio, speed):
    world = world_of(name, (800, 8), dx_ratio=ratio)
    pulse(world, 400)
    world.step(300)
    assert world.present[0, 0, 400:].argmax() == pytest.approx(300 * speed, abs=1.5)


@pytest.mark.parametrize(("edge", "least", "most"), [("absorb", 0, 0.02), ("free", 0.45, 1), ("zero", 0.45, 1)])
def test_only_absorb_lets_a_pulse_leave(edge, least, most):
    world = world_of("wave", edge=edge)
    pulse(world, 100)
    world.step(180)
    assert least <= np.square(world.cells()).sum() / (12 * np.sqrt(np.pi / 2)) <= most


@pytest.mark.parametrize("name", ["wave", "quadratic-wave", "cubic-wave", "wave-2d"])
def test_reverse_retraces(name):
    world = world_of(name, start="wave")
    start = world.cells()
    world.step(201)
    assert not np.allclose(world.cells(), start, atol=0.05)
    world.reverse()
    world.step(200)
    assert np.allclose(world.cells(), start, atol=1e-3 * np.abs(start).max())


@pytest.mark.parametrize("name", ["driven-heat", "big-nabe-heat", "heat-2d", "driven-heat-2d"])
def test_heat_without_drive_keeps_its_mean(name):
    world = world_of(name, start="one", increment=0)
    before = world.statistics()
    world.step(500)
    assert world.statistics()["mean"] == pytest.approx(before["mean"], rel=1e-3)
    assert world.statistics()["max"] < 0.7 * before["max"]


def test_stable_dx_makes_the_pattern_independent_of_dt():
    slow, fast, loose = world_of("wave", dt=0.01), world_of("wave", dt=1), world_of("wave", dt=0.01, stable_dx=False)
    for world in (slow, fast, loose):
        world.step(100)
    assert np.allclose(slow.cells(), fast.cells(), atol=1e-3)
    assert not np.allclose(slow.cells(), loose.cells(), atol=0.1)


def test_grain_truncates_toward_zero():
    fine, coarse = world_of("wave"), world_of("wave", grain=0.25)
    fine.step()
    coarse.step()
    assert np.array_equal(coarse.cells(), np.trunc(fine.cells() * 4) / 4)


@pytest.mark.parametrize(("rule", "start"), [("wave", "random"), ("gray-scott", "drops"), ("snowflake", "point")])
def test_a_kaleidoscope_mirrors_one_corner_of_the_start(rule, start):
    plain, cells = (world_of(rule, start=start, bump=True, kaleidoscope=each).cells() for each in (False, True))
    assert all(np.array_equal(cells, np.flip(cells, axis)) for axis in range(cells.ndim))
    corners = product(*((slice(side // 2), slice(side // 2, None)) for side in cells.shape))
    assert any(np.array_equal(cells[corner], plain[corner]) for corner in corners)


@pytest.mark.parametrize("rule", ["wave", "wave-2d"])
@pytest.mark.parametrize("start", ["ding", "point", "patches"])
def test_a_kaleidoscope_keeps_a_lone_feature(rule, start):
    for seed in range(8):
        recipe = resolve(rule, seed).with_values({"start": start})
        plain, cells = (recipe.with_values({"kaleidoscope": each}).create().cells() for each in (False, True))
        assert np.ptp(cells) > 0.9 * np.ptp(plain)


def test_starts_have_capows_shapes():
    x, y = np.arange(200), np.arange(100)[:, None]

    def start(name, rule="wave-2d"):
        return world_of(rule, start=name).cells()

    assert not start("zero").any()
    assert (start("half-max") == 5).all()
    assert np.allclose(start("wave"), 5 * np.sin(4 * np.pi * x / 200) * np.sin(4 * np.pi * y / 100), atol=1e-5)
    assert np.allclose(start("one"), 10 * np.maximum(0, 1 - np.hypot(x - 100, y - 50) / 20), atol=1e-5)
    assert -5 <= start("random").min() < -4.9 < 4.9 < start("random").max() <= 5
    assert np.abs(start("ding")).max() == pytest.approx(7)
    spectrum = np.abs(np.fft.rfft(start("fourier", "wave")))
    assert spectrum[1:11].max() > 1e4 * spectrum[11:].max()
    letters = start("letters")[38:63:5, 58:143:5]
    assert ["".join(".#"[int(value / 5)] for value in row) for row in letters] == [
        "#####..####..###.",
        "..#...#.....#...#",
        "..#...#.....#####",
        "..#...#.....#...#",
        "..#....####.#...#",
    ]


@pytest.mark.parametrize("automatic", [False, True])
def test_smoothing_rescales_and_comes_to_rest(automatic):
    world = world_of("wave-oscillators", start="random", auto_smooth=automatic)
    if not automatic:
        world.step(3)
        world.smooth()
    cells = world.cells()
    assert (cells.min(), cells.max()) == pytest.approx((-85, 85))
    assert np.corrcoef(cells[1:], cells[:-1])[0, 1] > 0.7
    assert np.array_equal(world.present, world.previous)
    assert not world.present[1].any()


def test_history_holds_the_rows_in_order():
    world, rows = world_of("wave"), []
    world.step(600)
    for _ in range(5):
        world.step()
        rows.append(world.cells())
    assert np.array_equal(world.window(Region.box(0, -4, 200, 5)), rows)
    assert np.allclose(world.window(Region.box(0, 0, 200, 1), 1)[0], (rows[-1] - rows[-2]) / 0.05, atol=1e-3)


@pytest.mark.parametrize(
    "name",
    [
        name
        for name, preset in catalog.presets().items()
        if not preset.rule.makes(Discrete) and "turmite" not in str(preset.rule)
    ],
)
def test_a_preset_has_a_pattern_after_three_seconds(name):

    recipe = catalog.presets()[name].recipe(2)
    world = recipe.create()
    world.step(int(Playback.of(recipe).head_start + 3 * Playback.of(recipe).pace))
    cells = world.window(world.extent) if recipe.rule.ndim == 2 else np.atleast_2d(world.cells())
    assert cells.std() > 1e-3 * np.abs(cells).mean()
    assert np.corrcoef(cells[:, 1:].ravel(), cells[:, :-1].ravel())[0, 1] > 0.3
