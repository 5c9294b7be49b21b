"""Sextants and braille: characters with six or eight pixels, but only two colours among them.

The pixels that the character itself draws are *inked*, and share its foreground colour. The others show its *paper*.
"""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from tca.render.colour import pack, unpack
from tca.render.picture import Picture
from tca.sim.arrays import Array
from tca.sim.jit.kernels import kernel
from tca.sim.world import Size
from tca.terminal.depth import Depth, quantise
from tca.terminal.encoder import Encoder
from tca.terminal.encoders.escapes import MONO, NO_COLOUR, encode_rows, put_byte, put_colours, put_row_end, put_skip
from tca.terminal.encoders.halfblocks import HalfBlocks

INKED = 1 << 24
"""The bit that marks the code of an inked pixel. It lies above the bits of any colour."""
COLOUR_BITS = INKED - 1
SKIP = 0
"""The value in place of a packed character that is already on the screen."""
INDEXED_BLACK = 16

BRAILLE_DOT_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
"""The bit of each dot of a braille character, indexed [row, column]."""
FIRST_BRAILLE = 0x2800
FIRST_SEXTANT = 0x1FB00
OLDER_SEXTANTS = {0b000000: " ", 0b010101: "▌", 0b101010: "▐", 0b111111: "█"}
"""The four patterns of pixels that Unicode already had, and so left out of its run of sextants."""


def pack_characters(characters: str) -> Array:
    """Turn each character into one number that holds its UTF-8 bytes, with the first in the lowest bits."""
    return np.frombuffer(b"".join(character.encode().ljust(4, b"\0") for character in characters), "<i4")


