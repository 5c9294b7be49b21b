"""Pictures at the size of a screen, for which a world is run again with more cells."""

import math
import time
from collections.abc import Callable
from dataclasses import replace

from tca.experiment.history import History
from tca.experiment.playback import Playback
from tca.experiment.simulation import Simulation
from tca.render.camera import Camera
from tca.sim.protocols import Spacetime
from tca.sim.recipe import FIT_ALL, SMALLEST, Recipe
from tca.sim.world import Size

USUAL = Size(1920, 1080)
MOST_SECONDS = 30


def cells_for(resolution: Size, recipe: Recipe) -> Size:
    """A generated world gets a cell for every two pixels, unless it has more than two dimensions."""
    halved = Size(*(math.ceil(side / 2) for side in resolution))
    return halved if recipe.rule.ndim <= 2 and halved.width > SMALLEST.width else SMALLEST


def enlarged(simulation: Simulation, resolution: Size, progress: Callable[[float], None]) -> Simulation:
    """At about the same age. Cells that came from a file or were drawn cannot be made again, so they stay."""
    world = simulation.world
    recipe = replace(simulation.history.recipe, look=world.recipe.look).without_resumed_cells
    is_drawn = recipe.rule.runs_patterns and simulation.history.last_drawing
    if recipe.origin or is_drawn or world.is_endless or recipe.rule.grid or Camera.of(recipe).is_3d:
        return simulation
    recipe = recipe.sized(cells_for(resolution, recipe)).with_look(zoom=0, pan_x=0, pan_y=0, detail=FIT_ALL)
    steps = max(world.generation, Playback.of(recipe).head_start)
    if isinstance(world, Spacetime):
        steps = max(steps, recipe.size.height * recipe.values.get("steps_per_row", 1))
    large = Simulation(History.of(recipe))
    deadline = time.monotonic() + MOST_SECONDS
    while large.generation < steps and time.monotonic() < deadline:
        large.advance(steps - large.generation, 0.1)
        progress(max(large.generation / steps, 1 - (deadline - time.monotonic()) / MOST_SECONDS))
    return large
