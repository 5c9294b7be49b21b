"""Gives a draft its scale, pace and contrast by measuring it, and then puts it through the trial.

Nobody has seen a random rule before, so nothing is known of how large or how fast its patterns are. This module
runs it, measures those things, and sets the look so that every invention comes out at about the same size and speed.

- The *opening*, or head start, is the steps that a world takes before it is shown. The *pace* is its steps a second.
- The *grain* is the width of a pattern's features, and the *detail* is the cells to a pixel.
- A *field* has cells that are floats. It is a *plane* in 2D, and in 1D a *line*, whose history is its picture.
- A *texture* fills the world from the start, and a *figure* grows from a speck.
- A *walker* is a turmite, such as Langton's ant. It is the only figure whose world is not `Discrete`.
"""

import math

import numpy as np

from tca.errors import TcaError
from tca.evolution.faults import Fault
from tca.evolution.measures import RANGE_PERCENTILES, Observer, levels_of
from tca.evolution.statistics import MIN_ALIKE_CORRELATION, correlation, grain_of
from tca.evolution.thresholds import grown_checks, invention_inspections, texture_checks
from tca.evolution.trial import inspect_now, run_trial
from tca.experiment.playback import Playback
from tca.render.camera import Camera
from tca.render.style import Style
from tca.scenes.audition import MAX_TRIAL_SECONDS, run_past_opening
from tca.scenes.inventions.draft import Draft
from tca.scenes.kinds import USUAL_SCREEN
from tca.sim.arrays import Array, random_from
from tca.sim.geometry.region import Region
from tca.sim.protocols import Discrete, Spacetime
from tca.sim.recipe import Recipe
from tca.sim.world import Size, World

MIN_TRIAL_SECONDS = 10
"""The least playing time that a trial covers, since the scene may be stored, and later be shown for longer."""
HISTORY_ROWS = 96
"""The rows of a line's history that are measured, which is about a screenful."""

# What a scene may cost.
MAX_OPENING_OPERATIONS = 2.5e9
"""The most work that a scene may take to open: about a twentieth of a second."""
MAX_OPERATIONS_A_SECOND = 2.5e8
"""The most work that a scene may take to play: about half a percent of a core."""
OVERHEAD_OPERATIONS = 100_000
"""What a step costs however few cells there are."""

# The look of a field.
SECONDS_TO_CHANGE = 0.7
"""The aim for a plane's pace: the time in which its picture stops being like itself."""
MIN_FIELD_PACE = 5
"""A field is never shown at fewer steps a second, as it would look jerky."""
GRAIN_PIXELS = (2, 4)
"""The aim for the scale: the width of a feature on the usual screen is drawn from this range."""
GRAIN_RANDOM_STREAM = 5
"""Keeps the draw of that width apart from the other uses of a recipe's seed."""
DETAIL_RANGE = (0.6, 4)
"""The fewest and the most cells to a pixel. Beyond these a field would be blurred, or too small for the screen."""
MEDIAN_BRIGHTNESS = 0.27
"""The aim for the contrast: how far up the palette the median cell is, so that the background is dark."""
CONTRAST_RANGE = (0.55, 4)
"""The lowest and the highest contrast, which is the power to which brightness is raised."""
ROWS_A_SECOND = 9
"""The rows of pixels by which a line's history scrolls in a second."""
FEATURE_HEIGHT_RATIO = 1.2
"""The aim for the features in a line's history: their height as a multiple of their width."""

# The look of discrete cells.
MAX_DISCRETE_STEPS_TO_CHANGE = 12
"""The most steps for which discrete cells are timed. Any that are slower get the fastest pace anyway."""
DISCRETE_CHANGES_A_SECOND = 4
"""The aim for the pace: how often in a second the picture stops being like itself."""
DISCRETE_PACE_RANGE = (6, 15)
"""The fewest and the most steps a second. Any slower would look jerky, and any faster would flicker."""
MAX_TINY_GRAIN_CELLS = 0.5
"""Discrete cells whose features are narrower are shown at twice the size, if there is room."""
MAX_SMALL_SCREEN_PIXELS = 60
"""A screen that is no higher has no room for that."""

# The look of a figure that grows.
GROWN_HEIGHT_SHARE = 0.9
"""A figure is fully grown when it spans this share of the screen's height."""
GROWING_TIME_SHARE = 0.7
"""The aim for the pace: the steps that it needs to grow fully are spread over this share of the scene."""
MAX_DISCRETE_GROWTH_STEPS = 600
"""Discrete cells that are not fully grown after so many steps have stopped growing."""
MAX_WALKER_GROWTH_STEPS = 1_000_000
"""The like limit for a walker, which changes only one cell in a step."""
MIN_GROWTH_STRIDE = 8
"""The fewest steps between two looks at how far a figure has spread."""
WALKER_SPAN_FACTOR = 1.5
"""A walker's trail counts as spanning at most this many times the side of a solid square of as many cells."""
GROWTH_PACE_RANGE = (3, 50_000)
"""The fewest and the most steps a second at which a figure grows."""
HEAD_START_DIVISOR = 5
"""The first fifth of the growth is hurried through, as a speck is not worth watching."""
MAX_HEAD_START_STEPS = 100_000
"""The most that the `head_start` setting allows."""