def _mean_colour(pixels: Array, is_counted: Array) -> Array:
    """Average the colours of the counted pixels along the first axis. Where none is counted, the mean is black."""
    totals = unpack(np.where(is_counted, pixels, 0)).sum(axis=0, dtype=np.uint16)
    counts = np.maximum(is_counted.sum(axis=0), 1)
    return pack(totals // counts[..., None])


@dataclass(frozen=True)
class Mosaic(Encoder):
    """An encoder whose characters each have a small grid of pixels, in an ink and a paper."""

    pixel_bits: ClassVar[Array]
    """The bit of each pixel of a character, row by row."""
    characters: ClassVar[Array]
    """The packed character for each sum of the bits of inked pixels."""

    @abstractmethod
    def _split_ink_from_paper(self, picture: Picture) -> tuple[Array, Array]:
        """Return which pixels are inked, indexed [pixel, row, column], and the colour of each character's paper."""

    def _by_character(self, pixels: Array) -> Array:
        """Rearrange a picture's pixels so that they are indexed [pixel of a character, row, column]."""
        across, down = self.pixels_per_character
        height, width = pixels.shape
        rows, columns = height // down, width // across
        return pixels.reshape(rows, down, columns, across).transpose(1, 3, 0, 2).reshape(down * across, rows, columns)

    def _as_picture(self, by_character: Array) -> Array:
        """Undo `_by_character`."""
        across, down = self.pixels_per_character
        _, rows, columns = by_character.shape
        grid = by_character.reshape(down, across, rows, columns)
        return grid.transpose(2, 0, 3, 1).reshape(rows * down, columns * across)

    def codes(self, picture: Picture) -> Array:
        if self.depth == Depth.MONO:
            inked_white = np.int32(INKED | 1)
            return quantise(picture, self.depth) * inked_white
        is_inked, paper_colours = self._split_ink_from_paper(picture)
        ink_colours = _mean_colour(self._by_character(picture.pixels), is_inked)
        inks = quantise(Picture(ink_colours, picture.ground), self.depth)
        papers = quantise(Picture(paper_colours, picture.ground), self.depth)
        return self._as_picture(np.where(is_inked, inks | INKED, papers))

    def light(self, codes: Array) -> Array:
        return super().light(codes & COLOUR_BITS)

    def rows(self, codes: Array, shown: Array | None = None, compiled: bool = True) -> list[str]:
        pixels = self._by_character(codes)
        inked_bits = ((pixels >= INKED) * self.pixel_bits[:, None, None]).sum(axis=0)
        characters = self.characters.take(inked_bits)
        if shown is not None:
            is_unchanged = (pixels == self._by_character(shown)).all(axis=0)
            characters[is_unchanged] = SKIP
        # Inked codes are the greater, so a character's highest code is its ink and its lowest is its paper.
        inks = pixels.max(axis=0)
        papers = self._papers(pixels.min(axis=0))
        return encode_rows(encode_characters, [characters, inks, papers], self.depth, compiled)

    def _papers(self, lowest_codes: Array) -> Array:
        """Return each character's paper, given the lowest code among its pixels.

        A braille character with all eight dots inked has no pixel to record its paper, which still shows between the
        dots. It takes the paper that the other characters share, or black if all are fully inked.
        """
        shows_paper = lowest_codes < INKED
        black = INDEXED_BLACK if self.depth == Depth.INDEXED else 0
        shared_paper = lowest_codes.min() if shows_paper.any() else black
        return np.where(shows_paper, lowest_codes, shared_paper)

    @cached_property
    def cheaper(self) -> list[Encoder]:
        half_blocks = HalfBlocks(min(self.depth, Depth.INDEXED))
        encoders: list[Encoder] = [half_blocks, *half_blocks.cheaper]
        if self.depth > Depth.INDEXED:
            encoders.insert(0, replace(self, depth=Depth.INDEXED))
        return encoders


def _sextant(bits: int) -> str:
    if bits in OLDER_SEXTANTS:
        return OLDER_SEXTANTS[bits]
    left_out_before = sum(older < bits for older in OLDER_SEXTANTS)
    return chr(FIRST_SEXTANT + bits - left_out_before)


@dataclass(frozen=True)
class Sextants(Mosaic):
    """The encoder whose characters are two solid pixels across and three down."""

    name = "sextants"
    pixels_per_character = Size(2, 3)
    pixel_bits = 1 << np.arange(6)
    characters = pack_characters("".join(_sextant(bits) for bits in range(2**6)))

    def _split_ink_from_paper(self, picture: Picture) -> tuple[Array, Array]:
        """Ink the pixels that are nearer to a character's brightest than to its darkest, and average the rest."""
        pixels = self._by_character(picture.pixels)
        red, green, blue = pixels >> 16, (pixels >> 8) & 255, pixels & 255
        brightness = 3 * red + 6 * green + blue
        is_inked = 2 * brightness > brightness.min(axis=0) + brightness.max(axis=0)
        return is_inked, _mean_colour(pixels, ~is_inked)


@dataclass(frozen=True)
class Braille(Mosaic):
    """The encoder whose characters are two dots across and four down."""

    name = "braille"
    pixels_per_character = Size(2, 4)
    pixel_bits = BRAILLE_DOT_BITS.ravel()
    characters = pack_characters(" " + "".join(chr(FIRST_BRAILLE + bits) for bits in range(1, 2**8)))

    def _split_ink_from_paper(self, picture: Picture) -> tuple[Array, Array]:
        """Ink the lit pixels, on the picture's background. Dots are small, so any other paper would hide them."""
        is_inked = self._by_character(quantise(picture, Depth.MONO)) > 0
        return is_inked, np.full(is_inked.shape[1:], picture.ground or 0, np.uint32)


@kernel
def encode_characters(characters: Any, inks: Any, papers: Any, depth: int, out: Any) -> int:
    """Write rows of packed characters in their colours, and return the length.

    A character of `SKIP` is passed over. An ink that lacks the `INKED` bit is of a character that shows no ink.
    """
    at = 0
    for y in range(len(characters)):
        ink = paper = NO_COLOUR
        skipped = 0
        for x in range(len(characters[y])):
            character = characters[y][x]
            if character == SKIP:
                skipped += 1
                continue
            at = put_skip(out, at, skipped)
            skipped = 0
            if depth != MONO:
                new_ink = inks[y][x] - INKED if inks[y][x] >= INKED else ink
                at = put_colours(out, at, new_ink, papers[y][x], ink, paper, depth)
                ink = new_ink
                paper = papers[y][x]
            for shift in range(0, 32, 8):
                byte = (character >> shift) & 255
                if byte:
                    at = put_byte(out, at, byte)
        has_drawn = skipped < len(characters[y])
        at = put_row_end(out, at, depth != MONO and has_drawn)
    return at
