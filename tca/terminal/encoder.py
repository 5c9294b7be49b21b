"""What turns a picture into text for a terminal."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

import numpy as np

from tca.render.labels import Words
from tca.render.picture import Picture
from tca.render.viewport import Medium
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.sim.world import Size
from tca.terminal.depth import Depth
from tca.terminal.flash import measures

NEVER_SHOWN = -1


@dataclass(frozen=True)
class Encoder(ABC):
    depth: Depth
    """Of the terminal's text."""
    name: ClassVar[str]
    erase: ClassVar[str] = ""
    """Removes whatever it has drawn that text would not cover."""
    scrolls_at_bottom: ClassVar[bool] = False
    """Whether drawing on the screen's last row would scroll the screen."""

    @property
    @abstractmethod
    def cell(self) -> Size:
        """The pixels in one character."""

    @property
    def medium(self) -> Medium:
        """A character is twice as tall as it is wide."""
        return Medium(aspect=Fraction(2 * self.cell.width, self.cell.height))

    @property
    def line_width(self) -> int:
        """The pixels across the thinnest line that is easy to see."""
        return 1

    def pixels(self, columns: int, rows: int) -> Size:
        return Size(columns * self.cell.width, rows * self.cell.height)

    def pixel_at(self, x: int, y: int) -> tuple[int, int]:
        """The one in the middle of a half block."""
        return x * self.cell.width + self.cell.width // 2, (2 * y + 1) * self.cell.height // 4

    def cells(self, columns: int, rows: int) -> Size:
        """How large a world is worth showing in so many characters."""
        return self.pixels(columns, rows)

    def area(self, codes: Array, box: Region) -> Array:
        """The pixels of some characters, without copying. They are the last two axes of `codes`."""
        left, top = self.pixels(box.x, box.y)
        right, bottom = self.pixels(box.x + box.width, box.y + box.height)
        return codes[..., max(0, top) : max(0, bottom), max(0, left) : max(0, right)]

    @abstractmethod
    def codes(self, picture: Picture) -> Array:
        """For each pixel, the colour that the terminal will show: see `quantise`."""

    def light(self, codes: Array) -> Array:
        """For the flash guard."""
        return measures(codes, self.depth)

    @abstractmethod
    def rows(self, codes: Array, shown: Array | None = None, compiled: bool = True) -> list[str]:
        """One string for each row of characters. Each leaves the colours reset.

        Characters that are the same in `shown` are skipped over. For a single frame, `compiled=False` is
        quicker than loading numba.
        """

    def update(
        self, codes: Array, shown: Array | None, at: tuple[int, ...], covered: Sequence[Region] = ()
    ) -> list[str]:
        """What turns `shown` into `codes`, at a column and row of the screen, in parts that may be sent one by one.

        The `covered` characters of the screen are left alone.
        """
        if covered:
            shown = np.full_like(codes, NEVER_SHOWN) if shown is None else shown.copy()
            for box in (each.moved((-at[0], -at[1])) for each in covered):
                self.area(shown, box)[:] = self.area(codes, box)
        return [moved_to(at[0], at[1] + down) + text for down, text in enumerate(self.rows(codes, shown)) if text]

    def lettered_rows(self, codes: Array, words: Sequence[Words]) -> dict[int, str]:
        """By their numbers, the rows that have words over them."""

        def between(row: int, start: int, end: int) -> str:
            area = self.area(codes, Region.box(start, row, end - start, 1))
            return self.rows(np.ascontiguousarray(area), compiled=False)[0] if end > start else ""

        rows = dict[int, str]()
        ends = dict[int, int]()
        for each in sorted(words):
            rows[each.row] = rows.get(each.row, "") + between(each.row, ends.get(each.row, 0), each.column)
            rows[each.row] += self.lettering(each.text)
            ends[each.row] = each.column + each.width
        return {row: text + between(row, ends[row], codes.shape[-1] // self.cell.width) for row, text in rows.items()}

    def lettering(self, text: str) -> str:
        colours = "38;5;222;48;5;233" if self.depth >= Depth.INDEXED else "1"
        return f"\x1b[{colours}m{text}\x1b[0m"

    def printed(self, codes: Array, is_moving: bool = False) -> str:
        """Draws from the cursor, which ends in the picture's last row. A moving picture replaces the one before."""
        return "\n".join(self.rows(codes, compiled=is_moving))

    @property
    @abstractmethod
    def cheaper(self) -> Sequence["Encoder"]:
        """Encoders that need fewer and fewer bytes, for a slow link."""

    def can_update(self, other: "Encoder") -> bool:
        """Whether the codes that `other` has shown mean the same to this."""
        return (self.name, self.depth, self.cell) == (other.name, other.depth, other.cell)


def moved_to(column: int, row: int) -> str:
    return f"\x1b[{row + 1};{column + 1}H"
