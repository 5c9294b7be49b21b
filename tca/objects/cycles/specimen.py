"""One kind of object, whatever its phase and orientation."""

from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from tca.objects.cycles.cycle import Cycle
from tca.objects.cycles.names import NAMES
from tca.objects.cycles.orientations import SQUARE, Orientation, image_of, orientations_of, turned
from tca.objects.cycles.periods import speed_of
from tca.objects.pause import Pause, carry_on
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern, apgcodes
from tca.sim.discrete.rule import CellRule
from tca.sim.geometry.region import Region

MOST_CACHED = 1024
"""Cells in one phase."""


class Specimen(NamedTuple):
    apgcode: str
    period: int
    displacement: tuple[int, ...]
    """Of the cells of its apgcode."""
    name: str = ""
    generations: int = 0
    """The states of its rule, if that is a Generations rule."""

    @classmethod
    def of(cls, cycle: Cycle) -> "Specimen":
        """An object whose phases are too large to keep is known only by its class, as in ov_p30."""
        return cls._unspelled(cycle) if cycle.cells is None else cls.spelled_out(cycle)

    @classmethod
    def _unspelled(cls, cycle: Cycle) -> "Specimen":
        return cls(f"ov_{_prefix_of(cycle)}", cycle.period, cycle.displacement)

    @classmethod
    def spelled_out(cls, cycle: Cycle, pause: Pause = carry_on) -> "Specimen":
        """With its cells in its apgcode however large it is, unless it is not 2D."""
        rule = cycle.rule
        if rule.ndim != 2:
            return cls._unspelled(cycle)
        orientations = orientations_of(rule)
        generations = rule.states if rule.is_generations else 0
        best = None
        for step, phase in zip(range(cycle.length), chain([cycle.first], cycle.later_phases()), strict=False):
            generation = cycle.generation + step
            # An apgcode opens at generation 0, so only the phases at the start of the rule's own cycle will do.
            if generation % (rule.slide or rule.cycle) == 0:
                pause()
                cells = _from_block(phase.moved((generation * rule.slide,) * 2), rule.stride)
                shortest = _cached if cells.size <= MOST_CACHED else _shortest
                found = shortest(cells.tobytes(), cells.shape[1], orientations, generations, rule.stride)
                best = min(best or found, found)
        assert best
        _, text, orientation = best
        code = f"x{_prefix_of(cycle)}_{text}"
        return cls(code, cycle.period, turned(cycle.displacement, orientation), name_of(code, rule), generations)

    @property
    def kind(self) -> str:
        return kind_of(self.period, self.displacement)

    @property
    def is_ship(self) -> bool:
        return any(self.displacement)

    @property
    def has_cells(self) -> bool:
        return self.apgcode.startswith("x")

    @property
    def cells(self) -> Pattern:
        return Pattern.of(apgcodes.states_of(apgcodes.decode(self.apgcode), self.generations))

    @property
    def speed(self) -> str:
        return speed_of(self.displacement, self.period) if self.is_ship else ""

    @property
    def title(self) -> str:
        """Its name, or else a few words on what it does."""
        if self.name or self.kind == "still-life":
            return self.name or "still life"
        return f"{self.speed} p{self.period}" if self.is_ship else f"p{self.period} oscillator"


def _prefix_of(cycle: Cycle) -> str:
    if any(cycle.displacement):
        return f"q{cycle.period}"
    return f"p{cycle.period}" if cycle.period > 1 else f"s{cycle.populations[0]}"


def kind_of(period: int, displacement: tuple[int, ...]) -> str:
    return "spaceship" if any(displacement) else "oscillator" if period > 1 else "still-life"


def name_of(apgcode: str, rule: CellRule) -> str:
    """Life's names are used in other rules too, if those have its neighbourhood."""
    has_name = apgcode in NAMES and rule.reach == 1 and rule.is_uniform
    return NAMES[apgcode] if has_name and list(orientations_of(rule)) == SQUARE else ""


def _from_block(cells: Pattern, stride: int) -> Array:
    """Where a pattern's place within its block matters, its code begins at the corner of that block."""
    return cells.within(cells.bounds | Region(tuple(place & -stride for place in cells.origin), (1, 1)))


def _shortest(
    data: bytes, width: int, orientations: tuple[Orientation, ...], generations: int, stride: int
) -> tuple[int, str, Orientation]:
    shape = Pattern.of(np.frombuffer(data, np.uint8).reshape(-1, width))
    texts = (apgcodes.encode(_from_block(image_of(shape, each, stride), stride), generations) for each in orientations)
    return min((len(text), text, each) for text, each in zip(texts, orientations, strict=True))


_cached = lru_cache(maxsize=8192)(_shortest)
"""Rules that are alike have most of their objects in common."""
