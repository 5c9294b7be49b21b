"""Frames: what the simulation threads hand to the interface."""

from typing import NamedTuple

from textual.strip import Strip

from tca.render.depth import Depth, quantise
from tca.render.halfblocks import encode
from tca.render.look import look_of
from tca.render.viewport import Viewport, viewport
from tca.render.views import draw
from tca.screens.internals import PixelStrip
from tca.sim.pane import Pane
from tca.sim.world import Size, World


class Order(NamedTuple):
    """Everything but the cells that a frame depends on."""

    pane: Pane
    size: Size
    depth: Depth


class Frame(NamedTuple):
    order: Order
    generation: int
    port: Viewport
    strips: list[Strip]
    facts: list[str]
    """For the status bar."""


def paint(order: Order, last: Frame | None, world: World) -> Frame:
    if last and last.order == order and last.generation == world.generation:
        return last
    look = look_of(order.pane.recipe)
    codes = quantise(draw(world, look, order.size), order.depth)
    rows = encode(codes, order.depth)
    strips: list[Strip] = [PixelStrip(codes[2 * y : 2 * y + 2], order.depth, row) for y, row in enumerate(rows)]
    return Frame(order, world.generation, viewport(world, look, order.size), strips, [f"step {world.generation:,}"])
