"""The base class of the encoders, which turn a picture into text for a terminal.

Encoding has two stages. `Encoder.codes` turns the pixels into *codes*, which stand for the colours that the terminal
will really show. The other methods turn codes into text. A caller keeps the codes that it last sent, as `shown`, so
that only the characters that differ need be sent again.

A character's foreground colour is called its *ink*, and its background colour its *paper*.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import ClassVar

import numpy as np

from tca.render.labels import LabelLine
from tca.render.picture import Picture
from tca.render.viewport import Medium
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.sim.world import Size
from tca.terminal.depth import Depth
from tca.terminal.flash import luminance_and_redness

NEVER_SHOWN = -1
"""A code that no pixel has, so that a character that is marked with it is always sent."""
AMBER_ON_NEAR_BLACK = "\x1b[38;5;222;48;5;233m"
BOLD = "\x1b[1m"
RESET_COLOURS = "\x1b[0m"


@dataclass(frozen=True)
class Encoder(ABC):
    """One way of showing pixels on a terminal. It alone knows how many pixels a character holds, and their shape."""

    depth: Depth
    """The colours that the terminal's text can have."""
    name: ClassVar[str]
    """The kind of encoder, in the words that the user sees."""
    erase: ClassVar[str] = ""
    """The text that removes whatever this has drawn that printing over it would not cover."""
    scrolls_at_bottom: ClassVar[bool] = False
    """Whether drawing on the screen's last row would scroll the screen."""

    @property
    @abstractmethod
    def pixels_per_character(self) -> Size:
        """The pixels across and down one character."""

    @property
    def medium(self) -> Medium:
        """The shape of the pixels, for views to draw by. A character is taken to be twice as tall as it is wide."""
        return Medium(aspect=Fraction(2 * self.pixels_per_character.width, self.pixels_per_character.height))

    @property
    def line_width(self) -> int:
        """The pixels across the thinnest line that is easy to see."""
        return 1

    def pixels(self, columns: int, rows: int) -> Size:
        """Return the size in pixels of so many characters."""
        return Size(columns * self.pixels_per_character.width, rows * self.pixels_per_character.height)

    def pixel_at(self, x: int, y: int) -> tuple[int, int]:
        """Return the pixel in the middle of a half block, which is given by its column and by its half row."""
        return x * self.pixels_per_character.width + self.pixels_per_character.width // 2, (
            2 * y + 1
        ) * self.pixels_per_character.height // 4

    def largest_world(self, columns: int, rows: int) -> Size:
        """Return the size of the largest world that is worth showing in so many characters."""
        return self.pixels(columns, rows)

    def area(self, codes: Array, box: Region) -> Array:
        """Return a view of the pixels in a box of characters. The pixels are the last two axes of `codes`."""
        left, top = self.pixels(box.x, box.y)
        right, bottom = self.pixels(box.x + box.width, box.y + box.height)
        return codes[..., max(0, top) : max(0, bottom), max(0, left) : max(0, right)]

    @abstractmethod
    def codes(self, picture: Picture) -> Array:
        """Return a code for each pixel, which stands for the colour that the terminal will show: see `quantise`."""

    def light(self, codes: Array) -> Array:
        """Return the luminance and the redness of each pixel, for the flash guard."""
        return luminance_and_redness(codes, self.depth)

    @abstractmethod
    def rows(self, codes: Array, shown: Array | None = None, compiled: bool = True) -> list[str]:
        """Return one string for each row of characters. Each leaves the colours reset.

        Characters that are the same in `shown` are skipped over. For a single frame, `compiled=False` is
        quicker than loading numba.
        """

    def update(
        self, codes: Array, shown: Array | None, at: tuple[int, ...], covered: Sequence[Region] = ()
    ) -> list[str]:
        """Return the text that turns `shown` into `codes` on the screen, in parts that may be sent one by one.

        `at` is the column and row of the picture's corner. The `covered` characters of the screen are left alone.
        """
        left, top = at
        if covered:
            # Characters are left alone by pretending that they already show the new picture.
            shown = np.full_like(codes, NEVER_SHOWN) if shown is None else shown.copy()
            for box_on_screen in covered:
                box = box_on_screen.moved((-left, -top))
                self.area(shown, box)[:] = self.area(codes, box)
        return [cursor_to(left, top + row) + text for row, text in enumerate(self.rows(codes, shown)) if text]

    def lettered_rows(self, codes: Array, words: Sequence[LabelLine]) -> dict[int, str]:
        """Return the whole text of each row that has words written over it, by the row's number."""

        def picture_between(row: int, start: int, end: int) -> str:
            if end <= start:
                return ""
            area = self.area(codes, Region.box(start, row, end - start, 1))
            return self.rows(np.ascontiguousarray(area), compiled=False)[0]

        columns = codes.shape[-1] // self.pixels_per_character.width
        rows = {}
        in_reading_order = sorted(words, key=lambda label: (label.row, label))
        for row, labels in groupby(in_reading_order, key=lambda label: label.row):
            text = ""
            column = 0
            for label in labels:
                text += picture_between(row, column, label.column) + self.lettering(label.text)
                column = label.column + label.width
            rows[row] = text + picture_between(row, column, columns)
        return rows

    def lettering(self, text: str) -> str:
        """Colour some text so that it stands out over a picture."""
        style = AMBER_ON_NEAR_BLACK if self.depth >= Depth.INDEXED else BOLD
        return f"{style}{text}{RESET_COLOURS}"

    def printed(self, codes: Array, is_moving: bool = False) -> str:
        """Return the text that draws a picture from the cursor, and leaves the cursor in the picture's last row.

        A moving picture replaces the one before.
        """
        return "\n".join(self.rows(codes, compiled=is_moving))

    @property
    @abstractmethod
    def cheaper(self) -> Sequence["Encoder"]:
        """The encoders to fall back on for a slow link, each of which needs fewer bytes than the one before."""

    def can_update(self, other: "Encoder") -> bool:
        """Say whether the codes that another encoder has shown mean the same to this one."""
        return (self.name, self.depth, self.pixels_per_character) == (
            other.name,
            other.depth,
            other.pixels_per_character,
        )


def cursor_to(column: int, row: int) -> str:
    """Return the text that moves the cursor to a column and row of the screen, counted from 0."""
    return f"\x1b[{row + 1};{column + 1}H"
