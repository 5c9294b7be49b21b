"""The functions of the library: they make worlds, and say what they are."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tca.api.arguments import checked_options, checked_path
from tca.api.world import World
from tca.errors import TcaError, excerpt, located
from tca.experiment.history import History
from tca.sim.array_start import checked_cells, started_from
from tca.sim.parameters import Real
from tca.sim.recipe import SMALLEST
from tca.sim.rule import Rule

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from tca.objects.identity import Identity

SECONDS = Real(20, 0.01, 10**7)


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
    options = checked_options(rule, size, seed, settings, pane)
    document = options.open_file(checked_path(file), options.seed_or_random())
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
    options = checked_options(rule, size, seed, settings)
    recipe = options.resolver.recipe(options.rule or "", options.seed_or_random())
    if cells is None:
        recipe = options.generated(recipe, SMALLEST)
    else:
        array = checked_cells(cells)
        recipe = options.with_size_and_settings(options.with_cells(recipe, lambda plain, _: started_from(array, plain)))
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
