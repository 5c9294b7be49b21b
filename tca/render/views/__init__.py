"""Views: functions from a world, a look and a size to a picture."""

from collections.abc import Callable
from typing import NamedTuple

from tca.render.picture import Picture
from tca.render.views import flat, line, solid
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
    return VIEWS[look["view"]].draw(world, look, size)
