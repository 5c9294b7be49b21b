"""Sends images in DEC's sixel format.

A sixel image is painted in *bands* that are six pixels tall. One character of it, a *sixel*, paints any of the six
pixels of a column, in the present colour. `#7` chooses colour 7, and `!20` repeats the next sixel 20 times. After a
*pass* across a band, `$` goes back to paint more of the same band, and `-` goes on to the next.

Here each pass paints one row of the picture, as runs of one colour. Rows of the screen that are alike, within a band,
are painted by the same pass. That is common, since a pixel of the picture is stretched over several of the screen's.

The text is made by numpy, with no loop over the runs. Each run is a record of fixed length, padded with zero bytes, and
the zeros are deleted at the end:

    colour: 4 bytes     paint: 8 bytes
    #  7  .  .          !  2  0  .  .  ~  .  $         A dot is a zero byte.
                        <- repeat -->  ^     ^
                                   sixel     the end of the pass, if this is its last run
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tca.errors import TcaError
from tca.render.colour import unpack
from tca.sim.arrays import Array
from tca.sim.world import Size
from tca.terminal.encoders.images import ImageEncoder
from tca.terminal.encoders.sixel_palette import index_colours

BAND_HEIGHT = 6
EMPTY_SIXEL = ord("?")
"""The sixel that paints nothing. A bit is added to it for each pixel to paint, with the top pixel in the lowest."""
SAME_BAND = ord("$")
NEXT_BAND = ord("-")
MAX_COLOURS = 256
VISIBLE_BITS = 0xFCFCFC
"""Colours that agree in these bits are taken to be the same."""
MAX_SIDE = 9999
"""The most pixels along a side of an image. A run's record has room for only four digits."""
MAX_SPELLED_OUT_RUN = 3
"""A run up to this long is written out sixel by sixel, since a repeat count would be no shorter."""
REPEAT_BYTES = 5
PASS_END_SHIFT = np.uint64(56)
"""The position, in bits, of the last byte of a run's `paint`."""
_RUN_RECORD = np.dtype([("colour", "<u4"), ("paint", "<u8")])


def _texts_as_numbers(texts: list[bytes], size: int) -> Array:
    """Pad some texts with zeros to so many bytes, and view each as one little-endian number."""
    return np.array(texts, f"S{size}").view(f"<u{size}")


_COLOUR_TEXTS = _texts_as_numbers([b"#%d" % index for index in range(MAX_COLOURS)], size=4)


@lru_cache(maxsize=8)
def _paint_templates(max_length: int) -> tuple[Array, Array]:
    """Return a repeat count and a multiplier for each length of run. Its `paint` is `count + multiplier * sixel`.

    A multiplier has a 1 in each byte where the sixel goes.
    """
    counts = []
    multipliers = []
    for length in range(max_length + 1):
        if length <= MAX_SPELLED_OUT_RUN:
            counts.append(b"")
            multipliers.append(b"\1" * length)
        else:
            counts.append(b"!%d" % length)
            multipliers.append(b"\0" * REPEAT_BYTES + b"\1")
    return _texts_as_numbers(counts, size=8), _texts_as_numbers(multipliers, size=8)


class _Passes(NamedTuple):
    """The passes that paint an image, in order. Each array has an entry for each pass."""

    rows: Array
    """The row of the picture that is painted."""
    sixels: Array
    """The character that paints the right pixels of the band."""
    ends: Array
    """The character that follows the pass, or 0 after the last."""


@dataclass(frozen=True)
class Sixel(ImageEncoder):
    """The encoder for sixel images. A terminal does not stretch those, so this does."""

    max_colours: int = MAX_COLOURS
    """The number of the terminal's colour registers."""
    max_size: Size = Size(MAX_SIDE, MAX_SIDE)  # noqa: RUF009
    """The largest image that the terminal takes, in the screen's pixels."""

    name = "sixel images"
    scrolls_at_bottom = True

    @property
    def _max_characters(self) -> Size:
        columns = min(self.max_size.width, MAX_SIDE) // self.character_size.width
        rows = min(self.max_size.height, MAX_SIDE) // self.character_size.height
        return Size(max(1, columns), max(1, rows))

    def _encode_image(self, codes: Array, number: int) -> str:
        columns, rows = self._characters_in(codes)
        width, height = columns * self.character_size.width, rows * self.character_size.height
        if width > MAX_SIDE:
            raise TcaError(f"a sixel image has at most {MAX_SIDE:,} pixels across, not {width:,}")
        palette, runs = self._encode_runs(codes, self._plan_passes(codes, height), width)
        percentages = np.rint(unpack(palette) / 2.55).astype(int).tolist()
        definitions = "".join(
            f"#{index};2;{red};{green};{blue}" for index, (red, green, blue) in enumerate(percentages)
        )
        # The first 1 leaves unpainted pixels as they were, so that the last band does not spill below the picture.
        return f'\x1bP0;1q"1;1;{width};{height}{definitions}{runs}\x1b\\'

    def _plan_passes(self, codes: Array, screen_height: int) -> _Passes:
        # Rows of the picture that are the same as the one above are all known by the first of them.
        differs_from_above = np.r_[True, (codes[1:] != codes[:-1]).any(axis=1)]
        first_alike_rows = np.flatnonzero(differs_from_above)[np.cumsum(differs_from_above) - 1]

        screen_y = np.arange(screen_height)
        picture_rows = first_alike_rows[screen_y * self.pixels_per_character.height // self.character_size.height]
        y_in_band = screen_y % BAND_HEIGHT
        pass_tops = np.flatnonzero((y_in_band == 0) | (picture_rows != np.roll(picture_rows, 1)))
        next_pass_begins_band = y_in_band[pass_tops[1:]] == 0
        return _Passes(
            rows=picture_rows[pass_tops],
            sixels=EMPTY_SIXEL + np.add.reduceat(1 << y_in_band, pass_tops),
            ends=np.r_[np.where(next_pass_begins_band, NEXT_BAND, SAME_BAND), 0],
        )

    def _encode_runs(self, codes: Array, passes: _Passes, screen_width: int) -> tuple[Array, str]:
        """Return an image's palette, and the text of all its passes."""
        pixels = codes.take(passes.rows, axis=0)
        pass_count, picture_width = pixels.shape
        begins_run = np.ones(pixels.shape, bool)
        begins_run[:, 1:] = (pixels[:, 1:] ^ pixels[:, :-1]) & VISIBLE_BITS
        runs_per_pass = np.count_nonzero(begins_run, axis=1)

        # Places are counted through all the passes, as if those were laid end to end.
        starts = np.flatnonzero(begins_run)
        screen_starts = (starts * screen_width + picture_width - 1) // picture_width  # Rounded up.
        lengths = np.diff(screen_starts, append=pass_count * screen_width)

        repeat_counts, multipliers = _paint_templates(screen_width)
        sixels = passes.sixels.astype(np.uint64).repeat(runs_per_pass)
        paint = repeat_counts.take(lengths) + multipliers.take(lengths) * sixels
        last_runs = np.cumsum(runs_per_pass) - 1
        paint[last_runs] |= passes.ends.astype(np.uint64) << PASS_END_SHIFT

        palette, colour_indices = index_colours(pixels.take(starts), min(self.max_colours, MAX_COLOURS))
        records = np.empty(len(starts), _RUN_RECORD)
        records["colour"] = _COLOUR_TEXTS.take(colour_indices)
        records["paint"] = paint
        return palette, records.tobytes().translate(None, delete=b"\0").decode()
