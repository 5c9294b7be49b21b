"""The menu, the tabs, the tour, and all that says what is on screen."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tca.render.look import parameters_of
from tca.screens.browser.dialog import Browser
from tca.screens.dialogs.help.tour import STEPS
from tca.screens.keys.lab_keys import LAB
from tca.screens.widgets.rows import FieldRow, Item
from tca.settings.profile import SECTIONS
from tca.sim import catalog
from tca.sim.resolver import resolve
from tests.pseudo_terminal import TCA, Terminal
from tests.screens.driving import asynchronous, lab


def titles(t):
    return [pane.recipe.title for pane in t.experiment.panes]


@asynchronous
async def test_the_menu_has_every_command_with_its_key_and_costs_the_panes_no_row():
    async with lab("--rule", "wave", paused=True) as t:
        box, seen = t.lab.board.focused.picture_box, ""
        await t.press("f10")
        for _ in range(8):
            await t.until(t.lab.panel.items[-1].action.label)
            seen += t.text
            await t.press("right")
        assert t.lab.board.focused.picture_box == box
        for action in (each for each in LAB.actions if each.help):
            assert re.search(rf"│ {re.escape(action.label)} +{re.escape(''.join(action.keys.split()[:1]))} │", seen), (
                action.id
            )


@asynchronous
async def test_a_dimmed_item_says_why_and_does_nothing_and_the_others_work():
    async with lab("--rule", "hodge", paused=True) as t:
        await t.press("f10 right right right right up")
        await t.until("forgets its past")
        await t.press("enter up up up up up up up up up up enter")
        assert (t.lab.panel, t.recipe.look["pace"]) == (None, 8)
        await t.press("p f10 right")
        await t.until("Close the dialog first")
        await t.press("enter escape")
        assert (t.lab.panel.title, t.recipe.title) == ("Parameters", "Hodge")
        await t.press("f10 c")
        assert t.lab.panel.title == "Colours"


@asynchronous
async def test_the_mouse_opens_the_menu_and_changes_tabs():
    async with lab("--rule", "hodge", paused=True) as t:
        await t.pilot.click(offset=(3, 23))
        await t.until("Screensaver")
        await t.pilot.click(offset=(t.text.index("View") + 1, 0))
        await t.until("Randomize colours")
        await t.pilot.click(offset=(25, 2))
        await t.until("palette")
        await t.pilot.click(offset=(t.text.index("Speed") + 1, 0))
        await t.until("steps a second")


@pytest.mark.parametrize(
    ("key", "tabs"), [("p", "World Colours View Speed Parameters"), ("l", "Breeding Grid Hunt Mutants")]
)
@asynchronous
async def test_tabs_are_one_dialog_and_every_row_has_help(key, tabs):
    async with lab("--rule", "wave", "--panes", 4, paused=True) as t:
        await t.press(key)
        for title in tabs.split():
            await t.press("tab")
            assert t.lab.panel.title == title
            for row in t.lab.panel._rows.rows:
                assert row.parameter.help if isinstance(row, FieldRow) else not isinstance(row, Item) or row.help
        await t.press("ctrl+right escape")
        assert (t.lab.panel, t.experiment.focus) == (None, 1)


def test_no_setting_of_a_built_in_rule_is_left_with_a_terse_name():
    groups = [parameters_of(rule) for rule in [*catalog.rules().values(), resolve("life").rule]]
    unlabelled = {name for group in [*groups, *SECTIONS.values()] for name in group if not group[name].label}
    assert not {name for name in unlabelled if re.search(r"^.{1,2}$|^[ab]_|_([ab]|\d)$|^m(in|ax)_[^p]", name)}


def test_a_label_belongs_to_its_parameter_and_not_to_its_name():
    assert resolve("double-slit").rule.parameters["strength"].label == ""  # It is not the strength of a mutation.
    assert resolve("u' = mu*u; mu = 2").rule.parameters["mu"].label == ""
    assert resolve("lenia").rule.parameters["mu"].label == "best crowding"


@asynchronous
async def test_five_notches_do_not_kill_lenia_and_its_death_is_announced():
    async with lab("--rule", "skimmer", paused=True) as t:
        await t.press("p right right right right right escape")
        await t.go(300)
        assert t.world.cells().sum() > 0.5 * t.recipe.create().cells().sum()
        assert "died" not in t.text
        await t.press("p")
        await t.choose("mu", 0.9)
        await t.press("escape")
        await t.go(330)
        await t.until("It has died out; u undoes")


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("hodge", ["epidemic", "sicker = max(", "intensity"]),
        ("highlife", ["is born         · · · ● · · ● · ·", "alive"]),
        ("rule-30", ["███ ██░ █░█", "time runs"]),
        ("wave", ["past scrolls"]),
    ],
)
@asynchronous
async def test_about_shows_the_rule_the_colours_and_the_time(rule, words):
    async with lab("--rule", rule, size=(120, 40)) as t:
        await t.until((t.recipe.caption or t.recipe.rule.description)[:20])
        await t.press("i")
        for word in words:
            await t.until(word)


@asynchronous
async def test_rules_are_chosen_among_running_thumbnails_and_the_panes_come_back():
    async with lab("--rule", "wave", paused=True) as t:
        await t.press("r")
        await t.until(lambda: titles(t) == ["Oregonator", "Gray Scott", "Life", "Lenia"])
        await t.until(lambda: all(pane.run.history.generation for pane in t.experiment.panes))
        await t.type("qqqq")
        await t.until(lambda: titles(t) == ["Wave"])
        await t.press("ctrl+u down down down down down")
        await t.until(lambda: t.recipe.title == "Ripple Tank")
        await t.press("enter")
        assert (titles(t), t.experiment.paused, t.lab.panel) == (["Ripple Tank"], True, None)
        await t.press("u")
        assert titles(t) == ["Wave"]


@pytest.mark.long
@asynchronous
async def test_each_step_of_the_tour_fits_and_its_key_does_something():
    async with lab() as t:
        await t.press("ctrl+t")
        tour = t.lab.panel
        for number, step in enumerate(STEPS, 1):
            await t.until(f"{number}/10")
            await t.until(step.purpose)
            assert len(re.findall(r"\.(?: |$)", step.text)) == 2
            if step.action != "screensaver":
                before = t.experiment.undo_stack.present, t.experiment.paused, tour
                await t.press(re.search(r"Press (\S+) ", t.text)[1])
                await t.until(
                    lambda before=before: (t.experiment.undo_stack.present, t.experiment.paused, t.lab.panel) != before
                )
            await t.press("enter" if t.lab.panel is tour else "escape enter")
        assert (t.lab.panel, titles(t)[:2]) == (None, ["Hodge", "Plucked String"])


def test_only_the_first_launch_offers_the_tour_and_the_command_starts_it():
    with Terminal([*TCA, "--fps", 2]) as terminal:
        terminal.until("five-minute tour")
    with Terminal([*TCA, "--fps", 2]) as terminal:
        terminal.until("hodgepodge")
    with Terminal([*TCA, "tour"]) as terminal:
        terminal.until("1/10")


@asynchronous
async def test_a_wallpaper_is_run_again_and_a_film_keeps_its_own_size_and_estimate():
    async with lab("--rule", "cyclic", paused=True) as t:
        await t.press("S")
        await t.choose("wallpaper size", "1000x600")
        await t.choose("Wallpaper")
        await t.until("Saved")
        pixels = np.asarray(Image.open("tca-cyclic-1.png").convert("L"))
        assert pixels.shape == (600, 1000)
        assert (pixels[:, 2::4] != pixels[:, 1:-2:4]).mean() > 0.1  # Its cells are two pixels wide.
        await t.until(" MB .gif")
        estimate = float(re.search(r"about ([\d.]+) MB .gif", t.text)[1])
        await t.choose("Film")
        await t.until(lambda: Path("tca-cyclic-1.gif").exists() and Path("tca-cyclic-1.gif").stat().st_size)
        assert Image.open("tca-cyclic-1.gif").size == (400, 200)
        assert 0.4 < Path("tca-cyclic-1.gif").stat().st_size / 1e6 / estimate < 2.5


@asynchronous
async def test_a_click_on_the_first_character_of_a_menus_first_item_chooses_it():
    async with lab("--rule", "life", paused=True) as t:
        await t.press("f10")
        await t.pilot.click(offset=tuple(t.app.screen.query_one("Dropdown").content_region.offset))
        await t.until(lambda: isinstance(t.lab.panel, Browser), timeout=10)
