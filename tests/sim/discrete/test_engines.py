"""The discrete engines, beside bgolly and plain references."""

import base64
import time
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from tca import formats
from tca.errors import TcaError
from tca.files.opener import open_document
from tca.sim.array_start import started_from
from tca.sim.discrete.engines import engine_choice
from tca.sim.discrete.engines.budget import EngineBudget
from tca.sim.discrete.engines.hashlife.engine import HashLife
from tca.sim.discrete.engines.tiles import engine as tiles
from tca.sim.discrete.engines.tiles import stepper
from tca.sim.discrete.pattern import Pattern
from tca.sim.geometry.region import Region
from tca.sim.jit.thread_count import ThreadCount
from tca.sim.notations import parse_rule
from tca.sim.notations.hensel import LETTERS
from tca.sim.recipe import Recipe
from tca.sim.world import Size
from tests import oracle
from tests.oracle import cropped, needs_bgolly

GRIDS = ["", ":T70,23", ":P66,21", ":T25+4,20", ":T24,21-3", ":K24*,20", ":K25,20*", ":K24*+1,21", ":K23,20*+1"]
GRIDS += [":C24,21", ":S23", ":T0,20", ":P24,0"]


def counts(rng, most, first=0):
    return "".join(str(count) for count in range(first, most + 1) if rng.random() < 0.4)


def letters(rng, first=1):
    picks = {
        count: "".join(rng.permutation([c for c in LETTERS[count] if rng.random() < 0.5])) for count in range(first, 8)
    }
    return "".join(f"{count}{rng.choice(['', '-'])}{picked}" for count, picked in picks.items() if picked)


def random_map(rng, bits, birth_on_zero=None):
    table = rng.random(bits) < 0.35
    table[0] = table[0] if birth_on_zero is None else birth_on_zero
    return "MAP" + base64.b64encode(np.packbits(table).tobytes()).decode().rstrip("=")


FAMILIES = {
    "moore": lambda rng: f"B{counts(rng, 8, 1)}/S{counts(rng, 8)}",
    "hexagonal": lambda rng: f"B{counts(rng, 6)}/S{counts(rng, 6)}H",
    "von-neumann": lambda rng: f"B{counts(rng, 4)}/S{counts(rng, 4)}V",
    "b0": lambda rng: f"B0{counts(rng, 8, 1)}/S{counts(rng, 7)}",
    "b0-smax": lambda rng: f"B0{counts(rng, 8, 1)}/S{counts(rng, 7)}8",
    "hensel": lambda rng: f"B{rng.choice(['', '0'])}{letters(rng)}/S{letters(rng)}",
    "map": lambda rng: random_map(rng, 512),
    "map-hexagonal": lambda rng: random_map(rng, 128),
    "map-von-neumann": lambda rng: random_map(rng, 32),
    "wolfram": lambda rng: f"W{2 * rng.integers(128)}",
    "generations": lambda rng: (
        f"{counts(rng, 4)}/{counts(rng, 4, 1)}/{rng.integers(3, 20)}{rng.choice(['', 'H', 'V'])}"
    ),
    "generations-hensel": lambda rng: f"{letters(rng)}/{letters(rng)}/{rng.integers(3, 6)}",
    "generations-map": lambda rng: f"{random_map(rng, rng.choice([32, 128, 512]), False)}/4",
}


def force(monkeypatch, engine):
    """Make the choice of engine, and of when to compile. With `both`, the cells keep moving from one to the other."""
    coin = np.random.default_rng(0)
    hashes = (lambda: coin.random() < 0.5) if engine == "both" else (lambda: "hashlife" in engine)
    seconds = -1e9 if "logic" in engine else 0.002 if engine == "both" else 1e9
    monkeypatch.setattr(EngineBudget, "is_worth_trying", lambda *_: hashes())
    monkeypatch.setattr(EngineBudget, "allowance", lambda *_: 1e300 if hashes() else -1e300)
    monkeypatch.setattr(stepper, "COMPILE_SECONDS", seconds)
    monkeypatch.setattr(tiles, "SLICE_SECONDS", 1e-5 if engine == "both" else tiles.SLICE_SECONDS)
    monkeypatch.setattr(engine_choice, "MIN_SECONDS_WORTH_CHOOSING", 0)
    stepper.stepper_for.cache_clear()


