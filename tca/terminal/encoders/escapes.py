"""Writes characters and their colours into a buffer, for the kernels of the encoders that draw with text.

Each `put_` function takes the buffer and the place to write at, and returns the place after what it wrote. They are
compiled into kernels, which cannot make strings, and they also run as plain Python. *Ink* is a character's foreground
colour, and *paper* is its background.
"""

import time
from typing import Any

import numpy as np

from tca.sim.arrays import Array
from tca.sim.jit.kernels import Kernel
from tca.terminal.depth import Depth

MAX_BYTES_PER_CHARACTER = 48
"""Enough room for a skip, two colours of 24 bits and the character itself."""
MAX_BYTES_PER_ROW_END = 8
REST_PER_SECOND_INTERPRETED = 3
"""The seconds to sleep for each that a kernel has run as plain Python. The compiler and the keys need the GIL too."""
NO_COLOUR = -1
"""The ink and the paper at the start of a row, before any has been set."""

# The depths as plain integers, for kernels.
MONO = int(Depth.MONO)
CONSOLE = int(Depth.CONSOLE)
BASIC = int(Depth.BASIC)
INDEXED = int(Depth.INDEXED)

FIRST_BRIGHT = 8
"""The sixteen basic colours are eight dim ones, and then the bright version of each."""

# The numbers in the control sequence that sets colours, which is called SGR.
_BOLD = 1
_NOT_BOLD = 22
_INK_BASE = 30
_PAPER_BASE = 40
_EXTENDED_OFFSET = 8
"""Added to either base, this says that a kind of colour and its numbers follow."""
_BRIGHT_OFFSET = 60
_RGB_KIND = 2
_INDEXED_KIND = 5

_ESCAPE = 0x1B
_BRACKET = ord("[")
_SEMICOLON = ord(";")
_SET_COLOURS = ord("m")
_CURSOR_FORWARD = ord("C")
_NEWLINE = ord("\n")
_ZERO = ord("0")


def encode_rows(encode: Kernel[..., int], arrays: list[Array], depth: Depth, compiled: bool) -> list[str]:
    """Run an encoder's kernel as `encode(*arrays, depth, buffer)`, and return the rows of text that it wrote.

    The first array must have at least one entry for each character. The kernel runs as plain Python if `compiled` is
    false, or while it is being compiled in the background.
    """
    rows, columns = arrays[0].shape
    buffer_bytes = rows * (columns * MAX_BYTES_PER_CHARACTER + MAX_BYTES_PER_ROW_END)
    buffer: Any = np.empty(buffer_bytes, np.uint8)
    arguments = (*(np.ascontiguousarray(array, np.int32) for array in arrays), int(depth), buffer)
    if compiled and encode.is_ready(*arguments):
        length = encode(*arguments)
    else:  # Plain Python is much quicker on lists than on arrays.
        buffer = bytearray(buffer_bytes)
        started = time.thread_time()
        length = encode.interpreted(*(array.tolist() for array in arrays), int(depth), buffer)
        if compiled:
            time.sleep(REST_PER_SECOND_INTERPRETED * (time.thread_time() - started))
    return str(memoryview(buffer)[:length], "utf-8").split("\n")[:-1]


def put_byte(out: Any, at: int, byte: int) -> int:
    out[at] = byte
    return at + 1


def put_skip(out: Any, at: int, characters: int) -> int:
    """Move the cursor to the right over some characters, if there are any."""
    if characters:
        at = _put_sequence_start(out, at)
        at = _put_number(out, at, characters)
        at = put_byte(out, at, _CURSOR_FORWARD)
    return at


def put_colours(out: Any, at: int, ink: int, paper: int, old_ink: int, old_paper: int, depth: int) -> int:
    """Set whichever of the ink and the paper have changed."""
    if ink != old_ink or paper != old_paper:
        at = _put_sequence_start(out, at)
        if ink != old_ink:
            at = _put_colour(out, at, ink, _INK_BASE, depth)
        if paper != old_paper:
            at = _put_colour(out, at, paper, _PAPER_BASE, depth)
        out[at - 1] = _SET_COLOURS  # This takes the place of the last semicolon.
    return at


def put_row_end(out: Any, at: int, has_colours: bool) -> int:
    """End a row, and reset the colours first if it has set any."""
    if has_colours:
        at = _put_sequence_start(out, at)
        at = put_byte(out, at, _SET_COLOURS)
    return put_byte(out, at, _NEWLINE)


def _put_sequence_start(out: Any, at: int) -> int:
    out[at] = _ESCAPE
    out[at + 1] = _BRACKET
    return at + 2


def _put_number(out: Any, at: int, number: int) -> int:
    """Write a number of up to five decimal digits."""
    digits = 1 + (number > 9) + (number > 99) + (number > 999) + (number > 9999)
    for place in range(at + digits - 1, at - 1, -1):
        out[place] = _ZERO + number % 10
        number //= 10
    return at + digits


def _put_argument(out: Any, at: int, number: int) -> int:
    at = _put_number(out, at, number)
    return put_byte(out, at, _SEMICOLON)


def _put_colour(out: Any, at: int, code: int, base: int, depth: int) -> int:
    """Write the arguments that set one colour. `base` says whether it is the ink or the paper."""
    if depth == CONSOLE:
        # The console's own codes for bright inks turn bold on and leave it on, so bold is set or cleared each time.
        if base == _INK_BASE:
            at = _put_argument(out, at, _BOLD if code >= FIRST_BRIGHT else _NOT_BOLD)
        return _put_argument(out, at, base + code % FIRST_BRIGHT)
    if depth == BASIC:
        offset = code if code < FIRST_BRIGHT else _BRIGHT_OFFSET + code - FIRST_BRIGHT
        return _put_argument(out, at, base + offset)
    at = _put_argument(out, at, base + _EXTENDED_OFFSET)
    if depth == INDEXED:
        at = _put_argument(out, at, _INDEXED_KIND)
        return _put_argument(out, at, code)
    at = _put_argument(out, at, _RGB_KIND)
    at = _put_argument(out, at, code >> 16)
    at = _put_argument(out, at, (code >> 8) & 255)
    return _put_argument(out, at, code & 255)
