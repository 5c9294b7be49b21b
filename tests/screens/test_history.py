"""Going back, restarting, undo and saving all keep what was done by hand."""

import random
from pathlib import Path

import numpy as np
import pytest

from tca.experiment import history, simulation, undo
from tca.experiment.simulation import Simulation
from tca.files.opener import open_document
from tca.settings.folders import resume_path
from tests.panes import snapshot
from tests.plain import life, live
from tests.screens.driving import asynchronous, lab

BLOCK = {(0, 0), (1, 0), (0, 1), (1, 1)}
LINE = {(x, 20) for x in range(10)}
GLIDER = {(31, 0), (32, 1), (30, 2), (31, 2), (32, 2)}


@pytest.fixture(autouse=True)
def block():
    Path("block.rle").write_text("x = 2, y = 2\n2o$2o!")


@asynchronous
async def test_going_back_and_restarting_keep_a_drawing():
    async with lab("block.rle", paused=True) as t:
        t.draw(LINE)
        for generation in (200, 100):
            await t.go(generation)
            assert live(t.world) == life(BLOCK | LINE, generation)
        await t.press("home")
        assert (t.world.generation, live(t.world)) == (0, BLOCK | LINE)
        await t.press("m")
        await t.until(lambda: len(t.experiment.panes) == 9)
        assert [live(snapshot(pane).world) for pane in t.experiment.panes] == [BLOCK | LINE] * 9


@asynchronous
async def test_later_edits_and_rules_happen_again_even_if_the_past_is_changed(tca):
    at_30 = life(BLOCK | LINE, 30) | GLIDER
    at_60 = life(life(at_30, 10), 20, births=(3, 6))
    async with lab("block.rle", paused=True) as t:
        t.draw(LINE)
        await t.go(30)
        t.draw(GLIDER)
        await t.go(40)
        await t.press("e")
        await t.paste("B36/S23")
        await t.press("escape")
        await t.go(20)
        await t.until("6 edits ahead")
        assert t.recipe.rule.name == "B3/S23"
        t.lab.autosave.save()
        await t.go(60)
        assert (t.recipe.rule.name, live(t.world)) == ("B36/S23", at_60)
        await t.go(20)
        t.draw([(-9, -9)])
        await t.go(60)
        assert (t.recipe.rule.name, live(t.world)) == ("B36/S23", at_60)
        await t.go(20)
        await t.press("T delete escape")
        await t.go(60)
        assert live(t.world) == life(BLOCK | LINE, 60)
    tca("run", resume_path(), "--steps", 40, "-o", "on.rle")
    assert live(open_document("on.rle").recipes[0].create()) == at_60


@asynchronous
async def test_a_running_pane_changes_rule_as_its_history_does():
    async with lab("block.rle", "--set", "pace=100", paused=True) as t:
        await t.go(9)
        await t.press("e")
        await t.paste("B36/S23")
        await t.press("escape")
        await t.go(0)
        await t.press("space")
        await t.until("B36/S23")


@asynchronous
async def test_undo_on_a_huge_world_keeps_the_drawing(monkeypatch):
    monkeypatch.setattr(undo, "MAX_WORLD_BYTES", 0)
    async with lab("--rule", "life", "--size", "4096x4096", "--set", "start=zero", paused=True) as t:
        t.draw(LINE)
        for key in "dddduuuu":
            await t.press(key)
            assert t.world.population >= 10
        assert live(t.world) == LINE


@asynchronous
async def test_a_reset_and_a_new_density_keep_a_drawing():
    far = {(x + 70, y) for x, y in BLOCK}
    async with lab("--rule", "B3/S23", "--set", "bounds=8", "--set", "reset_steps=5", paused=True) as t:
        t.draw(far)
        await t.press("w")
        await t.choose("density", 0.2)
        await t.press("escape space")
        await t.until(lambda: t.recipe.seed > 2)
        assert far <= live(t.world)


@pytest.mark.parametrize("arguments", ["acorn", "--rule life --set edge=endless --size 40x30"])
@asynchronous
async def test_a_ding_lands_in_the_same_place_after_an_experiment_is_opened_again(arguments):
    async with lab(*arguments.split(), "--set", "head_start=0", paused=True) as t:
        await t.go(200)
        await t.press("d")
        dinged = live(t.world)
        await t.go(150)
        t.lab.autosave.note(t.experiment)
        t.lab.autosave.save()
    (reopened,) = open_document(resume_path()).histories
    later = Simulation(reopened.at(200))
    later.catch_up()
    assert live(later.world) == dinged


def test_checkpoints_are_bounded_and_spare_a_replay(monkeypatch):
    monkeypatch.setattr(simulation, "CHECKPOINT_SECONDS", -9)
    running = Simulation(open_document("acorn").histories[0])
    for _ in range(100):
        running.step(3)
    assert len(running.history.checkpoints) == history.MAX_CHECKPOINTS
    back = Simulation(running.history.at(290))
    assert 200 < back.generation <= 290
    back.catch_up()
    assert live(back.world) == life(live(open_document("acorn").recipes[0].create()), 290)


