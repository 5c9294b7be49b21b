"""One kind of object, whatever its phase and orientation."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tca.sim.arrays import Array
from tca.sim.discrete.rule import CellRule
from tca.sim.objects import apgcodes
from tca.sim.objects.names import NAMES
from tca.sim.objects.orientations import SQUARE, Orientation, orientations_of, turned
from tca.sim.objects.shapes import Cycle, Shape, speed_of

MOST_CODED = 2 * 10**6
"""Cells, summed over the phases. A larger object, or one that is not 2D, is known only by its class, as in ov_p30."""
MOST_CACHED = 1024
"""Cells in one phase."""


class Specimen(NamedTuple):
    apgcode: str
    period: int
    displacement: tuple[int, ...]
    """Of the cells of its apgcode."""
    name: str = ""

    @classmethod
    def of(cls, cycle: Cycle, rule: CellRule) -> "Specimen":
        period, displacement = cycle.period, cycle.displacement
        letter = "q" if any(displacement) else "p" if period > 1 else "s"
        prefix = f"{letter}{np.count_nonzero(cycle.phases[0].cells) if letter == 's' else period}"
        # An apgcode opens at generation 0, so only the phases at the start of the rule's own cycle will do.
        phases = [phase.cells for phase in cycle.phases[-cycle.generation % rule.cycle :: rule.cycle]]
        if rule.ndim != 2 or sum(cells.size for cells in phases) > MOST_CODED:
            return cls(f"ov_{prefix}", period, displacement)
        orientations = orientations_of(rule)
        _, text, orientation = min(
            (_cached if cells.size <= MOST_CACHED else _shortest)(cells.tobytes(), cells.shape[1], orientations)
            for cells in phases
        )
        return cls(code := f"x{prefix}_{text}", period, turned(displacement, orientation), name_of(code, rule))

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
    def cells(self) -> Array:
        return Shape.of(apgcodes.decode(self.apgcode), (0, 0)).cells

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
    return NAMES[apgcode] if apgcode in NAMES and rule.reach == 1 and list(orientations_of(rule)) == SQUARE else ""


def _shortest(data: bytes, width: int, orientations: tuple[Orientation, ...]) -> tuple[int, str, Orientation]:
    shape = Shape(np.frombuffer(data, np.uint8).reshape(-1, width), (0, 0))
    places, states = shape.places, shape.cells[shape.cells > 0]
    texts = (apgcodes.encode(Shape.listed(places @ np.transpose(each), states).cells) for each in orientations)
    return min((len(text), text, each) for text, each in zip(texts, orientations, strict=True))


_cached = lru_cache(maxsize=8192)(_shortest)
"""Rules that are alike have most of their objects in common."""
