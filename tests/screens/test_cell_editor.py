"""Drawing, selections, time, and finding things."""

import re
from pathlib import Path

import numpy as np
import pytest
from textual.events import MouseDown, MouseMove

import tca as library
from tca.experiment.simulation import Simulation
from tca.settings.folders import parts_folder, resume_path, rules_folder
from tca.sim.continuous.world import Field
from tests.plain import life
from tests.screens.driving import asynchronous, lab


def live(world):
    (left, top), (places, _) = world.bounds.origin, world.live_cells()
    return {(x + left, y + top) for x, y in places.tolist()}


async def do(t, keys):
    await t.press(keys)
    await t.until(lambda: getattr(getattr(t.lab.panel, "tools", None), "waiting", None) is None)


@asynchronous
async def test_lines_boxes_and_each_tool_of_a_selection_are_one_step_of_undo_and_are_saved():
    async with lab("--rule", "B36/S23") as t:
        await do(t, "N s right right right l")
        assert (t.recipe.rule.name, t.experiment.paused) == ("B36/S23", True)
        line = {(x, 0) for x in range(4)}
        assert live(t.world) == line
        await do(t, "down down s left left down down b")
        box = {(x, y) for x in (1, 2, 3) for y in (2, 3, 4)} - {(2, 3)}
        assert live(t.world) == line | box
        select_line = "up up up up left s right right right"
        back = {"delete": box, "C": line, "x": box, "m down enter": box | {(x, 1) for x in range(4)}}
        back["r enter"] = box | {(2, y) for y in range(-2, 2)}
        back["n enter"] = box | {(x, y) for x in (1, 2) for y in (-1, 0, 1)}
        back["m right escape"] = line | box
        for keys, expected in back.items():
            t.lab.editor_state.cursor = (1, 4)
            await do(t, f"{select_line} {keys}")
            assert live(t.world) == expected, keys
            await do(t, "u" if expected != line | box else "left")
            assert live(t.world) == line | box, keys
        t.lab.editor_state.cursor = (9, 9)
        await do(t, "s shift+right shift+down % x")
        soup = live(t.world) - line - box
        assert 10 < len(soup) < 60
        assert all(9 <= x <= 17 and 9 <= y <= 17 for x, y in soup)
        await do(t, ". a C")
        t.lab.autosave.save()
        again = library.open(resume_path()).simulation
        assert live(again.world) == live(t.world)
        assert live(Simulation(again.history.at(0)).world) == line | box | soup


@asynchronous
async def test_a_paste_joins_the_pattern_and_a_part_can_be_kept_and_found_again():
    async with lab("glider", paused=True) as t:
        await t.paste("x = 3, y = 1\n3o!")
        await t.until("put down")
        await do(t, "shift+right r * enter")
        await t.until(lambda: list(parts_folder().glob("*.rle")))
        assert t.world.population == 8
        await do(t, "o enter shift+down enter")
        assert t.world.population == 11
        assert t.world.bounds.size[0] == 10


@asynchronous
async def test_cells_are_never_put_down_off_the_grid_or_in_a_state_that_the_rule_lacks():
    async with lab("--rule", "B3/S23:P10,10", "--set", "start=zero") as t:
        await do(t, "k")
        for text, cause in (("20o!", "off the grid"), ("x = 1, y = 1, rule = /2/3\nB!", "state 2")):
            await t.paste(text)
            await t.until(lambda: t.lab.editor_state.floating)
            await do(t, "enter escape")
            await t.until(cause)
        assert t.world.population == 0


@asynchronous
async def test_the_mouse_draws_erases_and_selects():
    async with lab("--rule", "brians-brain") as t:
        await do(t, "N tab")
        await t.until(lambda: t.lab.board.focused.frame.viewport.size.width < 60)
        tile = t.lab.board.focused
        for population in (1, 0, 1):
            await t.pilot.click(tile, (10, 10))
            await t.until(lambda: t.world.population == population)  # noqa: B023
        assert t.world.cells().tolist() == [[2]]
        await t.pilot.click(tile, (10, 10), button=3)
        await t.pilot.click(t.lab.panel._page, (5, 4))
        await t.until(lambda: t.world.population == 0)


