"""What the encoders of real images share. They draw rectangles of characters, each as one whole image.

Each image has a *number*. In kitty's protocol it replaces the last image with that number; sixel has no use for it.
"""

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
from tca.terminal.encoder import Encoder, cursor_to
from tca.terminal.encoders.halfblocks import HalfBlocks
from tca.terminal.flash import luminance_and_redness

PIXELS_PER_CELL = 2
"""`largest_world` gives each cell at least this many pixels across, since smaller cells cannot be made out."""
MIN_CELLS_ACROSS_CHARACTER = 3
"""`largest_world` puts at least this many cells across a character, however coarse the image is."""
MIN_PIXELS_TO_COARSEN = 4
"""An image with fewer pixels across a character has no coarser version to fall back on."""
UNLIMITED_CHARACTERS = Size(10_000, 10_000)
MAX_SCREEN_COLUMNS = 4096
"""More columns than any screen has, so that each character of it can be given its own number."""
NO_NUMBER = 0
"""The number of an image that replaces no other, and that no other will replace."""
MOVING_IMAGE_NUMBER = 1
"""The number of each frame of an animation that is printed at the cursor."""

SAVE_CURSOR = "\x1b7"
RESTORE_CURSOR = "\x1b8"
BASIC_BLACK_PAPER = "\x1b[40m"
INDEXED_BLACK_PAPER = "\x1b[48;5;16m"


