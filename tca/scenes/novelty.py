"""Scores how unlike the recent scenes a candidate looks and moves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tca.evolution.statistics import correlation, grain_of
from tca.experiment.playback import Playback
from tca.render.colour import unpack
from tca.render.monitors import MODERN
from tca.render.views import draw
from tca.sim.arrays import Array
from tca.sim.protocols import Discrete
from tca.sim.world import Size, World

OTHER_FAMILY_DISTANCE = 0.3
"""The distance that is added between two scenes of different families. A trait runs from about 0 to 1."""
OTHER_MONITOR_DISTANCE = 0.15
"""The distance that is added between two scenes on different monitors."""
DISTANCE_PER_SCENE_SINCE = 0.02
"""The distance that is added for each scene since a recent one was shown, as the viewer forgets it."""
NOVELTY_PER_WAIT = 0.06
"""The novelty that a *spare*, a candidate yet to be shown, gains each time it is passed over, so most get a turn."""
MAX_MOTION_STEPS = 1000
"""The most steps over which motion is measured, to bound the cost."""
MIN_GRAIN_PIXELS = 0.3
"""A finer grain counts as this, so that its logarithm stays in range."""


@dataclass(eq=False)
class Candidate:
    """A scene of one pane that has passed its trial. The names of its fields are keys in the memory's file."""

    name: str
    origin: str
    """Where it came from: `invented`, `classic`, `favourite` or `tour`."""
    family: str
    """The family of an invention, the kind of a classic, or else the same as `origin`."""
    monitor: str
    traits: Sequence[float]
    """The values of its `Traits`."""
    command: str
    """The command line that makes it again."""
    caption: str = ""
    opens_quickly: bool = False
    """Whether the scene needs no slow imports, and so suits the first scene of a launch."""
    waited: int = 0
    """How many choices it has been a spare for, counting any that it won."""
    world: World | None = field(default=None, repr=False)
    """The scene's world, past its opening. A candidate remembered from an earlier launch has none yet."""


class Traits(NamedTuple):
    """How a scene looks and moves. Each is scaled to run from about 0 to 1, or to 0.5 if it matters less."""

    brightness: float
    contrast: float
    coarseness: float
    direction: float
    """How much longer its features are one way than the other."""
    motion: float
    symmetry: float
    """How like its own mirror image it is."""
    crispness: float
    """Whether its cells are discrete."""


def measure_traits(world: World, screen: Size) -> list[float]:
    """Measure the `Traits` of a world from grey pictures of it now and half a second later."""
    look = {**world.recipe.look, "palette": "mono", "monitor": MODERN}

    def draw_grey(moment: World) -> Array:
        return np.asarray(unpack(draw(moment, screen, look).pixels)[..., 0] / np.float32(255))

    later = world.copy()
    later.step(min(math.ceil(Playback.of(world.recipe).pace / 2), MAX_MOTION_STEPS))
    picture = draw_grey(world)
    grain_across = max(grain_of(picture, axis=1), MIN_GRAIN_PIXELS)
    grain_down = max(grain_of(picture, axis=0), MIN_GRAIN_PIXELS)
    traits = Traits(
        brightness=2 * picture.mean(),
        contrast=3 * picture.std(),
        coarseness=math.log(grain_across * grain_down) / 4,
        direction=abs(math.log(grain_across / grain_down)),
        motion=(1 - correlation(picture, draw_grey(later))) / 2,
        symmetry=correlation(picture, picture[:, ::-1]) / 2,
        crispness=0.5 if isinstance(world, Discrete) else 0,
    )
    return [round(float(trait), 2) for trait in traits]


def novelty(candidate: Candidate, recent: Sequence[Candidate]) -> float:
    """Score a candidate by its distance from the nearest of the recent scenes, of which the latest is last."""
    distances = [
        _distance(candidate, shown) + DISTANCE_PER_SCENE_SINCE * scenes_since
        for scenes_since, shown in enumerate(reversed(recent))
    ]
    return min(distances, default=0) + NOVELTY_PER_WAIT * candidate.waited


def _distance(first: Candidate, second: Candidate) -> float:
    distance = math.dist(first.traits, second.traits)
    if first.family != second.family:
        distance += OTHER_FAMILY_DISTANCE
    if first.monitor != second.monitor:
        distance += OTHER_MONITOR_DISTANCE
    return distance
