"""Films of worlds. A film loops: exactly if its pattern is periodic, and otherwise by fading into its first frame."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from tca.errors import TcaError
from tca.experiment.playback import Playback
from tca.experiment.simulation import Simulation
from tca.render.afterglow import HALF_LIFE
from tca.render.camera import Camera
from tca.render.colour import mix
from tca.render.picture import Past, Picture
from tca.render.stills import MOST_PIXELS, ImageSize, framed
from tca.render.style import Style
from tca.sim.discrete.world import OLD, PatternWorld
from tca.sim.geometry.region import Region
from tca.sim.parameters import Integer
from tca.sim.world import World

FRAMES = Integer(100, 2, 1000, log=True, help="Frames in a film. A loop has as many as its period needs")
MOST_FILM_PIXELS = 300_000_000
LONGEST_LOOP, MOST_COMPARED = 2000, 200_000
"""The steps and the cells up to which a pattern is tested for a period."""


def period_of(simulation: Simulation, longest: int) -> int | None:
    """After how many steps a pattern looks the same again. A spaceship does only if the camera follows it."""
    trial = simulation.copy()
    world = trial.world
    if not isinstance(world, PatternWorld) or not 0 < world.population <= MOST_COMPARED:
        return None
    may_move = Camera.of(world.recipe).follow and world.is_endless
    cycle = world.rule.cycle
    population = world.population
    bounds = world.bounds
    cells = world.listed()
    for steps in range(1, longest + 1):
        trial.step(1)
        if world.population > 2 * population + MOST_COMPARED:
            break
        is_like = world.population == population and steps % cycle == 0 and (may_move or world.bounds == bounds)
        if is_like and all(map(np.array_equal, cells, world.listed())):
            return steps
    return None


@dataclass(frozen=True)
class Film:
    frames: int | None = None
    """Without it, `roughly`, or up to four times that where a loop needs them to step evenly."""
    steps: int | None = None
    """From the first frame to the last. Without it, each world goes at its own pace."""
    fps: int = 20
    progress: Callable[[float], None] = lambda share: None
    loops: bool = True
    roughly: int = FRAMES.default

    @property
    def _frames(self) -> int:
        return self.frames or (min(self.steps + 1, self.roughly) if self.steps else self.roughly)

    def steps_for(self, world: World) -> int:
        if world.recipe.rule.fault:
            raise TcaError(world.recipe.rule.fault)
        playback = Playback.of(world.recipe)
        paced = max(1, round(min(playback.pace, 5000) / self.fps)) * 2**playback.step_power
        return int(paced * (self._frames - 1)) if self.steps is None else self.steps

    def _whole_periods(self, total: int, period: int) -> list[int]:
        """The steps to each frame, and last the length of the loop."""
        stride = max(1, round(total / (self._frames - 1)))
        least = period // math.gcd(period, stride)
        if self.frames or least > min(4 * self._frames, FRAMES.high):
            total = period * max(1, round(total / period))
            return [total * frame // self._frames for frame in range(self._frames + 1)]
        loops = min(max(1, round(self._frames / least)), int(FRAMES.high // least))
        return [stride * frame for frame in range(least * loops + 1)]

    def pictures(self, simulations: Sequence[Simulation], image_size: ImageSize) -> Iterator[Picture]:
        """The simulations themselves are left as they are."""
        totals = [self.steps_for(each.world) for each in simulations]
        copies = [each.copy() for each in simulations]
        period = period_of(copies[0], min(4 * totals[0], LONGEST_LOOP)) if self.loops and not copies[1:] else None
        if period:
            copies[0].step(period * math.ceil(OLD / period))  # So that the first frame has its trails too.
            *timing, length = self._whole_periods(totals[0], period)
            # An afterglow builds up only as frames are drawn, so the loop is played beforehand until it has.
            laps = math.ceil(5 * HALF_LIFE / length) if Style.of(copies[0].world.recipe).colouring == "glow" else 0
            before = sorted({lap * length + steps for lap in range(laps) for steps in timing})
            timings = [[*before, *(laps * length + steps for steps in timing)]]
            unseen = len(before)
        else:
            unseen = 0
            timings = [[total * frame // (self._frames - 1) for frame in range(self._frames)] for total in totals]
        frames = _frames_at(copies, timings, image_size, self.fps, unseen)
        first = next(frames)
        count = len(timings[0]) - unseen
        faded = min(count // 12, self.fps // 2) if self.loops and not period else 0
        for number, picture in enumerate(chain([first], frames)):
            self.progress(number / count)
            share = 1 - (count - number) / (faded + 1)
            yield picture._replace(pixels=mix(picture.pixels, first.pixels, share)) if share > 0 else picture


def _frames_at(
    copies: list[Simulation], timings: list[list[int]], image_size: ImageSize, fps: int, unseen: int
) -> Iterator[Picture]:
    """`timings` has, for each simulation, the steps from now to each frame. The first `unseen` are left out."""
    for copy, timing in zip(copies, timings, strict=True):
        if not Camera.of(copy.world.recipe).follow:
            end = copy.copy()
            end.step(timing[-1] if copy.world.is_endless else 0)
            copy.world = framed(copy.world, end.world)
    worlds, starts = [copy.world for copy in copies], [copy.generation for copy in copies]
    count = len(timings[0]) - unseen
    image_size = image_size.within(min(MOST_PIXELS, MOST_FILM_PIXELS // count), worlds)
    size = image_size.size_for(worlds)
    if size.width * size.height * count > MOST_FILM_PIXELS:
        film = f"{count} frames of {size.width}x{size.height}"
        raise TcaError(f"{film} are past a film's limit of {MOST_FILM_PIXELS:,} pixels; use fewer or smaller frames")
    image_size = replace(image_size, resolution=size)  # A followed pattern changes its size as it runs.
    pasts: dict[Region, Past] = {}
    for frame in range(unseen + count):
        for copy, start, timing in zip(copies, starts, timings, strict=True):
            copy.step(start + timing[frame] - copy.generation)
        picture = image_size.picture(worlds, frame / fps, pasts)
        if frame >= unseen:
            yield picture