@pytest.fixture(params=["hashlife", "hashlife with logic", "tree", "logic", "both"])
def engine(request, monkeypatch):
    force(monkeypatch, request.param)


def agrees_with_bgolly(rule, rng, steps, algorithm, shape=(20, 23)):
    states = min(parse_rule(rule).states, 4)
    Path("soup.rle").write_text(oracle.encode(rng.integers(states, size=shape), rule))
    world = formats.load("soup.rle").recipes[0].create()
    world.step(steps)
    name, cells = oracle.result("soup.rle", algorithm, steps)
    assert world.rule.name == name
    assert np.array_equal(cropped(world), cells), rule
    return True


@pytest.mark.sweep(sample=5)
@needs_bgolly
@pytest.mark.parametrize("way", ["tree", "logic"])
@pytest.mark.parametrize("family", FAMILIES)
def test_random_rules_agree_with_bgolly_on_every_grid(family, way, monkeypatch):
    force(monkeypatch, way)
    rng, algorithm = np.random.default_rng(len(family + way)), "Generations" if "generations" in family else "QuickLife"
    for grid in GRIDS:
        assert agrees_with_bgolly(FAMILIES[family](rng) + grid, rng, int(rng.integers(20, 40)), algorithm)


@pytest.mark.sweep(sample=2)
@needs_bgolly
@pytest.mark.parametrize("grid", [":T84,85", ":P86,83", ":T111+9,87", ":K85*+1,112", ":C113,86", ":S87", ":T0,86"])
def test_grids_that_end_near_a_border_between_tiles_agree_with_bgolly(grid, monkeypatch):
    force(monkeypatch, "logic")
    rng = np.random.default_rng(len(grid))
    for rule in ("B3/S23", "B36/S23", FAMILIES["b0"](rng), FAMILIES["map"](rng)):
        assert agrees_with_bgolly(rule + grid, rng, 701 if "/" in rule[:4] else 41, "QuickLife", (83, 84))


@pytest.mark.sweep(sample=1)
@needs_bgolly
@pytest.mark.parametrize("rule", ["B3/S23", "B3-k/S23", "B0123478/S01234678", "B026/S1", "345/2/4"])
def test_tiles_that_sleep_wake_and_are_dropped_agree_with_bgolly_at_odd_and_even_generations(rule, monkeypatch):
    force(monkeypatch, "logic")
    Path("soup.rle").write_text(oracle.encode(np.random.default_rng(4).integers(2, size=(90, 100)), rule))
    world = formats.load("soup.rle").recipes[0].create()
    for steps in (1, 1, 1, 1200, 1, 2, 3):
        world = world.copy()
        world.step(steps)
        _, cells = oracle.result("soup.rle", "Generations" if world.states > 2 else "QuickLife", world.generation)
        assert np.array_equal(cropped(world), cells)
        assert (world.population, world.pattern.bounds) == (np.count_nonzero(cells), world.bounds)


@pytest.mark.parametrize("edge", ["wrap", "endless"])
def test_an_edit_to_a_sleeping_tile_wakes_it(edge, monkeypatch):
    force(monkeypatch, "logic")
    cells = np.zeros((140, 140), np.uint8)
    cells[55:57, 55:57] = cells[84, 82:85] = cells[3:5, 3:5] = 1
    world = started_from(cells, Recipe.of(parse_rule("B3/S23"), edge=edge)).create()
    for generation in range(60):
        if generation in (21, 30):
            for x, y in ((57, 57), (57, 56)) if generation == 21 else ((83, 83),):
                world.draw(x - 70, y - 70, 1)
                cells[y, x] = 1
        count = sum(np.roll(cells, offset, (0, 1)) for offset in product((-1, 0, 1), repeat=2))
        cells = ((count == 3) | (count == 4) & (cells == 1)).astype(np.uint8)
        world.step()
        assert np.array_equal(world.region(Region.centred((140, 140))), cells)


