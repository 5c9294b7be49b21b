"""Sextants and braille: characters with six or eight pixels, but only two colours among them."""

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
from tca.terminal.encoders.escapes import MONO, put_byte, put_colours, put_row_end, put_skip, rows_from
from tca.terminal.encoders.halfblocks import HalfBlocks

INKED = 1 << 24
"""Marks the code of a pixel that the character itself draws. The others show its background."""
DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
"""The bit of each dot of braille."""


def packed(characters: str) -> Array:
    """The bytes of each in UTF-8, as one number."""
    return np.frombuffer(b"".join(character.encode().ljust(4, b"\0") for character in characters), "<i4")


def _mean(pixels: Array, is_counted: Array) -> Array:
    """The colour of those that are counted, along the first axis."""
    counted = np.where(is_counted, pixels, 0)
    count = np.maximum(is_counted.sum(axis=0), 1)
    return pack(unpack(counted).sum(axis=0, dtype=np.uint16) // count[..., None])


@dataclass(frozen=True)
class Mosaic(Encoder):
    bits: ClassVar[Array]
    """For each pixel of a character, row by row."""
    characters: ClassVar[Array]
    """For each sum of bits."""

    @abstractmethod
    def _split(self, picture: Picture) -> tuple[Array, Array]:
        """Which pixels are inked, `_by_character`, and the background of each character."""

    def _by_character(self, pixels: Array) -> Array:
        """Indexed [pixel, row, column]."""
        across, down = self.cell
        height, width = pixels.shape
        grid = pixels.reshape(height // down, down, width // across, across)
        return grid.transpose(1, 3, 0, 2).reshape(across * down, height // down, width // across)

    def codes(self, picture: Picture) -> Array:
        if self.depth == Depth.MONO:
            return quantise(picture, self.depth) * np.int32(INKED | 1)
        is_inked, papers = self._split(picture)
        inks = _mean(self._by_character(picture.pixels), is_inked)
        inks, papers = (quantise(Picture(colours, picture.ground), self.depth) for colours in (inks, papers))
        codes = np.where(is_inked, inks | INKED, papers).reshape(*self.cell[::-1], *inks.shape)
        return codes.transpose(2, 0, 3, 1).reshape(picture.pixels.shape)

    def light(self, codes: Array) -> Array:
        return super().light(codes & INKED - 1)

    def rows(self, codes: Array, shown: Array | None = None, compiled: bool = True) -> list[str]:
        pixels = self._by_character(codes)
        characters = self.characters.take(((pixels >= INKED) * self.bits[:, None, None]).sum(axis=0))
        if shown is not None:
            characters[(pixels == self._by_character(shown)).all(axis=0)] = 0
        # Braille with all eight dots has no pixel that tells its background, which is the same everywhere.
        lowest = pixels.min(axis=0)
        black = 16 if self.depth == Depth.INDEXED else 0
        papers = np.where(lowest < INKED, lowest, lowest.min() if (lowest < INKED).any() else black)
        return rows_from(encode_characters, [characters, pixels.max(axis=0), papers], self.depth, compiled)

    @cached_property
    def cheaper(self) -> list[Encoder]:
        blocks = HalfBlocks(min(self.depth, Depth.INDEXED))
        return [*([replace(self, depth=blocks.depth)] if blocks.depth != self.depth else []), blocks, *blocks.cheaper]


def _sextant(bits: int) -> str:
    """Unicode has all the others in order, but for four that it had already."""
    return {0: " ", 21: "▌", 42: "▐", 63: "█"}.get(bits) or chr(0x1FAFF + bits - (bits > 21) - (bits > 42))


@dataclass(frozen=True)
class Sextants(Mosaic):
    name = "sextants"
    cell = Size(2, 3)
    bits = 1 << np.arange(6)
    characters = packed("".join(map(_sextant, range(64))))

    def _split(self, picture: Picture) -> tuple[Array, Array]:
        """The brighter pixels, and the mean of the rest."""
        pixels = self._by_character(picture.pixels)
        brightness = (pixels >> 16) * 3 + (pixels >> 8 & 255) * 6 + (pixels & 255)
        is_inked = 2 * brightness > brightness.min(axis=0) + brightness.max(axis=0)
        return is_inked, _mean(pixels, ~is_inked)


@dataclass(frozen=True)
class Braille(Mosaic):
    name = "braille"
    cell = Size(2, 4)
    bits = DOTS.ravel()
    characters = packed(" " + "".join(map(chr, range(0x2801, 0x2900))))

    def _split(self, picture: Picture) -> tuple[Array, Array]:
        """Dots cover little of a character, so a background of its own would hide them."""
        is_inked = self._by_character(quantise(picture, Depth.MONO)) > 0
        return is_inked, np.full(is_inked.shape[1:], picture.ground or 0, np.uint32)


@kernel
def encode_characters(characters: Any, highest: Any, papers: Any, depth: int, out: Any) -> int:
    """A character of 0 is skipped. The highest code among its pixels is its ink, if it has any."""
    at = 0
    for y in range(len(characters)):
        ink = paper = -1
        skipped = 0
        for x in range(len(characters[y])):
            character = characters[y][x]
            if not character:
                skipped += 1
                continue
            at = put_skip(out, at, skipped)
            skipped = 0
            if depth != MONO:
                new_ink = highest[y][x] - INKED if highest[y][x] >= INKED else ink
                at = put_colours(out, at, new_ink, papers[y][x], ink, paper, depth)
                ink = new_ink
                paper = papers[y][x]
            for shift in range(0, 32, 8):
                if character >> shift & 255:
                    at = put_byte(out, at, character >> shift & 255)
        at = put_row_end(out, at, depth != MONO and skipped < len(characters[y]))
    return at
