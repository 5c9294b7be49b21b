from dataclasses import replace

import numpy as np
import pytest

from tca.evolution.analysis import entropy, is_stuck
from tca.evolution.breeder import Breeder, Reading
from tca.evolution.variation import cross, randomize
from tca.experiment.experiment import Experiment
from tca.experiment.fourier import FourierSeries, read_cell_history
from tca.experiment.history import History
from tca.experiment.sweep import Ramp, sweep_recipes
from tca.render.look import with_settings
from tca.sim.builtin.digital import elementary_values
from tca.sim.resolver import resolve
from tca.sim.world import Size


def world_after(steps, name, **settings):
    world = with_settings(resolve(name, 1), settings).create()
    world.step(steps)
    return world


def test_generators_drive_their_cells_as_capows_do():
    swing = np.sin(3 * 0.05 * 7 + 1)
    assert world_after(7, "wave", generators="9,0,0.5,3,1").cells()[9] == pytest.approx(0.5 * 10 * swing / 2)
    assert world_after(7, "wave-2d", generators="9,4,0.5,3,1").cells()[4, 9] == pytest.approx(0.5 * 10 * swing)
    assert world_after(7, "standard", generators="9,0,1,1.5,1").cells()[9] == int(16 * abs(swing))
    cells = world_after(7, "wave", generator=True).cells()
    assert (cells[0], cells[20:180].any()) == (pytest.approx(4 * np.sin(0.35)), False)


@pytest.mark.parametrize("cycles", [3, 11, 40])
def test_a_generator_gives_its_peak_in_the_right_bin(cycles):
    frequency = 2 * np.pi * cycles / (256 * 0.05)
    world = world_after(900, "wave", start="zero", edge="absorb", generators=f"50,0,0.8,{frequency}")
    assert FourierSeries.of(read_cell_history(world, 120, 256), 60, "both").power.argmax() + 1 == cycles


@pytest.mark.parametrize("length", [50, 51])
def test_all_the_terms_sum_to_the_series_and_each_kind_keeps_its_own(length):
    values, angle = np.random.default_rng(0).random(length), 2 * np.pi * np.arange(length) / length
    assert np.allclose(FourierSeries.of(values, 99, "both").terms.sum(axis=0), values)
    mixed = 1 + np.sin(2 * angle) + np.cos(5 * angle)
    assert np.allclose(FourierSeries.of(mixed, 9, "sine").terms.sum(axis=0), 1 + np.sin(2 * angle))
    assert np.allclose(FourierSeries.of(mixed, 9, "cosine").terms.sum(axis=0), 1 + np.cos(5 * angle))


def test_entropy_at_known_points():
    assert entropy(world_after(0, "wave-2d", start="zero")) == 0
    assert entropy(world_after(0, "wave-2d", start="random")) == pytest.approx(7 / 8, abs=0.01)
    assert entropy(world_after(0, "life", density=0.5)) == pytest.approx(1, abs=0.01)
    assert entropy(world_after(300, "standard", **elementary_values(30))) == pytest.approx(1, abs=0.01)


def test_the_stripe_test_knows_dead_and_repeating_worlds_of_every_kind():
    stuck = [
        ("standard", elementary_values(2)),
        ("life", {"formation": "111"}),
        ("wave-2d", {"start": "zero"}),
        ("heat", {"start": "zero"}),
    ]
    lively = [("standard", elementary_values(30)), ("life", {}), ("wave-2d", {}), ("wave", {})]
    assert [is_stuck(world_after(40, name, **values)) for name, values in stuck + lively] == [True] * 4 + [False] * 4


def test_ramps_add_or_multiply():
    recipes = sweep_recipes(resolve("hodge"), Ramp("increment", 1, 9), Ramp("stimulus_1", 1, 100, multiplies=True), 3)
    assert [(r.values["increment"], r.values["stimulus_1"]) for r in recipes] == [
        (a, b) for b in (1, 10, 100) for a in (1, 5, 9)
    ]


def test_children_take_after_both_parents():
    rng = np.random.default_rng(0)
    zeros, ones = (resolve("standard").with_values({"states": 4, "table": digit * 64}) for digit in "01")
    tables = {cross(zeros, ones, rng).values["table"] for _ in range(30)}
    assert len(tables) > 15
    assert all(table.count("01") + table.count("10") <= 1 for table in tables)
    names = {cross(resolve("B36/S23"), resolve("B3/S238"), rng).rule.name for _ in range(40)}
    assert names == {"B3/S23", "B36/S23", "B3/S238", "B36/S238"}
    low, high = (resolve("hodge").with_values({"increment": value}) for value in (2, 4))
    assert 2 < cross(low, high, rng).values["increment"] < 4


def test_of_nine_the_seventh_and_eighth_get_the_method_and_the_last_is_zapped():
    breeder, recipes = Breeder(), [resolve("hodge").with_values({"increment": i + 1}) for i in range(9)]
    breeder.settings |= {"breeding": True, "method": "clone", "goal": 0}
    readings = [Reading(600, index / 10, is_stuck=index == 0) for index in range(9)]
    changed = breeder.observe(recipes, readings, np.random.default_rng(0))
    # The first is the nearest to the goal, but its penalty puts it seventh or eighth.
    assert set(changed) == {0, 6, 7, 8}
    assert [changed[index].values["increment"] in (2, 3) for index in (6, 7, 8)] == [True, True, False]


def distance_from_goal(name, goal, method, seed):
    rng = np.random.default_rng(seed)
    base = replace(resolve(name), size=Size(48, 24))
    experiment = Experiment([History.of(randomize(base, rng)) for _ in range(9)], 9, rng)
    experiment.breeder.settings |= {
        "breeding": bool(method),
        "method": method,
        "goal": goal,
        "cycle": 50,
        "stripe_reseed": False,
    }
    for _ in range(7):
        readings = []
        for pane in experiment.panes:
            with pane.run.hold() as simulation:
                simulation.step(60)
                readings.append(Reading.of(simulation.world, tests_stripes=False))
        experiment.observe(readings)
    return np.mean([abs(reading.entropy - goal) for reading in readings])


@pytest.mark.sweep(sample=2)
@pytest.mark.parametrize("method", ["zap", "clone", "breed"])
@pytest.mark.parametrize(("name", "goal"), [("standard", 0.5), ("life", 0.4), ("wave", 0.95), ("heat-2d", 0.3)])
def test_breeding_brings_entropy_nearer_the_goal(name, goal, method):
    gains = np.array(
        [distance_from_goal(name, goal, "", s) - distance_from_goal(name, goal, method, s) for s in range(12)]
    )
    assert (gains > 0).sum() >= 10  # By chance, one time in fifty.
