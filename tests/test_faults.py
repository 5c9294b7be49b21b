"""Files that once gave wrong answers, and settings that were once ignored."""

import copy
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import tca as library
from tca.experiment.edits import Ding, Retune
from tca.experiment.history import History
from tca.experiment.simulation import Simulation
from tca.files import wallpaper
from tca.sim.resolver import resolve
from tca.sim.world import Size
from tests.panes import snapshot
from tests.screens.driving import asynchronous, lab

FOLDER = Path(__file__).with_name("faults")
CASES = json.loads((FOLDER / "expected.json").read_text())


@pytest.mark.parametrize("name", CASES)
def test_a_file_gives_what_is_right(tca, monkeypatch, name):
    monkeypatch.chdir(FOLDER)
    found, expected = tca(*CASES[name]["command"].split()[1:]).json, dict(CASES[name]["expected"])
    tolerance = expected.pop("tolerance", 1e-9)
    for key, value in expected.items():
        assert found[key] == (pytest.approx(value, abs=tolerance) if isinstance(value, float) else value)


@pytest.mark.parametrize(
    ("name", "low", "high"), [("disc-sqrt.rule", 0, 1), ("empty-ring.rule", 1, 1), ("modulo.rule", 0, 0.1**0.5)]
)
def test_a_formula_stays_in_its_range(tca, name, low, high):
    found = tca("run", "--rule", FOLDER / name, "--steps", 5, "--json").json
    assert low <= found["min"] <= found["max"] <= high


@pytest.mark.parametrize("ndim", [1, 2])
def test_an_array_and_a_series_are_of_the_quantity_that_was_set(tca, ndim):
    rule = f"{ndim}D; u' = 1; v' = 10; start u = x; start v = 5"
    for name in ("v.npy", "v.csv"):
        tca("run", "--rule", rule, "--size", "6x4", "--set", "quantity=v", "--steps", 2, "-o", name)
    copy.copy(library.create(rule, size=(6, 4), quantity="v")).step(2).save("python.npy")
    for name in ("v.npy", "python.npy"):
        assert np.array_equal(np.load(name), np.full((4, 6)[-ndim:], 25))
    assert Path("v.csv").read_text().split()[1:] == ["0,5.0", "1,15.0", "2,25.0"]


def test_an_array_is_of_the_first_variable_if_only_a_preset_shows_another(tca):
    tca("run", "--rule", "oregonator", "--seed", 1, "-o", "a.npy")
    assert np.array_equal(np.load("a.npy"), library.create("oregonator", seed=1).to_numpy())


def test_a_change_that_would_not_reach_the_world_raises():
    world = library.create("u' = k; k = 1")
    with pytest.raises(TypeError, match="read-only"):
        world.settings["k"] = 5
    with pytest.raises(TypeError, match="read-only"):
        world.settings.update(k=5)
    with pytest.raises(AttributeError):
        world.k = 5
    for plain in (world.settings.copy(), world.settings | {}, pickle.loads(pickle.dumps(world.settings))):
        plain["k"] = 5
        assert library.create(world.rule, **plain).settings["k"] == 5


@pytest.mark.parametrize("options", [{}, {"edge": "fixed"}, {"edge": "wrap", "size": (10, 12)}], ids=str)
@pytest.mark.parametrize("shape", [(4, 4), (4, 6), (6, 4), (5, 7), (3, 3)])
def test_the_first_cell_of_an_array_begins_a_block(shape, options):
    cells = np.zeros(shape, int)
    cells[0, 0] = 1
    world = library.create("billiard-balls", cells=cells, **options)
    before = world.describe()["position"]
    assert np.subtract(world.step().describe()["position"], before).tolist() == [1, 1]
    assert library.pattern(cells, rule="billiard-balls").after(1).bounds == (1, 1, 1, 1)


@asynchronous
async def test_a_mutant_that_blows_up_stops_alone():
    async with lab("--rule", "u' = k*u; k = 0; start u = 1", "--set", "pace=2000", size=(160, 48)) as t:
        master = t.recipe
        t.experiment.start_family([master, master, master.with_values({"k": 1.0}), master])
        t.lab.update_screen()
        panes = t.experiment.panes
        await t.until(lambda: all(snapshot(panes[index]).generation > 500 for index in (0, 1, 3)))
        assert [bool(pane.run.fault) for pane in panes] == [False, False, True, False]
        await t.until("stopped")
        assert "blew up" not in t.text
        await t.press("down")
        await t.until("blew up after step 6")


@asynchronous
async def test_the_mutants_go_on_if_their_master_blows_up():
    async with lab("--rule", "u' = k*u; k = 1; start u = 1", "--set", "pace=2000") as t:
        t.experiment.start_family([t.recipe, *[t.recipe.with_values({"k": 0.0})] * 3])
        t.lab.update_screen()
        await t.until(lambda: all(snapshot(pane).generation > 500 for pane in t.experiment.panes[1:]))


def test_a_wallpaper_goes_through_the_same_edits_to_the_same_step():
    recipe = resolve("u' = k; k = 1; start u = 0")
    history = History.of(recipe).at(30).with_edit(Retune.to(recipe.with_values({"k": 2.0}))).with_edit(Ding(1)).at(70)
    (seen := Simulation(history)).catch_up()
    large = wallpaper.rerun_enlarged(seen, Size(800, 600), lambda share: None)
    assert (large.generation, large.world.shape) == (70, (300, 400))
    assert np.median(large.world.cells()) == 30 + 2 * 40
    assert np.ptp(large.world.cells()) > 0.5


@asynchronous
async def test_a_wallpaper_shows_its_progress_and_can_be_cancelled():
    async with lab("--rule", "u' = -u; start u = x", "--size", "8x8", paused=True) as t:
        await t.go(2_000_000)
        await t.press("S")
        await t.choose("Wallpaper")
        await t.until("minutes left")
        await t.press("escape")
        await t.until("nothing was saved")
        assert list(Path().glob("*.png")) == []
