"""What the encoders of real images share. They draw rectangles of characters, each as one whole image."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from tca.render.picture import Picture
from tca.render.viewport import IMAGE, Medium
from tca.sim.arrays import Array
from tca.sim.geometry.region import Region
from tca.sim.world import Size
from tca.terminal.depth import Depth
from tca.terminal.encoder import Encoder, moved_to
from tca.terminal.encoders.halfblocks import HalfBlocks
from tca.terminal.flash import measures


@dataclass(frozen=True)
class Images(Encoder):
    character: Size
    """In pixels of the screen."""
    fineness: int
    """The pixels of a picture across one character. Each is stretched over some of the screen's."""
    is_piped: bool = field(default=False, kw_only=True)
    """Whether it goes to a program, such as a file manager, that places the image itself."""
    most_bytes: float = field(default=math.inf, kw_only=True)
    """In one image."""

    @property
    def cell(self) -> Size:
        return Size(self.fineness, max(1, round(self.character.height * self.fineness / self.character.width)))

    @property
    def medium(self) -> Medium:
        return IMAGE

    @property
    def line_width(self) -> int:
        return math.ceil(self.fineness / 2)

    def cells(self, columns: int, rows: int) -> Size:
        """A cell for every two pixels, and at least three across a character."""
        across = max(3, self.fineness / 2)
        return Size(round(columns * across), round(rows * across * self.cell.height / self.cell.width))

    def codes(self, picture: Picture) -> Array:
        return picture.pixels.astype(np.int32)

    def light(self, codes: Array) -> Array:
        return measures(codes, Depth.TRUE)

    def rows(self, codes: Array, shown: Array | None = None, compiled: bool = True) -> list[str]:
        """The blank characters that lie under the image."""
        black = "" if self.depth == Depth.MONO else "\x1b[40m" if self.depth < Depth.INDEXED else "\x1b[48;5;16m"
        return [f"{black}{' ' * (codes.shape[1] // self.cell.width)}\x1b[m"] * (len(codes) // self.cell.height)

    @property
    def _largest(self) -> Size:
        """The columns and rows that one image may cover."""
        return Size(10_000, 10_000)

    @abstractmethod
    def _image(self, codes: Array, number: int) -> str:
        """Draws from the cursor. It replaces the last image that had the same `number`, unless that is 0."""

    def _parts(self, codes: Array, covered: Sequence[Region]) -> Iterator[Region]:
        columns, rows = self._largest
        whole = Region.box(0, 0, codes.shape[1] // self.cell.width, len(codes) // self.cell.height)
        for box in uncovered(whole, covered):
            for y in range(box.y, box.y + box.height, rows):
                for x in range(box.x, box.x + box.width, columns):
                    yield Region.box(x, y, columns, rows) & box

    def _images(self, codes: Array, box: Region, number: Callable[[Region], int]) -> Iterator[tuple[Region, str]]:
        """One, or several if it would be too long."""
        image = self._image(self.area(codes, box), number(box))
        if len(image) <= self.most_bytes or box.height == 1:
            yield box, image
        else:
            half = box.height // 2
            yield from self._images(codes, Region(box.origin, (box.width, half)), number)
            yield from self._images(codes, Region.box(box.x, box.y + half, box.width, box.height - half), number)

    def update(
        self, codes: Array, shown: Array | None, at: tuple[int, ...], covered: Sequence[Region] = ()
    ) -> list[str]:
        def number(box: Region) -> int:
            column, row = at[0] + box.x, at[1] + box.y
            return 1 + 4096 * row + column

        boxes = self._parts(codes, [box.moved((-at[0], -at[1])) for box in covered])
        changed = (b for b in boxes if shown is None or not np.array_equal(self.area(codes, b), self.area(shown, b)))
        images = (each for box in changed for each in self._images(codes, box, number))
        return [moved_to(at[0] + box.x, at[1] + box.y) + image for box, image in images]

    def printed(self, codes: Array, is_moving: bool = False) -> str:
        """Terminals differ on where an image leaves the cursor. So room is made first, and the cursor is put back."""
        if self.is_piped:
            return self._image(codes, 0)
        rows = len(codes) // self.cell.height
        text = "\n" * rows + f"\x1b[{rows}A\x1b7"
        for part in self._parts(codes, ()):
            for box, image in self._images(codes, part, lambda box: int(is_moving)):
                text += _moved_by(box.x, box.y) + image + "\x1b8"
        return text + _moved_by(0, rows - 1)

    @cached_property
    def cheaper(self) -> list[Encoder]:
        coarser = [replace(self, fineness=math.ceil(self.fineness / 2))] if self.fineness > 3 else []
        return [*coarser, HalfBlocks(self.depth), *HalfBlocks(self.depth).cheaper]


def _moved_by(right: int, down: int) -> str:
    return (f"\x1b[{down}B" if down else "") + (f"\x1b[{right}C" if right else "")


def uncovered(box: Region, covered: Sequence[Region]) -> list[Region]:
    """Rectangles that make up the rest of `box`."""
    if not box.volume:
        return []
    if not covered:
        return [box]
    (x, y), (width, height) = box
    hole = covered[0] & box
    right, bottom = hole.x + hole.width, hole.y + hole.height
    around = [
        Region.box(x, y, width, hole.y - y),
        Region.box(x, hole.y, hole.x - x, hole.height),
        Region.box(right, hole.y, x + width - right, hole.height),
        Region.box(x, bottom, width, y + height - bottom),
    ]
    return [part for each in (around if hole.volume else [box]) for part in uncovered(each, covered[1:])]
