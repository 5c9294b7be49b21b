"""How fast worlds run, whatever the frame rate: the settings for that, and the timer that follows them.

The *pace* is in steps a second, and a step is 2 to the power `step_power` generations, which is usually one. The *head
start* is run as fast as possible after each new start, so that a pattern has formed by the time it is watched.
"""

import math
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tca.errors import TcaError, excerpt
from tca.experiment.simulation import Simulation
from tca.sim.arrays import random_from
from tca.sim.declared import SettingsGroup, setting
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.names import slug
from tca.sim.parameters import Integer, Parameter, Real
from tca.sim.protocols import Spacetime
from tca.sim.recipe import Recipe

FLAT_OUT = 100_000
"""The pace that means as fast as the machine can go."""
PACES = (0.25, 0.5, 1, 2, 3, 5, 8, 12, 20, 30, 45, 60, 90, 150, 300, 600, 1500, 5000, 20_000, FLAT_OUT)
"""The paces, in steps a second, that the keys for faster and slower move through."""
SPAN_PATTERN = r"\d{1,15}(\.\d+)?(-\d{1,15}(\.\d+)?)?"
"""A number, or two with a hyphen between them."""
SPAN_NUDGE = 10
"""The amount by which one key press changes a span."""
RESET_HELP = "Start again after so many {}: a number, or a range such as {}"
RESET_RANDOM_STREAM = 4
"""Keeps the draw of the time for a reset apart from the other uses of a recipe's seed."""
MAX_BACKLOG_SECONDS = 0.5
"""A world that falls further behind than this does not try to catch up."""
MIN_IDLE_SECONDS = 0.1
"""The shortest time between two advances of a world that is on time and is not being read, which saves wake-ups."""


@dataclass(frozen=True)
class Pace(Real):
    """A parameter for steps a second, whose top value is called "flat out"."""

    def parse(self, value: object) -> Any:
        return super().parse(FLAT_OUT if slug(str(value)) in ("flat-out", "max") else value)

    def show(self, value: float) -> str:
        return "flat out" if value >= FLAT_OUT else f"{value:g}"

    def nudge(self, value: float, clicks: int) -> float:
        if clicks > 0:
            return next((pace for pace in PACES if pace > value), FLAT_OUT)
        return next((pace for pace in reversed(PACES) if pace < value), PACES[0])


@dataclass(frozen=True)
class Span(Parameter):
    """A parameter that is a number, or a range `low-high` from which one is drawn. 0 means never."""

    def parse(self, value: object) -> str:
        text = str(value).replace(" ", "")
        if not re.fullmatch(SPAN_PATTERN, text):
            raise TcaError(f"{excerpt(value)} is not {self.describe()}")
        return text

    def describe(self) -> str:
        return "a number, or a range such as 200-400"

    def show(self, value: str) -> str:
        return "never" if value == "0" else value

    def nudge(self, value: str, clicks: int) -> str:
        low, _, _ = value.partition("-")
        return str(max(0, int(float(low)) + SPAN_NUDGE * clicks))


@dataclass(frozen=True)
class Playback(SettingsGroup):
    """The settings of a recipe's look that say when its steps are taken. Read them with `Playback.of(recipe)`."""

    # A row of cells draws its picture one line at a step, so by default it goes faster and starts with a screenful.
    pace: float = setting(
        Pace(30, 0.25, FLAT_OUT, log=True, label="steps a second", help="Steps per second"),
        adapted=lambda rule: {"default": 60} if rule.makes(Spacetime) else {},
    )
    step_power: int = setting(
        Integer(0, 0, 200, label="doublings of a step", help="Each step is 2 to this power generations"), runs_patterns
    )
    head_start: int = setting(
        Integer(0, 0, 100_000, log=True, help="Steps to hurry through after each new start"),
        adapted=lambda rule: {"default": 400} if rule.makes(Spacetime) else {},
    )
    reset_steps: str = setting(Span("0", label="restart after steps", help=RESET_HELP.format("steps", "200-400")))
    reset_seconds: str = setting(Span("0", label="restart after seconds", help=RESET_HELP.format("seconds", "20-40")))


