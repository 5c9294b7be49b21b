"""Encodes pixels as rows of half blocks, in as few bytes as it can."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tca.render.picture import Picture
from tca.sim.arrays import Array
from tca.sim.jit import kernel
from tca.sim.world import Size
from tca.terminal.charset import has_half_blocks
from tca.terminal.depth import Depth, quantise
from tca.terminal.encoder import Encoder

MOST_BYTES_PER_CELL = 48
_MONO, _CONSOLE, _BASIC, _INDEXED = map(int, (Depth.MONO, Depth.CONSOLE, Depth.BASIC, Depth.INDEXED))
_UPPER, _LOWER, _FULL = 0x80, 0x84, 0x88
"""The last bytes of ▀, ▄ and █ in UTF-8."""
_ESCAPE, _BRACKET, _SEMICOLON, _END, _FORWARD, _SPACE, _NEWLINE, _ZERO = b"\x1b[;mC \n0"


@dataclass(frozen=True)
class HalfBlocks(Encoder):
    block: tuple[int, int] = (1, 1)
    """The width and height of the pixels that share one colour."""
    cell = Size(1, 2)

    def codes(self, picture: Picture) -> Array:
        (across, down), (height, width) = self.block, picture.pixels.shape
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
        height, width = codes.shape
        room = (height // 2) * (width * MOST_BYTES_PER_CELL + 8)
        codes = np.ascontiguousarray(codes, np.int32)
        before = codes[:0] if shown is None else np.ascontiguousarray(shown, np.int32)
        if compiled:
            out: Any = np.empty(room, np.uint8)
            length = _encode(codes, before, int(self.depth), out)
        else:
            out = bytearray(room)
            length = _encode.interpreted(codes.tolist(), before.tolist(), int(self.depth), out)
        return str(memoryview(out)[:length], "utf-8").split("\n")[:-1]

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
        tops, bottoms = codes[y], codes[y + 1]
        ink = paper = -1
        skipped = 0
        for x in range(len(tops)):
            top, bottom = tops[x], bottoms[x]
            if len(shown) and top == shown[y][x] and bottom == shown[y + 1][x]:
                skipped += 1
                continue
            if skipped:
                at = _byte(out, _number(out, _control(out, at), skipped), _FORWARD)
                skipped = 0
            if depth == _MONO:
                block = _FULL if top and bottom else _UPPER if top else _LOWER if bottom else 0
            else:
                # Of the blocks that draw this cell, take the one that changes the fewest colours.
                if depth == _CONSOLE and max(top, bottom) >= 8:  # Only the ink can be bright.
                    block = _FULL if top == bottom else _UPPER if top >= 8 else _LOWER
                    new_ink, new_paper = (top, bottom & 7) if top >= 8 else (bottom, top)
                elif top == bottom:
                    block, new_ink, new_paper = 0, ink, top
                elif ink == bottom or paper == top:
                    block, new_ink, new_paper = _LOWER, bottom, top
                else:
                    block, new_ink, new_paper = _UPPER, top, bottom
                if new_ink != ink or new_paper != paper:
                    at = _control(out, at)
                    if new_ink != ink:
                        at = _colour(out, at, new_ink, 30, depth)
                    if new_paper != paper:
                        at = _colour(out, at, new_paper, 40, depth)
                    out[at - 1] = _END
                    ink, paper = new_ink, new_paper
            if block:
                out[at], out[at + 1], out[at + 2] = 0xE2, 0x96, block
                at += 3
            else:
                at = _byte(out, at, _SPACE)
        if paper >= 0:
            at = _byte(out, _control(out, at), _END)
        at = _byte(out, at, _NEWLINE)
    return at


def _byte(out: Any, at: int, byte: int) -> int:
    out[at] = byte
    return at + 1


def _control(out: Any, at: int) -> int:
    out[at], out[at + 1] = _ESCAPE, _BRACKET
    return at + 2


def _number(out: Any, at: int, number: int) -> int:
    digits = 1 + (number > 9) + (number > 99) + (number > 999) + (number > 9999)
    for place in range(at + digits - 1, at - 1, -1):
        out[place] = _ZERO + number % 10
        number //= 10
    return at + digits


def _argument(out: Any, at: int, number: int) -> int:
    return _byte(out, _number(out, at, number), _SEMICOLON)


def _colour(out: Any, at: int, code: int, base: int, depth: int) -> int:
    if depth == _CONSOLE:  # Its codes for bright inks turn bold on, and nothing but 22 turns that off.
        at = _argument(out, at, 1 if code >= 8 else 22) if base == 30 else at
        return _argument(out, at, base + code % 8)
    if depth == _BASIC:
        return _argument(out, at, base + code if code < 8 else base + 52 + code)
    at = _argument(out, at, base + 8)
    if depth == _INDEXED:
        return _argument(out, _argument(out, at, 5), code)
    at = _argument(out, at, 2)
    return _argument(out, _argument(out, _argument(out, at, code >> 16), code >> 8 & 255), code & 255)
