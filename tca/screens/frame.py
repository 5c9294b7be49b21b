"""Frames: what the simulation threads hand to the interface."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from textual.strip import Strip

from tca.experiment.pane import Pane
from tca.experiment.simulation import Simulation
from tca.render.depth import quantise
from tca.render.facts import facts_of, figure
from tca.render.halfblocks import encode
from tca.render.look import look_of
from tca.render.pacing import Quality
from tca.render.picture import Picture
from tca.render.viewport import Viewport, viewport
from tca.render.views import draw
from tca.screens.internals import PixelStrip
from tca.sim.arrays import Array
from tca.sim.world import Size


class Order(NamedTuple):
    """Everything but the cells that a frame depends on."""

    pane: Pane
    size: Size
    quality: Quality
    cursor: tuple[int, int] | None = None
    clock: float = 0
    """Seconds, for a camera that spins."""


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
    is_behind: bool
    """Whether the world is still being made again from its history."""

    @cached_property
    def strips(self) -> list[Strip]:
        """The whole frame, for when Textual repaints."""
        depth = self.order.quality.depth
        return [
            PixelStrip(self.codes[2 * y : 2 * y + 2], depth, row) for y, row in enumerate(encode(self.codes, depth))
        ]


def _mark_cursor(codes: Array, order: Order, port: Viewport) -> None:
    """Cross-hairs that leave the cell itself in sight, in whatever stands out from the pixels under them."""
    assert order.cursor
    side = port.scale.denominator if port.scale.numerator == 1 else 1
    x, y = (
        min(at, length - 1) // side * side + (side - 1) // 2
        for at, length in zip(order.cursor, order.size, strict=True)
    )
    dark, bright = quantise(Picture(np.array([[0, 0xFFFFFF]], np.uint32), 0), order.quality.depth)[0]
    for reach in (side // 2 + 2, side // 2 + 3, side // 2 + 4):
        for at in ((y, x - reach), (y, x + reach), (y - reach, x), (y + reach, x)):
            if 0 <= at[0] < len(codes) and 0 <= at[1] < codes.shape[1]:
                codes[at] = dark if reach == side // 2 + 4 else bright


def paint(order: Order, last: Frame | None, simulation: Simulation) -> Frame:
    world = simulation.world
    if last and (last.order, last.generation, last.is_behind) == (order, world.generation, simulation.is_behind):
        return last
    look, depth = look_of(replace(world.recipe, look=order.pane.look)) | {"clock": order.clock}, order.quality.depth
    picture, port = draw(world, look, order.size), viewport(world, look, order.size)
    codes = order.quality.codes(picture)
    if order.cursor:
        _mark_cursor(codes, order, port)
    shown = last.codes if last and (last.order.size, last.order.quality.depth) == (order.size, depth) else None
    facts = facts_of(world, with_size=False)
    if world.is_endless and port.scale > 1:
        facts.append(f"1:{figure(int(port.scale))}")
    if simulation.is_behind:
        facts.append(f"replaying to {figure(simulation.history.generation)}")
    elif ahead := simulation.history.events_ahead:
        facts.append(f"{ahead:,} edit{'s' if ahead > 1 else ''} ahead")
    return Frame(order, world.generation, port, codes, encode(codes, depth, shown), facts, simulation.is_behind)
