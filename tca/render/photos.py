"""Pictures and films of worlds, at a size of their own rather than a pane's."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from tca.experiment.pace import pace_of
from tca.experiment.simulation import Simulation
from tca.render.look import look_of
from tca.render.picture import Picture
from tca.render.stage import is_3d
from tca.render.tiling import grid_shape, sheet, tiles
from tca.render.views import draw
from tca.sim.cells.region import Region
from tca.sim.cells.world import Cells
from tca.sim.errors import TcaError
from tca.sim.parameters import Integer, Settings
from tca.sim.world import Size, World

SCALE = Integer(4, 1, 32, help="Pixels along the side of each cell")
FRAMES = Integer(100, 2, 1000, log=True, help="Frames in a film")
MOST_PIXELS = 8192 * 8192
MOST_FILM_PIXELS = 300_000_000


def _natural_size(world: World) -> Size:
    """In cells. An endless pattern gets a frame of its own shape, with a margin."""
    if is_3d(look_of(world.recipe)):
        return Size(200, 120)
    if not world.is_endless:
        return Size(*world.extent[2:]) if isinstance(world, Cells) else world.recipe.size
    _, _, width, height = world.extent
    shift = (max(width, height, 1) - 1 >> 10).bit_length()
    return Size(*(max(32, (side >> shift) * 9 // 8 + 8) for side in (width, height)))


def _is_aimed(look: Settings) -> bool:
    return any(look[name] for name in ("zoom", "pan_x", "pan_y"))


def framed(world: World, end: World | None = None) -> World:
    """Unless its camera has been aimed, an endless world is framed round its cells, and round those of its `end`."""
    if not (isinstance(world, Cells) and world.is_endless) or _is_aimed(look_of(world.recipe)):
        return world
    boxes = [each.bounds for each in (world, end) if isinstance(each, Cells) and each.bounds.volume] or [world.frame]
    spans = [
        (min(a for a, _ in axis), max(b for _, b in axis)) for axis in zip(*(box.spans for box in boxes), strict=True)
    ]
    twin = world.copy()
    twin.frame = Region(tuple(start for start, _ in spans), tuple(stop - start for start, stop in spans))
    twin.recipe = world.recipe.with_look(follow=False, detail=0)
    return twin


@dataclass(frozen=True)
class Lens:
    scale: int = 1
    resolution: Size | None = None
    """Of the whole picture. It overrides the scale."""

    def _size(self, worlds: Sequence[World]) -> Size:
        (columns, rows), gap = grid_shape(len(worlds)), 2 * self.scale
        width, height = (side * self.scale + gap for side in _natural_size(worlds[0]))
        return self.resolution or Size(columns * width - gap, rows * height - gap)

    def within(self, pixels: int, worlds: Sequence[World]) -> "Lens":
        """With its scale lowered until the picture has no more pixels than this, if that can be done."""
        lenses = [replace(self, scale=scale) for scale in range(self.scale, 0, -1)]
        return next((lens for lens in lenses if math.prod(lens._size(worlds)) <= pixels), self)

    def size_for(self, worlds: Sequence[World]) -> Size:
        size = self._size(worlds)
        if size.width * size.height > MOST_PIXELS:
            raise TcaError(f"a picture of {size.width}x{size.height} is past the limit of {MOST_PIXELS:,} pixels")
        return size

    def picture(self, worlds: Sequence[World], clock: float = 0) -> Picture:
        size = self.size_for(worlds)
        placed = zip(tiles(len(worlds), size, 2 * self.scale), worlds, strict=True)
        # Seams and a cap on magnification suit a terminal's few pixels, not an image's many.
        extra = {"clock": clock, "is_image": True}
        return sheet(
            [(box, draw(w, look_of(w.recipe) | extra, Size(*box[2:]))) for box, w in placed if min(box[2:])], size
        )


@dataclass(frozen=True)
class Film:
    frames: int = FRAMES.default
    steps: int | None = None
    """From the first frame to the last. Without it, each world goes at its own pace."""
    fps: int = 20
    progress: Callable[[float], None] = lambda share: None

    def _steps(self, world: World) -> int:
        if world.recipe.rule.fault:
            raise TcaError(world.recipe.rule.fault)
        paced = max(1, round(min(pace_of(world.recipe), 5000) / self.fps)) * 2 ** pace_of(world.recipe, "step_power")
        return int(paced * (self.frames - 1)) if self.steps is None else self.steps

    def shoot(self, simulations: Sequence[Simulation], lens: Lens) -> Iterator[Picture]:
        """The simulations themselves are left as they are."""
        totals, copies = [self._steps(each.world) for each in simulations], [each.copy() for each in simulations]
        for copy, total in zip(copies, totals, strict=True):
            end = copy.copy()
            end.step(total * copy.world.is_endless)
            copy.world = framed(copy.world, end.world)
        actors = [copy.world for copy in copies]
        lens = lens.within(min(MOST_PIXELS, MOST_FILM_PIXELS // self.frames), actors)
        size = lens.size_for(actors)
        if size.width * size.height * self.frames > MOST_FILM_PIXELS:
            film = f"{self.frames} frames of {size.width}x{size.height}"
            raise TcaError(
                f"{film} are past a film's limit of {MOST_FILM_PIXELS:,} pixels; use fewer or smaller frames"
            )
        for frame in range(self.frames):
            for copy, original, total in zip(copies, simulations, totals, strict=True):
                copy.step(original.generation + total * frame // (self.frames - 1) - copy.generation)
            self.progress(frame / self.frames)
            yield lens.picture(actors, frame / self.fps)
