"""What every kind of world must do. To add a kind, add a line to `KINDS`."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import tca
from tca.experiment.edits import Ding, Draw
from tca.experiment.history import History
from tca.experiment.simulation import Simulation
from tca.render.camera import views_of
from tca.render.look import with_settings
from tca.render.views import draw
from tca.scenes.audition import audition
from tca.scenes.classics import pick_classic
from tca.scenes.kinds import Kind
from tca.scenes.novelty import measure_traits
from tca.settings.preferences import RANDOMIZE
from tca.sim.parameters import defaults
from tca.sim.resolver import resolve
from tca.sim.world import Size, World

KINDS = {
    "a plane field": ("wave-2d", {}),
    "a field of two channels": ("turing-stripes", {}),
    "a line field": ("wave", {"generator": True, "start": "fourier"}),
    "a field with rings": ("smoothlife", {"radius": 6, "start": "eddies"}),
    "Lenia": ("lenia", {"count": 1}),
    "Lenia in three channels": ("crab", {"count": 1}),
    "a walker": ("langtons-ant", {}),
    "a digital line": ("rule-30", {"start": "random"}),
    "a bounded pattern": ("B3/S23", {}),
    "an endless pattern": ("B36/S23", {"edge": "endless"}),
    "many states": ("345/2/4", {}),
    "a long range": ("R2,C0,M1,S5..9,B7..8,NM", {}),
    "three dimensions": ("3D4,5/5", {}),
}


@pytest.fixture(params=KINDS)
def recipe(request):
    name, settings = KINDS[request.param]
    return with_settings(replace(resolve(name, 5), size=Size(48, 32)), settings)


def after(recipe, steps):
    world = recipe.create()
    world.step(steps)
    return world


def test_steps_add_up_and_change_the_cells(recipe):
    world = after(recipe, 2)
    assert world.advance(3, 60) == 3
    assert world.generation == 5
    assert np.array_equal(world.cells(), after(recipe, 5).cells())
    assert not np.array_equal(world.cells(), recipe.create().cells())


def test_a_copy_carries_on_the_same_and_shares_nothing(recipe):
    world = after(recipe, 3)
    twin, meddled = world.copy(), world.copy()
    meddled.ding(np.random.default_rng(1))
    meddled.step(2)
    world.cells()[...] = 0
    for each in (world, twin):
        each.step(4)
        assert np.array_equal(each.cells(), after(recipe, 7).cells())
    assert world.nbytes > 0


@pytest.mark.parametrize("name", ["a.tca", "a.png"])
def test_it_reopens_with_its_cells_and_carries_on(recipe, name):
    tca.World(History.of(recipe)).step(4).save(name)
    reopened = tca.open(Path(name))
    assert reopened.generation == 4
    assert np.array_equal(reopened.to_numpy(), after(recipe, 4).cells())
    assert np.array_equal(reopened.step(3).to_numpy(), after(recipe, 7).cells())


def test_every_view_shows_something_and_changes_nothing(recipe):
    world = after(recipe, 3)
    attributes = dict(vars(world))
    for view in views_of(recipe.rule):
        first, again = (draw(world, Size(60, 40), {**recipe.look, "view": view}).pixels for _ in range(2))
        assert first.shape == (40, 60)
        assert len(np.unique(first)) > 1, view
        assert np.array_equal(first, again)
    assert all(vars(world)[name] is value for name, value in attributes.items())
    world.step(2)
    assert np.array_equal(world.cells(), after(recipe, 5).cells())


def test_its_history_gives_back_any_moment(recipe):
    by_hand = after(recipe, 2)
    by_hand.draw(3, 0, 1)
    by_hand.step(2)
    Ding(9).apply(by_hand)
    by_hand.step(2)
    history = History.of(recipe).at(2).with_edit(Draw(3, 0, 1)).at(4).with_edit(Ding(9))
    for generation, expected in ((6, by_hand), (1, after(recipe, 1))):
        simulation = Simulation(history.at(generation))
        simulation.catch_up()
        assert np.array_equal(simulation.world.cells(), expected.cells())
    assert not np.array_equal(by_hand.cells(), after(recipe, 6).cells())


WORTH_SHOWING = {
    "a field of two channels": ("gray-scott", {}),
    "a field with rings": ("smoothlife", {"pace": 3, "head_start": 200}),
    "Lenia": ("lenia", {"count": 9}),
    "Lenia in three channels": ("crab", {"count": 5}),
    "a walker": ("langtons-ant", {"head_start": 3000}),
    "a bounded pattern": ("B3/S23", {"colouring": "glow", "head_start": 20}),
    "an endless pattern": ("B36/S23", {"edge": "endless", "pace": 3, "head_start": 200}),
    "many states": ("R1/T1/C14/NN", {"head_start": 300}),
    "a long range": ("R2/T5/C6/NM", {"head_start": 100, "pace": 5}),
    "three dimensions": ("3D0..26/1", {"start": "one", "edge": "endless", "pace": 2, "head_start": 5}),
}
"""In place of those in `KINDS` that the screensaver would rightly find dull."""


@pytest.mark.parametrize("kind", KINDS)
def test_the_saver_can_pick_it(kind):
    name, settings = WORTH_SHOWING.get(kind, KINDS[kind])
    only, rng = Kind("only", 1, [with_settings(resolve(name, 5), settings)]), np.random.default_rng(2)
    preferences = defaults(RANDOMIZE) | {"views_2d": "flat"}
    verdicts = (audition(pick_classic(only, preferences, Size(64, 48), rng), Size(64, 48), 0.1) for _ in range(25))
    world = next(each for each in verdicts if isinstance(each, World))
    assert np.isfinite(measure_traits(world, Size(64, 48))).all()
    assert world.recipe.rule.world_type is resolve(KINDS[kind][0]).rule.world_type
    assert draw(world, Size(48, 32)).size == (48, 32)


def test_a_world_that_leaves_anything_out_cannot_be_made():
    assert World.__abstractmethods__ >= {"saved", "limits", "copy", "window", "retune", "draw", "nbytes"}
