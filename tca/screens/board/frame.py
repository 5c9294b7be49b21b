"""Frames: what the simulation threads hand to the interface."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from textual.strip import Strip

from tca.experiment.pane import Pane
from tca.experiment.simulation import Simulation
from tca.render.camera import Camera
from tca.render.facts import facts_of, figure
from tca.render.picture import Past, Picture
from tca.render.style import Style
from tca.render.viewport import Viewport, viewport
from tca.render.views import draw
from tca.render.views.editing import EditView, editing
from tca.screens.internals import PixelStrip
from tca.sim.arrays import Array
from tca.sim.discrete.pattern import is_endless
from tca.sim.names import counted
from tca.sim.protocols import Discrete
from tca.sim.world import Size
from tca.terminal.depth import quantise
from tca.terminal.encoder import Encoder


class FrameRequest(NamedTuple):
    """Everything but the cells that a frame depends on."""

    pane: Pane
    size: Size
    encoder: Encoder
    cursor: tuple[int, int] | EditView | None = None
    """A pixel to mark, or all that the editor of cells shows."""
    clock: float = 0
    """Seconds, for a camera that spins."""


@dataclass(eq=False)
class Frame:
    request: FrameRequest
    generation: int
    port: Viewport
    codes: Array
    changes: list[str]
    """For each row, what turns the frame before into this one."""
    facts: list[str]
    """For the status bar."""
    is_behind: bool
    """Whether the world is still being made again from its history."""
    past: Past

    @cached_property
    def strips(self) -> list[Strip]:
        """The whole frame, for when Textual repaints."""
        encoder = self.request.encoder
        columns, rows = self.request.size.width // encoder.cell.width, encoder.rows(self.codes)
        return [PixelStrip(encoder.area(self.codes, 0, y, columns, 1), encoder, row) for y, row in enumerate(rows)]


def _mark_cursor(codes: Array, cursor: tuple[int, int], request: FrameRequest, port: Viewport) -> None:
    """Cross-hairs that leave the cell itself in sight, in whatever stands out from the pixels under them."""
    side = port.cell.width
    x, y = (
        min(at, length - 1) // side * side + (side - 1) // 2 for at, length in zip(cursor, request.size, strict=True)
    )
    dark, bright = quantise(Picture(np.array([[0, 0xFFFFFF]], np.uint32), 0), request.encoder.depth)[0]
    for reach in (side // 2 + 2, side // 2 + 3, side // 2 + 4):
        for at in ((y, x - reach), (y, x + reach), (y - reach, x), (y + reach, x)):
            if 0 <= at[0] < len(codes) and 0 <= at[1] < codes.shape[1]:
                codes[at] = dark if reach == side // 2 + 4 else bright


def paint(request: FrameRequest, last: Frame | None, past: Past | None, simulation: Simulation) -> Frame:
    """`last` is the frame that the terminal has, and `past` is from the last frame of the same world."""
    world = simulation.world
    if last and (last.request, last.generation, last.is_behind) == (request, world.generation, simulation.is_behind):
        return last
    encoder, camera = request.encoder, Camera.of(replace(world.recipe, look=request.pane.look))
    cursor = request.cursor
    if isinstance(cursor, EditView) and isinstance(world, Discrete):
        style = Style.of(replace(world.recipe, look=request.pane.look))
        picture, port = editing(world, style, cursor, request.size), cursor.port(request.size)
    else:
        picture = draw(world, request.size, request.pane.look, past, request.clock)
        port = viewport(world, camera, request.size)
    codes = encoder.codes(picture)
    if cursor and not isinstance(cursor, EditView):
        _mark_cursor(codes, cursor, request, port)
    is_alike = last and (last.request.size, last.request.encoder.depth) == (request.size, encoder.depth)
    shown = last.codes if last and is_alike else None
    facts = facts_of(world, with_size=False)
    if is_endless(world) and port.is_shrunk:
        facts.append(f"1:{figure(int(port.across)) if port.across >= 10 else f'{float(port.across):.2g}'}")
    if simulation.is_behind:
        facts.append(f"replaying to {figure(simulation.history.generation)}")
    elif ahead := simulation.history.events_ahead:
        facts.append(f"{counted(ahead, 'edit')} ahead")
    changes = encoder.rows(codes, shown)
    return Frame(request, world.generation, port, codes, changes, facts, simulation.is_behind, picture.past)
