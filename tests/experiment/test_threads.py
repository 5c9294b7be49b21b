"""Only the runner touches a running world, and only one of its threads at a time."""

import threading

import pytest

from tca.experiment.edits import Draw
from tca.experiment.pane import Pane
from tca.experiment.runner import Runner
from tca.settings.folders import log_path
from tca.sim.continuous.world import Field
from tca.sim.resolver import resolve
from tests.outside import ROOT
from tests.screens.driving import asynchronous, lab


def test_a_world_is_not_copied_in_the_middle_of_a_step(monkeypatch):
    """An edit makes a new run, which another thread copies from the old one. Only the run's lock keeps them apart."""
    stepping, may_finish, step = threading.Event(), threading.Event(), Field.step

    def slow_step(world, steps=1):
        whole, world.present[:] = world.present.copy(), 99
        stepping.set()
        may_finish.wait(30)
        world.present[:] = whole
        step(world, steps)

    monkeypatch.setattr(Field, "step", slow_step)
    pane, runner = Pane.start(resolve("wave-2d")), Runner(2)
    runner.play([(pane,)])
    assert stepping.wait(30)
    (highest,) = runner.read([(pane.edited(Draw(0, 0, 1)), lambda simulation: simulation.world.cells().max())])
    try:
        with pytest.raises(TimeoutError):
            highest.result(0.3)
    finally:
        may_finish.set()
        runner.close(wait=True)
    assert highest.result() < 99


def test_nothing_but_the_runner_holds_a_run():
    sources = [*ROOT.glob("tca/**/*.py"), *ROOT.glob("screensaver/*.py")]
    assert {path.name for path in sources if ".hold(" in path.read_text()} == {"run.py", "runner.py"}


@asynchronous
async def test_an_error_in_a_step_is_logged_with_its_traceback_and_the_lab_carries_on(monkeypatch):
    def broken_step(world, steps=1):
        raise IndexError("[b]odd")

    async with lab("--rule", "wave-2d") as t:
        monkeypatch.setattr(Field, "step", broken_step)
        await t.until(str(log_path()))
        await t.press("?")
        await t.until("To begin with")
    log = log_path().read_text()
    log_path().unlink()
    assert (log.count("IndexError: [b]odd"), "in broken_step" in log) == (1, True)


def test_an_unexpected_error_in_a_command_is_one_line_that_names_the_log(tca, monkeypatch):
    monkeypatch.setattr(Field, "statistics", lambda world: 1 / 0)
    assert tca("run", "--rule", "wave").refused("ZeroDivisionError", str(log_path()))
    assert "Traceback" in log_path().read_text()
    log_path().unlink()
