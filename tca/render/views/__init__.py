"""The views, each of which is a function from a `Drawing` to a `Picture` and changes nothing. `draw` calls them."""

from dataclasses import replace

from tca.experiment.playback import Playback
from tca.render.camera import Camera
from tca.render.colour import GENERATOR_COLOUR
from tca.render.meter import Meter
from tca.render.monitors import MODERN, on_monitor
from tca.render.picture import Drawing, Past, Picture
from tca.render.style import Style
from tca.render.viewport import TEXT, Medium, viewport
from tca.render.views import flat, line, solid, surface
from tca.sim.generators import generators_of
from tca.sim.geometry.region import Region
from tca.sim.parameters import Settings
from tca.sim.protocols import Discrete, Spacetime
from tca.sim.recipe import Recipe
from tca.sim.world import Size, World

VIEWS = {
    "flat": flat.draw_flat,
    "sheet": surface.draw_surface,
    "torus": surface.draw_surface,
    "split": line.draw_split,
    "scroll": line.draw_scroll,
    "cycle-down": line.draw_cycle_down,
    "top": line.draw_top,
    "wire": line.draw_wire,
    "graph": line.draw_graph,
    "point": line.draw_point,
    "projection": solid.draw_projection,
    "slice": solid.draw_slice,
    "voxels": solid.draw_voxels,
}
"""The function for each choice of the `view` setting. `camera.views_of` says which of them suit a rule."""
MIN_FIXED_RANGE = 1e-30
"""The ends of a narrower fixed range count as equal, since dividing by its width would overflow a 32-bit float."""
METERED_ROWS = 160
"""How many past rows of a 1D world are measured for the palette, so that a violent start does not dim it for long."""
MAX_BANDS_ON_MONITOR = 4
"""An old monitor has too few colours to show more bands than this."""


def draw(
    world: World,
    size: Size,
    look: Settings | None = None,
    past: Past | None = None,
    clock: float = 0,
    medium: Medium = TEXT,
) -> Picture:
    """Draw a world.

    Args:
        size: The size of the picture, in pixels.
        look: The settings to draw it with, in place of those of its own recipe.
        past: The `past` of the last picture of this world, so that its colours change smoothly.
        clock: The seconds for which it has been on show, for a camera that spins.
        medium: What the pixels are like.
    """
    past = past or Past()
    drawing, meter = drawing_of(world, size, look, past.meter)
    drawing = drawing._replace(clock=clock, medium=medium, glow=past.glow)
    if drawing.style.monitor == MODERN:
        picture = VIEWS[drawing.camera.view](drawing)
    else:
        picture = _draw_on_old_monitor(drawing, Playback.of(_recipe_with(world, look)).pace, past)
    if drawing.camera.show_generators and not drawing.camera.is_3d:  # The 3D views mark them in their own way.
        _mark_generators(picture, drawing)
    return picture._replace(past=picture.past._replace(meter=meter))


def _recipe_with(world: World, look: Settings | None) -> Recipe:
    return world.recipe if look is None else replace(world.recipe, look=look)


def drawing_of(
    world: World, size: Size, look: Settings | None = None, meter: Meter | None = None
) -> tuple[Drawing, Meter]:
    """Gather what a view needs, and bring the meter up to date if the palette's range is automatic.

    The look is that of the world's own recipe, unless another is given.
    """
    recipe = _recipe_with(world, look)
    style = Style.of(recipe)
    camera = Camera.of(recipe)
    meter = meter or Meter()
    quantity = recipe.rule.quantities.index(camera.quantity)
    if isinstance(world, Discrete) or style.range == "full":
        span = world.limits(quantity)
    elif style.range == "fixed" and abs(style.range_high - style.range_low) >= MIN_FIXED_RANGE:
        span = style.range_low, style.range_high
    elif style.range == "positive":
        _, highest = world.limits(quantity)
        span = 0, highest
    else:
        box = world.extent
        if isinstance(world, Spacetime):  # Its y is time: 0 is now, and earlier rows are negative.
            box &= Region.box(0, -METERED_ROWS, box.width, METERED_ROWS + 1)
        meter = meter.updated(world.window(box, quantity), world.generation, world.rounding_error(quantity))
        span = meter.span
    return Drawing(world, style, camera, size, span), meter


def _draw_on_old_monitor(drawing: Drawing, pace: float, past: Past) -> Picture:
    """Draw the view in shades of grey, and have the style's monitor colour it."""
    style = drawing.style
    grey_style = replace(style, palette="mono", bands=min(style.bands, MAX_BANDS_ON_MONITOR), rule_colours=False)
    grey = VIEWS[drawing.camera.view](drawing._replace(style=grey_style))
    is_discrete = grey.ground is not None
    pixels, persistence = on_monitor(
        grey.pixels, style.monitor, style.palette, is_discrete, drawing.world.generation, pace, past.persistence
    )
    return Picture(pixels, 0 if is_discrete else None, grey.past._replace(persistence=persistence))


def _mark_generators(picture: Picture, drawing: Drawing) -> None:
    """Draw a red cross on a black square of 3x3 pixels over each generator, a cell that a sine drives."""
    world = drawing.world
    for generator in generators_of(world.recipe.values):
        width, height = world.recipe.size
        port = viewport(world, drawing.camera, drawing.size, drawing.medium)
        x, y = port.pixel_at(generator.x % width, generator.y % height)
        if isinstance(world, Spacetime):
            y = drawing.size.height - 1
        picture.pixels[_around(y, 1), _around(x, 1)] = 0
        picture.pixels[_around(y, 0), _around(x, 1)] = GENERATOR_COLOUR
        picture.pixels[_around(y, 1), _around(x, 0)] = GENERATOR_COLOUR


def _around(middle: int, radius: int) -> slice:
    """Select the pixels within a radius, without any before the first, which numpy would count from the far side."""
    return slice(max(0, middle - radius), max(0, middle + radius + 1))
