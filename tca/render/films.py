"""Makes the frames of films. A film loops: exactly if its pattern repeats, and otherwise by fading into its start."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError
from tca.experiment.playback import Playback
from tca.experiment.simulation import Simulation
from tca.render.afterglow import HALF_LIFE_STEPS
from tca.render.camera import Camera
from tca.render.colour import mix
from tca.render.picture import Past, Picture
from tca.render.stills import MAX_PIXELS, ImageSize, framed_to_cells
from tca.render.style import Style
from tca.sim.discrete.world import MAX_AGE, PatternWorld
from tca.sim.geometry.region import Region
from tca.sim.parameters import Integer
from tca.sim.world import World

FRAMES = Integer(100, 2, 1000, log=True, help="Frames in a film. A loop has as many as its period needs")
MAX_FILM_PIXELS = 300_000_000
"""The most pixels in all of a film's frames together."""
MAX_PERIOD = 2000
"""The most generations that are tried in looking for a period."""
MAX_CELLS_COMPARED = 200_000
"""A pattern with more live cells than this is not tested for a period."""
MAX_PACE = 5000
"""The most steps in a second of film, whatever the world's own pace."""
MAX_LOOP_STRETCH = 4
"""A film may be this many times as long as was wanted, if that makes it loop exactly."""
GLOW_WARM_UP_STEPS = 5 * HALF_LIFE_STEPS
"""The generations after which an afterglow has built up fully."""
FRAMES_PER_FADED_FRAME = 12
"""One frame in so many is part of the fade at the end, which lasts at most half a second."""


def find_period(simulation: Simulation, max_period: int) -> int | None:
    """Find after how many steps a pattern looks the same again. A spaceship does only if the camera follows it."""
    trial = simulation.copy()
    world = trial.world
    if not isinstance(world, PatternWorld) or not 0 < world.population <= MAX_CELLS_COMPARED:
        return None
    may_move = Camera.of(world.recipe).follow and world.is_endless
    rule_cycle = world.rule.steps_in_cycle
    first_population = world.population
    first_bounds = world.bounds
    first_cells = world.live_cells()
    for steps in range(1, max_period + 1):
        trial.step(1)
        if world.population > 2 * first_population + MAX_CELLS_COMPARED:
            break  # It is exploding.
        if world.population != first_population or steps % rule_cycle:
            continue
        if (may_move or world.bounds == first_bounds) and all(map(np.array_equal, first_cells, world.live_cells())):
            return steps
    return None


class _Schedule(NamedTuple):
    """When each frame of a film is drawn."""

    steps: list[list[int]]
    """The steps from now to each frame, for each simulation."""
    warm_up_frames: int = 0
    """How many of the first frames are drawn, but left out of the film."""

    @property
    def shown_frames(self) -> int:
        return len(self.steps[0]) - self.warm_up_frames