@dataclass(frozen=True)
class ImageEncoder(Encoder):
    """An encoder that sends real images, by one of the protocols for that. Its codes are plain 0xRRGGBB.

    `Encoder` says what each of the methods without a docstring is for.
    """

    character_size: Size
    """The size of a character, in the screen's own pixels."""
    pixels_across: int
    """The number of a picture's pixels across one character. Each is stretched over some of the screen's."""
    is_piped: bool = field(default=False, kw_only=True)
    """Whether the output goes to a program, such as a file manager, that places the image itself."""
    max_bytes: float = field(default=math.inf, kw_only=True)
    """The greatest length of one image. A longer one is sent in parts."""

    @property
    def pixels_per_character(self) -> Size:
        pixels_down = round(self.character_size.height * self.pixels_across / self.character_size.width)
        return Size(self.pixels_across, max(1, pixels_down))

    @property
    def medium(self) -> Medium:
        return IMAGE

    @property
    def line_width(self) -> int:
        return math.ceil(self.pixels_across / 2)

    def largest_world(self, columns: int, rows: int) -> Size:
        cells_across = max(MIN_CELLS_ACROSS_CHARACTER, self.pixels_across / PIXELS_PER_CELL)
        return Size(
            round(columns * cells_across),
            round(rows * cells_across * self.pixels_per_character.height / self.pixels_per_character.width),
        )

    def codes(self, picture: Picture) -> Array:
        return picture.pixels.astype(np.int32)

    def light(self, codes: Array) -> Array:
        return luminance_and_redness(codes, Depth.TRUE)

    def _characters_in(self, codes: Array) -> Size:
        """Return the columns and rows that some pixels cover."""
        height, width = codes.shape
        return Size(width // self.pixels_per_character.width, height // self.pixels_per_character.height)

    def rows(self, codes: Array, shown: Array | None = None, compiled: bool = True) -> list[str]:
        """Return the rows of blank characters that lie under the image."""
        if self.depth >= Depth.INDEXED:
            black = INDEXED_BLACK_PAPER
        elif self.depth > Depth.MONO:
            black = BASIC_BLACK_PAPER
        else:
            black = ""
        columns, rows = self._characters_in(codes)
        return [f"{black}{' ' * columns}\x1b[m"] * rows

    @property
    def _max_characters(self) -> Size:
        """The most columns and rows that one image may cover."""
        return UNLIMITED_CHARACTERS

    @abstractmethod
    def _encode_image(self, codes: Array, number: int) -> str:
        """Return the text that draws one image from the cursor, replacing the last that had the same number."""

    def _boxes(self, codes: Array, covered: Sequence[Region]) -> Iterator[Region]:
        """Cut the part of a picture that is not covered into boxes of characters, each small enough for one image."""
        max_columns, max_rows = self._max_characters
        whole = Region.box(0, 0, *self._characters_in(codes))
        for box in uncovered(whole, covered):
            for y in range(box.y, box.y + box.height, max_rows):
                for x in range(box.x, box.x + box.width, max_columns):
                    yield Region.box(x, y, max_columns, max_rows) & box

    def _encode_box(
        self, codes: Array, box: Region, number_of: Callable[[Region], int]
    ) -> Iterator[tuple[Region, str]]:
        """Yield a box with its image, or if that would be too long, the boxes and images of its halves."""
        image = self._encode_image(self.area(codes, box), number_of(box))
        if len(image) <= self.max_bytes or box.height == 1:
            yield box, image
            return
        upper_rows = box.height // 2
        upper = Region.box(box.x, box.y, box.width, upper_rows)
        lower = Region.box(box.x, box.y + upper_rows, box.width, box.height - upper_rows)
        yield from self._encode_box(codes, upper, number_of)
        yield from self._encode_box(codes, lower, number_of)

    def update(
        self, codes: Array, shown: Array | None, at: tuple[int, ...], covered: Sequence[Region] = ()
    ) -> list[str]:
        left, top = at

        def number_by_place(box: Region) -> int:
            return 1 + MAX_SCREEN_COLUMNS * (top + box.y) + left + box.x

        parts = []
        for box in self._boxes(codes, [box_on_screen.moved((-left, -top)) for box_on_screen in covered]):
            if shown is not None and np.array_equal(self.area(codes, box), self.area(shown, box)):
                continue
            for part, image in self._encode_box(codes, box, number_by_place):
                parts.append(cursor_to(left + part.x, top + part.y) + image)
        return parts

    def printed(self, codes: Array, is_moving: bool = False) -> str:
        if self.is_piped:
            return self._encode_image(codes, NO_NUMBER)
        number = MOVING_IMAGE_NUMBER if is_moving else NO_NUMBER
        rows = self._characters_in(codes).height
        # Terminals differ on where an image leaves the cursor. So room is made first, and the cursor is put back.
        cursor_up = f"\x1b[{rows}A"
        text = "\n" * rows + cursor_up + SAVE_CURSOR
        for box in self._boxes(codes, covered=()):
            for part, image in self._encode_box(codes, box, lambda _: number):
                text += _cursor_movement(right=part.x, down=part.y) + image + RESTORE_CURSOR
        return text + _cursor_movement(right=0, down=rows - 1)

    @cached_property
    def cheaper(self) -> list[Encoder]:
        half_blocks = HalfBlocks(self.depth)
        encoders: list[Encoder] = [half_blocks, *half_blocks.cheaper]
        if self.pixels_across >= MIN_PIXELS_TO_COARSEN:
            encoders.insert(0, replace(self, pixels_across=math.ceil(self.pixels_across / 2)))
        return encoders


def _cursor_movement(right: int, down: int) -> str:
    # A movement by 0 must be left out, since terminals take it as 1.
    downward = f"\x1b[{down}B" if down else ""
    rightward = f"\x1b[{right}C" if right else ""
    return downward + rightward


def uncovered(box: Region, covered: Sequence[Region]) -> list[Region]:
    """Return rectangles that make up all of a box that lies outside some others."""
    if not box.volume:
        return []
    if not covered:
        return [box]
    first_cover, *other_covers = covered
    hole = first_cover & box
    if not hole.volume:
        return uncovered(box, other_covers)
    hole_right = hole.x + hole.width
    hole_bottom = hole.y + hole.height
    above = Region.box(box.x, box.y, box.width, hole.y - box.y)
    to_left = Region.box(box.x, hole.y, hole.x - box.x, hole.height)
    to_right = Region.box(hole_right, hole.y, box.x + box.width - hole_right, hole.height)
    below = Region.box(box.x, hole_bottom, box.width, box.y + box.height - hole_bottom)
    return [part for side in (above, to_left, to_right, below) for part in uncovered(side, other_covers)]
