"""Frames: what the simulation threads hand to the interface."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rich.console import Console
from rich.text import Text
from textual.strip import Strip

from tca.evolution.analysis import has_died
from tca.experiment.pane import Pane
from tca.experiment.simulation import Simulation
from tca.render.camera import Camera
from tca.render.facts import facts_of, figure, rule_title
from tca.render.labels import Words, words_for
from tca.render.picture import Past
from tca.render.style import Style
from tca.render.viewport import Viewport, viewport
from tca.render.views import draw
from tca.render.views.edit_view import EditView, editing, states_in
from tca.screens.internals import PixelStrip
from tca.sim.arrays import Array
from tca.sim.discrete.discrete_rule import state_title
from tca.sim.geometry.region import Region
from tca.sim.names import counted
from tca.sim.protocols import Discrete
from tca.sim.world import Size
from tca.terminal.display import dots_if_sharper, for_monitor
from tca.terminal.encoder import Encoder, moved_to


class FrameRequest(NamedTuple):
    """Everything but the cells that a frame depends on."""

    pane: Pane
    box: Region
    """The characters of the screen that it fills."""
    encoder: Encoder
    covered: tuple[Region, ...] = ()
    """The characters that an image must leave alone."""
    cursor: tuple[int, int] | EditView | None = None
    """A half block to mark, or all that the editor of cells shows."""
    clock: float = 0
    """Seconds, for a camera that spins."""
    may_use_dots: bool = False


@dataclass(eq=False)
class Frame:
    request: FrameRequest
    encoder: Encoder
    generation: int
    port: Viewport
    codes: Array
    changes: list[str]
    """What turns the frame before into this one, in parts that each begin with a move of the cursor."""
    rule_title: str
    facts: list[str]
    """These two are for the status bar."""
    is_behind: bool
    """Whether the world is still being made again from its history."""
    past: Past
    has_died: bool
    words: list[Words]
    state_at_cursor: int | None

    @property
    def span(self) -> tuple[float, float] | None:
        """The values that the palette covers, if those were measured."""
        return self.past.meter.span if self.past.meter.below + self.past.meter.above else None

    @cached_property
    def strips(self) -> list[Strip]:
        """The whole frame, for when Textual repaints."""
        encoder = self.encoder
        columns = self.request.box.width
        rows = enumerate(encoder.rows(self.codes))
        strips: list[Strip] = [
            PixelStrip(encoder.area(self.codes, Region.box(0, y, columns, 1)), encoder, row) for y, row in rows
        ]
        for y, row in encoder.lettered_rows(self.codes, self.words).items():
            strips[y] = Strip(Text.from_ansi(row).render(Console()), columns)
        return strips

    def cell_at(self, x: int, y: int) -> tuple[int, int]:
        """Under a half block."""
        return self.port.cell_at(*self.encoder.pixel_at(x, y))

    @cached_property
    def light(self) -> Array:
        """For the flash guard, with one value for each character."""
        across, down = self.encoder.cell
        columns, rows = self.request.box.size
        return np.asarray(self.encoder.light(self.codes).reshape(2, rows, down, columns, across).mean(axis=(2, 4)))


def _mark_cursor(pixels: Array, at: tuple[int, int], port: Viewport, width: int) -> None:
    """Cross-hairs with lines of this `width`. They leave the cell itself in sight, and have dark tips."""
    x, y = (
        min(place, length - 1) // side * side + (side - width) // 2
        for place, length, side in zip(at, port.size, port.cell, strict=True)
    )
    for step, colour in ((2, 0xFFFFFF), (3, 0xFFFFFF), (4, 0)):
        reach = port.cell.width // 2 + step * width
        for left, top in ((x - reach, y), (x + reach, y), (x, y - reach), (x, y + reach)):
            pixels[max(0, top) : max(0, top + width), max(0, left) : max(0, left + width)] = colour


def paint(request: FrameRequest, last: Frame | None, past: Past | None, simulation: Simulation) -> Frame:
    """`last` is the frame that the terminal has, and `past` is from the last frame of the same world."""
    world = simulation.world
    if last and (last.request, last.generation, last.is_behind) == (request, world.generation, simulation.is_behind):
        return last
    recipe = replace(world.recipe, look=request.pane.look)
    encoder = request.encoder
    cursor = request.cursor
    room = Size(*request.box.size)
    camera = Camera.of(recipe)
    encoder = dots_if_sharper(encoder, world, camera, room) if request.may_use_dots else encoder
    encoder = encoder if cursor else for_monitor(encoder, Style.of(recipe).monitor)
    size = encoder.pixels(*room)
    state = None
    if isinstance(cursor, EditView) and isinstance(world, Discrete):
        state = int(states_in(world, Region(cursor.cursor, (1, 1)))[0, 0])
        view = cursor.finer(encoder.cell.width)
        picture = editing(world, Style.of(recipe), view, size)
        port = view.port(size)
    else:
        picture = draw(world, size, request.pane.look, past, request.clock, encoder.medium)
        port = viewport(world, camera, size, encoder.medium)
    if cursor and not isinstance(cursor, EditView):
        _mark_cursor(picture.pixels, encoder.pixel_at(*cursor), port, encoder.line_width)
    words = words_for(world, port, encoder.cell) if cursor or camera.view == "flat" else []
    codes = encoder.codes(picture)
    shown = None
    if (
        last
        and encoder.can_update(last.encoder)
        and (last.request.box, last.request.covered) == (request.box, request.covered)
        and last.words == words
    ):
        shown = last.codes
    changes = _changes(request, encoder, codes, shown, words, last.words if last else [])
    at_cursor = [f"on {state_title(recipe.rule, state)}"] if state is not None and recipe.states > 2 else []
    status = rule_title(world), [*at_cursor, *_facts(simulation, port)]
    return Frame(
        request,
        encoder,
        world.generation,
        port,
        codes,
        changes,
        *status,
        simulation.is_behind,
        picture.past,
        has_died(world),
        words,
        state,
    )


def _changes(
    request: FrameRequest, encoder: Encoder, codes: Array, shown: Array | None, words: list[Words], old: list[Words]
) -> list[str]:
    """The picture goes round the words. Those that have gone are wiped first, since an image may not hide text."""
    origin = request.box.origin

    def put(each: Words, text: str) -> list[str]:
        box = each.box.moved(origin)
        return [] if any((box & other).volume for other in request.covered) else [moved_to(*box.origin) + text]

    picture = encoder.update(codes, shown, origin, (*request.covered, *(each.box.moved(origin) for each in words)))
    if shown is not None:
        return picture
    wipes = [part for each in old for part in put(each, " " * each.width)]
    return [*wipes, *picture, *(part for each in words for part in put(each, encoder.lettering(each.text)))]


def _facts(simulation: Simulation, port: Viewport) -> list[str]:
    facts = facts_of(simulation.world, with_size=False)
    if simulation.world.is_endless and port.is_shrunk:
        facts.append(f"1:{figure(int(port.across))}" if port.across >= 10 else f"1:{float(port.across):.2g}")
    if simulation.is_behind:
        facts.append(f"replaying to {figure(simulation.history.generation)}")
    elif ahead := simulation.history.events_ahead:
        facts.append(f"{counted(ahead, 'edit')} ahead")
    return facts
