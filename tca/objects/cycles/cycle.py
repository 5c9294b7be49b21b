"""The cycle that a periodic shape goes through. A long one keeps a few numbers for each phase, and not its cells.

A `Cycle` belongs to a shape. *The rule's cycle* is another thing: a few rules take several different steps in turn, and
`steps_in_cycle` counts them. For most rules it is 1.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tca.objects.cycles.periods import divisors
from tca.objects.cycles.phases import BOX, CHANGES, DIGEST, POPULATION, step_through_phases
from tca.objects.pause import Pause, never_stop
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern
from tca.sim.discrete.rule import CellRule

MAX_STORED_CELLS = 2 * 10**6
"""The most cells, summed over the boxes of its phases, that a cycle stores. A larger one steps its phases again."""
MAX_CELLS_STEPPED = 2 * 10**9
"""The most cells, summed over the boxes of its phases, that are stepped to see whether a shape comes back."""
BLOCK_COUNT = 512
"""The number of different 3x3 blocks of live and dead cells."""

# The places of the parts of a cycle's `record`.
RECORD_LENGTH = 0
RECORD_SHIFT = 1
"""The place in a record of the shift's x, which its y follows."""
RECORD_PHASE_STARTS = 3
"""The place in a record of the list of where each phase begins."""


@dataclass(frozen=True, eq=False)
class Cycle:
    """The phases of a shape, from `generation` until its cells and the rule's own cycle both come round again.

    Its `length` and `shift` are of that whole round. Its `period` and `displacement` are of the cells alone, and are
    smaller only under a rule whose steps take turns, or under which a shape's place matters. For example, a shape that
    never changes under a rule of three steps has `length` 3 and `period` 1.
    """

    rule: CellRule
    first: Pattern
    generation: int
    shift: tuple[int, ...]
    """The distance that the shape moves in `length` generations."""
    table: Array
    """A row for each phase, with the columns that `phases.py` names."""
    cells: Array | None
    """The cells of every phase's box, one after another, or None if they are too many to store."""
    blocks_seen: Array
    """A row for each step of the rule's cycle from `generation`, which is nonzero for each 3x3 block that occurs.

    It is filled in only under a 2D rule of the 3x3 neighbourhood.
    """

    @property
    def length(self) -> int:
        return len(self.table)

    @property
    def populations(self) -> Array:
        return self.table[:, POPULATION]

    @property
    def origins(self) -> Array:
        """The corner of each phase's box."""
        return self.table[:, BOX : BOX + self.rule.ndim]

    @property
    def sizes(self) -> Array:
        """The size of each phase's box."""
        return self.table[:, BOX + self.rule.ndim :]

    @cached_property
    def _phase_starts(self) -> list[int]:
        """The index in `cells` at which each phase begins, and last that at which the last phase ends."""
        return [0, *self.sizes.prod(axis=1).cumsum().tolist()]

    def at(self, step: int) -> Pattern:
        """Return the shape in its place, `step` generations after the first phase. A negative step goes back."""
        rounds, phase = divmod(step, self.length)
        shape = self.first
        if self.cells is None:
            for phases in step_through_phases(shape, self.rule, self.generation, phase, self.blocks_seen.copy()):
                shape = phases.following
        elif phase:
            flat = self.cells[self._phase_starts[phase] : self._phase_starts[phase + 1]]
            shape = Pattern.of_trimmed(flat.reshape(self.sizes[phase, ::-1]), tuple(self.origins[phase].tolist()))
        return shape.moved(tuple(rounds * distance for distance in self.shift))

    def later_phases(self) -> Iterator[Pattern]:
        """Yield each phase from the second, and end with the first again, in its new place."""
        shape = self.first
        for step in range(self.length):
            shape = self.rule.step_pattern(shape, self.generation + step) if self.cells is None else self.at(step + 1)
            yield shape

    @cached_property
    def record(self) -> bytes:
        """A 2D cycle as an array of int64, for a kernel.

        It has the length, the shift, the place in the record at which each phase begins and the last one ends, and
        then the x, y and state of each live cell of each phase.
        """
        shapes = [self.first, *self.later_phases()][: self.length]
        phases = [np.column_stack([shape.places, shape.states]).ravel() for shape in shapes]
        header_length = RECORD_PHASE_STARTS + self.length + 1
        phase_starts = np.cumsum([header_length, *map(len, phases)])
        return np.concatenate([[self.length, *self.shift], phase_starts, *phases], dtype=np.int64).tobytes()

    @cached_property
    def period(self) -> int:
        """The generations after which the cells repeat, even if the rule's cycle has not yet come round."""
        if self.rule.steps_in_cycle > 1 or not self.rule.is_uniform:
            for steps in divisors(self.length)[:-1]:
                if steps % self.rule.background_period == 0 and self._repeats_after(steps):
                    return steps
        return self.length

    def _repeats_after(self, steps: int) -> bool:
        """Test whether every phase has the same cells `steps` later, and all have moved by the same distance."""
        later_origins = np.concatenate([self.origins[steps:], self.origins[:steps] + self.shift])
        moves = later_origins - self.origins
        digests = self.table[:, DIGEST]
        return bool((digests[steps:] == digests[:-steps]).all() and (moves == moves[0]).all())

    @property
    def displacement(self) -> tuple[int, ...]:
        """The distance that the shape moves in one `period`."""
        return tuple(distance * self.period // self.length for distance in self.shift)

    @cached_property
    def velocity(self) -> tuple[float, ...]:
        """The mean number of cells that the shape moves in a generation, along each axis."""
        return tuple(distance / self.length for distance in self.shift)

    @property
    def heat(self) -> float:
        """The mean number of cells that change in a generation."""
        return float(self.table[:, CHANGES].mean())


def find_cycle(
    shape: Pattern,
    rule: CellRule,
    max_length: int,
    generation: int = 0,
    pause: Pause = never_stop,
    max_cells_stepped: int = MAX_CELLS_STEPPED,
) -> Cycle | None:
    """Run a shape alone from `generation`, and return its cycle.

    The result is None if it does not come back within `max_length` generations, or within `max_cells_stepped`.
    """
    tables = []
    stored_cells = []
    cells_stepped = 0
    blocks_seen = np.zeros((rule.steps_in_cycle, BLOCK_COUNT), np.int16)
    for phases in step_through_phases(shape, rule, generation, max_length, blocks_seen):
        tables.append(phases.table)
        cells_stepped += len(phases.cells)
        if cells_stepped <= MAX_STORED_CELLS:
            stored_cells.append(phases.cells)
        else:
            stored_cells.clear()
        if phases.has_returned:
            shift = tuple(end - start for end, start in zip(phases.following.origin, shape.origin, strict=True))
            cells = np.concatenate(stored_cells) if stored_cells else None
            return Cycle(rule, shape, generation, shift, np.concatenate(tables), cells, blocks_seen)
        if cells_stepped > max_cells_stepped:
            break
        pause()
    return None
