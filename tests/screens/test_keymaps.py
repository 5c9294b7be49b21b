"""Every key in every mode, from the tables."""

from pathlib import Path

import pytest
from textual import events

from tca.screens.keymap import ALWAYS
from tca.screens.keys.lab_keys import LAB
from tca.screens.keys.modes import MODES
from tca.settings.folders import profile_path
from tests.screens.driving import asynchronous, lab

REPLACING = {*"xXsnNEmjJor149", "ctrl+n", "ctrl+o", "ctrl+t"}
"""The keys that would replace the world."""
LEAVING = {"q", "ctrl+c", "ctrl+q", "ctrl+z", "Z"}
LAB_KEYS = [key for action in LAB.actions for key in action.keys.split() if key not in LEAVING]
WAYS_IN = [
    *(("--rule wave", key) for key in "pwcvtlbIGFzSgTki?:roeEK"),
    ("--rule wave", "p enter"),
    ("--rule rule-30", "e"),
    ("glider", "M"),
    ("glider", "e down"),
    ("glider", "e ctrl+s"),
    ("glider", "k"),
    ("glider", "k s"),
    ("glider", "k o"),
    ("glider", "e ctrl+g"),
    ("langtons-loops", "k #"),
]


def press(t, keys):
    for key in keys.split():
        t.lab.press(events.Key(key, key if len(key) == 1 else " " if key == "space" else None))


def worlds(t):
    return [(pane.recipe.rule, pane.recipe.seed, pane.recipe.origin) for pane in t.experiment.panes]


def write_profile(text):
    profile_path().parent.mkdir(parents=True, exist_ok=True)
    profile_path().write_text(text)


@pytest.mark.sweep(sample=2)
@pytest.mark.parametrize(("arguments", "way_in"), WAYS_IN)
@asynchronous
async def test_no_key_of_the_lab_replaces_the_world_and_each_dialog_returns_to_its_mode(arguments, way_in):
    Path("other.rle").write_text("3o!")
    async with lab(*arguments.split(), paused=True) as t:
        before = worlds(t)
        press(t, way_in)
        for key in LAB_KEYS:
            panel, keymap = t.lab.panel, t.lab.keymap
            if panel.is_typing_key(key) or any(key in action.keys.split() for action in keymap.actions):
                continue
            press(t, key)
            is_open = panel in t.lab._dialogs.panels
            if key in REPLACING:
                assert (t.lab.panel, t.lab._message) == (
                    panel,
                    "That key does nothing here. Close this first, with esc",
                )
            elif is_open and t.lab.panel is not panel:
                await t.pilot.pause()
                press(t, "escape")
                assert (t.lab.panel, t.lab.keymap.mode, panel.display) == (panel, keymap.mode, True), key
            elif not is_open:
                await t.pilot.pause()
                press(t, f"escape escape escape {way_in}")
            assert keymap.mode == "browser" or worlds(t) == before, key  # The browser shows a preview.
        press(t, "escape escape escape")
        await t.until(lambda: t.lab.panel is None)
        assert worlds(t) == before


@asynchronous
async def test_those_ways_lead_into_every_mode():
    modes = {"lab", "menu", "tour"}  # The last two let the lab's keys through, and are in test_explaining.py.
    for arguments in dict(WAYS_IN):
        async with lab(*arguments.split(), paused=True) as t:
            for way_in in (keys for each, keys in WAYS_IN if each == arguments):
                await t.press(way_in)
                modes.add(t.lab.keymap.mode)
                await t.press("escape escape escape")
    assert modes == MODES.keys()


@pytest.mark.parametrize("keymap", MODES.values(), ids=MODES)
def test_a_table_names_only_what_exists(keymap):
    ids = [action.id for action in keymap.actions]
    lab_names = {name for action in LAB.actions for name in (action.id, action.group, action.reach)}
    assert len(set(ids)) == len(ids)
    assert set(keymap.passes) <= lab_names
    usable = [*ids, *(action.id for action in LAB.actions if keymap.lets_pass(action))]
    for pattern in " ".join(keymap.footer).split():
        assert any(id == pattern or (pattern[-1] == "*" and id.startswith(pattern[:-1])) for id in usable), pattern


def test_the_lab_gives_each_key_one_action_and_quitting_works_anywhere():
    assert len(set(LAB_KEYS)) == len(LAB_KEYS)
    assert next(action.reach for action in LAB.actions if "ctrl+c" in action.keys) == ALWAYS


@asynchronous
async def test_typing_on_a_row_edits_that_row():
    async with lab("--rule", "wave") as t:
        before = worlds(t)
        await t.press("S")
        while t.lab.panel._rows.chosen.label != "wallpaper size":
            await t.press("down")
        await t.type("1920x1080")
        await t.press("enter escape c")
        await t.type("mono")
        await t.press("enter")
        assert (t.lab.profile["snapshot"]["resolution"], t.recipe.look["palette"]) == ("1920x1080", "mono")
        assert worlds(t) == before


