"""What the lab tells of patterns and rules: `i`, the editor's verdict, mutants and the hunt."""

import re
import threading

import pytest

import tca
from tca.settings.folders import finds_folder
from tests.pseudo_terminal import TCA, Terminal
from tests.screens.driving import asynchronous, lab


@asynchronous
async def test_a_pane_and_a_selection_are_identified():
    async with lab("r-pentomino", paused=True) as t:
        await t.press("i")
        await t.until("settles at generation 1,103")
        assert "8 block" in t.text
        await t.press("escape N")
        t.draw([(0, 0), (1, 0), (2, 0), (20, 0), (21, 0), (20, 1), (21, 1)])
        await t.press("s right right i")
        await t.until("xp2_7")
        assert "block" not in t.text
        await t.press("escape")
        assert "3 × 1" in t.text
        await t.press("escape i")
        await t.until("made of")
        await t.press("escape")
        assert "toggle cell" in t.text


@asynchronous
async def test_closing_the_dialog_stops_the_work():
    async with lab("replicator", paused=True) as t:
        threads = threading.active_count()
        await t.press("i")
        await t.until("looking, at")
        await t.press("escape")
        await t.until(lambda: threading.active_count() <= threads + 2, timeout=10)
        assert not any(worker.is_running for worker in t.app.workers if worker.name == "wait")


@asynchronous
async def test_the_editor_gives_a_verdict_on_each_rule_and_opens_what_it_finds():
    async with lab("--rule", "life") as t:
        await t.press("e")
        await t.until("Soups settle")
        await t.type("B3/S")
        await t.until("Soups die")
        await t.type("2345")
        await t.until("Soups explode")
        await t.press("backspace backspace")
        await t.until(lambda: "Soups settle" in t.text and "c/4" in t.text)
        before = t.text.splitlines()[13:19]
        await t.until(lambda: [line[42:] for line in t.text.splitlines()[13:19]] != [line[42:] for line in before])
        await t.press("down down down down down down down")
        await t.until("glider: c/4 diagonal p4")
        await t.press("enter")
        assert tca.identify(tca.create("life", cells=t.world.cells())).name == "glider"
        await t.press("escape u")
        assert t.world.population > 500


@asynchronous
async def test_mutants_have_titles_and_verdicts_and_one_can_be_zoomed():
    async with lab("--rule", "life", size=(160, 48)) as t:
        await t.press("m")
        await t.until(lambda: t.text.count("settles") + t.text.count("chaotic") == 9)
        rules = [pane.recipe.rule for pane in t.experiment.panes]
        assert all(f" {rule.difference(rules[0])} " in t.text for rule in rules[1:])
        await t.press("right enter")
        assert (t.experiment.visible, t.experiment.mode) == ([1], "family")
        await t.press("escape")
        assert [pane.recipe.rule for pane in t.experiment.panes] == rules
        await t.press("m")
        await t.until(lambda: t.experiment.panes[0].recipe.rule == rules[1])


@pytest.mark.long
def test_a_hunt_goes_on_behind_the_lab_and_its_finds_are_there_next_time():
    with Terminal([*TCA, "--rule", "life", "--seed", 1]) as terminal:
        terminal.until("Life")
        terminal.press("M")
        terminal.until("Hunt near this rule")
        terminal.press("enter")
        terminal.until("This hunt, best first")
        terminal.press("escape")
        terminal.until(lambda: "hunting" in terminal.text and "Stop" not in terminal.text)
        terminal.press("q")
        assert terminal.wait() == 0
        terminal.run_for(0.5)
        assert terminal.is_restored()
        assert b"Traceback" not in terminal.output
        assert b"leaked" not in terminal.output
    rules = {str(tca.open(path).rule) for path in finds_folder().glob("*.rle")}
    with Terminal([*TCA, "glider"], 160, 48) as terminal:
        terminal.until("Glider")
        terminal.press("M")
        terminal.until("Earlier finds")
        terminal.press("down", "down", "enter")
        terminal.until(lambda: "Earlier" not in terminal.text and any(rule[:40] in terminal.text for rule in rules))


@asynchronous
async def test_the_verdict_and_the_hunt_take_the_chosen_symmetry():
    async with lab("glider", paused=True) as t:
        await t.press("e ctrl+g")
        await t.type("D8_1")
        await t.press("enter")
        await t.until("D8_1: ")
        await t.until(lambda: t.lab.panel._findings._tally.soups >= 200)
        counts = t.lab.panel._findings._tally.counts
        assert counts["xq4_153"] % 8 == 0 < counts["xq4_153"]
        await t.press("escape M")
        await t.until(lambda: re.search("Symmetry of soups +D8_1", t.text))