@pytest.mark.parametrize("rule", ["wave-2d", "wave", "rule-30", "life", "3D4,5/5"])
@asynchronous
async def test_a_step_back_gives_the_cells_that_were_there(rule):
    async with lab("--rule", rule, paused=True) as t:
        await t.go(40)
        before = t.world.cells()
        await t.press(". . . , , ,")
        assert (t.world.generation, np.array_equal(t.world.cells(), before)) == (40, True)


def test_holding_the_key_costs_a_few_steps_for_each_step_back(monkeypatch):
    simulation, steps, step = library.create("wave-2d", size=(8, 8)).step(5000).simulation, [], Field.step
    monkeypatch.setattr(Field, "step", lambda world, count=1: (steps.append(count), step(world, count)))
    for back in range(1, 301):
        simulation = Simulation(simulation.history.at(5000 - back), simulation)
        simulation.catch_up()
    assert sum(steps) < 5000 + 300 * 40


@asynchronous
async def test_the_timeline_moves_through_the_past_and_draws_the_population():
    async with lab("r-pentomino", paused=True) as t:
        await t.go(1103)
        await t.press("T")
        await t.until(lambda: t.lab.panel._graph.points[-1:] == [(1103, 116)])
        await t.until("population")
        await t.press("home")
        assert (t.world.generation, t.world.population) == (0, 5)
        await t.press("right right")
        assert 0 < t.world.generation < 100
        await t.press("end")
        assert (t.world.generation, t.world.population) == (1103, 116)


def test_run_writes_the_series(tca):
    assert tca("run", "r-pentomino", "--steps", 1103, "-o", "a.csv").status == 0
    rows = np.loadtxt("a.csv", int, delimiter=",", skiprows=1)
    assert Path("a.csv").read_text().startswith("generation,population\n0,5\n1,6\n")
    assert (rows[rows[:, 1].argmax()].tolist(), rows[-1].tolist()) == ([821, 319], [1103, 116])
    mean = tca("run", "--rule", "heat", "--steps", 3, "-o", "b.csv", "--json").json["mean"]
    assert Path("b.csv").read_text().splitlines()[::4] == ["generation,mean", f"3,{mean}"]


@asynchronous
async def test_an_elementary_rule_is_edited_by_its_cases_or_its_number():
    async with lab("--rule", "rule-30", paused=True) as t:
        await t.press("e")
        await t.until("███ ██░ █░█ █░░ ░██ ░█░ ░░█ ░░░")
        await t.press("right enter")
        await t.until("Rule 94 is 01011110")
        await t.press("9 0 . . .")
        assert np.flatnonzero(t.world.cells()).tolist() == [97, 99, 101, 103]


@asynchronous
async def test_the_rule_list_has_families_and_rule_files_and_the_world_has_a_size():
    rules_folder().mkdir(parents=True)
    (rules_folder() / "Fall.rule").write_text(
        "@RULE Fall\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n010001\n"
    )
    async with lab("--rule", "wave-2d", paused=True) as t:
        await t.press("w")
        await t.choose("size", "300x150")
        assert t.world.cells().shape == (150, 300)
        await t.press("escape r")
        await t.until("─ Yours ─")
        await t.press("pagedown pagedown")
        await t.until("─ Activator Inhibitor ─")
        for query, name in (("electrons", "WireWorld"), ("fall", "Fall")):
            await t.type(query)
            await t.press("enter escape")
            assert t.recipe.rule.name == name
            await t.press("r")
        await t.press("escape N enter escape")
        await t.until("1 cell ")
        await t.press("w")
        await t.choose("size", "30x20")
        assert (t.world.cells().shape, t.world.population) == ((20, 30), 1)


@asynchronous
async def test_a_message_leaves_the_generation_and_the_population_in_sight():
    async with lab("glider", paused=True) as t:
        await t.press("u")
        assert "Nothing to undo" in t.text
        assert "5 cells · gen 0" in t.text


def test_a_name_is_suggested_only_when_it_is_near(tca):
    assert tca("rules", "hodje").refused("hodge")
    assert tca("rules", "xylophone").err.endswith("no rule is called that; `tca rules` lists them\n")


@pytest.mark.parametrize("rule", ["3D4,5/5", "rule-30", "life"])
@asynchronous
async def test_keys_of_the_lab_that_replace_cells_do_nothing_in_the_editor(rule):
    async with lab("--rule", rule, "--set", "start=zero", paused=True) as t:
        await do(t, "k enter x d X n s")
        assert t.world.statistics()["population"] == 1


