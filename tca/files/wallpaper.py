"""Prepares wallpapers: a world is run again from its start, with enough cells to fill a screen."""

import math
from collections.abc import Callable
from dataclasses import replace

from tca.experiment.edits import Draw, Edit, Retune
from tca.experiment.history import Event, History
from tca.experiment.simulation import Simulation
from tca.render.camera import Camera
from tca.sim.discrete.discrete_rule import named_grid, runs_patterns
from tca.sim.protocols import Spacetime
from tca.sim.recipe import DEFAULT_SIZE, FIT_ALL, Recipe
from tca.sim.world import Size

DEFAULT_RESOLUTION = Size(1920, 1080)
"""The resolution of a wallpaper in pixels, unless the user gives another."""
PIXELS_PER_CELL = 2
"""The side of a cell in a wallpaper."""
SECONDS_BETWEEN_REPORTS = 0.1


def cells_for(resolution: Size, recipe: Recipe) -> Size:
    """Return the size in cells for a wallpaper of this resolution.

    It is `DEFAULT_SIZE` for a world of over two dimensions, and for a resolution that would need no wider a world.
    """
    size = Size(math.ceil(resolution.width / PIXELS_PER_CELL), math.ceil(resolution.height / PIXELS_PER_CELL))
    if recipe.rule.ndim <= 2 and size.width > DEFAULT_SIZE.width:
        return size
    return DEFAULT_SIZE


def rerun_enlarged(simulation: Simulation, resolution: Size, progress: Callable[[float], None]) -> Simulation:
    """Run the same history again with more cells, as far as the same generation.

    If more cells would not show the same thing, as when they came from a file or were drawn, the simulation itself is
    returned. This may take long, so `progress` is given the share that is done, and may raise to stop it.
    """
    world = simulation.world
    history = simulation.history
    start = replace(history.start, look=world.recipe.look)
    if start.is_resumed:  # The earlier history was not saved, so begin afresh under the present settings.
        start = history.recipe.with_look(**start.look).without_resumed_cells
        history = History.of(start)

    is_drawn = runs_patterns(start.rule) and history.last_drawing
    has_grid = named_grid(start.rule) or named_grid(world.recipe.rule)
    if start.origin or is_drawn or world.is_endless or has_grid or Camera.of(world.recipe).is_3d:
        return simulation

    size = cells_for(resolution, start)
    past_events = history.events[: history.events_done]
    events = [Event(generation, _resize_edit(edit, start, size)) for generation, edit in past_events]
    large_start = start.sized(size).with_look(zoom=0, pan_x=0, pan_y=0, detail=FIT_ALL)
    last_generation = world.generation
    if isinstance(world, Spacetime):  # The picture of a 1D world is its past, which must fill the whole height.
        last_generation = max(last_generation, size.height * world.recipe.values.get("steps_per_row", 1))

    large = Simulation(History.of(large_start, events))
    while large.generation < last_generation:
        large.advance(last_generation - large.generation, SECONDS_BETWEEN_REPORTS)
        progress(large.generation / last_generation)
    return large


def _resize_edit(edit: Edit, start: Recipe, size: Size) -> Edit:
    """Adapt an edit of the world that began as `start` to a world of another size.

    A `Retune` is a change of rule or of values. Those may include the places of generators, which are cells that are
    driven up and down, and `sized` moves them.
    """
    if isinstance(edit, Retune):
        return replace(edit, values=edit.applied_to(start).sized(size).values)
    if isinstance(edit, Draw):
        x = edit.x * size.width // start.size.width
        y = edit.y * size.height // start.size.height if start.rule.ndim > 1 else edit.y
        return replace(edit, x=x, y=y)
    return edit
