"""Small patterns on an endless grid, as plain arrays."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.rule import CellRule
from tca.sim.region import Region, reframed

Pause: TypeAlias = Callable[[], object]
"""Slow work calls one of these often. It may raise, to stop the work."""


class GivenUpError(Exception):
    """The time is up."""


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

    @property
    def states(self) -> Array:
        """Of the live cells, in reading order."""
        return np.asarray(self.cells[self.cells > 0])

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


def carry_on() -> None:
    """The pause for work that nobody stops."""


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