@asynchronous
async def test_undo_puts_lifted_cells_back_and_a_drag_is_one_step():
    async with lab("glider") as t:
        await do(t, "N enter right enter a m down n u")
        assert (t.lab.editor_state.floating, t.world.population) == (None, 2)
        for kind, x, button in ((MouseDown, 8, 1), (MouseMove, 20, 1), (MouseDown, 30, 3), (MouseMove, 40, 3)):
            t.lab.panel.take_pointer(kind(None, x, 4, 0, 0, button, *[False] * 3), x, 8)
            await do(t, "")
        assert t.world.population == 6
        await do(t, "u")
        assert t.world.population == 2


@asynchronous
async def test_a_new_size_keeps_the_kind_of_grid():
    async with lab("--rule", "B3/S23:K20*,20", paused=True) as t:
        await t.press("w")
        await t.choose("size", "30x40")
        assert t.recipe.rule.name == "B3/S23:K30*,40"


@pytest.mark.parametrize("graphics", ["blocks", "sextants", "kitty"])
@asynchronous
async def test_the_cursor_begins_at_the_same_cell_with_any_graphics(graphics):
    async with lab("gosper-gun", "--graphics", graphics, paused=True) as t:
        await t.press("k")
        assert t.lab.editor_state.cursor == (18, 4)  # The manual's directions count from here.


@asynchronous
async def test_a_floating_stamp_says_what_it_would_lead_to_and_jumps_to_clean_placings():
    async with lab("eater", paused=True) as t:
        eater = live(t.world)
        await do(t, "k shift+left shift+up")
        await t.paste("bo$2bo$3o!")
        await t.until("Phase 1 of 4")
        first = t.lab.editor_state.floating
        await do(t, "N")
        await t.until("Phase 4 of 4")
        assert life(set(map(tuple, t.lab.editor_state.floating.places.tolist())), 1) == set(
            map(tuple, first.places.tolist())
        )
        await do(t, "n shift+up shift+up")
        await t.until("Phase 1 of 4 · it would miss")
        await do(t, "shift+down shift+down")
        while not t.lab.panel.status.endswith("generations: eater"):
            before = t.lab.editor_state.floating
            await do(t, "j")
            assert t.lab.editor_state.floating != before
            await t.until(
                lambda: (
                    t.lab.panel.forecast._last_question.stamp == t.lab.editor_state.floating
                    and not t.lab.panel.forecast._is_busy
                )
            )
        steps = int(re.search(r"after (\d+)", t.lab.panel.status)[1])
        await do(t, "enter")
        assert life(live(t.world), steps) == eater != life(live(t.world), steps - 1)


@asynchronous
async def test_a_marked_pattern_is_stamped_into_life_and_keeps_its_live_cells_under_it():
    Path("marked.rle").write_text(text := "x = 5, y = 3, rule = LifeHistory\n.C2BF$2.ED$3AB!")
    async with lab("block", paused=True) as t:
        await do(t, "k shift+left")
        await t.paste(text)
        await t.until(lambda: t.lab.editor_state.floating)
        await do(t, "enter")
        assert t.world.population == 9
    async with lab("marked.rle", paused=True) as t:
        await t.press("e")
        await t.paste("B3/S23")
        await t.press("enter")
        assert t.world.population == 5
        await t.press("home")
        assert (t.recipe.rule.name, t.world.population) == ("B3/S23", 5)


@asynchronous
async def test_states_are_listed_by_name_with_the_one_at_the_cursor():
    rule = "@RULE Wet\n@NAMES\n0 air\n2 deep water\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n"
    Path("wet.rle").write_text(f"x = 1, y = 1, rule = Wet\nB!\n{rule}")
    async with lab("wet.rle", paused=True) as t:
        await do(t, "k")
        await t.until("on 2 deep water")
        await t.press("#")
        await t.until(lambda: re.search("2 deep water +at the cursor", t.text))
        await t.type("air")
        await t.press("enter")
        assert t.lab.editor_state.drawn_state == 0


@asynchronous
async def test_labels_are_shown_in_a_pane():
    Path("post.rle").write_text('x = 3, y = 3\nbo$2bo$3o!\n[[ LABEL 1 8 4 "A glider" ]]')
    async with lab("post.rle", paused=True) as t:
        await t.until("A glider")
        assert "LABEL" not in t.text
