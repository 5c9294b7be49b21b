"""The names for writing a continuous rule in Python, as in `from tca.rules import Cell, Real, Values, rule`.

This module only gathers them from `tca.sim`. A rule file that tca loads is given all of them, with no import.
"""

from tca.sim.continuous.python.cell import (
    Cell,
    LineCell,
    Values,
    chance,
    clamp,
    coast,
    corners,
    laplace,
    laplace5,
    laplace9,
    pick,
    sides,
    wrap,
)
from tca.sim.continuous.python.decorator import rule
from tca.sim.continuous.shared_parameters import VARIANCE, intensity, spacetime
from tca.sim.continuous.stepping.convolution import Ring
from tca.sim.parameters import Choice, Flag, Integer, Real

__all__ = [
    "VARIANCE", "Cell", "Choice", "Flag", "Integer", "LineCell", "Real", "Ring", "Values", "chance", "clamp",
    "coast", "corners", "intensity", "laplace", "laplace5", "laplace9", "pick", "rule", "sides", "spacetime", "wrap",
]  # fmt: skip
