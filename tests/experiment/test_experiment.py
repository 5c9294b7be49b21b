import time

import numpy as np
import pytest

from tca.evolution.random_recipes import random_replacement_for
from tca.evolution.variation import randomize
from tca.experiment import playback, undo
from tca.experiment.experiment import Experiment
from tca.experiment.history import History
from tca.experiment.pane import Pane
from tca.experiment.runner import Runner
from tca.sim.resolver import resolve
from tests.panes import snapshot


@pytest.fixture
def experiment():
    return Experiment([History.of(resolve("wave", seed)) for seed in range(9)], 4, np.random.default_rng(0))


def state(experiment):
    return [(pane.recipe, snapshot(pane).world.cells().tobytes()) for pane in experiment.panes]


CHANGES = {
    "step": Experiment.step,
    "reseed": Experiment.reseed,
    "ding": Experiment.ding,
    "tile": lambda e: e.set_pane_count(9),
    "rule": lambda e: e.revise("rule", lambda recipe: random_replacement_for(recipe, e.rng)),
    "parameters": lambda e: e.revise("parameters", lambda recipe: randomize(recipe, e.rng)),
    "colours": lambda e: e.revise("colours", lambda recipe: recipe.with_look(palette="random:3")),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_undo_and_redo_bring_back_recipes_and_cells(experiment, change):
    with experiment.focused.run.hold() as simulation:
        simulation.step(17)
    before = state(experiment)
    change(experiment)
    after = state(experiment)
    assert after != before
    assert experiment.undo()
    assert state(experiment) == before
    assert experiment.undo() is None
    assert experiment.redo()
    assert state(experiment) == after


def test_a_change_after_undo_does_not_lose_what_was_undone(experiment):
    experiment.reseed()
    find = state(experiment)
    experiment.undo()
    experiment.ding()
    experiment.redo()
    assert state(experiment) == find


@pytest.mark.parametrize(("change_all", "changed"), [(False, [2]), (True, [0, 1, 2, 3])])
def test_changes_go_to_the_scope(experiment, change_all, changed):
    experiment.focus, experiment.change_all = 2, change_all
    before = state(experiment)
    experiment.ding()
    assert [i for i, pane in enumerate(state(experiment)) if pane != before[i]] == changed


def test_fewer_panes_keep_the_focused_one(experiment):
    experiment.focus = 3
    experiment.set_pane_count(1)
    assert [pane.recipe.seed for pane in experiment.panes] == [3]


def test_a_run_of_nudges_is_one_step_of_undo_and_keeps_the_cells(experiment):
    with experiment.focused.run.hold() as simulation:
        simulation.step(17)
    for ratio in (1.5, 2, 3):
        experiment.revise("dx", lambda recipe, ratio=ratio: recipe.with_values({"dx_ratio": ratio}), merge=True)
    assert snapshot(experiment.focused).generation == 17
    experiment.undo()
    assert experiment.focused.recipe.values["dx_ratio"] == 1.2


def test_old_moments_give_up_their_worlds_and_are_made_again(experiment, monkeypatch):
    monkeypatch.setattr(undo, "MAX_WORLD_BYTES", 2_000_000)
    seeds = []
    for _ in range(10):
        seeds.append(experiment.focused.recipe.seed)
        with experiment.focused.run.hold() as simulation:
            simulation.step(5)
        experiment.reseed()
    assert sum(not moment.panes[0].run.nbytes for moment in experiment.undo_stack._past) > 5
    found = [
        (experiment.focused.recipe.seed, snapshot(experiment.focused).generation) for _ in seeds if experiment.undo()
    ]
    assert [seed for seed, _ in found] == seeds[::-1]
    assert {generation for _, generation in found} == {5}


@pytest.mark.parametrize("fps", [4, 30, 60])
@pytest.mark.parametrize("rate", [1, 45, 5000])
def test_the_pace_does_not_depend_on_the_frame_rate(monkeypatch, fps, rate):
    class Counter:
        generation = 0

        def advance(self, steps, seconds):
            self.generation += steps
            return steps

    timer, counter = playback.StepTimer(head_start=100), Counter()
    for frame in range(10 * fps + 1):
        monkeypatch.setattr(playback.time, "monotonic", lambda frame=frame: 50 + frame / fps)
        timer.advance([counter], resolve("wave").with_look(pace=rate), 0.01)
    assert counter.generation == pytest.approx(100 + 10 * rate, abs=1)


def test_the_runner_steps_only_what_is_playing_and_keeps_troupes_in_step():
    first, second, idle = (Pane.start(resolve(name)) for name in ("wave", "hodge", "wave"))
    runner = Runner()
    runner.play([(first, second)])

    def generations():
        readers = [(pane, lambda world: world.generation) for pane in (first, second, idle)]
        return [result.result(60) for result in runner.read(readers)]

    deadline = time.monotonic() + 60
    while (seen := generations())[0] < 400 and time.monotonic() < deadline:
        time.sleep(0.02)
    runner.close(wait=True)
    assert seen[0] == seen[1] >= 400
    assert seen[2] == 0