@pytest.mark.parametrize("bits", [256, 512])
@pytest.mark.parametrize("name", ["B3-k/S23", "345/2/4"])
def test_wider_vectors_give_the_same_cells(name, bits, monkeypatch):
    force(monkeypatch, "logic")

    def cells_at(width):
        monkeypatch.setattr(stepper, "vector_bits", lambda: width)
        stepper.stepper_for.cache_clear()
        world = Recipe.of(parse_rule(name), 1).resized(Size(141, 83)).create()
        world.step(75)
        return world.cells()

    assert np.array_equal(cells_at(bits), cells_at(128))


@pytest.mark.parametrize("shift", [1, 3, 5, 7, 70])
def test_tiles_count_their_cells_in_blocks(shift):
    cells = np.random.default_rng(shift).integers(3, size=(128, 256)).astype(np.uint8)
    cells[0, 0] = 1
    rule = stepper.stepper_for(parse_rule("/2/3").transition)
    counts = tiles.Tiles.endless(rule, Pattern.of(cells, (-9, 5)), 8).counts((-9, 5), (300, 200), shift)
    expected = np.zeros_like(counts)
    np.add.at(expected, tuple(np.argwhere(cells).T >> min(shift, 20)), 1)
    assert np.array_equal(counts, expected)


def test_the_memory_of_tiles_follows_the_cells_and_not_their_box(monkeypatch):
    force(monkeypatch, "logic")
    world = (
        formats.read(b"bo$2bo$3o1000000000000$1000000000000b3o$1000000000000bo$1000000000001bo!").recipes[0].create()
    )
    world.step(40_000)
    assert (world.population, world.bounds.origin) == (10, (10_000, 10_000))
    assert world.nbytes < 2**20


@needs_bgolly
@pytest.mark.parametrize("family", ["moore", "b0", "hensel", "generations"])
def test_both_engines_of_endless_space_agree_with_bgolly(family, engine):
    rng, algorithm = np.random.default_rng(9), "Generations" if "generations" in family else "QuickLife"
    for steps in (1, 7, 133):
        assert agrees_with_bgolly(FAMILIES[family](rng), rng, steps, algorithm)


def modern_step(cells, step, wraps):
    def counted(codes):
        return np.pad(
            np.isin(cells, [s for s, code in enumerate(step.codes) if code in codes]),
            1,
            "wrap" if wraps else "constant",
        )

    side, corner = counted("ca").astype(int), counted("cd").astype(int)
    total = 5 * (side[:-2, 1:-1] + side[2:, 1:-1] + side[1:-1, :-2] + side[1:-1, 2:])
    total += corner[:-2, :-2] + corner[:-2, 2:] + corner[2:, :-2] + corner[2:, 2:]
    return np.array([list(map(int, row)) for row in step.results])[cells, total]


@pytest.mark.sweep(sample=4)
@pytest.mark.parametrize("edge", ["wrap", "fixed", "endless"])
@pytest.mark.parametrize("states", [2, 3, 9])
def test_modern_rules_agree_with_a_plain_reference(states, edge, engine):
    rng = np.random.default_rng(states)
    for _ in range(4 if states < 9 else 1):
        tables = [
            [f"{rng.choice(list('ncad'))}.{''.join(map(str, rng.integers(states, size=25)))}" for _ in range(states)]
            for _ in range(3)
        ]
        for table in tables if edge == "endless" else ():
            table[0] = f"n.0{table[0][3:]}"
        rule = parse_rule("mca:" + " + ".join(".".join(table) for table in tables))
        world = replace(Recipe.of(rule, edge=edge), size=Size(21, 14)).create()
        region = Region.centred((21, 14)).grown(15 * (edge == "endless"))
        cells = world.region(region).copy()
        for generation in range(14):
            cells = modern_step(cells, rule.steps[generation % 3], edge == "wrap")
        for steps in (2, 2, 3, 7):  # One step of the rule is compiled at each call.
            world.step(steps)
        assert np.array_equal(world.region(region), cells)


