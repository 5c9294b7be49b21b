"""Views: functions from a world, a look and a size to a picture."""

from collections.abc import Callable
from typing import NamedTuple

from tca.render.picture import Picture
from tca.render.shading import GENERATOR
from tca.render.viewport import viewport
from tca.render.views import flat, line, solid
from tca.sim.generators import generators_of
from tca.sim.parameters import Parameters, Settings
from tca.sim.rule import Rule
from tca.sim.world import Size, World


class View(NamedTuple):
    draw: Callable[[World, Settings, Size], Picture]
    suits: Callable[[Rule], bool]
    parameters: Callable[[Rule], Parameters] = lambda rule: {}
    marks_generators: bool = False


def _has_history(rule: Rule) -> bool:
    return rule.ndim == 1 and not rule.runs_patterns


VIEWS = {
    "flat": View(flat.flat, lambda rule: rule.ndim == 2),
    "split": View(line.split, _has_history),
    "scroll": View(line.scroll, _has_history),
    "cycle-down": View(line.cycle_down, _has_history),
    "wire": View(line.wire, _has_history),
    "graph": View(line.graph, _has_history),
    "point": View(line.point, _has_history, lambda rule: line.POINT),
    "projection": View(solid.projection, lambda rule: rule.ndim != 2 and rule.runs_patterns),
    "slice": View(solid.cut, lambda rule: rule.ndim > 2, solid.slice_parameters),
}
"""The first that suits a rule is its default."""


def draw(world: World, look: Settings, size: Size) -> Picture:
    view = VIEWS[look["view"]]
    picture = view.draw(world, look, size)
    if len(world.clocks) and not view.marks_generators:
        port = viewport(world, look, size)
        for generator in generators_of(world.recipe.values):
            x, y = port.pixel_at(generator.x % world.recipe.size.width, generator.y % world.recipe.size.height)
            y = y if world.recipe.rule.ndim == 2 else size.height - 1
            picture.pixels[max(0, y - 1) : max(0, y + 2), max(0, x - 1) : max(0, x + 2)] = 0
            picture.pixels[max(0, y) : max(0, y + 1), max(0, x - 1) : max(0, x + 2)] = GENERATOR
            picture.pixels[max(0, y - 1) : max(0, y + 2), max(0, x) : max(0, x + 1)] = GENERATOR
    return picture
