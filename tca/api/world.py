"""The world that the library hands out."""

# Some imports are inside functions, so that commands which do not need them start sooner.

import io
import os
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, Self

import numpy as np

from tca import formats
from tca.api.arguments import checked_integer, checked_path
from tca.api.pattern import SLICE_SECONDS, STEPS, Pattern
from tca.errors import TcaError
from tca.experiment.history import History
from tca.experiment.simulation import Simulation
from tca.files.user_resolver import UserResolver
from tca.interrupts import CtrlCDeferred
from tca.render.facts import description_of, facts_of
from tca.sim.arrays import Array
from tca.sim.discrete.discrete_rule import named_grid
from tca.sim.discrete.world import PatternWorld
from tca.sim.geometry.region import Region, reframed
from tca.sim.rule import Rule

if TYPE_CHECKING:
    from PIL import Image


MAX_RECORDED_BYTES = 2**32
"""The most that `World.record` returns. Past this it refuses, rather than run out of memory."""


class ReadOnlySettings(dict[str, Any]):
    """A dict that refuses changes, since they would not reach the world. A copy of it is a plain dict."""

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError("a world's settings are read-only; give a setting to tca.create or tca.open instead")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class World:
    """A running automaton. `tca.open` and `tca.create` make one. In a notebook it shows itself as a picture."""

    __slots__ = ("__weakref__", "_saves_shown_quantity", "simulation")  # So that `world.feed = 1` raises.

    def __init__(self, history: History, saves_shown_quantity: bool = False) -> None:
        """Start a world from a history, which is a start and any edits that were made after it.

        With `saves_shown_quantity`, an array or a series is saved with the quantity that pictures show. That is wanted
        when the user has set `quantity`.
        """
        self._saves_shown_quantity = saves_shown_quantity
        self.simulation = Simulation(history)
        if self.simulation.refusal:
            raise self.simulation.refusal.error

    @property
    def generation(self) -> int:
        """The number of steps since the world's start, or since the generation that its file names."""
        return self.simulation.generation

    @property
    def population(self) -> int | None:
        """The number of cells that are not in state 0. A continuous world has no such count, and gives None."""
        world = self.simulation.world
        return world.population if isinstance(world, PatternWorld) else world.statistics().get("population")

    @property
    def rule(self) -> Rule:
        """The rule that the world runs.

        Its `str()` is the canonical spelling, such as `B3/S23`. The values of its parameters are in `settings`.
        """
        return self.simulation.world.recipe.rule

    @property
    def pattern(self) -> Pattern:
        """The world's cells as they are now. The pattern is on an endless plane, whatever grid the world has.

        >>> tca.open("glider").step(4).pattern.bounds
        (1, 1, 3, 3)
        """
        world = self.simulation.world
        if not isinstance(world, PatternWorld):
            raise TcaError(f"{world.recipe.title} has no pattern; its cells are an array, from to_numpy()")
        return Pattern(world.pattern.compact, world.rule.with_grid(None), world.generation % world.rule.steps_in_cycle)

    @property
    def settings(self) -> dict[str, Any]:
        """The parameters of the rule and of the world. `create(world.rule, **world.settings)` makes another like it.

        They are read-only.

        >>> tca.create("wave", edge="free").settings["edge"]
        'free'
        """
        recipe = self.simulation.world.recipe
        settings = dict(recipe.values)
        if grid := named_grid(recipe.rule):
            settings["edge"] = grid.edge
        return ReadOnlySettings(settings)

    def describe(self) -> dict[str, Any]:
        """Return the facts that `tca run --json` prints.

        That is `rule`, `ndim`, `generation` and `size`. A pattern adds its `population` and `position`, which are
        of the box round its live cells. A continuous world adds `min`, `max` and `mean`.

        >>> tca.open("glider").describe()["size"]
        [3, 3]
        """
        return description_of(self.simulation.world)

    def step(self, steps: int = 1, progress: Callable[[float], object] | None = None) -> Self:
        """Advance, and return the world. Ctrl-C stops it between two generations.

        Args:
            steps: How many generations.
            progress: Called now and then with the share that is done, from 0 to 1.

        >>> tca.open("glider").step(4).generation
        4
        """
        if type(steps) is not int or not 0 <= steps <= STEPS.high:
            steps = checked_integer("steps", STEPS, steps)
        done = 0
        while done < steps:
            with CtrlCDeferred():  # Or it could leave the cells ahead of their generation.
                done += self.simulation.advance(steps - done, SLICE_SECONDS)
            if progress:
                progress((done + self.simulation.world.steps_under_way) / steps)
        return self

    def to_numpy(self) -> Array:
        """Return a copy of the cells, indexed [y, x]: states as uint8, or a field's first channel as float32.

        Lenia with several channels gives them all, indexed [channel, y, x].

        A bounded world gives all its cells, and an endless one the box round its live cells. One that began as an
        array keeps the shape of that array for as long as every live cell is inside it.

        >>> tca.open("glider").to_numpy().shape
        (3, 3)
        """
        return self.simulation.world.cells()

    def record(self, steps: int) -> Array:
        """Advance, and return the cells after each step, indexed [t, x] or [t, y, x].

        The frames of an endless world share one box, which holds every cell that was ever alive in them.

        Args:
            steps: How many generations, and so how many frames.

        >>> tca.create("rule-30", size=64).record(20).shape
        (20, 64)
        """
        steps = checked_integer("steps", STEPS, steps)
        world = self.simulation.world
        first = world.cells()
        whole_array = Region((0,) * first.ndim, first.shape[::-1])

        def current_region() -> Region:
            return world.array_region if isinstance(world, PatternWorld) else whole_array

        box = current_region()
        frames = []
        regions: list[Region] = []
        for _ in range(steps):
            if steps * max(box.volume, 1) * first.itemsize > MAX_RECORDED_BYTES:
                gigabytes = MAX_RECORDED_BYTES // 2**30
                raise TcaError(f"{steps:,} frames would pass the limit of {gigabytes} GB; record fewer")
            self.step()
            region = current_region()
            box = box | region if regions else region  # The cells from before the first step are in no frame.
            frames.append(world.cells())
            regions.append(region)
        stack = np.zeros((steps, *box.shape), first.dtype)
        for index in reversed(range(steps)):  # Each frame is freed as soon as it is copied.
            stack[index] = reframed(frames.pop(), regions[index], box)
        return stack

    def to_image(self, scale: int = 1) -> "Image.Image":
        """Return a Pillow image of the whole world, in its palette and view.

        Args:
            scale: Pixels along the side of each cell, from 1 to 32. A pattern too large for that is shrunk to fit.

        >>> tca.create("hodge", size=(64, 48)).to_image(scale=4).size
        (256, 192)
        """
        from tca.files.export import image_of, pillow_image
        from tca.render.stills import SCALE, ImageSize, draw_cell_for_cell, zoomed_to_fit

        world = self.simulation.world
        scale = checked_integer("scale", SCALE, scale)
        if picture := draw_cell_for_cell(world, scale):
            return pillow_image(picture)
        return image_of([zoomed_to_fit(world)], ImageSize(scale))

    def save(
        self, path: str | os.PathLike[str], *, overwrite: bool = False, scale: int = 1, frames: int | None = None
    ) -> None:
        """Write a file. It appears only once it is complete.

        Args:
            path: Its extension picks the format: .rle, .mc, .cells, .json, .tca, .npy, .png, .gif, .webp, .csv,
                .ply or .wrl.
            overwrite: Whether to replace a file that exists.
            scale: For pictures and films, the pixels along the side of each cell.
            frames: For films and .csv, which show what comes next and leave the world as it is. Usually 100.

        >>> tca.open("gosper-gun").step(100).save("gun.mc")
        """
        from tca.files.export import Export, compatibility_warning, save, writer_for
        from tca.render.films import FRAMES, Film
        from tca.render.stills import SCALE, ImageSize
        from tca.settings.atomic import refuse_existing

        target = checked_path(path)
        writer_for(target)
        if not overwrite:
            refuse_existing(target, "overwrite=True")
        size = ImageSize(checked_integer("scale", SCALE, scale))
        film = Film(None if frames is None else checked_integer("frames", FRAMES, frames))
        export = Export([self.simulation], image_size=size, film=film, has_shown_quantity=self._saves_shown_quantity)
        save(export, target, overwrite)
        if note := compatibility_warning(export, target):
            warnings.warn(f"{target} is written, but {note}", stacklevel=2)

    def copy(self) -> Self:
        """Return a world that carries on from the same cells, and shares nothing that can change.

        >>> glider = tca.open("glider")
        >>> glider.copy().step(4).generation, glider.generation
        (4, 0)
        """
        twin = type(self).__new__(type(self))
        twin._saves_shown_quantity = self._saves_shown_quantity
        twin.simulation = self.simulation.copy()
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the world as an experiment file, with any rule of the user's that is code beside it."""
        from tca.formats.experiment.writer import write

        data = io.BytesIO()
        write(data, [self.simulation], {})
        python_rules = {self.rule.name: self.rule} if self.rule.provenance.code_digest else {}
        return _unpickled, (data.getvalue(), python_rules, self._saves_shown_quantity)

    def __repr__(self) -> str:
        return f"<tca.World {self.simulation.world.recipe.title}: {', '.join(facts_of(self.simulation.world))}>"

    def _repr_png_(self) -> bytes:
        from tca.files.export import thumbnail_png

        return thumbnail_png(self.simulation.world)


def _unpickled(experiment: bytes, python_rules: dict[str, Rule], saves_shown_quantity: bool = False) -> World:
    """Rebuild a pickled world. Pickles name this function, so renaming it would break those that users have."""
    document = formats.read(experiment, UserResolver(python_rules=python_rules))
    return World(document.histories[0], saves_shown_quantity)