@pytest.mark.parametrize("rule", ["B3/S23:K700*,501", "B2-a/S12", "345/2/4"])
def test_several_cores_give_what_one_does(rule, monkeypatch):
    def cells(cores):
        monkeypatch.setattr(ThreadCount, "threads", lambda *_: cores)
        world = Recipe.of(parse_rule(rule), edge="endless").create()
        world.step(301)
        return world.cells()

    force(monkeypatch, "logic")
    assert np.array_equal(cells(1), cells(3))


def classic(name, **values):
    return open_document(name).recipes[0].with_values(values).create()


@pytest.mark.parametrize(
    ("name", "steps", "population"),
    [("r-pentomino", 1103, 116), ("acorn", 5206, 633), ("diehard", 130, 0), ("pulsar", 3, 48), ("replicator", 12, 24),
     ("pentadecathlon", 15, 12), ("lightweight-spaceship", 400, 9), ("gosper-gun", 30 * 10**20, 36 + 5 * 10**20),
     ("sierpinski", 2**40 - 1, 3**40)],
)  # fmt: skip
def test_classics_reach_their_known_populations(name, steps, population):
    world = classic(name)
    world.step(steps)
    assert (world.generation, world.population) == (steps, population)


def test_a_glider_never_meets_a_wall():
    world = classic("glider")
    start = cropped(world)
    world.step(4 * 10**40)
    assert world.bounds == Region((10**40, 10**40), (3, 3))
    assert np.array_equal(cropped(world), start)


@pytest.mark.parametrize(
    ("rule", "engine"), [("B3/S23", "hashlife"), ("B3/S23", "hashlife with logic"), ("23/3/3", "hashlife")]
)
def test_collecting_garbage_changes_nothing(rule, engine, monkeypatch):
    force(monkeypatch, engine)
    collections, collect = [], HashLife._collect_garbage
    monkeypatch.setattr(HashLife, "_collect_garbage", lambda self: collections.append(collect(self)))
    worlds = [
        replace(Recipe.of(parse_rule(rule), edge="endless", memory_mb=mb), size=Size(400, 400)).create()
        for mb in (4, 512)
    ]
    for world in worlds:
        world.step(300)
    assert collections
    assert worlds[0].nbytes <= 4.1 * 2**20
    assert np.array_equal(cropped(worlds[0]), cropped(worlds[1]))


@pytest.mark.long
@pytest.mark.parametrize("first", ["hashlife", "logic"])
def test_a_pattern_that_outgrows_both_engines_stops_with_its_cells_whole(first, monkeypatch):
    force(monkeypatch, first)
    recipe = Recipe.of(parse_rule("B2/S"), edge="endless")
    world, roomy = recipe.with_values({"memory_mb": 4}).create(), recipe.create()
    with pytest.raises(TcaError, match="memory_mb"):
        world.step(10_000)
    force(monkeypatch, "logic")
    roomy.step(world.generation)
    assert world.generation > 500
    assert np.array_equal(cropped(world), cropped(roomy))


def test_a_pattern_too_large_for_the_cap_is_refused():
    world = replace(Recipe.of(parse_rule("B3/S23"), edge="endless", memory_mb=4), size=Size(3000, 3000)).create()
    with pytest.raises(TcaError, match="memory_mb"):
        world.step()


def test_an_explosion_leaves_hashlife():
    world = Recipe.of(parse_rule("B2/S"), edge="endless", bounds=16).create()
    world.step(700)
    assert isinstance(world._space.engine, tiles.Tiles)


