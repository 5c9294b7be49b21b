"""The functions of the library: they make worlds, and say what they are."""

# Some imports are inside functions, so that commands which do not need them start sooner.

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from tca import formats
from tca.api.arguments import checked_options, checked_path
from tca.api.pattern import Pattern
from tca.api.world import World
from tca.errors import TcaError, errors_located_at, excerpt
from tca.experiment.history import History
from tca.files.opener import with_checked_looks
from tca.formats.patterns.common import check_states
from tca.sim.array_start import checked_cells, started_from
from tca.sim.discrete.discrete_rule import named_grid
from tca.sim.discrete.pattern import Pattern as Cells
from tca.sim.discrete.saved import SavedPattern
from tca.sim.parameters import Real
from tca.sim.recipe import DEFAULT_SIZE, FIT_ALL, Recipe
from tca.sim.rule import Rule

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from tca.objects.identify.identity import Identity

SECONDS = Real(20, 0.01, 10**7)
"""The time for which `identify` may look."""


def open(
    file: str | os.PathLike[str],
    *,
    rule: str | os.PathLike[str] | Rule | None = None,
    pane: int | None = None,
    size: int | Sequence[int] | None = None,
    seed: int | None = None,
    **settings: object,
) -> World:
    """Open a pattern, an experiment, a file of the program Capow, an array or a picture.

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
    return World(document.histories[document.focus], options.sets_quantity)


def create(
    rule: str | os.PathLike[str] | Rule,
    *,
    size: int | Sequence[int] | None = None,
    seed: int | None = None,
    cells: "Pattern | ArrayLike | None" = None,
    **settings: object,
) -> World:
    """Make a new world.

    Args:
        rule: A name, a preset, a rule string, the path of a .py or .rule file, or an `@rule` function.
        size: (width, height), or only a width. The default is (200, 100).
        seed: The same seed gives the same run. Without one, each run differs.
        cells: A `Pattern`, or an array indexed [y, x]. Discrete cells go on an endless plane, unless `edge` or `size`
            is given.
        **settings: Any that `tca rules NAME` lists.

    >>> tca.create("B3/S23", cells=[[1, 1, 1]]).step().to_numpy().tolist()
    [[1], [1], [1]]
    """
    options = checked_options(rule, size, seed, settings)
    recipe = options.resolver.recipe(options.rule or "", options.seed_or_random())
    if cells is None:
        recipe = options.apply_to_generated(recipe, DEFAULT_SIZE)
    elif isinstance(cells, Pattern):
        recipe = options.with_cells(recipe, lambda empty, _: _started_from_pattern(cells, empty))
        recipe = options.with_size_and_settings(recipe)
    else:
        array = checked_cells(cells)
        recipe = options.with_cells(recipe, lambda empty, _: started_from(array, empty))
        recipe = options.with_size_and_settings(recipe)
    return World(History.of(recipe), options.sets_quantity)


def _started_from_pattern(given: Pattern, recipe: Recipe) -> Recipe:
    """Return the recipe with a pattern as its start. A rule that cannot hold a pattern gets it as an array.

    A *recipe* is all that is needed to make a world. Its `origin` is the cells that it starts from, and not a place.
    """
    origin = SavedPattern(given.cells, given.turn).converted(given.rule, recipe.rule)
    if not origin.suits(recipe.rule):
        return started_from(given.to_numpy(), recipe)
    check_states(origin.cells.highest_state, recipe.rule)
    return replace(recipe, origin=origin).with_look(detail=FIT_ALL)


def _pattern_of(world: World) -> Pattern:
    if named_grid(world.rule):
        raise TcaError(f"a pattern is on the endless plane, so name its rule without the grid {named_grid(world.rule)}")
    return world.pattern


def pattern(
    source: "str | os.PathLike[str] | Pattern | ArrayLike", *, rule: str | os.PathLike[str] | Rule | None = None
) -> Pattern:
    """Make a pattern.

    Args:
        source: A file, a built-in pattern, RLE text, an apgcode, another pattern, or an array indexed [y, x].
        rule: Takes the place of its own rule. Without either, it is Life.

    >>> tca.pattern("bo$2bo$3o!") == tca.pattern([[0, 1, 0], [0, 0, 1], [1, 1, 1]]) == tca.pattern("glider")
    True
    """
    if isinstance(source, Pattern):
        return source if rule is None else _pattern_of(create(rule, cells=source))
    if isinstance(source, str) and _is_pattern_text(source):
        return _pattern_from_text(source, rule)
    if isinstance(source, str | os.PathLike):
        return _pattern_of(open(source, rule=rule))
    return _pattern_from_array(source, rule)


def _is_pattern_text(source: str) -> bool:
    """Tell the text of a pattern from a name: it has a line break or RLE's punctuation, and no file is so named."""
    return bool(re.search(r"[\n!$]", source)) and not os.path.lexists(source)


def _pattern_from_text(text: str, rule: str | os.PathLike[str] | Rule | None) -> Pattern:
    options = checked_options(rule, size=None, seed=0, settings={})
    override = options.base_recipe(0)
    with errors_located_at("the text"):
        document = with_checked_looks(formats.read(text.encode(errors="replace"), options.resolver))
    document = options.apply_to_document(document, "the text", 0, override, fits=False)
    return _pattern_of(World(document.histories[0]))


def _pattern_from_array(source: "ArrayLike", rule: str | os.PathLike[str] | Rule | None) -> Pattern:
    """Make a pattern whose cell (x, y) is the array's [y, x]. `create` alone would centre it on the origin."""
    array = checked_cells(source)
    centred = _pattern_of(create(rule or "B3/S23", cells=array))
    corner = Cells.of(array.reshape(array.shape[-centred.cells.ndim :])).origin
    return replace(centred, cells=centred.cells.moved_to(corner))


def identify(world: World | Pattern, seconds: float = SECONDS.default) -> "Identity":
    """Find what a pattern or a world of discrete cells is, or what it settles into. A world is left as it is.

    Args:
        world: From `open`, `create` or `pattern`.
        seconds: How long to look. After that the kind is `unknown`.

    >>> glider = tca.identify(tca.open("glider"))
    >>> glider.kind, glider.period, glider.speed, glider.apgcode
    ('spaceship', 4, 'c/4 diagonal', 'xq4_153')
    """
    from tca.objects.identify.run import identify as identify_by_running
    from tca.objects.soups.outcome import quick_outcome
    from tca.objects.soups.run import QUICK_LIMITS

    if not isinstance(world, World | Pattern):
        raise TcaError(f"identify takes what tca.open, tca.create or tca.pattern gives, not {excerpt(world)}")
    if seconds is not SECONDS.default:
        with errors_located_at("seconds"):
            seconds = SECONDS.parse(seconds)
    if isinstance(world, World):
        return identify_by_running(world.simulation.world.copy(), seconds)
    # The quick way is enough for a pattern that settles. One that repeats from the start has more details to find.
    outcome = quick_outcome(world.cells, world.rule, QUICK_LIMITS, world.turn)
    if outcome and outcome.settled_at is not None:
        repeats_from_start = outcome.settled_at <= world.turn and outcome.period
        if not repeats_from_start:
            return outcome
    return identify_by_running(world.rule.endless_world(world.cells, world.turn), seconds)
