"""Takes the focused pane to another generation in the background, and reads the generations that users type."""

from collections.abc import Callable
from dataclasses import replace

from tca.errors import TcaError
from tca.experiment.pane import Pane
from tca.experiment.simulation import Simulation
from tca.render.facts import format_count
from tca.screens.context import Context
from tca.sim.parameters import Integer

MAX_GENERATION = 10**60

# Longer numbers are not worked out, since the power could take too long.
MAX_BASE_DIGITS = 9
MAX_EXPONENT_DIGITS = 3

SLICE_SECONDS = 0.05
"""How long a jump works before it notes its progress, and checks whether it has been cancelled."""


class Generation(Integer):
    """A whole-number parameter that may also be typed as a power, such as 2^20 or 1e9."""

    def describe(self) -> str:
        return "a whole number, such as 1,000,000 or 2^20 or 1e9"

    def parse(self, value: object) -> int:
        power = _parse_power(str(value))
        if power is None:
            return super().parse(value)
        # A power that is too large is refused all the same, but without a message of thousands of digits.
        return super().parse(min(power, self.high + 1))


def _parse_power(text: str) -> int | None:
    """Work out a number that is written like 2^20 or 1e9. Return None for any other text."""
    for sign in ("^", "e"):
        base, _, exponent = text.partition(sign)
        if not (base.isdecimal() and exponent.isdecimal()):
            continue
        if len(base) > MAX_BASE_DIGITS or len(exponent) > MAX_EXPONENT_DIGITS:
            return None
        if sign == "^":
            return int(int(base) ** int(exponent))
        return int(int(base) * 10 ** int(exponent))
    return None


GENERATION = Generation(0, -MAX_GENERATION, MAX_GENERATION)


class Jump:
    """A move of the focused pane to another generation, which starts in the background as soon as it is made.

    The work is done on a copy of the world, so cancelling loses nothing.
    """

    def __init__(self, lab: Context, generation: int, *, is_relative: bool, on_end: Callable[[bool], object]) -> None:
        """Start the jump.

        A relative jump goes forward by `generation` generations, and leaves the camera alone.

        Unless the jump is cancelled, `on_end` is called with False when the work stops, and then again with True if
        the work succeeded.
        """
        self._lab = lab
        self._is_relative = is_relative
        self._on_end = on_end
        self._pane_index = lab.experiment.focus
        self._pane = lab.experiment.focused
        self.target_generation = generation
        self.share_done = 0.0
        self.is_cancelled = False
        lab.in_background(self._run_copy_to_target, self._replace_pane, always=self._report_stop)

    def _run_copy_to_target(self) -> Pane:
        """Do the work of the jump, on another thread."""
        pane = self._pane
        copy = self._lab.runner.snapshot(pane, patience=0)  # Does not wait for any replay of the history to end.
        if self._is_relative:
            # Until now this was a distance. The copy is behind the history if a replay was under way.
            self.target_generation += max(copy.generation, pane.run.history.generation)
        if pane.recipe.rule.fault:
            raise TcaError(pane.recipe.rule.fault)
        simulation = Simulation(copy.history.at(self.target_generation), copy)
        first_generation = simulation.generation
        distance = self.target_generation - first_generation
        while simulation.is_behind and not self.is_cancelled:
            simulation.catch_up(SLICE_SECONDS)
            generations_done = simulation.generation - first_generation + simulation.world.steps_under_way
            self.share_done = generations_done / (distance or 1)
        return Pane.of(simulation)

    def _report_stop(self) -> None:
        if not self.is_cancelled:
            self._on_end(False)

    def _replace_pane(self, arrived: Pane) -> str | None:
        if self.is_cancelled:
            return None
        self._on_end(True)
        experiment = self._lab.experiment
        index = self._pane_index
        if index >= len(experiment.panes) or experiment.panes[index].run is not self._pane.run:
            return "The pane has changed, so the jump was dropped"
        experiment.replace_panes("the jump", {index: replace(arrived, look=experiment.panes[index].look)}, mode="free")
        experiment.paused = True
        may_have_left_view = arrived.recipe.values.get("edge") == "endless"
        if may_have_left_view and not self._is_relative and experiment.focus == index:
            experiment.move_camera(follow=True, zoom=0, pan_x=0, pan_y=0)
        return f"At generation {format_count(arrived.run.history.generation)}"
