"""Rules with wide neighbourhoods, in which soft creatures form."""

import math

import numpy as np

from tca.sim.continuous.cell import Cell, Values
from tca.sim.continuous.convolution import Ring
from tca.sim.continuous.decorator import rule
from tca.sim.continuous.lenia.creature import own_creatures
from tca.sim.continuous.lenia.entries import rule_and_values
from tca.sim.continuous.lenia.rule import parse
from tca.sim.parameters import Real
from tca.sim.recipe import FIT_ALL, Preset


def _above(x: float, threshold: float, width: float) -> float:
    """A smooth step from 0 to 1."""
    return 1 / (1 + math.exp(min(4 * (threshold - x) / width, 60.0)))


@rule(
    "smoothlife",
    birth_from=Real(0.278, 0, 1, help="Empty space comes alive when the ring is fuller than this"),
    birth_to=Real(0.365, 0, 1, help="And no fuller than this"),
    life_from=Real(0.267, 0, 1, help="Life goes on when the ring is fuller than this"),
    life_to=Real(0.46, 0, 1, help="And no fuller than this. At Rafler's 0.445 most starts die"),
    radius=Real(12, 3, 100, steady=True, help="Of the ring. The disc inside has a third of it"),
    disc=Ring("radius", outer=1 / 3),
    ring=Ring("radius", inner=1 / 3),
    start="patches",
    lively=False,
    look={"palette": "glacier", "pace": 8, "detail": FIT_ALL, "range": "positive"},
)
def smoothlife(u: Cell, disc: float, ring: float, p: Values) -> float:
    """Stephan Rafler's Life for continuous space, with gliders that go any way."""
    alive = _above(disc, 0.5, 0.147)
    low = p.birth_from + (p.life_from - p.birth_from) * alive
    high = p.birth_to + (p.life_to - p.birth_to) * alive
    return _above(ring, low, 0.028) * (1 - _above(ring, high, 0.028))


@rule(
    "multiple-neighbourhoods",
    birth=Real(0.215, 0, 1, help="A cell is born when the outer ring is within 0.005 of this full"),
    crowding=Real(0.35, 0, 1, help="It dies when that ring is from this to half full"),
    support=Real(0.43, 0, 1, help="It lives when the inner disc is from this to 0.55 full"),
    outer=Ring(7.5, inner=0.6, weight=np.ones_like),
    inner=Ring(3.5, inner=0.1, weight=np.ones_like),
    start="binary",
    lively=False,
    look={"palette": "savanna", "pace": 15, "detail": 1, "head_start": 20},
)
def multiple_neighbourhoods(u: Cell, outer: float, inner: float, p: Values) -> float:
    """Cells that heed both a near and a far ring, after Slackermanz."""
    if 0.12 <= outer <= 0.15:
        return 0.0
    if p.support <= inner <= 0.55:
        return 1.0
    if 0.1 <= inner <= 0.28 or p.crowding <= outer <= 0.5 or 0.75 <= outer <= 0.85:
        return 0.0
    return 1.0 if abs(outer - p.birth) <= 0.005 else u.c


def _creature(code: str) -> Preset:
    entry = own_creatures()[code]
    wired, values = rule_and_values(entry["params"])
    count = 1 if code in ("shield", "skimmer") else 3  # These soon meet, and may then all die.
    return Preset(code, wired, entry["about"], values | {"start": code, "count": count}, {"palette": entry["palette"]})


lenia = parse("lenia:11")
CREATURES = [
    Preset(
        "lenia", lenia, "Bert Chan's soft creatures, which glide until they meet.", {"start": "skimmer", "count": 4}
    ),
    *map(_creature, own_creatures()),
]