def _draw_from_span(span: str, seed: int) -> float:
    """Return the number that a span stands for under this seed, or infinity for never."""
    low, _, high = span.partition("-")
    number = float(low)
    if high:
        number += random_from(seed, RESET_RANDOM_STREAM).random() * (float(high) - float(low))
    return number or math.inf


class StepTimer:
    """Works out from the clock how many steps are due, and takes them a few milliseconds at a time."""

    def __init__(self, head_start: int = 0) -> None:
        self.last_advanced: float | None = None
        """The time of the last `advance` by the monotonic clock, or None while the timer is stopped."""
        self.has_run = False
        self._head_start_left = head_start
        """The generations that are still to be hurried through, whatever the clock says."""
        self._steps_due = 0.0
        """The steps that the clock has asked for and that have not been taken. Rounding up can make it negative."""
        self._seconds_since_reset = 0.0
        self._pace = 1.0

    def stop(self) -> None:
        """Stop the clock, so that no steps fall due until the next `advance`."""
        self.last_advanced = None

    @property
    def is_behind(self) -> bool:
        """Whether there is work to do at once."""
        return not self.has_run or self.last_advanced is None or self._head_start_left + self._steps_due >= 1

    def seconds_to_wait(self) -> float:
        """Return the time until `advance` is next worth calling, which may be negative if that is overdue."""
        if self.last_advanced is None or self.is_behind:
            return 0
        seconds_to_next_step = (0.5 - self._steps_due) / self._pace  # Half a step is rounded up to one.
        return self.last_advanced + max(MIN_IDLE_SECONDS, seconds_to_next_step) - time.monotonic()

    def advance(self, simulations: Sequence[Simulation], recipe: Recipe, seconds: float) -> None:
        """Give each simulation the same steps, at the recipe's pace. Stop after about `seconds`, even if more are due.

        If one fails, this raises, and that simulation's `fault` says so. The others catch up at the next call.
        """
        playback = Playback.of(recipe)
        self._read_clock(playback.pace)
        leader = simulations[0]
        first_generation = recipe.without_resumed_cells.first_generation
        reset_generation = first_generation + _draw_from_span(playback.reset_steps, recipe.seed)
        reset_seconds = _draw_from_span(playback.reset_seconds, recipe.seed)
        if leader.generation >= reset_generation or self._seconds_since_reset >= reset_seconds:
            self._seconds_since_reset = 0
            for simulation in simulations:
                simulation.reset()
            return

        generations_per_step = 2**playback.step_power
        min_steps = 0 if self.has_run else 1  # The first call always steps, so that any compiling is done at once.
        generations = self._head_start_left + max(round(self._steps_due), min_steps) * generations_per_step
        if reset_generation < math.inf:
            generations = min(generations, math.ceil(reset_generation) - leader.generation)
        taken = _advance_in_step(simulations, generations, seconds)

        hurried = min(self._head_start_left, taken)
        self.has_run = True
        self._head_start_left -= hurried
        self._steps_due -= (taken - hurried) / generations_per_step

    def _read_clock(self, pace: float) -> None:
        """Add the steps that have fallen due since the last call."""
        now = time.monotonic()
        elapsed = now - (self.last_advanced or now)
        self.last_advanced = now
        self._seconds_since_reset += elapsed
        self._pace = pace
        if pace >= FLAT_OUT:
            self._steps_due = FLAT_OUT
        else:
            self._steps_due = min(self._steps_due + elapsed * pace, MAX_BACKLOG_SECONDS * pace + 1)


def _advance_in_step(simulations: Sequence[Simulation], generations: int, seconds: float) -> int:
    """Advance the first simulation and bring the rest level with it. Return the generations that the first took.

    If one of the rest could not keep up last time, the first waits for it.
    """
    leader, *followers = simulations
    is_ahead = any(follower.generation < leader.generation for follower in followers)
    taken = 0 if is_ahead else leader.advance(generations, seconds / len(simulations))
    for follower in followers:
        follower.advance(max(0, leader.generation - follower.generation), MAX_BACKLOG_SECONDS)
    return taken
