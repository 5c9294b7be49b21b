import shutil
from pathlib import Path

import numpy as np
import pytest

from tca.settings.profile import Profile
from tests.formats.test_patterns import CASES
from tests.oracle import cropped
from tests.panes import snapshot
from tests.screens.driving import asynchronous, lab


@asynchronous
async def test_the_pane_follows_the_text_and_a_caret_marks_a_fault():
    async with lab("glider", paused=True) as t:
        await t.press("e")
        await t.type("B39")
        assert t.recipe.rule.name == "B3/S"
        text, caret = t.text.splitlines()[1:3]
        assert text[caret.index("^")] == "9"
        assert "0 to 8" in t.text
        await t.press("backspace")
        await t.type("6/S23")
        assert (t.recipe.rule.name, t.world.population) == ("B36/S23", 5)
        await t.press("ctrl+y")
        assert t.app.clipboard == "B36/S23"
        await t.press("escape u")
        assert t.recipe.rule.name == "B3/S23"


@asynchronous
async def test_the_grid_toggles_counts_and_letters_and_the_text_keeps_step():
    async with lab("--rule", "life") as t:
        await t.press("e down right right right enter")
        assert " B36/S23 " in t.text
        await t.press("down right enter")
        assert t.recipe.rule.name == "B36-c/S23"
        await t.press("down left left left enter")
        assert " B36-c/S2 " in t.text


@asynchronous
async def test_an_ambiguous_rule_offers_both_and_modern_tables_can_be_edited():
    async with lab("--rule", "life") as t:
        await t.press("e")
        await t.paste("3/23")
        assert "B23/S3" in t.text
        assert t.recipe.rule.name == "B3/S23"
        await t.press("down down enter")
        assert t.recipe.rule.name == "mca:3/23"
        await t.press("up up")
        await t.type(" + 2/")
        await t.press("down right enter down down down right right enter")
        assert t.recipe.rule.name == "mca:3/23 + 23a/"


@asynchronous
async def test_a_named_rule_is_kept_in_the_profile(tca):
    async with lab("--rule", "B37/S23") as t:
        await t.press("e ctrl+s")
        await t.type("life")
        await t.press("enter")
        await t.until("already means")
        await t.press("ctrl+u")
        await t.type("Dry Life")
        await t.press("enter")
    assert Profile.load()["rules"] == {"dry-life": "B37/S23"}
    assert tca("run", "--rule", "DRY_LIFE", "--json").json["rule"] == "B37/S23"


@pytest.mark.sweep(sample=1)
@pytest.mark.parametrize("rule", ["life", "two-step-brain", "hodge", "rule-110"])
@asynchronous
async def test_linked_panes_keep_step_and_undo_climbs_the_family_tree(rule):
    def genes():
        return [(pane.recipe.rule, pane.recipe.values) for pane in t.experiment.panes]

    async with lab("--rule", rule, "--set", "reset_steps=40", "--set", "pace=300") as t:
        await t.press("m")
        await t.until(lambda: len(genes()) == 9)
        first = genes()
        assert all(mutant != first[0] for mutant in first[1:])
        await t.until(lambda: snapshot(t.experiment.focused).world.recipe.seed > 2)
        await t.press("space")
        await t.pilot.pause(0.2)
        worlds = [snapshot(pane).world for pane in t.experiment.panes]
        assert len({(world.generation, world.recipe.seed) for world in worlds}) == 1
        assert len({world.recipe.create().cells().tobytes() for world in worlds}) == 1
        assert worlds[0].generation <= 40
        await t.press("down right m")
        await t.until(lambda: genes()[0] == first[4])
        await t.pilot.click(t.lab.board.tiles[2], offset=(3, 3))
        second = genes()
        await t.press("m")
        await t.until(lambda: genes()[0] == second[2])
        await t.press("u u")
        assert genes() == first


@asynchronous
async def test_open_previews_as_it_browses_and_escape_takes_that_back():
    shutil.copytree(CASES, "my [patterns]")
    async with lab("--rule", "wave", paused=True) as t:
        await t.press("o")
        await t.type("acorn")
        await t.until(lambda: t.recipe.title == "Acorn")
        await t.press("escape")
        assert t.recipe.title == "Wave"
        await t.press("o")
        await t.type("my")
        await t.press("enter")
        await t.type("web")
        await t.until("page.rle: line 1")
        await t.press("ctrl+u")
        await t.type("shifted")
        await t.press("enter")
        await t.until(lambda: t.lab.panel is None and t.recipe.rule.name == "B3/S23:T9+2,7")


@asynchronous
async def test_going_far_fits_the_pattern_and_can_be_cancelled():
    async with lab("gosper-gun") as t:
        await t.press("g")
        await t.type("3e9")
        await t.press("enter")
        await t.until("At generation 3,000,000,000")
        assert t.world.population == 36 + 5 * 10**8
        await t.until(
            lambda: (
                t.lab.board.focused.frame.viewport.box & t.world.bounds.in_dimensions(2)
                == t.world.bounds.in_dimensions(2)
            )
        )
        await t.press("} } } . i")
        assert t.world.generation == 3 * 10**9 + 8
        assert "a glider every 30 generations" in t.text
    async with lab("--rule", "wave", paused=True) as t:
        await t.press("g")
        await t.type("2^50")
        await t.press("enter")
        await t.until("0%")
        await t.press("escape")
        await t.until(lambda: len(t.app.workers) == 1)
        assert t.world.generation == 0


@asynchronous
async def test_pasting_opens_rle_and_copying_and_saving_give_it_back():
    async with lab(paused=True) as t:
        await t.paste("#N Mine\r\nx = 3, y = 1, rule = B36/S23\r\n3o!")
        await t.until(lambda: t.recipe.title == "Mine")
        await t.press(". y")
        await t.until("Copied")
        assert t.app.clipboard == "#CXRLE Pos=1,-1 Gen=1\n#N Mine\nx = 1, y = 3, rule = B36/S23\no$o$o!\n"
        await t.press("S")
        await t.choose("Pattern as .rle")
        await t.until("Saved")
        assert Path("tca-mine-1.rle").read_text() == t.app.clipboard
        await t.press("escape")
        await t.paste("hello")
        await t.until("the pasted text: line 1")
        assert np.array_equal(cropped(t.world), [[1]] * 3)


@asynchronous
async def test_when_memory_runs_out_the_lab_says_so_and_keeps_the_cells():
    async with lab("--rule", "B2/S", "--set", "edge=endless", "--set", "memory_mb=4", "--set", "pace=max") as t:
        await t.until("needs more than 4 MB; raise the memory_mb")
        assert t.world.population > 100_000


@asynchronous
async def test_up_from_the_text_goes_round_to_the_last_line(monkeypatch):
    async with lab("--rule", "life", paused=True) as t:
        await t.press("e")
        editor = t.lab.panel
        lines = editor._lines()
        # The last line has no heading, as when no objects have been found.
        while not lines[-1].spots or lines[-1].heading:
            lines.pop()
        monkeypatch.setattr(editor, "_lines", lambda: lines)
        await t.press("up")
        assert editor.spot is lines[-1].spots[0]
