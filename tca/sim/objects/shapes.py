"""Small patterns on an endless grid, as plain arrays, and the cycles that they go through."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.region import Region, reframed
from tca.sim.discrete.rule import CellRule

Pause: TypeAlias = Callable[[], object]
"""Slow work calls one of these often. It may raise, to stop the work."""
MOST_WORK = 10**8
"""Cells, summed over the generations of one cycle."""


class Shape(NamedTuple):
    cells: Array
    """With no empty margin."""
    origin: tuple[int, ...]

    @classmethod
    def of(cls, cells: Array, origin: tuple[int, ...]) -> "Shape":
        spans = [(int(along.min()), int(along.max()) + 1) if len(along) else (0, 0) for along in cells.nonzero()]
        corner = tuple(base + low for base, (low, _) in zip(origin, reversed(spans), strict=True))
        return cls(cells[tuple(slice(*span) for span in spans)], corner)

    @classmethod
    def listed(cls, places: Array, states: Array) -> "Shape":
        corner = places.min(axis=0)
        cells = np.zeros((places.max(axis=0) - corner + 1)[::-1], np.uint8)
        cells[tuple((places - corner).T[::-1])] = states
        return cls(cells, tuple(corner.tolist()))

    @property
    def region(self) -> Region:
        return Region(self.origin, self.cells.shape[::-1])

    @property
    def places(self) -> Array:
        """Of the live cells, in reading order."""
        return np.asarray(np.argwhere(self.cells)[:, ::-1] + self.origin)

    def within(self, region: Region) -> Array:
        return reframed(self.cells, self.region, region)

    def moved(self, by: tuple[int, ...]) -> "Shape":
        return Shape(self.cells, tuple(a + b for a, b in zip(self.origin, by, strict=True)))

    def offset_from(self, other: "Shape") -> tuple[int, ...] | None:
        """None, unless they are the same cells."""
        if self.cells.shape != other.cells.shape or self.cells.tobytes() != other.cells.tobytes():
            return None
        return tuple(a - b for a, b in zip(self.origin, other.origin, strict=True))

    def following(self, rule: CellRule, generation: int) -> "Shape":
        margin = 2 * rule.reach
        padded = np.zeros([side + 2 * margin for side in self.cells.shape], np.uint8)
        padded[(slice(margin, -margin),) * self.cells.ndim] = self.cells
        corner = tuple(start - rule.reach for start in self.origin)
        return Shape.of(rule.follow(padded, generation, corner), corner)


@dataclass(frozen=True, eq=False)
class Cycle:
    phases: list[Shape]
    """From `generation` until the cells and the rule's own cycle both come round again."""
    shift: tuple[int, ...]
    """How far it moves in that time."""
    generation: int

    def at(self, step: int) -> Shape:
        """So many steps after the first phase, or before it."""
        turns, phase = divmod(step, len(self.phases))
        return self.phases[phase].moved(tuple(turns * way for way in self.shift))

    @cached_property
    def period(self) -> int:
        """Under a rule of several steps, the cells may come round before the rule does."""
        length = len(self.phases)

        def repeats_after(steps: int) -> bool:
            offsets = (self.at(step + steps).offset_from(self.at(step)) for step in range(length))
            first = next(offsets)
            return first is not None and all(offset == first for offset in offsets)

        return next((steps for steps in divisors(length)[:-1] if repeats_after(steps)), length)

    @property
    def displacement(self) -> tuple[int, ...]:
        return tuple(way * self.period // len(self.phases) for way in self.shift)

    @property
    def heat(self) -> float:
        """The mean number of cells that change in a generation."""
        pairs = [(self.at(step), self.at(step + 1)) for step in range(self.period)]
        changes = (np.count_nonzero(a.within(box := a.region | b.region) != b.within(box)) for a, b in pairs)
        return float(sum(changes) / self.period)


def carry_on() -> None:
    """The pause for work that nobody stops."""


def cycle_of(shape: Shape, rule: CellRule, longest: int, generation: int = 0, pause: Pause = carry_on) -> Cycle | None:
    """None if it does not come back within `longest` generations, or is too large to follow."""
    phases, work = [shape], shape.cells.size
    while len(phases) <= longest and phases[-1].cells.size and work <= MOST_WORK:
        pause()
        following = phases[-1].following(rule, generation + len(phases) - 1)
        if len(phases) % rule.cycle == 0 and (shift := following.offset_from(shape)) is not None:
            return Cycle(phases, shift, generation)
        phases.append(following)
        work += following.cells.size
    return None


def divisors(number: int) -> list[int]:
    low = [each for each in range(1, math.isqrt(number) + 1) if number % each == 0]
    return sorted({*low, *(number // each for each in low)})


def speed_of(displacement: tuple[int, ...], period: int) -> str:
    """As in `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6`."""
    common = math.gcd(period, *displacement)
    ways = sorted((abs(way) // common for way in displacement if way), reverse=True)
    fraction = "c" if period == common else f"c/{period // common}"
    if ways[0] != ways[-1]:
        return f"({','.join(map(str, ways))}){fraction}"
    return f"{ways[0] if ways[0] > 1 else ''}{fraction} {'diagonal' if ways[1:] else 'orthogonal'}"
