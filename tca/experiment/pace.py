"""How fast worlds run, whatever the frame rate."""

import math
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from tca.experiment.simulation import Simulation
from tca.sim.arrays import random_from
from tca.sim.errors import TcaError, excerpt
from tca.sim.names import slug
from tca.sim.parameters import Integer, Parameter, Parameters, Real
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule

FLAT_OUT = 100_000
PACES = (1, 2, 3, 5, 8, 12, 20, 30, 45, 60, 90, 150, 300, 600, 1500, 5000, 20_000, FLAT_OUT)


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


@lru_cache(maxsize=64)
def pace_parameters(rule: Rule) -> Parameters:
    is_line = rule.ndim == 1 and not rule.runs_patterns
    jumps = {"step_power": Integer(0, 0, 200, help="Each step is 2 to this power generations")}
    return {
        "pace": Pace(60 if is_line else 30, 1, FLAT_OUT, log=True, help="Steps per second"),
        **(jumps if rule.runs_patterns else {}),
        "head_start": Integer(
            400 if is_line else 0, 0, 100_000, log=True, help="Steps to hurry through after each new start"
        ),
        "reset_steps": Span("0", help="Start again after so many steps: a number, or a range such as 200-400"),
        "reset_seconds": Span("0", help="Start again after so many seconds: a number, or a range such as 20-40"),
    }


def pace_of(recipe: Recipe, name: str = "pace") -> Any:
    parameter = pace_parameters(recipe.rule).get(name)
    return recipe.look.get(name, parameter.default) if parameter else 0


def _limit(recipe: Recipe, name: str) -> float:
    low, _, high = pace_of(recipe, name).partition("-")
    return (
        random_from(recipe.seed, 4).random() * (float(high) - float(low)) + float(low) if high else float(low)
    ) or math.inf


class Metronome:
    """Counts the steps that a world is owed, and pays them in short slices."""

    BACKLOG = 0.5
    """Seconds. A world that falls further behind than this does not try to catch up."""

    def __init__(self, head_start: int = 0) -> None:
        self._hurry = head_start
        self._owed = self._played = 0.0
        self.last: float | None = None
        self.has_run = False

    def stop(self) -> None:
        self.last = None

    @property
    def is_behind(self) -> bool:
        return not self.has_run or self.last is None or self._hurry + self._owed >= 1

    def wait(self, recipe: Recipe) -> float:
        """Seconds until there is enough to do without being asked."""
        if self.last is None or self.is_behind:
            return 0
        return self.last + max(0.1, (0.5 - self._owed) / float(pace_of(recipe))) - time.monotonic()

    def advance(self, worlds: Sequence[Simulation], recipe: Recipe, seconds: float) -> None:
        """Give each world the same steps, at the recipe's pace. Stop after about `seconds`, even if more are owed."""
        now, pace, stride = time.monotonic(), pace_of(recipe), 2 ** pace_of(recipe, "step_power")
        elapsed, self.last = now - (self.last or now), now
        self._played += elapsed
        self._owed = FLAT_OUT if pace >= FLAT_OUT else min(self._owed + elapsed * pace, pace * self.BACKLOG + 1)
        leader, last_step = worlds[0], _limit(recipe, "reset_steps") + recipe.from_the_top.first_generation
        if leader.generation >= last_step or self._played >= _limit(recipe, "reset_seconds"):
            self._played = 0
            for world in worlds:
                world.reset()
            return
        steps = self._hurry + max(round(self._owed), not self.has_run) * stride
        if last_step < math.inf:
            steps = min(steps, math.ceil(last_step) - leader.generation)
        is_ahead = any(follower.generation < leader.generation for follower in worlds)
        taken = 0 if is_ahead else leader.advance(steps, seconds / len(worlds))
        for follower in worlds[1:]:  # One that cannot leap as the leader did holds it up, and nothing else.
            follower.advance(max(0, leader.generation - follower.generation), self.BACKLOG)
        hurried, self.has_run = min(self._hurry, taken), True
        self._hurry -= hurried
        self._owed -= (taken - hurried) / stride
