"""The Python library. `tca` itself gives its public names, and the commands are built on it."""

import io
import os
import signal
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from tca.errors import TcaError, excerpt, located
from tca.experiment.history import History
from tca.experiment.simulation import Simulation
from tca.files.options import OpenOptions
from tca.render.facts import description_of, facts_of
from tca.sim.array_start import checked_cells, started_from
from tca.sim.arrays import SEEDS, Array
from tca.sim.discrete.pattern.saved import Patterned, steps_under_way
from tca.sim.discrete.rule import CellRule
from tca.sim.parameters import Integer, Real, Settings
from tca.sim.recipe import SMALLEST
from tca.sim.region import Region, reframed
from tca.sim.rule import Rule
from tca.sim.world import Size

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from PIL import Image

    from tca.objects.identity import Identity

STEPS = Integer(0, 0, 10**60)
SEED = Integer(0, 0, SEEDS**2)
SECONDS = Real(20, 0.01, 10**7)
MOST_RECORDED = 2**32
"""Bytes."""


class World:
    """A running automaton. `tca.open` and `tca.create` make one. In a notebook it shows itself as a picture."""

    def __init__(self, history: History) -> None:
        self.simulation = Simulation(history)
        if self.simulation.refusal:
            raise self.simulation.refusal.error

    @property
    def generation(self) -> int:
        """The steps since its start, or since the generation that its file names."""
        return self.simulation.generation

    @property
    def population(self) -> int | None:
        """How many cells are not in state 0. A continuous world has no such count, and gives None."""
        world = self.simulation.world
        return world.population if isinstance(world, Patterned) else world.statistics().get("population")

    @property
    def rule(self) -> Rule:
        """Its `str()` is the canonical spelling, such as `B3/S23`. The values of its parameters are in `settings`."""
        return self.simulation.world.recipe.rule

    @property
    def settings(self) -> dict[str, Any]:
        """The parameters of the rule and of the world. `create(world.rule, **world.settings)` makes another like it.

        >>> tca.create("wave", edge="free").settings["edge"]
        'free'
        """
        recipe = self.simulation.world.recipe
        grid = recipe.rule.grid if isinstance(recipe.rule, CellRule) else None
        return {**recipe.values, **({"edge": grid.edge} if grid else {})}

    def describe(self) -> dict[str, Any]:
        """What `tca run --json` prints.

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
        steps, done = _checked("steps", STEPS, steps), 0
        while done < steps:
            with _uninterrupted():
                done += self.simulation.advance(steps - done, 0.1)
            if progress:
                progress((done + steps_under_way(self.simulation.world)) / steps)
        return self

    def to_numpy(self) -> Array:
        """A copy of the cells, indexed [y, x]: states as uint8, or a field's first channel as float32.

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
        steps, world = _checked("steps", STEPS, steps), self.simulation.world
        first = world.cells()
        box = world.array_region if isinstance(world, Patterned) else Region((0,) * first.ndim, first.shape[::-1])
        frames, regions = [], list[Region]()
        for _ in range(steps):
            if steps * max(box.volume, 1) * first.itemsize > MOST_RECORDED:
                raise TcaError(f"{steps:,} frames would pass the limit of {MOST_RECORDED >> 30} GB; record fewer")
            self.step()
            frames.append(world.cells())
            regions.append(world.array_region if isinstance(world, Patterned) else box)
            box = box | regions[-1] if len(regions) > 1 else regions[0]
        stack = np.zeros((steps, *box.shape), first.dtype)
        for index in reversed(range(steps)):  # Each frame is freed as soon as it is copied.
            stack[index] = reframed(frames.pop(), regions[index], box)
        return stack

    def to_image(self, scale: int = 1) -> "Image.Image":
        """A Pillow image of the whole world, in its palette and view.

        Args:
            scale: Pixels along the side of each cell, from 1 to 32. A pattern too large for that is shrunk to fit.

        >>> tca.create("hodge", size=(64, 48)).to_image(scale=4).size
        (256, 192)
        """
        from tca.files.export import image_of, pillow_image
        from tca.render.stills import SCALE, ImageSize, cell_for_cell, whole

        world, scale = self.simulation.world, _checked("scale", SCALE, scale)
        if picture := cell_for_cell(world, scale):
            return pillow_image(picture)
        return image_of([whole(world)], ImageSize(scale))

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
        from tca.files.export import Export, caveat, save, writer_for
        from tca.render.films import FRAMES, Film
        from tca.render.stills import SCALE, ImageSize
        from tca.settings.atomic import refuse_existing

        target = _path(path)
        writer_for(target)
        if not overwrite:
            refuse_existing(target, "overwrite=True")
        size, film = (
            ImageSize(_checked("scale", SCALE, scale)),
            Film(None if frames is None else _checked("frames", FRAMES, frames)),
        )
        export = Export([self.simulation], image_size=size, film=film)
        save(export, target, overwrite)
        if note := caveat(export, target):
            warnings.warn(f"{target} is written, but {note}", stacklevel=2)

    def __repr__(self) -> str:
        return f"<tca.World {self.simulation.world.recipe.title}: {', '.join(facts_of(self.simulation.world))}>"

    def _repr_png_(self) -> bytes:
        from tca.files.export import image_of
        from tca.render.stills import ImageSize, whole

        worlds, png = [whole(self.simulation.world)], io.BytesIO()
        image_of(worlds, ImageSize(8).within(400_000, worlds)).save(png, "PNG")
        return png.getvalue()


