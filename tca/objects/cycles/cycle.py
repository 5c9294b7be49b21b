"""The cycle that a periodic shape goes through. A long one keeps a few numbers for each phase, and not its cells."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tca.objects.cycles.periods import divisors
from tca.objects.cycles.phases import BOX, CHANGES, DIGEST, POPULATION, phases_from
from tca.objects.pause import Pause, carry_on
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule

MOST_KEPT = 2 * 10**6
"""Cells, summed over the phases."""
MOST_WORK = 2 * 10**9
"""The same."""
LENGTH, SHIFT, RECORD = 0, 1, 3
"""Places in a cycle's `record`."""


@dataclass(frozen=True, eq=False)
class Cycle:
    """From `generation` until the cells and the rule's own cycle both come round again."""

    rule: CellRule
    first: Pattern
    generation: int
    shift: tuple[int, ...]
    """How far it moves in that time."""
    table: Array
    """A row for each phase: see `phases.py`."""
    cells: Array | None
    """Of every phase, unless they are too many."""
    met: Array
    """For each step of the rule's cycle from `generation`, which 3x3 blocks occur."""

    @property
    def length(self) -> int:
        return len(self.table)

    @property
    def populations(self) -> Array:
        return self.table[:, POPULATION]

    @property
    def origins(self) -> Array:
        return self.table[:, BOX : BOX + self.rule.ndim]

    @property
    def sizes(self) -> Array:
        return self.table[:, BOX + self.rule.ndim :]

    @cached_property
    def _ends(self) -> list[int]:
        """Where each phase begins and ends among the `cells`."""
        return [0, *self.sizes.prod(axis=1).cumsum().tolist()]

    def at(self, step: int) -> Pattern:
        """So many steps after the first phase, or before it."""
        turns, phase = divmod(step, self.length)
        shape = self.first
        if self.cells is None:
            for phases in phases_from(shape, self.rule, self.generation, phase, self.met.copy()):
                shape = phases.following
        elif phase:
            cells = self.cells[self._ends[phase] : self._ends[phase + 1]].reshape(self.sizes[phase, ::-1])
            shape = Pattern.of_trimmed(cells, tuple(self.origins[phase].tolist()))
        return shape.moved(tuple(turns * way for way in self.shift))

    def later_phases(self) -> Iterator[Pattern]:
        """From the second, to the first again."""
        shape = self.first
        for step in range(self.length):
            shape = self.rule.following(shape, self.generation + step) if self.cells is None else self.at(step + 1)
            yield shape

    @cached_property
    def record(self) -> bytes:
        """A 2D cycle as whole numbers for a kernel: its length, its shift, where in the record each phase begins and
        the last one ends, and then the x, y and state of each cell."""
        phases = [np.column_stack([each.places, each.states]).ravel() for each in (self.first, *self.later_phases())]
        starts = np.cumsum([RECORD + self.length + 1, *map(len, phases[:-1])])
        return np.concatenate([[self.length, *self.shift], starts, *phases[:-1]], dtype=np.int64).tobytes()

    @cached_property
    def period(self) -> int:
        """Under a rule of several steps, the cells may come round before the rule does."""

        def repeats_after(steps: int) -> bool:
            moves = np.concatenate([self.origins[steps:], self.origins[:steps] + self.shift]) - self.origins
            digests = self.table[:, DIGEST]
            return bool((digests[steps:] == digests[:-steps]).all() and (moves == moves[0]).all())

        shorter = divisors(self.length)[:-1] if self.rule.cycle > 1 or not self.rule.is_uniform else []
        possible = (steps for steps in shorter if steps % self.rule.background_period == 0)
        return next(filter(repeats_after, possible), self.length)

    @property
    def displacement(self) -> tuple[int, ...]:
        return tuple(way * self.period // self.length for way in self.shift)

    @cached_property
    def velocity(self) -> tuple[float, ...]:
        return tuple(way / self.length for way in self.shift)

    @property
    def heat(self) -> float:
        """The mean number of cells that change in a generation."""
        return float(self.table[:, CHANGES].mean())


def cycle_of(
    shape: Pattern,
    rule: CellRule,
    longest: int,
    generation: int = 0,
    pause: Pause = carry_on,
    most_work: int = MOST_WORK,
) -> Cycle | None:
    """None if it does not come back within `longest` generations, or is too large to follow."""
    tables = []
    kept = []
    work = 0
    met = np.zeros((rule.cycle, 512), np.int16)
    for phases in phases_from(shape, rule, generation, longest, met):
        tables.append(phases.table)
        work += len(phases.cells)
        kept.append(phases.cells) if work <= MOST_KEPT else kept.clear()
        if phases.has_returned:
            shift = tuple(a - b for a, b in zip(phases.following.origin, shape.origin, strict=True))
            cells = np.concatenate(kept) if kept else None
            return Cycle(rule, shape, generation, shift, np.concatenate(tables), cells, met)
        if work > most_work:
            break
        pause()
    return None
