"""Whatever tca writes, it reads."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tca import formats
from tca.errors import TcaError
from tca.experiment.edits import Draw
from tca.experiment.history import History
from tca.experiment.simulation import Simulation
from tca.files import export
from tca.files.export import Export, save
from tca.files.opener import open_document
from tca.files.user_resolver import UserResolver
from tca.formats import images
from tca.formats.patterns import rle
from tca.render.look import with_settings
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.discrete.pattern import Pattern, tree
from tca.sim.discrete.saved import SavedPattern
from tca.sim.notations import parse_rule
from tca.sim.world import Size
from tests import oracle
from tests.formats.capow_writer import capow, record
from tests.oracle import cropped, needs_bgolly

RULES = [
    "life",
    "B03/S23",
    "/2/2",
    "345/2/4",
    "two-step-brain",
    "bosco",
    "1D1/1",
    "3D4/4",
    "wireworld",
    "wave",
    "hodge",
    "reversible",
]
SUFFIXES = [".tca", ".png", ".rle", ".rle.gz", ".mc", ".mc.gz", ".cells", ".cells.gz"]
FAR = st.sampled_from([0, 50, -4000, 10**9, -(10**18), 2**61, 10**40])


@settings(max_examples=250)
@given(st.sampled_from(RULES), st.sampled_from(SUFFIXES), st.sampled_from(["wrap", "fixed", "endless"]), st.data())
def test_a_file_is_read_back_with_its_cells_or_is_never_written(monkeypatch, name, suffix, edge, data):
    monkeypatch.setattr(tree, "CELLS_PER_BAND", 20)
    monkeypatch.setattr(images, "CHUNK_BYTES", 500)
    recipe = UserResolver().recipe(name, data.draw(st.sampled_from([1, 2**64])))
    recipe = recipe.with_values({"start": "random"}) if recipe.values.get("formation") else recipe
    recipe = recipe.resized(Size(data.draw(st.integers(11, 30)), data.draw(st.integers(11, 20))))
    recipe = with_settings(recipe, {"edge": edge if runs_patterns(recipe.rule) else "wrap"})
    history = History.of(recipe).at(data.draw(st.integers(0, 5)))
    for x, y in data.draw(st.lists(st.tuples(FAR, FAR), max_size=2)) if runs_patterns(recipe.rule) else ():
        history = history.with_edit(Draw(x, y, 1))
    simulation, path = Simulation(history), Path(f"out{suffix}")
    simulation.catch_up()
    path.unlink(missing_ok=True)
    try:
        save(Export([simulation]), path)
    except TcaError:
        assert suffix not in (".tca", ".png")
        assert not path.exists()
        return
    world, back = simulation.world, Simulation(open_document(path).histories[0]).world
    assert (back.generation, back.statistics()) == (world.generation, world.statistics())
    if not runs_patterns(recipe.rule):
        assert np.array_equal(back.cells(), world.cells())
    elif world.bounds.volume < 10**8:
        assert (back.bounds, cropped(back).tobytes()) == (world.bounds, cropped(world).tobytes())


@pytest.mark.parametrize(
    "arguments",
    [
        "r-pentomino --steps 6000 -o a.cells.gz",
        "--rule life --set edge=endless --steps 1000 -o a.png",
        "--rule wave-2d --size 900x900 --steps 5 -o a.png",
    ],
)
def test_large_worlds_reopen_as_they_were(tca, arguments):
    written = tca("run", *arguments.split(), "--seed", 1, "--json").json
    assert tca("run", arguments.split()[-1], "--json").json == written


def test_the_largest_field_is_kept_and_resumed():
    world = UserResolver().recipe("zhabo-worms").with_values({"start": "half-max"}).resized(Size(4096, 4096)).create()
    save(Export([Simulation.of(world)], is_private=True), Path("a.tca"))
    assert Path("a.tca").stat().st_size > 2**28
    assert open_document("a.tca").recipes[0].create().statistics() == world.statistics()


def test_a_capow_file_whose_rule_is_missing_can_be_saved(tca):
    Path("x.CA").write_bytes(capow(record(16, path="C:\\x\\Mine.DLL", view=654, columns=9, rows=9)))
    tca("run", "x.CA", "-o", "x.tca")
    assert "no counterpart" in tca("info", "x.tca", "--json").json["cannot_run"]


def test_text_too_long_to_read_is_not_written(tca, monkeypatch):
    monkeypatch.setattr(export, "MAX_TEXT_BYTES", 1000)
    assert tca("run", "--rule", "life", "-o", "a.mc.gz").refused("limit", ".tca")
    assert not list(Path().iterdir())


def test_the_memory_for_writing_rle_does_not_grow_with_the_pattern():
    def peak(rows):
        pattern = SavedPattern(Pattern.of(np.random.default_rng(0).random((rows, 1000)) < 0.98, (0, 0)))
        tracemalloc.start()
        assert sum(map(len, rle.write(pattern, parse_rule("life")))) > rows
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1600) < 1.5 * peak(200)


@needs_bgolly
@pytest.mark.parametrize(("rule", "algorithm"), [("23/3/2", "Generations"), ("Copy.rule", "RuleLoader")])
def test_golly_loads_the_macrocell_of_a_two_state_rule_that_is_not_lifelike(tca, rule, algorithm):
    Path("Copy.rule").write_text(
        "@RULE Copy\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,1\n"
    )
    tca("run", "acorn", "--rule", rule, "-o", "a.mc")
    world = open_document("a.mc").recipes[0].create()
    world.step(9)
    assert np.array_equal(oracle.result("a.mc", algorithm, 9, rules=".")[1], cropped(world))


def test_a_file_that_golly_cannot_read_is_written_with_a_word_of_warning(tca):
    assert "2^31" in tca("run", "glider", "--steps", 2**34, "-o", "far.rle").err
    assert "Larger than Life" in tca("run", "--rule", "bosco", "-o", "bugs.mc").err
    assert tca("run", "glider", "--steps", 2**34, "-o", "far.mc").err == ""
    assert formats.load("far.rle").recipes[0].create().bounds.origin == (2**32, 2**32)
