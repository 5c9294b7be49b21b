"""What an inventor makes."""

import math
from typing import NamedTuple

from tca.sim.arrays import Random
from tca.sim.recipe import Recipe


class Draft(NamedTuple):
    recipe: Recipe
    """Its `head_start` is about the steps that a pattern takes to form. Its caption says what kind of thing it is."""
    grows: bool = False
    """Whether it begins small, and is watched while it spreads."""


def between(low: float, high: float, rng: Random) -> float:
    """Each doubling is as likely as the next. It has two digits, so that a card can show it."""
    return float(f"{math.exp(rng.uniform(math.log(low), math.log(high))):.2g}")
