"""Text mode: each character is a space or a shade, in two of the sixteen EGA colours."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tca.render.colour import pack
from tca.render.monitors import COVERAGES, EGA, shade
from tca.render.picture import Picture
from tca.sim.arrays import Array
from tca.sim.world import Size
from tca.terminal.depth import Depth, quantise
from tca.terminal.encoder import Encoder
from tca.terminal.encoders.escapes import rows_from
from tca.terminal.encoders.halfblocks import HalfBlocks
from tca.terminal.encoders.mosaics import INKED, encode_characters, packed
from tca.terminal.flash import measures

CHARACTERS = packed(" ░▒▓")


class Table(NamedTuple):
    """Every way to fill a character, in the order of the colours that they blend to."""

    blends: Array
    papers: Array
    inks: Array
    characters: Array


@cache
def _table() -> Table:
    solids = [(colour, colour, 0) for colour in range(16)]
    mixtures = [(paper, ink, level) for paper, ink in combinations(range(16), 2) for level in (1, 2, 3)]
    papers, inks, levels = np.array(solids + mixtures).T
    blends, first = np.unique(shade(papers, inks, np.array(COVERAGES)[levels]), return_index=True)
    return Table(blends, papers[first], inks[first], CHARACTERS[levels[first]])


@cache
def _codes_of_colours(depth: Depth) -> Array:
    return quantise(Picture(pack(EGA)[None], 0), depth).ravel()


@dataclass(frozen=True)
class Shades(Encoder):
    """For pictures on the `text` monitor, whose pixels are all such blends. A code is a place in the table."""

    name = "shades"
    cell = Size(1, 2)

    def codes(self, picture: Picture) -> Array:
        blends, pixels = _table().blends, picture.pixels[::2]
        places = np.searchsorted(blends, pixels).clip(0, len(blends) - 1)
        return np.where(blends[places] == pixels, places, 0).astype(np.int32).repeat(2, axis=0)

    def light(self, codes: Array) -> Array:
        return measures(_table().blends[codes], Depth.TRUE)

    def rows(self, codes: Array, shown: Array | None = None, compiled: bool = True) -> list[str]:
        table, colours, places = _table(), _codes_of_colours(self.depth), codes[::2]
        characters = table.characters[places] * (True if shown is None else places != shown[::2])
        arrays = [characters, colours[table.inks][places] | INKED, colours[table.papers][places]]
        return rows_from(encode_characters, arrays, self.depth, compiled)

    @property
    def cheaper(self) -> list[HalfBlocks]:
        return HalfBlocks(self.depth).cheaper