@asynchronous
async def test_a_jump_returns_to_the_editor_with_its_selection():
    async with lab("glider", paused=True) as t:
        await t.press("k s right right g 8 enter")
        await t.until("At generation 8")
        assert (t.lab.keymap.mode, t.lab.editor_state.selection.size) == ("cells", (3, 1))


@asynchronous
async def test_the_help_and_the_palette_are_about_the_mode():
    async with lab("glider", paused=True) as t:
        await t.press("k a")
        await t.until("crop to it")
        await t.press("?")
        await t.until("The cell editor")
        assert "Random rule" not in t.text
        await t.press("ctrl+p")
        await t.type("rotate")
        await t.press("enter")
        await t.until("put down")
        assert t.lab.editor_state.floating.array.tolist() == [[1, 0, 0], [1, 0, 1], [1, 1, 0]]


@asynchronous
async def test_the_profile_changes_keys_everywhere_that_they_are_used_or_shown():
    write_profile('[keys.lab]\nRandom_Rule = "Ctrl+X"\nding = "r"\nfollow = "ctrl+f"\n[keys.cells]\nrotate = "R"\n')
    async with lab("glider", paused=True) as t:
        before = worlds(t)
        await t.until("ctrl+f follow")
        await t.press("x r")
        assert (worlds(t), t.lab.panel, t.experiment.undo()) == (before, None, "ding")
        await t.press("k a")
        await t.until("R rotate")
        await t.press("R")
        await t.until("put down")
        await t.press("escape escape ?")
        await t.until("ctrl+x  Random rule")
        assert " r  Choose a rule" not in t.text
        await t.press("escape ctrl+x")
        assert worlds(t) != before


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[keys.labb]\nding = "r"', "[keys.labb]: no mode is called 'labb'"),
        ('[keys.lab]\ndingg = "r"', "no action is called 'dingg'"),
        ('[keys.lab]\nding = "control-r"', "no key is called 'control-r'"),
        ('[keys.lab]\nding = "r"\nquit = "r"', "the key r is given twice"),
        ('[keys.lab]\nback = "b"', "back needs a key that is not a character"),
        ('[keys]\nding = "r"', "line 2: keys go under a heading such as [keys.lab]"),
        ("[keys.lab]\nding = 5", "keys go under a heading"),
    ],
)
@asynchronous
async def test_a_mistake_in_the_keys_is_named_and_the_usual_keys_work(text, words):
    write_profile(text)
    async with lab("glider") as t:
        await t.until(words)
        await t.press("r")
        assert t.lab.keymap.mode == "list"


@asynchronous
async def test_a_paste_does_not_pass_through_a_dialog_and_puts_lifted_cells_down_first():
    async with lab("glider", paused=True) as t:
        before = worlds(t)
        await t.press("c")
        await t.paste("x = 3, y = 1, rule = B36/S23\n3o!")
        await t.until("close this first")
        await t.press("escape k a m shift+right")
        await t.until("put down")
        await t.paste("3o!")
        await t.until(lambda: t.lab.editor_state.floating and t.lab.editor_state.floating.population == 3)
        assert (worlds(t), t.world.bounds.x) == (before, 8 + t.recipe.origin.cells.bounds.x)


@asynchronous
async def test_the_focus_stays_on_the_pane_that_is_being_drawn_on():
    async with lab(paused=True) as t:
        await t.press("N w tab escape")
        assert (t.lab.keymap.mode, t.experiment.focus) == ("cells", 0)


@asynchronous
async def test_moving_off_a_row_sets_what_was_typed():
    async with lab("--rule", "gray-scott") as t:
        await t.press("p 0 . 0 3 down")
        assert (t.recipe.values["kill"], t.lab.panel._rows.chosen.label) == (0.03, "feed")


@asynchronous
async def test_actions_that_share_a_key_keep_it_when_one_gains_another():
    write_profile('[keys.cells]\ntoggle = "enter t"\n')
    async with lab("glider", paused=True) as t:
        await t.press("k a m right")
        await t.until("enter put down")


@pytest.mark.parametrize(
    ("way_in", "typed", "meant"),
    [
        ("r", "lief", "Life"),
        ("r", "heta", "Heat"),
        (":", "qiut", "Quit"),
        (":", "opne", "Open"),
        (":", "sped", "Speed"),
    ],
)
@asynchronous
async def test_a_search_forgives_a_typo(way_in, typed, meant):
    async with lab("glider", paused=True) as t:
        await t.press(way_in)
        await t.type(typed)
        assert t.lab.panel._rows.chosen.label == meant


@pytest.mark.parametrize("keymap", MODES.values(), ids=MODES)
def test_space_only_pauses_and_escape_only_backs_out(keymap):
    def ids(key):
        return {action.id for action in keymap.actions if key in action.keys.split()}

    assert ids("space") <= {"pause"}
    assert ids("escape") <= {"back", "cancel", "unselect", "leave"}
    assert keymap.lets_pass(next(action for action in LAB.actions if action.id == "pause"))
