"""DEC's sixel images.

A character of sixel paints any of a column of six pixels. Each row of a picture is painted as runs of one colour,
and rows that are alike, within one band of six, are painted together.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tca.errors import TcaError
from tca.render.colour import unpack
from tca.sim.arrays import Array
from tca.sim.world import Size
from tca.terminal.encoders.images import Images

VISIBLE_BITS = 0xFCFCFC
"""Colours that agree in these are taken to be the same."""
LONGEST_RUN = 9999
SAME_BAND, NEXT_BAND = b"$-"
_RUN = np.dtype([("colour", "<u4"), ("paint", "<u8")])
"""Its text, padded with zeros. The last byte may end a pass across the band."""


def _numbers(texts: list[bytes], size: int) -> Array:
    return np.array(texts, f"S{size}").view(f"<u{size}")


_COLOURS = _numbers([b"#%d" % number for number in range(256)], 4)


@lru_cache(maxsize=8)
def _repeats(longest: int) -> tuple[Array, Array]:
    """For each length, the text of a run is the first of these plus the second times its character."""
    lengths = range(longest + 1)
    counts = [b"!%d" % length if length > 3 else b"" for length in lengths]
    places = [b"\0" * 5 + b"\1" if length > 3 else b"\1" * length for length in lengths]
    return _numbers(counts, 8), _numbers(places, 8)


def _spread_out(colours: Array, keys: Array, chosen: list[int], most: int) -> list[int]:
    """Adds the colour that is farthest from all those chosen, until there are so many."""
    # Of colours that differ only in the last bit of each channel, one is enough to choose from.
    coarse = np.zeros(1 << 18, np.int32)
    coarse[keys & 0o767676] = np.arange(1, len(keys) + 1)
    candidates = coarse[coarse > 0] - 1 if len(keys) > 4 * most else np.arange(len(keys))
    squares = np.square(colours).sum(axis=1)
    terms = np.vstack([-2 * colours[candidates].T, np.ones(len(candidates), np.float32), squares[candidates]])
    points = np.column_stack([colours, squares, np.ones(len(colours), np.float32)])
    distances = (points[chosen] @ terms).min(axis=0, initial=np.inf)
    while len(chosen) < most and distances[farthest := distances.argmax()] > 0:
        chosen.append(candidates[farthest])
        np.minimum(distances, points[chosen[-1]] @ terms, out=distances)
    return chosen


def _indexed(pixels: Array, most: int) -> tuple[Array, Array]:
    """A palette of at most so many colours, and each pixel's place in it. Most pictures have no more to begin with."""
    keys = (pixels >> 6 & 0x3F000 | pixels >> 4 & 0xFC0 | pixels >> 2 & 0x3F).astype(np.intp)
    seen = np.full(1 << 18, -1, np.int32)
    seen[keys] = pixels
    used = np.flatnonzero(seen >= 0)
    palette = seen[used]
    places = np.zeros(1 << 18, np.uint8)
    if len(used) <= most:
        places[used] = np.arange(len(used))
    else:
        # The commonest colours are kept as they are, since a shift in the ground would be plain to see.
        commonest = np.argsort(-np.bincount(keys.ravel())[used], kind="stable")[: most // 8]
        colours = unpack(palette).astype(np.float32)
        chosen = _spread_out(colours, used, commonest.tolist(), most)
        palette = palette[chosen]
        places[used] = (np.square(colours[chosen]).sum(axis=1) - colours @ (2 * colours[chosen].T)).argmin(axis=1)
    return palette, places.take(keys)


@dataclass(frozen=True)
class Sixel(Images):
    colours: int = 256
    """The terminal's colour registers."""
    largest: Size = Size(LONGEST_RUN, LONGEST_RUN)  # noqa: RUF009
    """In pixels of the screen."""
    name = "sixel images"
    scrolls_at_bottom = True

    @property
    def _largest(self) -> Size:
        return Size(
            *(max(1, min(most, LONGEST_RUN) // side) for most, side in zip(self.largest, self.character, strict=True))
        )

    def _passes(self, codes: Array) -> tuple[Array, Array, Array]:
        """For each pass across a band: the row that it paints, its character, and what ends it."""
        is_new = np.r_[True, (codes[1:] != codes[:-1]).any(axis=1)]
        y = np.arange(len(codes) // self.cell.height * self.character.height)
        rows = np.flatnonzero(is_new)[np.cumsum(is_new) - 1][y * self.cell.height // self.character.height]
        firsts = np.flatnonzero((y % 6 == 0) | (rows != np.roll(rows, 1)))
        ends = np.r_[np.where(firsts[1:] % 6, SAME_BAND, NEXT_BAND), 0]
        return rows[firsts], 63 + np.add.reduceat(1 << y % 6, firsts), ends

    def _image(self, codes: Array, number: int) -> str:
        rows, characters, ends = self._passes(codes)
        height, width = codes.shape
        screen = Size(
            width // self.cell.width * self.character.width, height // self.cell.height * self.character.height
        )
        if screen.width > LONGEST_RUN:
            raise TcaError(f"a sixel image has at most {LONGEST_RUN:,} pixels across, not {screen.width:,}")
        pixels = codes.take(rows, axis=0)
        begins = np.ones(pixels.shape, bool)
        begins[:, 1:] = (pixels[:, 1:] ^ pixels[:, :-1]) & VISIBLE_BITS
        starts = np.flatnonzero(begins)
        counts = np.count_nonzero(begins, axis=1)
        lengths = np.diff(-(starts * -screen.width // width), append=len(rows) * screen.width)
        palette, registers = _indexed(pixels.take(starts), min(self.colours, 256))
        texts, places = _repeats(screen.width)
        paint = texts.take(lengths) + places.take(lengths) * characters.astype(np.uint64).repeat(counts)
        paint[np.cumsum(counts) - 1] |= ends.astype(np.uint64) << np.uint64(56)
        runs = np.empty(len(starts), _RUN)
        runs["colour"] = _COLOURS.take(registers)
        runs["paint"] = paint
        percentages = np.rint(unpack(palette) / 2.55).astype(int).tolist()
        defined = "".join(f"#{number};2;{r};{g};{b}" for number, (r, g, b) in enumerate(percentages))
        # The 1 leaves unpainted pixels as they were, so that the last band does not spill below the picture.
        opening = f'\x1bP0;1q"1;1;{screen.width};{screen.height}{defined}'
        return opening + runs.tobytes().translate(None, b"\0").decode() + "\x1b\\"
