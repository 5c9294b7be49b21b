"""Imitates a PC's text mode: each character is a space or a shade, in two of the sixteen EGA colours."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tca.render.colour import pack
from tca.render.monitors import COVERAGES, EGA, shade_character_colour
from tca.render.picture import Picture
from tca.sim.arrays import Array
from tca.sim.world import Size
from tca.terminal.depth import Depth, quantise
from tca.terminal.encoder import Encoder
from tca.terminal.encoders.escapes import encode_rows
from tca.terminal.encoders.halfblocks import HalfBlocks
from tca.terminal.encoders.mosaics import INKED, SKIP, encode_characters, pack_characters
from tca.terminal.flash import luminance_and_redness

SHADE_CHARACTERS = pack_characters(" ░▒▓")
"""The character for each density of ink."""


class ShadeTable(NamedTuple):
    """One way to fill a character for each colour that the ways blend to, sorted by that colour."""

    blends: Array
    """The colours that the characters seem to have, as 0xRRGGBB."""
    papers: Array
    """The EGA colour of each character's background."""
    inks: Array
    """The EGA colour of each character's foreground."""
    characters: Array


@cache
def _shade_table() -> ShadeTable:
    colours = range(len(EGA))
    densities_with_ink = range(1, len(SHADE_CHARACTERS))
    solids = [(colour, colour, 0) for colour in colours]
    mixtures = [(paper, ink, density) for paper, ink in combinations(colours, 2) for density in densities_with_ink]
    papers, inks, densities = np.array(solids + mixtures).T
    blends, first_ways = np.unique(
        shade_character_colour(papers, inks, np.array(COVERAGES)[densities]), return_index=True
    )
    return ShadeTable(blends, papers[first_ways], inks[first_ways], SHADE_CHARACTERS[densities[first_ways]])


@cache
def _terminal_codes_of_ega(depth: Depth) -> Array:
    return quantise(Picture(pack(EGA)[None], 0), depth).ravel()


@dataclass(frozen=True)
class Shades(Encoder):
    """The encoder for pictures on the `text` monitor, whose pixels are all blends of two EGA colours.

    Both pixels of a character have the same code, which is an index into the `ShadeTable`.
    """

    name = "shades"
    pixels_per_character = Size(1, 2)

    def codes(self, picture: Picture) -> Array:
        blends = _shade_table().blends
        upper_pixels = picture.pixels[::2]
        indices = np.searchsorted(blends, upper_pixels).clip(0, len(blends) - 1)
        is_blend = blends[indices] == upper_pixels  # Any other colour is drawn as the first blend, which is black.
        return np.where(is_blend, indices, 0).astype(np.int32).repeat(2, axis=0)

    def light(self, codes: Array) -> Array:
        return luminance_and_redness(_shade_table().blends[codes], Depth.TRUE)

    def rows(self, codes: Array, shown: Array | None = None, compiled: bool = True) -> list[str]:
        table = _shade_table()
        terminal_codes = _terminal_codes_of_ega(self.depth)
        indices = codes[::2]
        characters = table.characters[indices]
        if shown is not None:
            characters[indices == shown[::2]] = SKIP
        inks = terminal_codes[table.inks][indices] | INKED
        papers = terminal_codes[table.papers][indices]
        return encode_rows(encode_characters, [characters, inks, papers], self.depth, compiled)

    @property
    def cheaper(self) -> list[HalfBlocks]:
        return HalfBlocks(self.depth).cheaper
