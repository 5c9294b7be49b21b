"""Views: functions from a `Drawing` to a picture. They change nothing."""

from dataclasses import replace

from tca.experiment.playback import Playback
from tca.render.camera import Camera
from tca.render.meter import Meter
from tca.render.monitors import MODERN, on_monitor
from tca.render.picture import Drawing, Past, Picture
from tca.render.shades import GENERATOR
from tca.render.style import Style
from tca.render.viewport import TEXT, Medium, viewport
from tca.render.views import flat, line, solid, surface
from tca.sim.generators import generators_of
from tca.sim.geometry.region import Region
from tca.sim.parameters import Settings
from tca.sim.protocols import Discrete, Spacetime
from tca.sim.world import Size, World

VIEWS = {
    "flat": flat.flat,
    "sheet": surface.surface,
    "torus": surface.surface,
    "split": line.split,
    "scroll": line.scroll,
    "cycle-down": line.cycle_down,
    "top": line.top,
    "wire": line.wire,
    "graph": line.graph,
    "point": line.point,
    "projection": solid.projection,
    "slice": solid.cut,
    "voxels": solid.voxels,
}
METERED_ROWS = 160
"""Of a one-dimensional world, so that a violent start does not dim the picture for long."""


def drawing_of(
    world: World, size: Size, look: Settings | None = None, meter: Meter | None = None
) -> tuple[Drawing, Meter]:
    """In the look of the world's own recipe, unless another is given."""
    recipe = world.recipe if look is None else replace(world.recipe, look=look)
    meter = meter or Meter()
    style, camera = Style.of(recipe), Camera.of(recipe)
    quantity = recipe.rule.quantities.index(camera.quantity)
    if isinstance(world, Discrete) or style.range == "full":
        return Drawing(world, style, camera, size, world.limits(quantity)), meter
    if style.range == "fixed" and style.range_low != style.range_high:
        return Drawing(world, style, camera, size, (style.range_low, style.range_high)), meter
    if style.range == "positive":
        return Drawing(world, style, camera, size, (0, world.limits(quantity)[1])), meter
    box = world.extent
    box = box & Region.box(0, -METERED_ROWS, box.width, METERED_ROWS + 1) if isinstance(world, Spacetime) else box
    meter = meter.after(world.window(box, quantity), world.generation, world.rounding_error(quantity))
    return Drawing(world, style, camera, size, meter.span), meter


def _on_its_monitor(drawing: Drawing, pace: float, past: Past) -> Picture:
    style, generation = drawing.style, drawing.world.generation
    in_grey = replace(style, palette="mono", bands=min(style.bands, 4), rule_colours=False)
    grey = VIEWS[drawing.camera.view](drawing._replace(style=in_grey))
    is_discrete = grey.ground is not None
    pixels, persistence = on_monitor(
        grey.pixels, style.monitor, style.palette, is_discrete, generation, pace, past.persistence
    )
    return Picture(pixels, 0 if is_discrete else None, grey.past._replace(persistence=persistence))


def draw(
    world: World,
    size: Size,
    look: Settings | None = None,
    past: Past | None = None,
    clock: float = 0,
    medium: Medium = TEXT,
) -> Picture:
    past = past or Past()
    drawing, meter = drawing_of(world, size, look, past.meter)
    drawing = drawing._replace(clock=clock, medium=medium, glow=past.glow)
    if drawing.style.monitor == MODERN:
        picture = VIEWS[drawing.camera.view](drawing)
    else:
        picture = _on_its_monitor(
            drawing, Playback.of(world.recipe if look is None else replace(world.recipe, look=look)).pace, past
        )
    for generator in (
        () if drawing.camera.is_3d or not drawing.camera.show_generators else generators_of(world.recipe.values)
    ):
        width, height = world.recipe.size
        x, y = viewport(world, drawing.camera, size, medium).pixel_at(generator.x % width, generator.y % height)
        y = size.height - 1 if isinstance(world, Spacetime) else y
        picture.pixels[max(0, y - 1) : max(0, y + 2), max(0, x - 1) : max(0, x + 2)] = 0
        picture.pixels[max(0, y) : max(0, y + 1), max(0, x - 1) : max(0, x + 2)] = GENERATOR
        picture.pixels[max(0, y - 1) : max(0, y + 2), max(0, x) : max(0, x + 1)] = GENERATOR
    return picture._replace(past=picture.past._replace(meter=meter))
