"""Cells never vanish unasked."""

from pathlib import Path

import numpy as np
import pytest

from tca.files.opener import open_document
from tca.sim.resolver import resolve
from tests import oracle
from tests.oracle import cropped, needs_bgolly
from tests.panes import snapshot
from tests.plain import live
from tests.screens.driving import asynchronous, lab


@pytest.mark.parametrize("grid", [":T40,40", ":P36,9", ":T0,10", ":K37*,30"])
def test_a_pattern_that_fits_a_grid_is_moved_onto_it(tca, grid):
    assert tca("run", "gosper-gun", "--rule", f"B3/S23{grid}", "--json").json["population"] == 36
    Path("far.rle").write_text(f"#CXRLE Pos=900,-900\nx = 2, y = 2, rule = B3/S23{grid}\n2o$2o!")
    assert tca("run", "far.rle", "--steps", 9, "--json").json["population"] == 4


@needs_bgolly
def test_cells_that_golly_places_on_the_grid_stay_there():
    Path("a.rle").write_text("#CXRLE Pos=3,-8\nx = 2, y = 2, rule = B3/S23:T20,20\n2o$2o!")
    assert open_document("a.rle").recipes[0].create().bounds == oracle.survey("a.rle", "QuickLife")[1]


def test_what_does_not_fit_is_refused(tca):
    Path("big.rle").write_text("x = 9, y = 1, rule = B3/S23:T8,8\n9o!")
    assert tca("run", "big.rle").refused("9x1", "8x8")
    assert tca("run", "big.rle", "--rule", "life", "--json").json["population"] == 9
    assert tca("run", "gosper-gun", "--rule", "B3/S23:T35,40").refused("36x9")
    assert tca("run", "--rule", "life", "--size", "2x2", "--set", "formation=111").refused("3x1")


@pytest.mark.parametrize("setting", ["density=0.2", "bounds=9", "bounds_x=3"])
def test_adjusting_a_start_never_replaces_a_files_cells(tca, setting):
    assert tca("run", "gosper-gun", "--set", setting).refused("start")
    assert tca("run", "gosper-gun", "--set", setting, "--set", "start=one", "--json").json["population"] == 1


@asynchronous
async def test_a_new_edge_centres_what_fits_and_asks_about_the_rest():
    async with lab("glider", paused=True) as t:
        await t.go(4000)
        await t.press("w")
        assert "density" not in t.text
        await t.choose("edge", "wrap")
        assert (t.world.population, t.world.bounds.origin) == (5, (-1, -1))
        await t.press("escape home")
        assert t.world.population == 5
    Path("wide.rle").write_text("x = 1, y = 1\n2o500b2o$2o500b2o!")
    async with lab("wide.rle", paused=True) as t:
        for answer, edge, population in (
            ("Leave things as they are", "endless", 8),
            ("Cut off what does not fit", "wrap", 4),
        ):
            await t.press("w")
            await t.choose("edge", "wrap")
            await t.until("Cut the pattern?")
            await t.choose(answer)
            await t.press("escape")
            assert (t.world.population, t.recipe.values["edge"]) == (population, edge)
        await t.press("u")
        assert t.world.population == 8


@asynchronous
async def test_a_pasted_pattern_larger_than_its_grid_is_asked_about():
    async with lab("glider", paused=True) as t:
        await t.paste("x = 9, y = 1, rule = B3/S23:T8,8\n9o!")
        await t.until("Cut the pattern?")
        assert t.world.population == 5
        await t.choose("Cut off what does not fit")
        assert t.world.population == 8


@pytest.mark.long
@pytest.mark.parametrize("text", ["345/2/20", "345/2/4:T40,40"])
@asynchronous
async def test_rules_that_are_typed_on_the_way_do_no_harm(text):
    Path("a.rle").write_text("x = 6, y = 1, rule = 345/2/4\nABCABC!")
    async with lab("a.rle", paused=True) as t:
        await t.press("e")
        for char in text:
            await t.press(char)
            assert t.world.population
        await t.pilot.pause(0.2)
        assert (t.recipe.rule.name, cropped(t.world).tolist()) == (text, [[1, 2, 3, 1, 2, 3]])


@asynchronous
async def test_the_editor_asks_only_at_enter():
    async with lab("gosper-gun", paused=True) as t:
        await t.press("e")
        await t.paste("B3/S23:T9,9")
        await t.until("the pattern is 36x9")
        assert (t.lab.panel.title, t.world.population, "B3/S23:T9,9" in t.text) == ("Rule editor", 36, True)
        await t.press("enter")
        await t.choose("Cut off what does not fit")
        assert (t.recipe.rule.name, t.world.population < 36) == ("B3/S23:T9,9", True)


@asynchronous
async def test_a_drawing_is_exported_with_the_grid_on_screen_and_can_be_pasted_back(tca):
    async with lab("--rule", "life", "--set", "start=zero", paused=True) as t:
        t.draw([(0, 0), (1, 0), (2, 0), (500, 0)])
        assert live(t.world) == {(0, 0), (1, 0), (2, 0)}
        await t.until("B3/S23:T200,100")
        await t.press("y")
        await t.until("Copied")
        assert "rule = B3/S23:T200,100\n" in t.app.clipboard
        await t.paste(t.app.clipboard)
        await t.until(lambda: t.lab.editor_state.floating)
    tca("run", "glider", "--size", "20x20", "-o", "chosen.rle")
    assert "B3/S23:T20,20" in Path("chosen.rle").read_text()


@pytest.mark.parametrize("rule", ["life", "345/2/4", "bosco", "3D5/6", "wave", "wave-2d", "rule-30"])
def test_the_cells_that_a_world_hands_out_are_a_copy(rule):

    world = resolve(rule, 1).create()
    before = world.cells().copy()
    world.cells()[...] = 0
    assert np.array_equal(world.cells(), before)
    assert before.any()


@asynchronous
async def test_restarting_keeps_a_drawing_that_a_new_grid_moved():
    Path("block.rle").write_text("x = 2, y = 2\n2o$2o!")
    async with lab("block.rle", paused=True) as t:
        await t.go(5)
        t.draw([(60, 60), (61, 60), (60, 61), (61, 61)])
        await t.go(10)
        await t.press("e")
        await t.paste("B3/S23:P70,70")
        await t.press("escape")
        before = live(t.world)
        await t.press("home home")
        await t.go(10)
        assert (live(t.world), len(before)) == (before, 8)


@pytest.mark.parametrize("keys", ["a", "m"])
@asynchronous
async def test_one_answer_cuts_every_pane_in_scope_and_restart_still_works(keys):
    async with lab(*["gosper-gun"] * 4, paused=True) as t:
        await t.press(keys)
        await t.until(lambda: len(t.experiment.scope) == 4)
        await t.press("e")
        await t.paste("B3/S23:T20,20")
        await t.until("the pattern is")
        await t.press("enter")
        await t.choose("Cut off what does not fit")
        await t.press("escape . home")
        worlds = [snapshot(pane).world for pane in t.experiment.panes]
        assert [(world.generation, str(world.grid)) for world in worlds] == [(0, ":T20,20")] * 4


@asynchronous
async def test_slow_typing_is_one_step_of_undo(monkeypatch):
    monkeypatch.setattr("tca.experiment.undo.GESTURE_SECONDS", 0)
    async with lab("--rule", "345/2/25", paused=True) as t:
        await t.press("e")
        await t.type("345/2/20")
        await t.press("enter u")
        assert t.recipe.rule.name == "345/2/25"
