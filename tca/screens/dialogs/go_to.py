"""Going to a generation."""

from dataclasses import replace
from functools import partial
from threading import Event
from typing import Any

from rich.text import Text

from tca.errors import TcaError
from tca.experiment.pane import Pane
from tca.experiment.playback import Playback
from tca.experiment.simulation import Simulation
from tca.render.facts import figure
from tca.screens.context import Context
from tca.screens.keymap import Keymap
from tca.screens.panels.form import Form
from tca.screens.widgets.rows import GAP, FieldRow, Row
from tca.screens.widgets.text import progress_bar
from tca.sim.parameters import Integer, Parameter

LONGEST_PLAIN_STEP = 8
"""As a power of two."""


class Generation(Integer):
    def describe(self) -> str:
        return "a whole number, such as 1,000,000 or 2^20 or 1e9"

    def parse(self, value: object) -> int:
        for sign, power in (("^", lambda a, b: a**b), ("e", lambda a, b: a * 10**b)):
            first, _, second = str(value).partition(sign)
            if first.isdecimal() and second.isdecimal() and len(first) < 10 and len(second) < 4:
                value = min(power(int(first), int(second)), self.high + 1)  # type: ignore[no-untyped-call]
        return super().parse(value)


GENERATION: Parameter = Generation(0, -(10**60), 10**60, log=True, help="Type where to go, then enter")


class GoTo(Form):
    """The work is done on a copy, so cancelling loses nothing."""

    def __init__(self, lab: Context, leap: int = 0) -> None:
        """With a `leap`, it advances that many generations at once, and leaves the camera alone."""
        self._leap = leap
        self._cancelled = Event()
        self._target: int | None = None
        self._share = 0.0
        super().__init__(lab, "Go to generation", self._make)

    def on_mount(self) -> None:
        self.set_interval(0.2, self.follow)
        if self._leap:
            self._go(self._leap)

    def _make(self) -> list[Row]:
        frame = self.lab.board.focused.frame
        shown = self._target if self._target is not None else frame.generation if frame else 0
        bar = Text(" ") + progress_bar(self._share, 30, self.lab.app.console)
        return [FieldRow("generation", GENERATION, shown, self._go), *([] if self._target is None else [GAP, bar])]

    @property
    def keymap(self) -> Keymap[Any]:
        return replace(
            super().keymap, passes=(), typing="a generation", footer={"accept": "go", "cancel back": "cancel"}
        )

    def dismiss(self) -> None:
        self._cancelled.set()

    def _go(self, number: int) -> None:
        self._cancelled.set()
        cancelled = self._cancelled = Event()
        experiment = self.lab.experiment
        self._target = number
        index = experiment.focus
        pane = experiment.focused

        def travel() -> Pane:
            twin = self.lab.runner.snapshot(pane, patience=0)
            target = self._target = number + max(twin.generation, pane.run.history.generation) if self._leap else number
            if pane.recipe.rule.fault:
                raise TcaError(pane.recipe.rule.fault)
            moved = Simulation(twin.history.at(target), twin)
            start = moved.generation
            while moved.is_behind and not cancelled.is_set():
                moved.catch_up(0.05)
                self._share = (moved.generation - start + moved.world.steps_under_way) / (target - start)
            return Pane.of(moved)

        def stop() -> None:
            if not cancelled.is_set():  # Or else another jump has the progress bar now.
                self._target = None

        def arrive(moved: Pane) -> str | None:
            if cancelled.is_set():
                return None
            if not any(other.run is pane.run for other in experiment.panes[index : index + 1]):
                self.lab.close(self)
                return "The pane has changed, so the jump was dropped"
            experiment.put("the jump", {index: replace(moved, look=experiment.panes[index].look)}, mode="free")
            experiment.paused = True
            self.lab.close(self)
            is_endless = moved.recipe.values.get("edge") == "endless"
            if is_endless and not self._leap and experiment.focus == index:
                experiment.aim(follow=True, zoom=0, pan_x=0, pan_y=0)
            return f"At generation {figure(moved.run.history.generation)}"

        self.lab.in_background(travel, arrive, always=stop)


def single_step(lab: Context) -> None:
    """A long one could take any time, so it is made as a jump, which can be cancelled."""
    power = Playback.of(lab.experiment.focused.recipe).step_power
    if power <= LONGEST_PLAIN_STEP:
        lab.experiment.step()
    else:
        lab.experiment.paused = True
        lab.open(partial(GoTo, leap=2**power))
