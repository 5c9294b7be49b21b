"""Encodes pixels as rows of half blocks, in as few bytes as it can.

*Ink* is a character's foreground colour, and *paper* is its background. A *code* stands for a colour that the terminal
can show. numba compiles the `@kernel` together with the plain functions that it calls, so those must suit numba too.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tca.render.picture import Picture
from tca.sim.arrays import Array
from tca.sim.jit.kernels import kernel
from tca.sim.world import Size
from tca.terminal.charset import has_half_blocks
from tca.terminal.depth import Depth, quantise
from tca.terminal.encoder import Encoder
from tca.terminal.encoders.escapes import (
    CONSOLE,
    FIRST_BRIGHT,
    MONO,
    NO_COLOUR,
    encode_rows,
    put_byte,
    put_colours,
    put_row_end,
    put_skip,
)

CHEAPER_BLOCKS = ((1, 1), (1, 2), (2, 2), (3, 2), (4, 4), (8, 8))
"""The values of `HalfBlocks.block` that a slow link falls back on, from the finest to the coarsest."""

# In UTF-8 the three block characters begin with the same two bytes, so each is known here by its last.
_FIRST_BYTE, _SECOND_BYTE, _UPPER = "▀".encode()
_LOWER = "▄".encode()[-1]
_FULL = "█".encode()[-1]
_SPACE = ord(" ")


@dataclass(frozen=True)
class HalfBlocks(Encoder):
    """The usual encoder. Each character shows two pixels, one above the other, by its ink and its paper."""

    block: tuple[int, int] = (1, 1)
    """The pixels across and down each patch that is given one colour. Larger patches need fewer bytes."""

    name = "half blocks"
    pixels_per_character = Size(1, 2)

    @property
    def line_width(self) -> int:
        return max(self.block)

    def codes(self, picture: Picture) -> Array:
        across, down = self.block
        if not has_half_blocks():  # A character can then have only one colour.
            down = max(2, down)
        if across == down == 1:
            return quantise(picture, self.depth)
        height, width = picture.pixels.shape
        if picture.ground is None:
            blocks = picture.pixels[::down, ::across]
        else:  # These are discrete cells, and sampling would lose the lone ones.
            row_maxima = np.maximum.reduceat(picture.pixels, np.arange(0, height, down), axis=0)
            blocks = np.maximum.reduceat(row_maxima, np.arange(0, width, across), axis=1)
        codes = quantise(Picture(blocks, picture.ground), self.depth)
        return codes.repeat(down, axis=0).repeat(across, axis=1)[:height, :width]

    def rows(self, codes: Array, shown: Array | None = None, compiled: bool = True) -> list[str]:
        if shown is None:
            shown = codes[:0]  # A kernel's arguments must always have the same types.
        return encode_rows(_encode_half_blocks, [codes, shown], self.depth, compiled)

    @cached_property
    def cheaper(self) -> list["HalfBlocks"]:
        """The encoders to fall back on for a slow link. Colours are given up before detail is."""
        encoders = [HalfBlocks(min(self.depth, Depth.INDEXED), block) for block in CHEAPER_BLOCKS]
        return [encoder for encoder in encoders if encoder != self]


@kernel
def _encode_half_blocks(codes: Any, shown: Any, depth: int, out: Any) -> int:
    """Write the characters that differ from `shown`, or all of them if that is empty, and return the length."""
    at = 0
    for y in range(0, len(codes) - 1, 2):
        tops = codes[y]
        bottoms = codes[y + 1]
        ink = paper = NO_COLOUR
        skipped = 0
        for x in range(len(tops)):
            top, bottom = tops[x], bottoms[x]
            if len(shown) and top == shown[y][x] and bottom == shown[y + 1][x]:
                skipped += 1
                continue
            at = put_skip(out, at, skipped)
            skipped = 0
            if depth == MONO:
                character = _mono_character(top, bottom)
            else:
                character, new_ink, new_paper = _character_and_colours(top, bottom, ink, paper, depth)
                at = put_colours(out, at, new_ink, new_paper, ink, paper, depth)
                ink = new_ink
                paper = new_paper
            if character != _SPACE:
                out[at] = _FIRST_BYTE
                out[at + 1] = _SECOND_BYTE
                at += 2
            at = put_byte(out, at, character)
        at = put_row_end(out, at, paper != NO_COLOUR)
    return at


def _mono_character(top: int, bottom: int) -> int:
    if top:
        return _FULL if bottom else _UPPER
    return _LOWER if bottom else _SPACE


def _character_and_colours(top: int, bottom: int, ink: int, paper: int, depth: int) -> tuple[int, int, int]:
    """Choose the character, ink and paper that draw two pixels with the fewest changes from the present colours."""
    if depth == CONSOLE and max(top, bottom) >= FIRST_BRIGHT:  # Only the ink can be bright there.
        if top < FIRST_BRIGHT:
            return _LOWER, bottom, top
        return (_FULL if top == bottom else _UPPER), top, bottom % FIRST_BRIGHT
    if top == bottom:
        return _SPACE, ink, top
    if ink == bottom or paper == top:
        return _LOWER, bottom, top
    return _UPPER, top, bottom
