"""Frames: what the simulation threads hand to the interface."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from textual.strip import Strip

from tca.render.halfblocks import encode
from tca.render.look import look_of
from tca.render.pacing import Quality
from tca.render.viewport import Viewport, viewport
from tca.render.views import draw
from tca.screens.internals import PixelStrip
from tca.sim.arrays import Array
from tca.sim.pane import Pane
from tca.sim.world import Size, World


class Order(NamedTuple):
    """Everything but the cells that a frame depends on."""

    pane: Pane
    size: Size
    quality: Quality


@dataclass(eq=False)
class Frame:
    order: Order
    generation: int
    port: Viewport
    codes: Array
    changes: list[str]
    """For each row, what turns the frame before into this one."""
    facts: list[str]
    """For the status bar."""

    @cached_property
    def strips(self) -> list[Strip]:
        """The whole frame, for when Textual repaints."""
        depth = self.order.quality.depth
        return [
            PixelStrip(self.codes[2 * y : 2 * y + 2], depth, row) for y, row in enumerate(encode(self.codes, depth))
        ]


def paint(order: Order, last: Frame | None, world: World) -> Frame:
    if last and last.order == order and last.generation == world.generation:
        return last
    look, depth = look_of(order.pane.recipe), order.quality.depth
    codes = order.quality.codes(draw(world, look, order.size))
    shown = last.codes if last and (last.order.size, last.order.quality.depth) == (order.size, depth) else None
    port = viewport(world, look, order.size)
    return Frame(order, world.generation, port, codes, encode(codes, depth, shown), [f"step {world.generation:,}"])