def stage(draft: Draft, screen: Size, seconds: float) -> World | Fault:
    """Fit a draft to a scene of so many seconds. Return its world, past its opening, or what is wrong with it."""
    seconds = _clamp(seconds, (MIN_TRIAL_SECONDS, MAX_TRIAL_SECONDS))
    try:
        world = _fit_growth(draft.recipe, screen, seconds) if draft.grows else _fit_texture(draft.recipe, screen)
    except TcaError:
        return Fault.BLOWN_UP
    if isinstance(world, Fault):
        return world
    pace = Playback.of(world.recipe).pace
    inspections = invention_inspections(world, Style.of(world.recipe).bands, draft.grows)
    return run_trial(world.copy(), seconds * pace, inspections, Observer(_read_cells, pace)).fault or world


def _clamp(value: float, limits: tuple[float, float]) -> float:
    low, high = limits
    return min(max(value, low), high)


def _read_cells(world: World, rows: int = HISTORY_ROWS) -> Array:
    """Read the quantity that will be shown, from all of a plane or from the latest rows of a line's history."""
    box = world.extent
    if isinstance(world, Spacetime):
        box &= Region.box(box.x, 1 - rows, box.width, rows)
    quantity = world.recipe.rule.quantities.index(Camera.of(world.recipe).quantity)
    return world.window(box, quantity)


def _present_levels(world: World) -> Array:
    """Read the brightness of the present generation, without any history."""
    return levels_of(_read_cells(world, rows=1), world)


def _find_texture_fault(world: World) -> Fault | None:
    return inspect_now(world, texture_checks(world, Style.of(world.recipe).bands), Observer(_read_cells)).fault


def _operations_per_step(recipe: Recipe) -> int:
    cell_count = math.prod(recipe.size[: recipe.rule.ndim])
    return cell_count * recipe.rule.cost.operations_per_cell + OVERHEAD_OPERATIONS


def _max_pace(recipe: Recipe) -> float:
    return MAX_OPERATIONS_A_SECOND / _operations_per_step(recipe)


def _open_within_budget(recipe: Recipe) -> World:
    """Run a recipe past its opening, which is first cut short if it would cost too much."""
    steps = int(min(Playback.of(recipe).head_start, MAX_OPENING_OPERATIONS / _operations_per_step(recipe)))
    world = recipe.with_look(head_start=steps).create()
    world.step(steps)
    return world


