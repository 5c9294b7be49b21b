import numpy as np

from tca.sim.generators import Generator, read_generators
from tests.panes import snapshot
from tests.screens.driving import asynchronous, lab


def values(t, name):
    return [pane.recipe.values[name] for pane in t.experiment.panes]


@asynchronous
async def test_generators_are_added_tuned_marked_synchronized_and_removed():
    async with lab("--rule", "wave-2d", "--set", "start=zero", paused=True) as t:
        await t.press("G enter")
        await t.choose("frequency", 3)
        await t.choose("phase", 1)
        assert read_generators(t.recipe.values["generators"]) == [Generator(100, 50, 0.8, 3, 1)]
        await t.until(lambda: (t.lab.board.focused.frame.codes == 0xFF2A2A).sum() == 5)
        await t.press("escape . . k k right enter escape .")
        assert np.allclose(t.world.clocks, [0.15, 0.05])
        await t.press("G")
        await t.choose("Synchronize")
        assert not t.world.clocks.any()
        await t.choose("Remove")
        assert len(t.world.clocks) == 1
        await t.choose("Remove all")
        assert t.recipe.values["generators"] == ""


@asynchronous
async def test_touching_lifts_and_presses_a_field():
    async with lab("--rule", "wave-2d", "--set", "start=zero", paused=True) as t:
        await t.press("k enter shift+right shift+right shift+right shift+right delete")
        assert t.world.statistics()["min"] < -6 < 6 < t.world.statistics()["max"]


@asynchronous
async def test_fourier_names_the_period_of_a_generator():
    settings = ["start=zero", "edge=absorb", f"generators=50,0,0.8,{2 * np.pi / 32 / 0.05}", "head_start=900"]
    async with lab("--rule", "wave", *(f"--set={setting}" for setting in settings)) as t:
        await t.press("F")
        await t.until("peak at 8, every 32 steps")
        await t.choose("time scale", 2)
        await t.until("peak at 4, every 32 steps")
        assert "-128 steps" in t.text
        await t.choose("single terms")
        await t.until("strongest terms")


@asynchronous
async def test_the_information_grid_ramps_and_shows_entropy_and_score():
    async with lab("--rule", "hodge") as t:
        await t.press("I enter")
        await t.choose("across from", 2)
        await t.choose("across to", 8)
        await t.choose("across scale", "multiplicative")
        await t.choose("lockstep")
        assert values(t, "increment") == [2, 4, 8] * 3
        assert len(set(values(t, "bottom"))) == 3
        assert t.experiment.running_groups() == [t.experiment.panes]
        await t.until(
            lambda: (
                len(t.experiment.breeder.readings) == 9 and f"{t.experiment.breeder.readings[0].entropy:.2f} " in t.text
            )
        )
        assert "8 · 0.2" in t.text


@asynchronous
async def test_cloning():
    async with lab("--rule", "hodge", "--panes", 4, paused=True) as t:
        await t.press(". b")
        await t.choose("Copy to all")
        assert len({snapshot(pane).world.cells().tobytes() for pane in t.experiment.panes}) == 1
        await t.choose("strength", 0.5)
        await t.choose("Copy and mutate")
        first, second, *_ = increments = values(t, "increment")
        assert (first, len(set(increments))) == (5, 4)
        await t.choose("partner", 2)
        await t.choose("Breed with partner")
        assert all(min(first, second) <= child <= max(first, second) for child in values(t, "increment"))
        await t.choose("Mutate all")
        assert values(t, "increment")[0] != 5
        await t.press("escape k k k enter")
        assert t.experiment.undo_stack.present.label == "the copies"


@asynchronous
async def test_breeding_replaces_panes_as_they_run():
    async with lab("--rule", "standard", "--panes", 9, "--set", "pace=600") as t:
        before = values(t, "table")
        await t.press("b")
        await t.choose("breeding")
        await t.until(lambda: sum(new != old for new, old in zip(values(t, "table"), before, strict=True)) >= 3)


@asynchronous
async def test_controls_that_mean_nothing_for_the_rule_are_not_shown():
    async with lab("--rule", "life") as t:
        await t.press("w")
        assert "density" in t.text
        assert not [word for word in ("Smooth", "Reverse", "grain", "generator") if word in t.text]
        await t.press("escape F")
        assert "needs the history of a 1D rule" in t.text


@asynchronous
async def test_a_pasted_search_is_previewed_as_a_typed_one_is():
    async with lab("--rule", "life", paused=True) as t:
        await t.press("r")
        await t.until(lambda: t.lab.panel._shown_page)
        await t.paste("winfree")
        await t.until(lambda: any(pane.recipe.rule.name == "winfree" for pane in t.experiment.panes), timeout=10)
