"""What turns a picture into text for a terminal."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from tca.render.picture import Picture
from tca.sim.arrays import Array
from tca.sim.world import Size
from tca.terminal.depth import Depth


@dataclass(frozen=True)
class Encoder(ABC):
    depth: Depth
    cell: ClassVar[Size]
    """The pixels in one character. A character is twice as tall as it is wide, so this gives their shape too."""

    def pixels(self, columns: int, rows: int) -> Size:
        return Size(columns * self.cell.width, rows * self.cell.height)

    def area(self, codes: Array, column: int, row: int, columns: int, rows: int) -> Array:
        """The pixels of some characters, without copying. They are the last two axes of `codes`."""
        (left, top), (right, bottom) = self.pixels(column, row), self.pixels(column + columns, row + rows)
        return codes[..., top:bottom, left:right]

    @abstractmethod
    def codes(self, picture: Picture) -> Array:
        """For each pixel, the colour that the terminal will show: see `quantise`."""

    @abstractmethod
    def rows(self, codes: Array, shown: Array | None = None, compiled: bool = True) -> list[str]:
        """One string for each row of characters. Each leaves the colours reset.

        Characters that are the same in `shown` are skipped over. For a single frame, `compiled=False` is
        quicker than loading numba.
        """

    @property
    @abstractmethod
    def cheaper(self) -> Sequence["Encoder"]:
        """Encoders with the same `cell` that need fewer and fewer bytes, for a slow link."""


def placed(rows: list[str], column: int, row: int) -> list[str]:
    """Those of `rows` that draw anything, each with a move to its place on the screen."""
    return [f"\x1b[{row + down + 1};{column + 1}H{text}" for down, text in enumerate(rows) if text]