@dataclass(frozen=True)
class Film:
    """How long a film is and how fast it goes. `pictures` makes its frames."""

    frames: int | None = None
    """The exact number of frames, which overrides `approximate_frames`."""
    steps: int | None = None
    """The steps from the first frame to the last. Without it, each world goes at its own steps a second."""
    fps: int = 20
    progress: Callable[[float], None] = lambda share: None
    """Is called before each frame, with the share of the film that is done."""
    loops: bool = True
    approximate_frames: int = FRAMES.default
    """About how many frames to make, if `frames` is not given. A loop may take more or fewer, to fit its period."""

    @property
    def _wanted_frames(self) -> int:
        if self.frames:
            return self.frames
        return min(self.steps + 1, self.approximate_frames) if self.steps else self.approximate_frames

    def steps_for(self, world: World) -> int:
        """Give the steps that a world takes from the first frame to the last. Raises if it cannot be run."""
        if world.recipe.rule.fault:
            raise TcaError(world.recipe.rule.fault)
        if self.steps is not None:
            return self.steps
        playback = Playback.of(world.recipe)
        steps_per_frame = max(1, round(min(playback.pace, MAX_PACE) / self.fps)) * 2**playback.step_power
        return int(steps_per_frame * (self._wanted_frames - 1))

    def pictures(self, simulations: Sequence[Simulation], image_size: ImageSize) -> Iterator[Picture]:
        """Draw each frame, with the worlds side by side. The simulations themselves are left as they are."""
        total_steps = [self.steps_for(simulation.world) for simulation in simulations]
        copies = [simulation.copy() for simulation in simulations]
        period = None
        if self.loops and len(copies) == 1:
            period = find_period(copies[0], min(MAX_LOOP_STRETCH * total_steps[0], MAX_PERIOD))

        faded_frames = 0
        if period:
            copies[0].step(period * math.ceil(MAX_AGE / period))  # So that the first frame has its trails too.
            schedule = self._schedule_loop(copies[0].world, total_steps[0], period)
        else:
            count = self._wanted_frames
            schedule = _Schedule([[total * frame // (count - 1) for frame in range(count)] for total in total_steps])
            if self.loops:
                faded_frames = min(count // FRAMES_PER_FADED_FRAME, self.fps // 2)

        frames = _draw_frames(copies, schedule, image_size, self.fps)
        first = next(frames)
        for number, picture in enumerate(chain([first], frames)):
            self.progress(number / schedule.shown_frames)
            # This is above 0 only in the last `faded_frames`. With three of those, it is 1/4, 2/4 and 3/4.
            share_of_first = 1 - (schedule.shown_frames - number) / (faded_frames + 1)
            if share_of_first > 0:
                yield picture._replace(pixels=mix(picture.pixels, first.pixels, share_of_first))
            else:
                yield picture

    def _schedule_loop(self, world: World, wanted_steps: int, period: int) -> _Schedule:
        frame_steps, loop_steps = self._fit_whole_periods(wanted_steps, period)
        # An afterglow builds up only as frames are drawn, so the loop is played beforehand until it has.
        has_glow = Style.of(world.recipe).colouring == "glow"
        laps = math.ceil(GLOW_WARM_UP_STEPS / loop_steps) if has_glow else 0
        warm_up = sorted({lap * loop_steps + steps for lap in range(laps) for steps in frame_steps})
        shown = [laps * loop_steps + steps for steps in frame_steps]
        return _Schedule([warm_up + shown], warm_up_frames=len(warm_up))

    def _fit_whole_periods(self, wanted_steps: int, period: int) -> tuple[list[int], int]:
        """Choose the steps to each frame, and the length of the loop, which is a whole number of periods.

        The frames are an equal number of steps apart, unless their number is fixed or that would take too many.
        """
        wanted_frames = self._wanted_frames
        stride = max(1, round(wanted_steps / (wanted_frames - 1)))
        # The fewest frames that make whole periods. With a period of 6 and a stride of 4, that is 3 frames.
        frames_to_repeat = period // math.gcd(period, stride)
        if self.frames or frames_to_repeat > min(MAX_LOOP_STRETCH * wanted_frames, FRAMES.high):
            loop_steps = period * max(1, round(wanted_steps / period))
            return [loop_steps * frame // wanted_frames for frame in range(wanted_frames)], loop_steps
        repeats = min(max(1, round(wanted_frames / frames_to_repeat)), int(FRAMES.high // frames_to_repeat))
        count = frames_to_repeat * repeats
        return [stride * frame for frame in range(count)], stride * count


def _frame_whole_run(simulation: Simulation, steps: int) -> None:
    """Aim a simulation's camera so that its cells are in view both now and after so many steps."""
    at_the_end = simulation.copy()
    at_the_end.step(steps if simulation.world.is_endless else 0)
    simulation.world = framed_to_cells(simulation.world, at_the_end.world)


def _draw_frames(
    simulations: list[Simulation], schedule: _Schedule, image_size: ImageSize, fps: int
) -> Iterator[Picture]:
    """Step the simulations to each frame in turn, and draw it."""
    for simulation, steps in zip(simulations, schedule.steps, strict=True):
        if not Camera.of(simulation.world.recipe).follow:
            _frame_whole_run(simulation, steps[-1])
    worlds = [simulation.world for simulation in simulations]
    first_generations = [simulation.generation for simulation in simulations]

    count = schedule.shown_frames
    image_size = image_size.limited_to(min(MAX_PIXELS, MAX_FILM_PIXELS // count), worlds)
    size = image_size.size_for(worlds)
    if size.width * size.height * count > MAX_FILM_PIXELS:
        film = f"{count} frames of {size.width}x{size.height}"
        raise TcaError(f"{film} are past a film's limit of {MAX_FILM_PIXELS:,} pixels; use fewer or smaller frames")
    image_size = replace(image_size, resolution=size)  # A followed pattern changes its size as it runs.

    pasts: dict[Region, Past] = {}
    for frame in range(schedule.warm_up_frames + count):
        for simulation, first, steps in zip(simulations, first_generations, schedule.steps, strict=True):
            simulation.step(first + steps[frame] - simulation.generation)
        picture = image_size.picture(worlds, frame / fps, pasts)
        if frame >= schedule.warm_up_frames:
            yield picture
