"""Media that fire, rest and fire again."""

from typing import Any

import numpy as np

from tca.sim.builtin.waves_2d import waving
from tca.sim.continuous.cell import Cell, Values, clamp, corners, laplace9, sides
from tca.sim.continuous.decorator import intensity, rule, spacetime
from tca.sim.parameters import Real
from tca.sim.recipe import Preset

HODGE: dict[str, Any] = {
    "increment": Real(5, 0.01, 10, random=(3, 7), help="How fast a sick cell gets sicker"),
    "bottom": Real(0.1, 0.1, 10, log=True, help="At or below this a cell is healthy"),
    "stimulus_1": Real(5, 0.1, 1000, log=True, help="The sum of neighbours that infects a healthy cell"),
    "stimulus_2": Real(100, 0.1, 1000, log=True, help="The sum of neighbours that infects it badly"),
    "max_intensity": intensity(32),
}


def _hodgepodge(u: Cell, sicker: float, p: Values) -> float:
    around = sides(u) + corners(u)
    if u.c <= p.bottom:
        return 0.0 if around < p.stimulus_1 else 2.0 if around < p.stimulus_2 else 3.0
    return max(sicker + p.increment, 0.0) if u.c < p.max_intensity else 0.0


@rule(
    "hodge",
    **HODGE,
    start="random",
    look={"palette": "sunset", "pace": 12, "head_start": 600, "detail": 2},
)
def hodge(u: Cell, p: Values) -> float:
    """The hodgepodge machine: an epidemic that winds itself into spirals."""
    return _hodgepodge(u, (sides(u) + corners(u)) / 8, p)


@rule(
    "hodge-wave",
    **HODGE,
    **spacetime(2),
    start="one",
    look={"palette": "dusk", "pace": 12, "detail": 1},
)
def hodge_wave(u: Cell, p: Values) -> float:
    """The hodgepodge machine, with sickness that travels as a wave."""
    return _hodgepodge(u, waving(u, p), p)


@rule(
    "winfree",
    a_diffusion=Real(0.25, 0, 1, help="How fast the activator spreads"),
    b_diffusion=Real(0.65, 0, 1, help="How fast the inhibitor spreads"),
    threshold=Real(0.1, 0, 2, log=True, help="The activator fires above this, and grows at this rate"),
    gain=Real(1, 0, 2, help="How fast the activator makes inhibitor"),
    start="eddies",
    look={"palette": "orchid", "pace": 20, "head_start": 400, "detail": 3},
)
def winfree(activator: Cell, inhibitor: Cell, p: Values) -> tuple[float, float]:
    """Winfree's excitable medium, and its Zhabotinsky spirals."""
    a = activator.c + p.a_diffusion * laplace9(activator) / 7
    b = inhibitor.c + p.b_diffusion * laplace9(inhibitor) / 7
    firing = 1.0 if a >= p.threshold else 0.0
    return a + p.threshold * (firing - a - b), clamp(b + p.gain * a, -p.max_intensity, p.max_intensity)


def _topples(height: float) -> float:
    return 1.0 if height >= 4 else 0.0


@rule(
    "sandpile",
    max_intensity=intensity(7),
    start="one",
    lively=False,
    look={"palette": "savanna", "detail": 1, "blend": False},
)
def sandpile(u: Cell, p: Values) -> float:
    """A pile of four or more grains topples, and gives one to each side."""
    received = _topples(u.n) + _topples(u.e) + _topples(u.s) + _topples(u.w)
    return clamp(np.trunc(u.c) - 4 * _topples(u.c) + received, 0.0, 7.0)


@rule("analog-life", start="binary", lively=False, look={"palette": "glacier", "pace": 15, "detail": 1, "blend": False})
def analog_life(u: Cell, p: Values) -> float:
    """Conway's Life, played with real numbers."""
    around = sides(u) + corners(u)
    return 1.0 if (around == 3 if u.c == 0 else 2 <= around <= 3) else 0.0


hodge_spirals = Preset("hodge", hodge, hodge.description)