WORLDS = {
    "block.rle": ["B36/S23", "345/2/4", "B3/S23", "B3/S23:T300,300", "B03/S23"],
    "--rule two-step-brain --size 40x30": ["mca:2/ + 3/23, 3", "B3/S23"],
    "--rule 3D4..7/5 --size 9x9": ["3D5..7/6"],
    "--rule wave-2d --size 40x30 --set generators=5,5": [],
    "--rule diverse-wave-oscillators --size 40x30": [],
    "--rule reversible --size 40x30": [],
    "--rule chance.py --size 40x30": [],
}
CHANCE = """
@rule("chance", rate=Real(0.1, 0, 1))
def noisy(u: Cell, p: Values):
    return 0.9 * u.n + p.rate * chance(u)
"""


@pytest.mark.sweep(sample=2)
@pytest.mark.parametrize("arguments", WORLDS)
@asynchronous
async def test_a_monkey_gets_back_whatever_was_on_screen(arguments, monkeypatch, presses, monkey_seed):
    """Checkpoints come often and there is no room for undo's worlds, so every way of making a world again is used."""
    monkeypatch.setattr(undo, "MAX_WORLD_BYTES", 0)
    monkeypatch.setattr(simulation, "CHECKPOINT_SECONDS", 0.001)
    Path("chance.py").write_text(CHANCE)
    rng = random.Random(f"{arguments} {monkey_seed}")

    def shown(world):
        return world.recipe.rule.name, dict(world.recipe.values), world.cells().shape, world.cells().tobytes()

    async def change():
        match rng.choice(["draw", "draw", "d", "h", "R", "tune", "edge", "rule"]):
            case "draw":
                t.draw([(rng.randrange(-4, 5), rng.randrange(-4, 5)) for _ in range(3)], rng.randrange(3))
            case "tune" | "edge" as what:
                await t.press("p" if what == "tune" else "w")
                rows = [row.name for row in t.lab.panel._rows.rows if hasattr(row, "parameter")]
                if name := next(
                    (n for n in (("rate", "dt", "lambda") if what == "tune" else ["edge"]) if n in rows), None
                ):
                    await t.choose(name, rng.choice(["wrap", "fixed"]) if name == "edge" else rng.uniform(0.02, 0.06))
                await t.press("escape")
            case "rule" if WORLDS[arguments]:
                await t.press("e")
                await t.paste(rng.choice(WORLDS[arguments]))
                await t.press("escape")
            case "d" | "h" | "R" as key:
                await t.press(key)

    async with lab(*arguments.split(), "--set", "head_start=0", "--set", "pace=300", paused=True) as t:
        monkeypatch.setattr(undo, "GESTURE_SECONDS", 0)
        seen, undoable = {0: shown(t.world)}, []
        for _ in range(presses // 20):
            roll, before, depth = rng.random(), (t.world.generation, dict(seen)), t.experiment.undo_stack.depth
            if roll < 0.35:
                await change()
                if t.experiment.undo_stack.depth > depth:
                    seen = {generation: cells for generation, cells in seen.items() if generation < before[0]}
            elif roll < 0.45:
                await t.press("space")
                await t.pilot.pause(0.03)
                await t.press("space")
                await t.pilot.pause(0.05)
            elif roll < 0.55:
                await t.press(".")
            elif roll < 0.75:
                await t.go(rng.choice([*seen, max(seen) + rng.randrange(20)]))
            elif roll < 0.9 and undoable:
                depth, generation, seen = undoable.pop()
                await t.press(" ".join("u" * (t.experiment.undo_stack.depth - depth)))
                assert t.world.generation == generation
            elif t.lab.autosave.note(t.experiment, worlds_have_advanced=True):
                t.lab.autosave.save()
                (reopened,) = open_document(resume_path()).histories
                assert shown(Simulation(reopened).world) == shown(t.world)
                earlier = Simulation(reopened.at(generation := rng.choice(list(seen))))
                earlier.catch_up()
                assert shown(earlier.world) == seen[generation]
            t.lab.close()
            if t.experiment.undo_stack.depth > depth:
                undoable.append((depth, *before))
            assert seen.setdefault(t.world.generation, shown(t.world)) == shown(t.world)
            assert np.isfinite(t.world.cells()).all()


@asynchronous
async def test_a_value_that_is_set_in_the_past_outlasts_a_later_change_of_another():
    async with lab("--rule", "mitosis", paused=True) as t:
        for generation, name, value in ((900, "kill", 0.05), (800, "feed", 0.02)):
            await t.go(generation)
            await t.press("p")
            await t.choose(name, value)
            await t.press("escape")
        await t.go(901)
        assert (t.world.recipe.values["feed"], t.world.recipe.values["kill"]) == (0.02, 0.05)


@pytest.mark.parametrize("is_reopened", [False, True])
@asynchronous
async def test_del_gives_the_value_of_the_preset(tca, is_reopened):
    defaults = [
        {each["name"]: each["default"] for each in tca("rules", name, "--json").json["parameters"]}["feed"]
        for name in ("worms", "gray-scott")
    ]
    tca("run", "--rule", "worms", "--set", "feed=0.01", "-o", "a.tca")
    async with lab(*(["a.tca"] if is_reopened else ["--rule", "worms"]), paused=True) as t:
        await t.press("p")
        await t.choose("feed", 0.02)
        await t.press("delete")
        assert t.recipe.values["feed"] == defaults[0] != defaults[1]
