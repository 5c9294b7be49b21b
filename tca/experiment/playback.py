"""How fast worlds run, whatever the frame rate."""

import math
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tca.errors import TcaError, excerpt
from tca.experiment.simulation import Simulation
from tca.sim.arrays import random_from
from tca.sim.declared import Declared, setting
from tca.sim.discrete.discrete_rule import runs_patterns
from tca.sim.names import slug
from tca.sim.parameters import Integer, Parameter, Real
from tca.sim.protocols import Spacetime
from tca.sim.recipe import Recipe

FLAT_OUT = 100_000
PACES = (0.25, 0.5, 1, 2, 3, 5, 8, 12, 20, 30, 45, 60, 90, 150, 300, 600, 1500, 5000, 20_000, FLAT_OUT)


@dataclass(frozen=True)
class Pace(Real):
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
    """A number, or `low-high` to have one drawn. 0 is never."""

    def parse(self, value: object) -> str:
        if not re.fullmatch(r"\d{1,15}(\.\d+)?(-\d{1,15}(\.\d+)?)?", text := str(value).replace(" ", "")):
            raise TcaError(f"{excerpt(value)} is not {self.describe()}")
        return text

    def describe(self) -> str:
        return "a number, or a range such as 200-400"

    def show(self, value: str) -> str:
        return "never" if value == "0" else value

    def nudge(self, value: str, clicks: int) -> str:
        return str(max(0, int(float(value.partition("-")[0])) + 10 * clicks))


RESET = "Start again after so many {}: a number, or a range such as {}"


@dataclass(frozen=True)
class Playback(Declared):
    pace: float = setting(
        Pace(30, 0.25, FLAT_OUT, log=True, help="Steps per second"),
        adapted=lambda rule: {"default": 60} if rule.makes(Spacetime) else {},
    )
    step_power: int = setting(
        Integer(0, 0, 200, help="Each step is 2 to this power generations"), lambda rule: runs_patterns(rule)
    )
    head_start: int = setting(
        Integer(0, 0, 100_000, log=True, help="Steps to hurry through after each new start"),
        adapted=lambda rule: {"default": 400} if rule.makes(Spacetime) else {},
    )
    reset_steps: str = setting(Span("0", help=RESET.format("steps", "200-400")))
    reset_seconds: str = setting(Span("0", help=RESET.format("seconds", "20-40")))


def _limit(span: str, seed: int) -> float:
    low, _, high = span.partition("-")
    limit = float(low) + (random_from(seed, 4).random() * (float(high) - float(low)) if high else 0)
    return limit or math.inf


class StepTimer:
    """Works out how many steps are due, and takes them a few milliseconds at a time."""

    BACKLOG = 0.5
    """Seconds. A world that falls further behind than this does not try to catch up."""

    def __init__(self, head_start: int = 0) -> None:
        self._head_start = head_start
        self._due = 0.0
        self._played = 0.0
        self._pace = 1.0
        self.last: float | None = None
        self.has_run = False

    def stop(self) -> None:
        self.last = None

    @property
    def is_behind(self) -> bool:
        return not self.has_run or self.last is None or self._head_start + self._due >= 1

    def wait(self) -> float:
        """Seconds until there is enough to do without being asked."""
        if self.last is None or self.is_behind:
            return 0
        return self.last + max(0.1, (0.5 - self._due) / self._pace) - time.monotonic()

    def advance(self, worlds: Sequence[Simulation], recipe: Recipe, seconds: float) -> None:
        """Give each world the same steps, at the recipe's pace. Stop after about `seconds`, even if more are due.

        If a world fails, this raises, and that world's `fault` says so. The others catch up at the next call.
        """
        playback = Playback.of(recipe)
        now = time.monotonic()
        pace = playback.pace
        stride = 2**playback.step_power
        elapsed = now - (self.last or now)
        self.last = now
        self._played = self._played + elapsed
        self._pace = pace
        self._due = FLAT_OUT if pace >= FLAT_OUT else min(self._due + elapsed * pace, pace * self.BACKLOG + 1)
        leader = worlds[0]
        last_step = _limit(playback.reset_steps, recipe.seed) + recipe.without_resumed_cells.first_generation
        if leader.generation >= last_step or self._played >= _limit(playback.reset_seconds, recipe.seed):
            self._played = 0
            for world in worlds:
                world.reset()
            return
        steps = self._head_start + max(round(self._due), not self.has_run) * stride
        if last_step < math.inf:
            steps = min(steps, math.ceil(last_step) - leader.generation)
        is_ahead = any(follower.generation < leader.generation for follower in worlds)
        taken = 0 if is_ahead else leader.advance(steps, seconds / len(worlds))
        for follower in worlds[1:]:  # If one cannot keep up, the leader waits for it at the next call.
            follower.advance(max(0, leader.generation - follower.generation), self.BACKLOG)
        hurried = min(self._head_start, taken)
        self.has_run = True
        self._head_start -= hurried
        self._due -= (taken - hurried) / stride
