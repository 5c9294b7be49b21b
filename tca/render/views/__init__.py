"""Views: functions from a world, a look and a size to a picture."""

from collections.abc import Callable
from typing import NamedTuple

from tca.render.picture import Picture
from tca.render.views import flat, line
from tca.sim.parameters import Parameters, Settings
from tca.sim.rule import Rule
from tca.sim.world import Size, World


class View(NamedTuple):
    draw: Callable[[World, Settings, Size], Picture]
    suits: Callable[[Rule], bool]
    parameters: Parameters = {}


def _is_line(rule: Rule) -> bool:
    return rule.ndim == 1


VIEWS = {
    "flat": View(flat.flat, lambda rule: rule.ndim == 2),
    "split": View(line.split, _is_line),
    "scroll": View(line.scroll, _is_line),
    "cycle-down": View(line.cycle_down, _is_line),
    "wire": View(line.wire, _is_line),
    "graph": View(line.graph, _is_line),
    "point": View(line.point, _is_line, line.POINT),
}
"""The first that suits a rule is its default."""


def draw(world: World, look: Settings, size: Size) -> Picture:
    return VIEWS[look["view"]].draw(world, look, size)
