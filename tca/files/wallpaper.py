"""Pictures at the size of a screen, for which a world is run again with more cells."""

import math
from collections.abc import Callable
from dataclasses import replace

from tca.experiment.edits import Draw, Edit, Retune
from tca.experiment.history import Event, History
from tca.experiment.simulation import Simulation
from tca.render.camera import Camera
from tca.sim.discrete.discrete_rule import named_grid, runs_patterns
from tca.sim.protocols import Spacetime
from tca.sim.recipe import FIT_ALL, SMALLEST, Recipe
from tca.sim.world import Size

USUAL = Size(1920, 1080)


def cells_for(resolution: Size, recipe: Recipe) -> Size:
    """A generated world gets a cell for every two pixels, unless it has more than two dimensions."""
    halved = Size(*(math.ceil(side / 2) for side in resolution))
    return halved if recipe.rule.ndim <= 2 and halved.width > SMALLEST.width else SMALLEST


def enlarged(simulation: Simulation, resolution: Size, progress: Callable[[float], None]) -> Simulation:
    """The same run with more cells, at the same step. Cells that came from a file or were drawn stay as they are.

    This may take long. To stop it, `progress` may raise.
    """
    world, history = simulation.world, simulation.history
    start = replace(history.start, look=world.recipe.look)
    if start.is_resumed:  # Its earlier history was not saved.
        history = History.of(start := history.recipe.with_look(**start.look).without_resumed_cells)
    is_drawn = runs_patterns(start.rule) and history.last_drawing
    has_grid = named_grid(start.rule) or named_grid(world.recipe.rule)
    if start.origin or is_drawn or world.is_endless or has_grid or Camera.of(world.recipe).is_3d:
        return simulation
    size = cells_for(resolution, start)
    events = [Event(when, _resized(edit, start, size)) for when, edit in history.events[: history.events_done]]
    start = start.sized(size).with_look(zoom=0, pan_x=0, pan_y=0, detail=FIT_ALL)
    steps = world.generation
    if isinstance(world, Spacetime):
        steps = max(steps, size.height * world.recipe.values.get("steps_per_row", 1))
    large = Simulation(History.of(start, events))
    while large.generation < steps:
        large.advance(steps - large.generation, 0.1)
        progress(large.generation / steps)
    return large


def _resized(edit: Edit, start: Recipe, size: Size) -> Edit:
    """An edit of a world that began as `start`, for one of another size."""
    if isinstance(edit, Retune):
        return replace(edit, values=edit.applied_to(start).sized(size).values)
    if isinstance(edit, Draw):
        y = edit.y * size.height // start.size.height if start.rule.ndim > 1 else edit.y
        return replace(edit, x=edit.x * size.width // start.size.width, y=y)
    return edit
