"""One kind of object, whatever its phase and orientation."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tca.objects.cycles import Cycle
from tca.objects.names import NAMES
from tca.objects.orientations import SQUARE, Orientation, image_of, orientations_of, turned
from tca.objects.periods import speed_of
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import Pattern, apgcodes
from tca.sim.discrete.rule import CellRule
from tca.sim.region import Region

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
        """An object whose phases are too large to keep, or that is not 2D, is known only by its class, as in ov_p30."""
        rule = cycle.rule
        period = cycle.period
        displacement = cycle.displacement
        letter = "q" if any(displacement) else "p" if period > 1 else "s"
        prefix = f"{letter}{cycle.populations[0] if letter == 's' else period}"
        if rule.ndim != 2 or cycle.cells is None:
            return cls(f"ov_{prefix}", period, displacement)
        # An apgcode opens at generation 0, so only the phases at the start of the rule's own cycle will do.
        every = rule.slide or rule.cycle
        steps = range(-cycle.generation % every, cycle.length, every)
        slid = (cycle.at(step).moved(((cycle.generation + step) * rule.slide,) * 2) for step in steps)
        phases = (_from_block(phase, rule.stride) for phase in slid)
        orientations = orientations_of(rule)
        generations = rule.states if rule.is_generations else 0
        _, text, orientation = min(
            (_cached if cells.size <= MOST_CACHED else _shortest)(
                cells.tobytes(), cells.shape[1], orientations, generations, rule.stride
            )
            for cells in phases
        )
        code = f"x{prefix}_{text}"
        return cls(code, period, turned(displacement, orientation), name_of(code, rule), generations)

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
