"""Work that is saved, resumed, previewed or interrupted comes through whole."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from tca.experiment.simulation import Simulation
from tca.files.opener import open_document
from tca.settings.folders import resume_path
from tests.screens.driving import asynchronous, lab

FLIP = "@RULE Flip\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n2,0,0,0,0,1\n"


def test_an_experiment_carries_its_rule_file(tca):
    Path("far").mkdir()
    Path("far/Flip.rule").write_text(FLIP)
    Path("far/a.rle").write_text("x = 1, y = 1, rule = Flip:T5,5\nA!")
    tca("run", "far/a.rle", "--steps", 0, "-o", "a.tca")
    shutil.rmtree("far")
    Path("Flip.rule").write_text(FLIP.replace("0,2", "0,0"))  # A namesake must not take its place.
    tca("run", "a.tca", "--steps", 3, "-o", "a.npy")
    assert np.load("a.npy").sum() == 2


def test_a_pattern_saved_without_cells_opens_at_its_start(tca):
    tca("run", "gosper-gun", "--steps", 300, "--no-cells", "-o", "gun.tca")
    opened = tca("info", "gun.tca", "--json").json
    assert (opened["generation"], opened["population"]) == (0, 36)


@pytest.mark.parametrize("rule", ["wave-2d", "life"])
@asynchronous
async def test_a_resumed_pane_resets_to_its_next_seed(tca, rule):
    tca("run", "--rule", rule, "--seed", 5, "--steps", 40, "--set", "reset_steps=20", "-o", "a.tca")
    simulation = Simulation(open_document("a.tca").histories[0])
    simulation.reset()
    world = simulation.world
    tca("run", "--rule", rule, "--seed", 6, "--steps", 0, "--size", "200x100", "-o", "next.npy")
    assert world.generation == 0
    assert np.array_equal(world.cells(), np.load("next.npy"))
    async with lab("a.tca") as t:
        await t.until(lambda: 0 < t.world.generation < 20)


@asynchronous
async def test_a_resumed_pane_restarts_after_a_generator_is_added(tca):
    tca("run", "--rule", "wave", "--steps", 9, "-o", "a.tca")
    async with lab("a.tca", paused=True) as t:
        await t.press("G enter escape home")
        assert (t.world.generation, len(t.world.clocks)) == (0, 1)


@asynchronous
async def test_a_pattern_restarts_under_a_rule_with_fewer_states():
    Path("a.rle").write_text("x = 3, y = 1, rule = /2/3\nABA!")
    async with lab("a.rle", paused=True) as t:
        await t.press("e")
        await t.paste("B3/S23")
        await t.press("escape home")
        assert t.world.cells().tolist() == [[1, 0, 1]]


@asynchronous
async def test_a_preview_that_is_left_changes_nothing():
    async with lab("--panes", 4, paused=True) as t:
        await t.press("d shift+tab")
        t.lab.autosave.save()
    shutil.copy(resume_path(), "quartet.tca")
    for leaving in ("escape", "ctrl+c"):
        async with lab("--rule", "hodge") as t:
            await t.press("o")
            await t.type("quartet")
            await t.until("4 panes")
            await t.press(leaving)
        assert ([pane.recipe.rule.name for pane in t.experiment.panes], t.experiment.focus) == (["hodge"], 0)
        assert not t.experiment.paused


@asynchronous
async def test_a_long_single_step_arrives_and_an_endless_one_can_be_cancelled():
    async with lab("glider", "--set", "step_power=20", paused=True) as t:
        await t.press(".")
        await t.until(lambda: t.world.generation == 2**20)
    async with lab("--rule", "B2/S", "--set", "step_power=40", paused=True) as t:
        await t.press(".")
        await t.until("0%")
        await t.press("escape")
        assert t.world.generation == 0


@asynchronous
async def test_the_editor_names_a_known_rule_and_stops_naming_when_the_pane_changes():
    async with lab("--rule", "life", paused=True) as t:
        await t.press("e")
        await t.paste("b36s23")
        assert t.recipe.title == "HighLife"
        await t.press("escape")
    async with lab(paused=True) as t:
        t.experiment.focus = 7
        await t.press("e ctrl+s")
        t.experiment.focus = 0
        t.lab.update_screen()
        await t.press("enter")
        assert t.app.is_running


def test_a_film_too_large_at_its_scale_is_made_smaller(tca, monkeypatch):
    from PIL import Image

    monkeypatch.setattr("tca.render.films.MAX_FILM_PIXELS", 2 * 400 * 200)
    tca("run", "--rule", "life", "--size", "200x100", "--scale", 4, "--frames", 2, "-o", "a.gif")
    with Image.open("a.gif") as film:
        assert film.size == (400, 200)


@asynchronous
async def test_panes_that_wait_off_the_board_are_resumed_too():
    async with lab("--panes", 4, paused=True) as t:
        await t.press("tab tab . . .")
        stepped = t.world.cells()
        await t.press("tab tab 1")
        t.lab.autosave.save()
    async with lab(resume_path()) as t:
        assert len(t.experiment.panes) == 1
        await t.press("4 tab tab")
        assert np.array_equal(t.world.cells(), stepped)
