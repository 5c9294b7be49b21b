"""The lattice engine, beside plain sums over whole arrays."""

import numpy as np
import pytest

from tca.errors import TcaError
from tca.sim.array_start import started_from
from tca.sim.discrete.engines.lattice import engine
from tca.sim.discrete.pattern import Pattern
from tca.sim.geometry.region import Region
from tca.sim.notations import parse_rule
from tca.sim.recipe import Recipe
from tca.sim.world import Size
from tests.sim.notations.plain_families import FAMILIES


@pytest.fixture
def small_chunks(monkeypatch):
    """So that even a small grid has many, and every box is cut."""
    monkeypatch.setattr(
        engine, "USUAL_SIDE_SHIFTS", {ndim: (3, *(2,) * (ndim - 1)) for ndim in engine.USUAL_SIDE_SHIFTS}
    )


def counted(cells, weights, wraps):
    reach = len(weights) // 2
    padded = np.pad((cells == 1).astype(np.int64), reach, "wrap" if wraps else "constant")
    spectrum = np.fft.rfft2(padded) * np.fft.rfft2(weights, padded.shape).conj()
    return np.rint(np.fft.irfft2(spectrum, padded.shape)[: len(cells), : cells.shape[1]]).astype(int)


def plainly(rule, cells, wraps):
    counts = counted(cells, rule.weights, wraps)
    lives = np.where(cells, (cells == 1) & np.isin(counts, list(rule.survivals)), np.isin(counts, list(rule.births)))
    return np.where(lives, 1, np.where(cells, (cells + 1) % rule.states, 0))


@pytest.mark.parametrize("edge", ["wrap", "fixed"])
@pytest.mark.parametrize(
    ("shape", "radius"), [(shape, radius) for shape in "MNCH*#G" for radius in (2, 9)] + [("M", 130)]
)
def test_every_way_of_summing_agrees_with_a_fourier_transform(shape, radius, edge):
    """Counts of 8, 16 and 32 bits; axis by axis, directly, and by running sums in each direction."""
    rng = np.random.default_rng(radius)
    cells = rng.integers(3, size=(2 * radius + 5, 2 * radius + 70)).astype(np.uint8)
    counts = counted(cells, parse_rule(f"R{radius},C3,S,B,N{shape}").weights, edge == "wrap")
    a, b, c, d = np.quantile(counts, [0.2, 0.45, 0.6, 0.9]).astype(int).tolist()
    rule = parse_rule(f"R{radius},C3,S{b}-{d},B{max(1, a)}-{max(1, b)},{max(b + 2, c)},N{shape}")
    world = started_from(cells, Recipe.of(rule, edge=edge)).create()
    world.step()
    assert np.array_equal(world.cells(), plainly(rule, cells, edge == "wrap"))


@pytest.mark.parametrize("edge", ["wrap", "fixed", "endless"])
@pytest.mark.parametrize("name", ["R1,C0,S2-3,B3", "R2,C0,S5-9,B7-8", "R2,C4,S4-7,B5-6,NN"])
def test_cells_that_rest_wake_and_are_copied_stay_right(name, edge, small_chunks):
    rule = parse_rule(name)
    cells = np.zeros((45, 67) if edge != "endless" else (400, 400), np.uint8)
    middle = np.s_[len(cells) // 2 - 9 : len(cells) // 2 + 9, cells.shape[1] // 2 - 9 : cells.shape[1] // 2 + 9]
    cells[middle] = np.random.default_rng(1).random((18, 18)) < 0.4
    world = started_from(cells, Recipe.of(rule, edge=edge)).create()
    whole = Region.centred(cells.shape[::-1])
    for steps in (1, 1, 2, 7, 30, 1, 45):
        populations = []
        for _ in range(steps):
            cells = plainly(rule, cells, edge == "wrap")
            populations.append(np.count_nonzero(cells))
        twin = world.copy()
        world.step(steps)
        assert np.array_equal(world.region(whole), cells)
        assert world.pattern == Pattern.of(cells, whole.origin)
        logged = []
        while len(logged) < steps:
            logged += twin.step_with_populations(steps - len(logged)).tolist()
        assert logged == populations
        if steps == 30:
            world.draw(3, 4, 1)
            cells[4 - whole.y, 3 - whole.x] = 1


@pytest.mark.parametrize("family", [name for name, (text, _) in FAMILIES.items() if hasattr(parse_rule(text), "step")])
def test_each_family_runs_as_its_plain_statement_across_many_chunks(family, small_chunks):
    text, step = FAMILIES[family]
    world = Recipe.of(parse_rule(text), 3).resized(Size(150, 38)).create()
    cells = world.cells()
    for generation in range(31):
        cells = step(cells, generation)
    world.step(31)
    assert np.array_equal(world.cells(), cells)


@pytest.mark.parametrize("name", ["R1,C0,S2-3,B3", "3D4..7/5", "4D5..9/6"])
def test_patterns_that_are_far_apart_run_as_each_does_alone(name):
    rule = parse_rule(name)
    soup = Pattern.of(np.random.default_rng(2).random((9,) * rule.ndim) < 0.3)
    far = np.array([10**12, -(10**9), 7, 10**6][: rule.ndim])
    alone = rule.endless_world(soup)
    both = rule.endless_world(Pattern.from_places(np.concatenate([soup.places, soup.places + far])))
    alone.step(5)
    both.step(5)
    assert alone.population
    assert both.pattern == Pattern.from_places(np.concatenate([alone.pattern.places, alone.pattern.places + far]))


def test_a_spaceship_leaves_no_memory_in_use_behind_it():
    world = parse_rule("R1,C0,S2-3,B3").endless_world(Pattern.of(np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])))
    world.step(400_000)
    assert (world.bounds, world.population) == (Region.box(100_000, 100_000, 3, 3), 5)
    assert world.nbytes < 10**6


def test_what_only_blinks_reaches_any_generation_at_once():
    world = parse_rule("R1,C0,S2-3,B3").endless_world(Pattern.of(np.ones((1, 3))))
    world.step(10**30 + 1)
    assert world.bounds == Region.box(1, -1, 1, 3)


def test_a_pattern_that_outgrows_its_memory_stops_with_its_cells_whole():
    recipe = Recipe.of(parse_rule("R5,C0,S0-120,B1-120"), edge="endless", start="one", memory_mb=4)
    world = recipe.create()
    with pytest.raises(TcaError, match="more than 4 MB"):
        world.step(1000)
    assert world.generation > 80
    assert world.population == (1 + 10 * world.generation) ** 2


@pytest.mark.parametrize("shift", [0, 2, 6, 8, 70])
def test_cells_are_counted_in_blocks(shift):
    cells = (np.random.default_rng(shift).random((256, 512)) < 0.3).astype(np.uint8)
    world = started_from(cells, Recipe.of(parse_rule("R1,C0,S0-8,B"), edge="fixed")).create()
    world.step()
    counts = world.counts(Region((-256, -128), (600, 300)), shift)
    expected = np.zeros_like(counts)
    np.add.at(expected, tuple(np.argwhere(cells).T >> min(shift, 20)), 1)
    assert np.array_equal(counts, expected)
