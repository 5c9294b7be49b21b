"""Views: functions from a world, a look and a size to a picture."""

from collections.abc import Callable
from typing import NamedTuple

from tca.render.picture import Picture
from tca.render.shading import GENERATOR
from tca.render.stage import STAGE, is_3d
from tca.render.viewport import viewport
from tca.render.views import flat, line, solid, surface
from tca.sim.generators import generators_of
from tca.sim.parameters import Parameters, Settings
from tca.sim.rule import Rule
from tca.sim.world import Size, World


class View(NamedTuple):
    draw: Callable[[World, Settings, Size], Picture]
    suits: Callable[[Rule], bool]
    parameters: Callable[[Rule], Parameters] = lambda rule: {}


def _has_history(rule: Rule) -> bool:
    return rule.ndim == 1 and not rule.runs_patterns


VIEWS = {
    "flat": View(flat.flat, lambda rule: rule.ndim == 2),
    "sheet": View(surface.surface, lambda rule: rule.ndim == 2, lambda rule: surface.SURFACE),
    "torus": View(surface.surface, lambda rule: rule.ndim == 2),
    "split": View(line.split, _has_history),
    "scroll": View(line.scroll, _has_history),
    "cycle-down": View(line.cycle_down, _has_history),
    "wire": View(line.wire, _has_history),
    "graph": View(line.graph, _has_history),
    "point": View(line.point, _has_history, lambda rule: line.POINT),
    "projection": View(solid.projection, lambda rule: rule.ndim != 2 and rule.runs_patterns),
    "slice": View(solid.cut, lambda rule: rule.ndim > 2, solid.slice_parameters),
    "voxels": View(solid.voxels, lambda rule: rule.ndim > 2, lambda rule: STAGE),
}
"""The first that suits a rule is its default."""


def draw(world: World, look: Settings, size: Size) -> Picture:
    view = VIEWS[look["view"]]
    picture = view.draw(world, look, size)
    if len(world.clocks) and not is_3d(look):
        port = viewport(world, look, size)
        for generator in generators_of(world.recipe.values):
            x, y = port.pixel_at(generator.x % world.recipe.size.width, generator.y % world.recipe.size.height)
            y = y if world.recipe.rule.ndim == 2 else size.height - 1
            picture.pixels[max(0, y - 1) : max(0, y + 2), max(0, x - 1) : max(0, x + 2)] = 0
            picture.pixels[max(0, y) : max(0, y + 1), max(0, x - 1) : max(0, x + 2)] = GENERATOR
            picture.pixels[max(0, y - 1) : max(0, y + 2), max(0, x) : max(0, x + 1)] = GENERATOR
    return picture