def test_drawing_on_an_endless_plane_reaches_anywhere():
    world = classic("glider")
    for x, y, state in ((-(10**25), 5, 1), (1, 0, 0), (0, 0, 1)):
        world.draw(x, y, state)
    assert (world.population, world.bounds.origin) == (6, (-(10**25), 0))
    assert world.region(Region((0, 0), (3, 2))).tolist() == [[1, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize("edge", ["wrap", "endless"])
@pytest.mark.parametrize("shape", ["", "F"])
@pytest.mark.parametrize("ndim", range(1, 7))
def test_any_dimension_agrees_with_a_plain_reference(ndim, shape, edge):
    offsets = [o for o in product((-1, 0, 1), repeat=ndim) if any(o) and (not shape or np.abs(o).sum() == 1)]
    rng = np.random.default_rng(ndim)
    survivals, births = ([n for n in range(1, len(offsets) + 1) if rng.random() < 0.5] for _ in range(2))
    rule = parse_rule(f"{ndim}D{','.join(map(str, survivals))}/{','.join(map(str, births))}{shape}")
    world = replace(Recipe.of(rule, edge=edge, density=0.5), size=Size(4, 3)).create()
    region = Region.centred((4, *(3,) * (ndim - 1))).grown(2 * (edge == "endless"))
    cells = world.region(region).astype(int)
    for _ in range(2):
        around = sum(np.roll(cells, offset, range(ndim)) for offset in offsets)
        cells = np.where(cells, np.isin(around, survivals), np.isin(around, births)).astype(int)
    world.step(2)
    assert np.array_equal(world.region(region), cells)


def test_life_in_other_notations_and_dimensions():
    def after(text, steps=41):
        world = formats.read(text.encode()).recipes[0].create()
        world.step(steps)
        return cropped(world)

    assert np.array_equal(after("x=3,y=3,rule=2D2,3/3\nb2o$2o$bo!", 200), after("b2o$2o$bo!", 200))
    assert np.array_equal(after("x=3,y=3,z=2,rule=3D5..7/6\nbo$2bo$3o/bo$2bo$3o!"), [after("bo$2bo$3o!")] * 2)


def test_a_random_start_keeps_to_its_bounds():
    world = Recipe.of(parse_rule("mca:3/23"), density=1, bounds=6, bounds_height=2, bounds_x=10, bounds_y=-4).create()
    assert (world.bounds, world.population) == (Region((7, -5), (6, 2)), 12)


def test_gollys_rle3_wraps_in_its_cube():
    (recipe,) = formats.read(b"3D version=1 size=40 pos=19,18,0 gen=5\nx=2 y=1 z=2 rule=3D4,7/5,8\n2o/o!").recipes
    world = recipe.create()
    assert (world.rule.name, world.generation, world.bounds) == (
        "3D4,7/5,8:T40,40,40",
        5,
        Region((-1, -2, -20), (2, 1, 2)),
    )


def test_hashlife_is_tried_again_when_the_pattern_has_thinned():
    world = replace(Recipe.of(parse_rule("life"), edge="endless", memory_mb=4, density=0.8), size=Size(2300, 2300))
    world, end = world.create(), time.monotonic() + 60
    while world.generation < 10**12 and time.monotonic() < end:
        world.advance(10**12 - world.generation, 1)
    assert world.generation == 10**12


@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4", "mca:3/23 + 36/23 + 37/23", "R2,C0,S5-9,B7-8"])
def test_populations_are_those_of_single_steps_and_stop_where_asked(rule):
    recipe = Recipe.of(parse_rule(rule), 3, edge="endless", bounds=24)
    stepped, logged, found = recipe.create(), recipe.create(), []
    expected = [(stepped.step(), stepped.population)[1] for _ in range(300)]
    for wanted in (expected[40], expected[101], -1):
        while logged.generation < 300 and found[-1:] != [wanted]:
            latest = logged.step_with_populations(300 - logged.generation, wanted).tolist()
            assert wanted not in latest[:-1]
            found += latest
            assert (logged.generation, logged.population) == (len(found), found[-1])
    assert found == expected
