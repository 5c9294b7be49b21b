"""How unlike the recent scenes another one looks and moves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tca.experiment.playback import Playback
from tca.render.colour import unpack
from tca.render.monitors import MODERN
from tca.render.views import draw
from tca.scenes.measures import correlation, grain_of
from tca.sim.protocols import Discrete
from tca.sim.world import Size, World

FORGETTING, PATIENCE = 0.02, 0.06
"""The distance that is added for each scene since another was shown, and for each that a candidate has waited."""


@dataclass(eq=False)
class Candidate:
    """A scene of one pane that has passed its audition."""

    name: str
    origin: str
    """`invented`, `classic`, `favourite` or `tour`."""
    family: str
    monitor: str
    traits: Sequence[float]
    command: str
    caption: str = ""
    opens_quickly: bool = False
    waited: int = 0
    world: World | None = field(default=None, repr=False)
    """None if it is remembered from an earlier launch."""


def traits_of(world: World, size: Size) -> list[float]:
    """Each runs from about 0 to 1: brightness, contrast, coarseness, direction, motion, symmetry and crispness."""
    look = {**world.recipe.look, "palette": "mono", "monitor": MODERN}
    later = world.copy()
    later.step(math.ceil(min(Playback.of(world.recipe).pace, 2000) / 2))
    now, soon = (unpack(draw(each, size, look).pixels)[..., 0] / np.float32(255) for each in (world, later))
    across, down = (max(grain_of(now, axis), 0.3) for axis in (1, 0))
    traits = (
        *(2 * now.mean(), 3 * now.std(), math.log(across * down) / 4, abs(math.log(across / down))),
        *((1 - correlation(now, soon)) / 2, correlation(now, now[:, ::-1]) / 2, isinstance(world, Discrete) / 2),
    )
    return [round(float(trait), 2) for trait in traits]


def novelty(candidate: Candidate, recent: Sequence[Candidate]) -> float:
    """Its distance from the nearest of them. The latest is last."""

    def distance(other: Candidate) -> float:
        unlike = 0.3 * (candidate.family != other.family) + 0.15 * (candidate.monitor != other.monitor)
        return math.dist(candidate.traits, other.traits) + unlike

    nearest = min((distance(other) + FORGETTING * age for age, other in enumerate(reversed(recent))), default=0)
    return nearest + PATIENCE * candidate.waited