def _count_steps_to_change(world: World, max_steps: int) -> float:
    """Count the steps after which a world is no longer like itself. Beyond `max_steps` this is an estimate."""
    enough_change = 1 - MIN_ALIKE_CORRELATION
    first = _present_levels(world)
    later = world.copy()
    steps = 0
    while True:
        stride = max(1, min(steps // 2, max_steps - steps))
        later.step(stride)
        steps += stride
        change = 1 - correlation(first, _present_levels(later))
        if change > enough_change or steps >= max_steps:
            # At first, a smooth motion loses its likeness as the square of the time. So if these steps made four times
            # the change that is enough, half of them would have done.
            return steps * math.sqrt(enough_change / max(change, 1e-9))


def _fit_texture(recipe: Recipe, screen: Size) -> World | Fault:
    """Open a world that fills the screen from its start, and set its look."""
    world = _open_within_budget(recipe)
    if not isinstance(world, Discrete) and recipe.rule.ndim == 1:
        return _fit_line(world, screen)
    if fault := _find_texture_fault(world):
        return fault
    if isinstance(world, Discrete):
        _fit_discrete(world, screen)
    else:
        _fit_plane(world, screen)
    return world


def _fit_discrete(world: World, screen: Size) -> None:
    grain = grain_of(levels_of(_read_cells(world), world))
    is_enlarged = grain < MAX_TINY_GRAIN_CELLS and screen.height > MAX_SMALL_SCREEN_PIXELS
    detail = 0.5 if is_enlarged else 1
    if world.recipe.rule.ndim == 1:
        pace = ROWS_A_SECOND * detail
    else:
        steps_to_change = _count_steps_to_change(world, MAX_DISCRETE_STEPS_TO_CHANGE)
        pace = _clamp(DISCRETE_CHANGES_A_SECOND * steps_to_change, DISCRETE_PACE_RANGE)
    world.retune(world.recipe.with_look(detail=detail, pace=round(pace)))


def _fit_plane(world: World, screen: Size) -> None:
    recipe = world.recipe
    max_pace = _max_pace(recipe)
    wanted_pace = _count_steps_to_change(world, int(max_pace)) / SECONDS_TO_CHANGE
    pace = round(max(min(wanted_pace, max_pace), MIN_FIELD_PACE))
    detail = _choose_detail(recipe, grain_of(_present_levels(world)), screen)
    world.retune(recipe.with_look(pace=pace, detail=detail, contrast=_choose_contrast(world), range="auto"))


def _fit_line(world: World, screen: Size) -> World | Fault:
    """Set the look of a continuous line, whose history is its picture.

    That picture depends on how many steps make a row, so the line is run again once that number has been chosen.
    Only then can its texture be judged.
    """
    recipe = world.recipe
    max_pace = _max_pace(recipe)
    grain = grain_of(_present_levels(world))
    detail = _choose_detail(recipe, grain, screen)
    # The history gains a row every `steps_per_row` steps, and `rows_per_pixel` of those make one row of the screen.
    # A feature is `grain` cells wide and lasts for the steps that the line takes to change, which sets its height.
    rows_per_pixel = max(1, round(min(detail, recipe.size.width / screen.width)))
    wanted_steps_per_row = _count_steps_to_change(world, int(max_pace)) / grain / FEATURE_HEIGHT_RATIO
    steps_per_row = max(1, round(min(wanted_steps_per_row, max_pace / ROWS_A_SECOND / rows_per_pixel)))
    steps_per_pixel = rows_per_pixel * steps_per_row
    recipe = recipe.with_values({"steps_per_row": steps_per_row}).with_look(
        pace=ROWS_A_SECOND * steps_per_pixel, head_start=world.generation + HISTORY_ROWS * steps_per_pixel
    )
    world = _open_within_budget(recipe)
    if fault := _find_texture_fault(world):
        return fault
    world.retune(world.recipe.with_look(detail=detail, contrast=_choose_contrast(world), range="auto"))
    return world


def _choose_detail(recipe: Recipe, grain_cells: float, screen: Size) -> float:
    """Choose the cells to a pixel. A larger screen shows features that are both larger and more numerous."""
    grain_pixels = random_from(recipe.seed, GRAIN_RANDOM_STREAM).uniform(*GRAIN_PIXELS)
    enlargement = (screen.height / USUAL_SCREEN.height) ** 0.5
    return round(_clamp(grain_cells / grain_pixels / enlargement, DETAIL_RANGE), 1)


def _choose_contrast(world: World) -> float:
    """Choose the power that takes the median cell to `MEDIAN_BRIGHTNESS`."""
    low, median, high = np.percentile(_read_cells(world), RANGE_PERCENTILES)
    median_share = _clamp((median - low) / (high - low), (0.01, 0.99))  # No power can move 0 or 1.
    return round(_clamp(math.log(MEDIAN_BRIGHTNESS) / math.log(median_share), CONTRAST_RANGE), 1)


def _rows_spanned(world: World) -> float:
    """Count the rows that a figure has spread over. A walker's thin trail counts only by its area."""
    cells = _read_cells(world)
    rows = int(cells.any(axis=1).sum())
    if isinstance(world, Discrete):
        return rows
    return min(rows, WALKER_SPAN_FACTOR * math.sqrt(np.count_nonzero(cells)))


def _fit_growth(recipe: Recipe, screen: Size, seconds: float) -> World | Fault:
    """Time how long a figure takes to fill the screen, and open it at a pace that does so within the scene."""
    grown_rows = GROWN_HEIGHT_SHARE * min(screen.height * Camera.of(recipe).detail, recipe.size.height)
    growing = recipe.create()
    max_steps = MAX_DISCRETE_GROWTH_STEPS if isinstance(growing, Discrete) else MAX_WALKER_GROWTH_STEPS
    growing.step(MIN_GROWTH_STRIDE)
    while 0 < _rows_spanned(growing) < grown_rows:
        if growing.generation > max_steps:
            return Fault.FROZEN
        growing.step(max(MIN_GROWTH_STRIDE, growing.generation // 2))
    if fault := inspect_now(growing, grown_checks(growing, grown_rows), Observer(_read_cells)).fault:
        return fault
    pace = _clamp(round(growing.generation / seconds / GROWING_TIME_SHARE), GROWTH_PACE_RANGE)
    head_start = min(growing.generation // HEAD_START_DIVISOR, MAX_HEAD_START_STEPS)
    return run_past_opening(recipe.with_look(pace=pace, head_start=head_start))
