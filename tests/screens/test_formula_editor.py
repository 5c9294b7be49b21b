"""Typing, tuning, keeping and sharing a formula."""

import base64
import re
from pathlib import Path

import numpy as np
import pytest

import tca
from tca.screens.formula_editor.numbers import nudged, number_at
from tca.settings.profile import Profile
from tests.pseudo_terminal import TCA, Terminal
from tests.screens.driving import asynchronous, lab

FALL = "@RULE Fall\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0{}1\n"


def equations(t):
    return t.recipe.rule.equations(t.recipe.values)


@asynchronous
async def test_a_valid_keystroke_changes_the_same_cells_and_undo_takes_it_back():
    async with lab("--rule", "gray-scott", paused=True) as t:
        await t.go(30)
        before = t.world
        await t.press("e")
        await t.until("made = food*catalyst^2")
        await t.type(" + 0.25")
        assert (t.world.generation, t.recipe.title) == (30, "Gray Scott, edited")
        after = t.world
        for world in (before, after):
            world.step()
        assert np.allclose(after.cells(), np.minimum(before.cells() + 0.25, 1), atol=1e-5)
        await t.press("ctrl+z")
        assert t.recipe.rule.name == "gray-scott"
        await t.until(lambda: "0.25" not in t.text)


@asynchronous
async def test_a_mistake_gets_a_caret_and_a_new_name_can_become_a_parameter_and_be_nudged():
    async with lab("--rule", "u' = 0", paused=True) as t:
        await t.press("e")
        await t.type(" + drift*ddx(u)")
        await t.until("Press tab to")
        lines = t.text.splitlines()
        row = next(number for number, line in enumerate(lines) if "u' = 0 + drift" in line)
        assert lines[row + 1].index("^") == lines[row].index("drift")
        await t.press("tab pageup pageup pageup pagedown")
        assert t.recipe.values["drift"] == 0.012
        await t.press("escape p")
        await t.choose("drift", 0.5)
        await t.press("escape e")
        await t.until("drift = 0.5")


@asynchronous
async def test_changing_only_a_number_keeps_the_built_in_rule():
    async with lab("--rule", "mitosis", paused=True) as t:
        await t.press("e")
        t.lab.panel._area.cursor = t.lab.panel._area.text.index("else feed") + 7
        await t.press("pageup")
        assert (t.recipe.title, t.recipe.rule.name, t.recipe.values["feed"]) == ("Mitosis", "gray-scott", 0.0368)


@asynchronous
async def test_a_world_that_blows_up_says_so_and_the_next_edit_goes_back_to_its_cells(monkeypatch):
    monkeypatch.setattr("tca.screens.formula_editor.live_edit.BURST_GAP_SECONDS", 0)
    async with lab("--rule", "u' = laplace(u)*0.1; start u = random()") as t:
        await t.press("e")
        t.lab.panel._area.cursor = len("u' = laplace(u)*0.1")
        await t.type("*9")
        await t.until("lower dt")
        await t.press("backspace backspace")
        await t.until(lambda: "lower dt" not in t.text)
        assert 0 < t.world.cells().min() < t.world.cells().max() < 1


@asynchronous
async def test_an_edit_of_lenia_keeps_its_creatures():
    async with lab("--rule", "lenia", paused=True) as t:
        plain = t.world
        await t.press("e")
        await t.type(" + 0*u.n")
        assert t.recipe.rule.provenance.is_typed_formula
        edited = t.world
        for world in (plain, edited):
            world.step(10)
        assert np.allclose(edited.cells(), plain.cells(), atol=1e-5)


@asynchronous
async def test_a_formula_begins_from_a_starter_takes_a_function_from_the_list_and_its_history_is_saved():
    async with lab("glider") as t:
        await t.press("E down enter")
        await t.until("u' = rate*laplace(u)")
        await t.type(" + ")
        await t.press("ctrl+f")
        await t.type("ddy")
        await t.press("enter u end")
        await t.type("/9 + v/99")
        await t.press("enter")
        await t.type("v' = -v")
        assert "+ ddy(u)/9 + v/99\nv' = -v\n" in equations(t)
        await t.press("escape space S")
        await t.choose("Experiment, this pane")
        await t.until("Saved")
        saved = tca.open(*Path().glob("*.tca"))
        assert np.array_equal(saved.to_numpy(), t.world.cells())
        assert np.array_equal(
            tca.World(saved.simulation.history.at(0)).step(saved.generation).to_numpy(), t.world.cells()
        )


@asynchronous
async def test_keeping_asks_before_it_replaces_and_the_name_works_everywhere(tca):
    async with lab("--rule", "gray-scott", "--set", "feed=0.04") as t:
        await t.press("K l i f e enter")
        await t.until("already means")
        await t.press("ctrl+u m i n e enter p 0 . 0 5 enter escape K m i n e enter")
        await t.until("Enter again replaces it")
        assert Profile.load().named_rule("mine") == {"rule": "gray-scott", "feed": 0.04}
        await t.press("enter x r m i n e enter")
        assert (t.recipe.title, t.recipe.values["feed"], t.recipe.values["kill"]) == ("Mine", 0.04, 0.05)
    assert "kill = 0.05 " in tca("rules", "mine").out
    assert "mean" in tca("run", "--preset", "mine").out


@asynchronous
async def test_m_breeds_equations_and_titles_each_by_its_change():
    async with lab("--rule", "gray-scott", size=(160, 48)) as t:
        await t.press("m")
        await t.until(lambda: t.experiment.mode == "family")
        titles = [pane.recipe.name for pane in t.experiment.panes[1:]]
        await t.until(lambda: all(title[:20] in t.text for title in titles))
        assert all(title.startswith(("catalyst'", "food'", "made", "f", "k")) for title in titles)


