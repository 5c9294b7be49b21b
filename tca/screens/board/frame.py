"""Frames: the encoded pictures that the simulation threads hand to the interface. `painting` makes them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rich.console import Console
from rich.text import Text
from textual.strip import Strip

from tca.experiment.pane import Pane
from tca.render.labels import LabelLine
from tca.render.picture import Past
from tca.render.viewport import Viewport
from tca.render.views.edit_view import EditView
from tca.screens.internals import PixelStrip
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.terminal.encoder import Encoder


class FrameRequest(NamedTuple):
    """Everything that a frame depends on, apart from the cells."""

    pane: Pane
    box: Region
    """The characters of the screen that the frame fills."""
    encoder: Encoder
    covered: tuple[Region, ...] = ()
    """The characters of the screen that an image must leave alone, such as those of a notification."""
    cursor: tuple[int, int] | EditView | None = None
    """A place to mark with cross-hairs, in half blocks (columns, and half rows), or what the editor of cells shows."""
    clock_seconds: float = 0
    """The time, for a camera that spins. It is 0 for any other, so that the requests for a still picture are equal."""
    may_use_dots: bool = False
    """True if a pattern that is too large for half blocks is to be shown in braille."""


@dataclass(eq=False)
class Frame:
    """One picture of one pane, ready to send, with what the rest of the lab needs to know of the world just then.

    Only the simulation threads may touch a running world, so the status bar and the dialogs read its latest frame.
    """

    request: FrameRequest
    encoder: Encoder
    """The encoder that was used. It is not the one requested if the pane is in braille or imitates an old monitor."""
    generation: int
    viewport: Viewport
    """The viewport, which says where the cells are in the picture."""
    codes: Array
    """The picture's pixels, as the encoder's codes for their colours."""
    changes: list[str]
    """The text that turns the previous frame into this one, in parts that each begin with a move of the cursor."""
    rule_title: str
    """The title of the rule, for the status bar."""
    facts: list[str]
    """Short facts for the status bar, such as the generation and the population."""
    is_behind: bool
    """True if the world is still being made again from its history."""
    past: Past
    """What the next picture carries on from this one: the range of its colours, and its afterglow."""
    has_died: bool
    labels: list[LabelLine]
    """The text that is written over the picture, such as the labels of a census."""
    state_at_cursor: int | None
    """The state of the cell under the cursor, while the editor of cells is open."""

    @property
    def span(self) -> tuple[float, float] | None:
        """The lowest and highest values that the palette covers, if those were measured."""
        meter = self.past.meter
        return meter.span if meter.below + meter.above else None

    @cached_property
    def strips(self) -> list[Strip]:
        """The rows of the whole frame, for when Textual repaints the tile."""
        encoder = self.encoder
        columns = self.request.box.width
        strips: list[Strip] = []
        for y, row_text in enumerate(encoder.rows(self.codes)):
            row_codes = encoder.area(self.codes, Region.box(0, y, columns, 1))
            strips.append(PixelStrip(row_codes, encoder, row_text))
        # A PixelStrip is encoded again whenever it is cut, which would lose a label. So these rows are ordinary text.
        for y, row_text in encoder.lettered_rows(self.codes, self.labels).items():
            strips[y] = Strip(Text.from_ansi(row_text).render(Console()), columns)
        return strips

    def cell_at(self, x: int, y: int) -> tuple[int, int]:
        """Return the place in the world of the cell that is under a half block of the picture."""
        return self.viewport.cell_at(*self.encoder.pixel_at(x, y))

    @cached_property
    def light(self) -> Array:
        """The two measures of light by which `FlashGuard` detects flashing, with the shape (2, rows, columns)."""
        pixels_across, pixels_down = self.encoder.pixels_per_character
        columns, rows = self.request.box.size
        light_of_pixels = self.encoder.light(self.codes).reshape(2, rows, pixels_down, columns, pixels_across)
        return np.asarray(light_of_pixels.mean(axis=(2, 4)))
