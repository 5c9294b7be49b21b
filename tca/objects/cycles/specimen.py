"""Names a kind of object by its apgcode, which is the same whatever the object's phase and orientation.

An apgcode, as Catagolue defines it, is a prefix such as `xq4` and then a spelling of the cells. Of all the spellings
of the object's phases and orientations, the shortest is used, and among those the first in alphabetical order.
"""

from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from tca.objects.cycles.cycle import Cycle
from tca.objects.cycles.names import COMMON_NAMES
from tca.objects.cycles.orientations import SQUARE, Orientation, image_of, orientations_of, turned
from tca.objects.cycles.periods import speed_of
from tca.objects.pause import Pause, never_stop
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern, apgcodes
from tca.sim.discrete.rule import CellRule
from tca.sim.geometry.region import Region

MAX_CACHED_CELLS = 1024
"""The largest box, in cells, of a phase whose spelling is cached."""


class Specimen(NamedTuple):
    """One kind of still life, oscillator or spaceship."""

    apgcode: str
    period: int
    displacement: tuple[int, ...]
    """The distance that it moves in a period, in the orientation that its apgcode spells."""
    name: str = ""
    generations: int = 0
    """The number of states of its rule if that is a Generations rule, whose apgcodes are spelled differently, or 0."""

    @classmethod
    def of(cls, cycle: Cycle) -> "Specimen":
        """Name the object of a cycle. One whose phases are too large to store gets only its class, as in ov_p30."""
        return cls._oversized(cycle) if cycle.cells is None else cls.spelled_out(cycle)

    @classmethod
    def _oversized(cls, cycle: Cycle) -> "Specimen":
        return cls(f"ov_{_prefix_of(cycle)}", cycle.period, cycle.displacement)

    @classmethod
    def spelled_out(cls, cycle: Cycle, pause: Pause = never_stop) -> "Specimen":
        """Name the object of a cycle with its cells in its apgcode, however large it is, unless it is not 2D."""
        rule = cycle.rule
        if rule.ndim != 2:
            return cls._oversized(cycle)
        orientations = orientations_of(rule)
        generations = rule.states if rule.is_generations else 0
        best = None
        phases = islice(chain([cycle.first], cycle.later_phases()), cycle.length)
        for generation, phase in enumerate(phases, cycle.generation):
            # A pattern that is read from an apgcode starts at generation 0. So under a rule whose steps take turns,
            # only the phases that come before its first step will do. A rule that *slides* is an exception: each of
            # its steps is the last one moved diagonally, as with Margolus blocks, so any phase will do if it is moved.
            if generation % (rule.slide or rule.steps_in_cycle) == 0:
                pause()
                slid = generation * rule.slide
                cells = _cells_from_block_corner(phase.moved((slid, slid)), rule.stride)
                spell = _cached_best_spelling if cells.size <= MAX_CACHED_CELLS else _best_spelling
                spelling = spell(cells.tobytes(), cells.shape[1], orientations, generations, rule.stride)
                if best is None or spelling < best:
                    best = spelling
        assert best
        _, text, orientation = best
        apgcode = f"x{_prefix_of(cycle)}_{text}"
        displacement = turned(cycle.displacement, orientation)
        return cls(apgcode, cycle.period, displacement, name_of(apgcode, rule), generations)

    @property
    def kind(self) -> str:
        return kind_of(self.period, self.displacement)

    @property
    def is_ship(self) -> bool:
        return any(self.displacement)

    @property
    def has_cells(self) -> bool:
        """True if the apgcode spells out the cells, which that of an oversized object does not."""
        return self.apgcode.startswith("x")

    @property
    def cells(self) -> Pattern:
        return Pattern.of(apgcodes.states_from_values(apgcodes.decode(self.apgcode), self.generations))

    @property
    def speed(self) -> str:
        return speed_of(self.displacement, self.period) if self.is_ship else ""

    @property
    def title(self) -> str:
        """The object's common name, or else a few words on what it does."""
        if self.name:
            return self.name
        if self.is_ship:
            return f"{self.speed} p{self.period}"
        return f"p{self.period} oscillator" if self.period > 1 else "still life"


def _prefix_of(cycle: Cycle) -> str:
    """Return q and the period for a spaceship, p and the period for an oscillator, or else s and the population."""
    if any(cycle.displacement):
        return f"q{cycle.period}"
    return f"p{cycle.period}" if cycle.period > 1 else f"s{cycle.populations[0]}"


def kind_of(period: int, displacement: tuple[int, ...]) -> str:
    if any(displacement):
        return "spaceship"
    return "oscillator" if period > 1 else "still-life"


def name_of(apgcode: str, rule: CellRule) -> str:
    """Return an object's common name, or "". Life's names are used in other rules too, if those have its symmetry."""
    has_name = apgcode in COMMON_NAMES and rule.reach == 1 and rule.is_uniform
    return COMMON_NAMES[apgcode] if has_name and list(orientations_of(rule)) == SQUARE else ""


def _cells_from_block_corner(cells: Pattern, stride: int) -> Array:
    """Return a pattern as an array. If its place within a block matters, the array begins at that block's corner."""
    corner = tuple(place - place % stride for place in cells.origin)
    return cells.within(cells.bounds | Region(corner, (1, 1)))


def _best_spelling(
    cell_bytes: bytes, width: int, orientations: tuple[Orientation, ...], generations: int, stride: int
) -> tuple[int, str, Orientation]:
    """Spell one phase in each orientation, and return the length, the text and the orientation of the best.

    The cells come as bytes so that they can be the key of a cache.
    """
    shape = Pattern.of(np.frombuffer(cell_bytes, np.uint8).reshape(-1, width))
    spellings = []
    for orientation in orientations:
        text = apgcodes.encode(_cells_from_block_corner(image_of(shape, orientation, stride), stride), generations)
        spellings.append((len(text), text, orientation))
    return min(spellings)


_cached_best_spelling = lru_cache(maxsize=8192)(_best_spelling)
"""The spellings of small phases, cached across rules, since rules that are alike have most objects in common."""
