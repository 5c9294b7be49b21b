"""Encodes pixels as rows of half blocks, in as few bytes as it can."""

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
from tca.terminal.encoders.escapes import CONSOLE, MONO, put_byte, put_colours, put_row_end, put_skip, rows_from

_UPPER, _LOWER, _FULL = 0x80, 0x84, 0x88
"""The last bytes of ▀, ▄ and █ in UTF-8."""
_SPACE = ord(" ")


@dataclass(frozen=True)
class HalfBlocks(Encoder):
    block: tuple[int, int] = (1, 1)
    """The width and height of the pixels that share one colour."""
    name = "half blocks"
    cell = Size(1, 2)

    @property
    def line_width(self) -> int:
        return max(self.block)

    def codes(self, picture: Picture) -> Array:
        across, down = self.block
        height, width = picture.pixels.shape
        down = down if has_half_blocks() else max(2, down)
        if across == down == 1:
            return quantise(picture, self.depth)
        pixels = picture.pixels[::down, ::across]
        if picture.ground is not None:  # Sampling would lose lone cells.
            rows = np.maximum.reduceat(picture.pixels, np.arange(0, height, down), axis=0)
            pixels = np.maximum.reduceat(rows, np.arange(0, width, across), axis=1)
        codes = quantise(Picture(pixels, picture.ground), self.depth)
        return codes.repeat(down, axis=0).repeat(across, axis=1)[:height, :width]

    def rows(self, codes: Array, shown: Array | None = None, compiled: bool = True) -> list[str]:
        return rows_from(_encode, [codes, codes[:0] if shown is None else shown], self.depth, compiled)

    @cached_property
    def cheaper(self) -> list["HalfBlocks"]:
        """Colours are given up before detail is."""
        blocks = ((1, 1), (1, 2), (2, 2), (3, 2), (4, 4), (8, 8))
        encoders = (HalfBlocks(min(self.depth, Depth.INDEXED), block) for block in blocks)
        return [encoder for encoder in encoders if encoder != self]


@kernel
def _encode(codes: Any, shown: Any, depth: int, out: Any) -> int:
    at = 0
    for y in range(0, len(codes) - 1, 2):
        tops = codes[y]
        bottoms = codes[y + 1]
        ink = paper = -1
        skipped = 0
        for x in range(len(tops)):
            top, bottom = tops[x], bottoms[x]
            if len(shown) and top == shown[y][x] and bottom == shown[y + 1][x]:
                skipped += 1
                continue
            at = put_skip(out, at, skipped)
            skipped = 0
            if depth == MONO:
                block = _FULL if top and bottom else _UPPER if top else _LOWER if bottom else 0
            else:
                # Of the blocks that draw this cell, take the one that changes the fewest colours.
                if depth == CONSOLE and max(top, bottom) >= 8:  # Only the ink can be bright.
                    block = _FULL if top == bottom else _UPPER if top >= 8 else _LOWER
                    new_ink, new_paper = (top, bottom & 7) if top >= 8 else (bottom, top)
                elif top == bottom:
                    block = 0
                    new_ink = ink
                    new_paper = top
                elif ink == bottom or paper == top:
                    block = _LOWER
                    new_ink = bottom
                    new_paper = top
                else:
                    block = _UPPER
                    new_ink = top
                    new_paper = bottom
                at = put_colours(out, at, new_ink, new_paper, ink, paper, depth)
                ink = new_ink
                paper = new_paper
            if block:
                out[at] = 0xE2
                out[at + 1] = 0x96
                out[at + 2] = block
                at += 3
            else:
                at = put_byte(out, at, _SPACE)
        at = put_row_end(out, at, paper >= 0)
    return at
