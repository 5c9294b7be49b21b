"""Going to a generation."""

from collections.abc import Callable
from dataclasses import replace

from tca.errors import TcaError
from tca.experiment.pane import Pane
from tca.experiment.simulation import Simulation
from tca.render.facts import figure
from tca.screens.context import Context
from tca.sim.parameters import Integer


class Generation(Integer):
    def describe(self) -> str:
        return "a whole number, such as 1,000,000 or 2^20 or 1e9"

    def parse(self, value: object) -> int:
        for sign, power in (("^", lambda a, b: a**b), ("e", lambda a, b: a * 10**b)):
            first, _, second = str(value).partition(sign)
            if first.isdecimal() and second.isdecimal() and len(first) < 10 and len(second) < 4:
                value = min(power(int(first), int(second)), self.high + 1)  # type: ignore[no-untyped-call]
        return super().parse(value)


GENERATION = Generation(0, -(10**60), 10**60)


class Jump:
    """The work is done on a copy, so cancelling loses nothing."""

    def __init__(self, lab: Context, number: int, is_leap: bool, on_end: Callable[[bool], object]) -> None:
        """A leap is by so many generations, and leaves the camera alone. `on_end` is told whether the work was done."""
        self._lab = lab
        self._is_leap = is_leap
        self._on_end = on_end
        self._index, self._pane = lab.experiment.focus, lab.experiment.focused
        self.target = number
        self.share = 0.0
        self.is_cancelled = False
        lab.in_background(self._travel, self._arrive, always=lambda: self.is_cancelled or on_end(False))

    def _travel(self) -> Pane:
        pane = self._pane
        twin = self._lab.runner.snapshot(pane, patience=0)
        self.target += max(twin.generation, pane.run.history.generation) if self._is_leap else 0
        if pane.recipe.rule.fault:
            raise TcaError(pane.recipe.rule.fault)
        moved = Simulation(twin.history.at(self.target), twin)
        start = moved.generation
        while moved.is_behind and not self.is_cancelled:
            moved.catch_up(0.05)
            self.share = (moved.generation - start + moved.world.steps_under_way) / (self.target - start or 1)
        return Pane.of(moved)

    def _arrive(self, moved: Pane) -> str | None:
        experiment, index = self._lab.experiment, self._index
        if self.is_cancelled:
            return None
        self._on_end(True)
        if not any(other.run is self._pane.run for other in experiment.panes[index : index + 1]):
            return "The pane has changed, so the jump was dropped"
        experiment.put("the jump", {index: replace(moved, look=experiment.panes[index].look)}, mode="free")
        experiment.paused = True
        if moved.recipe.values.get("edge") == "endless" and not self._is_leap and experiment.focus == index:
            experiment.aim(follow=True, zoom=0, pan_x=0, pan_y=0)
        return f"At generation {figure(moved.run.history.generation)}"