@asynchronous
async def test_a_rule_file_reloads_when_it_is_saved():
    Path("Fall.rule").write_text(FALL.format("1000"))
    Path("warm.rule").write_text("@RULE warm\n@FORMULA\nu' = 1\nstart u = 0")
    async with lab("glider", "--rule", "Fall.rule", paused=True) as t:
        Path("Fall.rule").write_text(FALL.format("0010") + "\n")
        await t.until("Reloaded Fall.rule")
        top = t.world.bounds.y
        await t.press(".")
        assert t.world.bounds.y == top - 1
    async with lab("--rule", "warm.rule", paused=True) as t:
        Path("warm.rule").write_text("@RULE warm\n@FORMULA\nu' = 25\nstart u = 0")
        await t.until("Reloaded warm.rule")
        await t.press(".")
        assert t.world.cells().max() == 25


@asynchronous
async def test_a_pasted_rule_takes_over_the_pattern_and_a_pasted_formula_opens():
    async with lab("glider", paused=True) as t:
        await t.press("e")
        await t.paste(FALL.format("1000").replace("\n", "\r"))
        await t.until(lambda: t.recipe.rule.name == "Fall")
        assert t.world.population == 5
        await t.paste("# Mine\rnext u = 3")
        await t.until(lambda: t.recipe.rule.name == "next u = 3")


@pytest.mark.parametrize(
    ("text", "clicks", "expected"),
    [
        ("0.029", 1, "0.030"),
        ("a = -0.1", 1, "0.0"),
        ("a = 0.0", -1, "-0.1"),
        ("u -9", 1, "10"),
        ("1.5e-5", -1, "1.4e-5"),
    ],
)
def test_a_nudge_moves_the_last_digit(text, clicks, expected):
    assert nudged(number_at(text, len(text)).text, clicks) == expected


def test_errand_add_a_drift_tune_it_keep_it_and_paste_its_line_into_a_fresh_profile(tmp_path):
    def cells_at_200(terminal, name):
        terminal.press("\x1b[H", "g", "2", "0", "0", "\r")
        terminal.until("step 200")
        terminal.until("? keys")  # Until the dialog has closed, it would take the next key as typing.
        terminal.press("S")
        terminal.until("Experiment")
        terminal.press(*["\x1b[B"] * 4, "\r")
        terminal.until("Saved")
        return tca.open(next(Path().glob("*.tca")).rename(name)).to_numpy()

    with Terminal([*TCA, "--rule", "gray-scott"], answers=True) as terminal:
        terminal.until("step")
        terminal.press(" ", "e", *" + drift*ddx(catalyst)", "\t", "\x1b[5~", "\x1b[5~", "\x13", *"drifting\r")
        terminal.until("Kept as drifting")
        terminal.press("\x19")
        terminal.until("Copied a tca line")
        line = base64.b64decode(re.findall(rb"\x1b]52;c;([^\x07]*)", terminal.output)[-1]).decode()
        terminal.press("\x1b")
        terminal.until("? keys")
        ours = cells_at_200(terminal, "ours")
    assert "drift = 0.012" in Profile.load().spelling_of("drifting")
    fresh = ["env", *(f"XDG_{name}_HOME={tmp_path / 'fresh'}" for name in ("CONFIG", "STATE", "DATA"))]
    with Terminal([*fresh, *TCA, "glider"], answers=True) as terminal:
        terminal.until("cells")
        terminal.press(" ", f"\x1b[200~{line}\x1b[201~")
        terminal.until("Formula")
        assert np.array_equal(cells_at_200(terminal, "theirs"), ours)
    seed = int(line.split()[-1])
    assert np.array_equal(tca.create("drifting", seed=seed).step(200).to_numpy(), ours)
    assert not np.allclose(tca.create("gray-scott", seed=seed).step(200).to_numpy(), ours, atol=0.01)


@asynchronous
async def test_a_text_with_a_mistake_is_not_kept_and_not_lost():
    async with lab("--rule", "u' = 0", paused=True) as t:
        await t.press("e")
        await t.type(" + k*sin(u)")
        await t.press("ctrl+s")
        await t.until("Mend the mistake first")
        await t.press("escape e")
        await t.until("u' = 0 + k*sin(u)")
        await t.press("tab")
        assert t.recipe.values["k"] == 0.01


@asynchronous
async def test_a_comment_on_a_built_in_formula_is_there_when_the_editor_opens_again():
    async with lab("--rule", "gray-scott", paused=True) as t:
        await t.press("e")
        await t.type(" # hmm")
        await t.press("escape e")
        await t.until("hmm")


@asynchronous
async def test_lenia_keeps_its_generation_through_a_jump_and_an_edit_and_gets_a_start_of_its_own():
    async with lab("--rule", "lenia", paused=True) as t:
        await t.press("g")
        await t.type("20")
        await t.press("enter")
        await t.until("At generation 20")
        before = t.world.cells()
        await t.press("e")
        await t.type(" + 0*u.n")
        assert (t.recipe.title, t.world.generation) == ("Lenia, edited", 20)
        assert np.array_equal(t.world.cells(), before)
        fresh = tca.create(equations(t), seed=1).simulation.world
        assert fresh.cells().min() == 0
        fresh.step(200)
        assert 0.01 < fresh.cells().mean() < 0.5