def open(
    file: str | os.PathLike[str],
    *,
    rule: str | os.PathLike[str] | Rule | None = None,
    pane: int | None = None,
    size: int | Sequence[int] | None = None,
    seed: int | None = None,
    **settings: object,
) -> World:
    """Open a pattern, an experiment, a Capow file, an array or a picture.

    Args:
        file: A path, or the name of a built-in pattern.
        rule: Takes the place of the file's rule. It may be anything that `create` takes.
        pane: Which automaton of a file that holds several, from 1. Otherwise, the one that had the focus.
        size: (width, height). It puts a pattern on a torus of that size, and scales a picture.
        seed: For a file that holds no cells.
        **settings: Any that `tca rules NAME` lists.

    >>> str(tca.open("glider", rule="highlife").rule)
    'B36/S23'
    """
    choices = _choices(rule, size, seed, settings, pane)
    document = choices.open_file(_path(file), choices.seed_or_random())
    return World(document.histories[document.focus])


def create(
    rule: str | os.PathLike[str] | Rule,
    *,
    size: int | Sequence[int] | None = None,
    seed: int | None = None,
    cells: "ArrayLike | None" = None,
    **settings: object,
) -> World:
    """Make a new world.

    Args:
        rule: A name, a preset, a rule string, the path of a .py or .rule file, or an `@rule` function.
        size: (width, height), or only a width. The default is (200, 100).
        seed: The same seed gives the same run. Without one, each run differs.
        cells: The first cells, indexed [y, x]. A pattern is put on an endless plane, unless `edge` or `size` is given.
        **settings: Any that `tca rules NAME` lists.

    >>> tca.create("B3/S23", cells=[[1, 1, 1]]).step().to_numpy().tolist()
    [[1], [1], [1]]
    """
    choices = _choices(rule, size, seed, settings)
    recipe = choices.resolver.recipe(choices.rule or "", choices.seed_or_random())
    if cells is None:
        recipe = choices.generated(recipe, SMALLEST)
    else:
        array = checked_cells(cells)
        recipe = choices.with_size_and_settings(choices.with_cells(recipe, lambda plain, _: started_from(array, plain)))
    return World(History.of(recipe))


def identify(world: World, seconds: float = SECONDS.default) -> "Identity":
    """Find what a world of discrete cells is, or what it settles into. The world is left as it is.

    Args:
        world: From `open` or `create`.
        seconds: How long to look. After that the kind is `unknown`.

    >>> glider = tca.identify(tca.open("glider"))
    >>> glider.kind, glider.period, glider.speed, glider.apgcode
    ('spaceship', 4, 'c/4 diagonal', 'xq4_153')
    """
    from tca.objects import identify

    if not isinstance(world, World):
        raise TcaError(f"identify takes a world from tca.open or tca.create, not {excerpt(world)}")
    with located("seconds"):
        seconds = SECONDS.parse(seconds)
    return identify.identify(world.simulation.world.copy(), seconds)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C takes effect after the block. Inside it, it could leave the cells ahead of their generation."""
    usual, caught = signal.getsignal(signal.SIGINT), []
    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, lambda *details: caught.append(details))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if caught:
        usual(*caught[0])


def _path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise TcaError(f"{excerpt(path)} is not the path of a file")
    return Path(os.path.expanduser(path))  # noqa: PTH111


def _checked(name: str, parameter: Integer, value: object) -> int:
    with located(name):
        return parameter.parse(int(value) if isinstance(value, float | np.floating) and value % 1 == 0 else value)


def _choices(rule: object, size: object, seed: object, settings: Settings, pane: int | None = None) -> OpenOptions:
    rule = os.fspath(rule) if isinstance(rule, os.PathLike) else rule
    if not isinstance(rule, str | Rule | None):
        raise TcaError(f"a rule is a name, a rule string or a function under @rule, not {excerpt(rule)}")
    sides = (
        []
        if size is None
        else [_checked("size", Integer(1, 1, 10**18), side) for side in np.array(size, object).ravel()]
    )
    if size is not None and len(sides) not in (1, 2):
        raise TcaError(f"size is (width, height) or a width, not {excerpt(size)}")
    chosen_size = Size(*sides) if len(sides) == 2 else sides[0] if sides else None
    chosen_seed = None if seed is None else _checked("seed", SEED, seed)
    return OpenOptions(rule, None, settings, chosen_seed, chosen_size, pane, prefix="")
