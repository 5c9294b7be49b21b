"""How fast worlds run, whatever the frame rate."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tca.sim.names import slug
from tca.sim.parameters import Integer, Parameters, Real
from tca.sim.recipe import Recipe
from tca.sim.rule import Rule
from tca.sim.world import World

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


def pace_parameters(rule: Rule) -> Parameters:
    is_line = rule.ndim == 1
    return {
        "pace": Pace(60 if is_line else 30, 1, FLAT_OUT, log=True, help="Steps per second"),
        "head_start": Integer(
            400 if is_line else 0, 0, 100_000, log=True, help="Steps to hurry through after each new start"
        ),
    }


def pace_of(recipe: Recipe, name: str = "pace") -> float:
    return float(recipe.look[name] if name in recipe.look else pace_parameters(recipe.rule)[name].default)


class Metronome:
    """Counts the steps that a world is owed, and pays them in short slices."""

    BACKLOG = 0.5
    """Seconds. A world that falls further behind than this does not try to catch up."""

    def __init__(self, head_start: float = 0) -> None:
        self._hurry = head_start
        self._owed = 0.0
        self._batch = 1
        self.last: float | None = None
        self.has_run = False

    def stop(self) -> None:
        self.last = None

    @property
    def is_behind(self) -> bool:
        return not self.has_run or self.last is None or self._hurry + self._owed >= 1

    def wait(self, pace: float) -> float:
        """Seconds until there is enough to do without being asked."""
        if self.last is None or self.is_behind:
            return 0
        return self.last + max(0.1, (0.5 - self._owed) / pace) - time.monotonic()

    def advance(self, worlds: Sequence[World], pace: float, seconds: float) -> None:
        """Give each world the same steps, and stop after about `seconds` even if more are owed."""
        now = time.monotonic()
        elapsed, self.last = now - (self.last or now), now
        if pace >= FLAT_OUT:
            self._owed = math.inf
        elif self._owed == math.inf:
            self._owed = 0
        else:
            self._owed = min(self._owed + elapsed * pace, pace * self.BACKLOG + 1)
        self._owed = self._owed if self.has_run else max(self._owed, 1)
        deadline = now + seconds
        while now < deadline and (steps := round(min(self._hurry + self._owed, self._batch))) > 0:
            for world in worlds:
                world.step(steps)
            self.has_run = True
            hurried = min(self._hurry, steps)
            self._hurry -= hurried
            self._owed -= steps - hurried
            started, now = now, time.monotonic()
            if now - started > seconds:
                self._batch = max(1, self._batch // 2)
            elif steps == self._batch and now - started < seconds / 2:
                self._batch *= 2
