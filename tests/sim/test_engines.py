"""The discrete engines, beside bgolly and plain references."""

import base64
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from tca import formats
from tca.errors import TcaError
from tca.sim.discrete import lattice, space
from tca.sim.discrete.hashlife import HashLife
from tca.sim.discrete.region import Region
from tca.sim.notations import parse_rule
from tca.sim.notations.hensel import LETTERS
from tca.sim.recipe import Recipe
from tca.sim.world import Size
from tca.user.opening import open_document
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


@pytest.fixture(params=["hashlife", "lattice", "both"])
def engine(request, monkeypatch):
    """Forces the choice that endless space makes."""
    spells = {"hashlife": 1e9, "both": 1e-5}
    monkeypatch.setattr(space, "FIRST_SPELL", spells.get(request.param, 1))
    if request.param == "lattice":
        monkeypatch.setattr("tca.sim.discrete.rule.CellRule.can_hash", False)


def agrees_with_bgolly(rule, rng, steps, algorithm):
    states = min(parse_rule(rule).states, 4)
    Path("soup.rle").write_text(oracle.encode(rng.integers(states, size=(20, 23)), rule))
    world = formats.load("soup.rle").recipes[0].create()
    world.step(steps)
    name, cells = oracle.result("soup.rle", algorithm, steps)
    assert world.rule.name == name
    assert np.array_equal(cropped(world), cells), rule
    return True


@needs_bgolly
@pytest.mark.parametrize("family", FAMILIES)
def test_random_rules_agree_with_bgolly_on_every_grid(family):
    rng, algorithm = np.random.default_rng(len(family)), "Generations" if "generations" in family else "QuickLife"
    for grid in GRIDS * 2:
        assert agrees_with_bgolly(FAMILIES[family](rng) + grid, rng, int(rng.integers(20, 40)), algorithm)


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


@pytest.mark.parametrize("edge", ["wrap", "fixed", "endless"])
@pytest.mark.parametrize("states", [2, 3, 9])
def test_modern_rules_agree_with_a_plain_reference(states, edge, engine):
    rng = np.random.default_rng(states)
    for _ in range(4):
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
        world.step(14)
        assert np.array_equal(world.region(region), cells)


@pytest.mark.parametrize("rule", ["B3/S23", "B2-a/S12", "345/2/4"])
def test_several_cores_give_what_one_does(rule, monkeypatch):
    def cells(cores):
        monkeypatch.setattr(lattice, "cores", lambda: cores)
        world = Recipe.of(parse_rule(f"{rule}:K700*,501")).create()
        world.step(9)
        return world.cells()

    monkeypatch.setattr(lattice, "SHARED_SECONDS", 1e-9)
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


@pytest.mark.parametrize("rule", ["B3/S23", "23/3/3"])
def test_collecting_garbage_changes_nothing(rule, monkeypatch):
    monkeypatch.setattr(space, "FIRST_SPELL", 1e9)
    collections, collect = [], HashLife._collect
    monkeypatch.setattr(HashLife, "_collect", lambda self: collections.append(collect(self)))
    worlds = [
        replace(Recipe.of(parse_rule(rule), edge="endless", memory_mb=mb), size=Size(400, 400)).create()
        for mb in (4, 512)
    ]
    for world in worlds:
        world.step(300)
    assert collections
    assert worlds[0].nbytes <= 4.1 * 2**20
    assert np.array_equal(cropped(worlds[0]), cropped(worlds[1]))


def test_a_pattern_too_large_for_the_cap_is_refused(monkeypatch):
    monkeypatch.setattr(space, "FIRST_SPELL", 1e9)
    world = replace(Recipe.of(parse_rule("B3/S23"), edge="endless", memory_mb=4), size=Size(3000, 3000)).create()
    with pytest.raises(TcaError, match="memory_mb"):
        world.step()


def test_an_explosion_leaves_hashlife():
    world = Recipe.of(parse_rule("B2/S"), edge="endless", bounds=16).create()
    world.step(700)
    assert world._space._spell > space.FIRST_SPELL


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
