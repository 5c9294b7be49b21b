"""The draft, which is what an inventor makes, and a way to draw its numbers."""

import math
from typing import NamedTuple

from tca.sim.arrays import Random
from tca.sim.recipe import Recipe


class Draft(NamedTuple):
    """A random rule with a start, which has not been run yet."""

    recipe: Recipe
    """The recipe. Its `head_start` is about the steps that a pattern takes to form, and its caption says what it is."""
    grows: bool = False
    """Whether the pattern begins small, and is watched while it spreads."""


def log_uniform(low: float, high: float, rng: Random) -> float:
    """Draw a number so that each doubling is as likely as the next. It has two digits, to fit the title card."""
    value = math.exp(rng.uniform(math.log(low), math.log(high)))
    return float(f"{value:.2g}")
