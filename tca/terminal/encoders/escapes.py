"""Writes characters and their colours into a buffer, for the kernels of the encoders that draw with text.

Each function takes the buffer and the place to write at, and returns the place after what it wrote.
"""

import time
from typing import Any

import numpy as np

from tca.sim.arrays import Array
from tca.sim.jit.kernels import Kernel
from tca.terminal.depth import Depth

MOST_BYTES_PER_CHARACTER = 48
MONO, CONSOLE, BASIC, INDEXED = map(int, (Depth.MONO, Depth.CONSOLE, Depth.BASIC, Depth.INDEXED))
_ESCAPE, _BRACKET, _SEMICOLON, _END, _FORWARD, _NEWLINE, _ZERO = b"\x1b[;mC\n0"


def rows_from(encode: Kernel[..., int], arrays: list[Array], depth: Depth, compiled: bool) -> list[str]:
    """Calls `encode(*arrays, depth, buffer)`. The first array has at least one entry for each character."""
    room = len(arrays[0]) * (arrays[0].shape[1] * MOST_BYTES_PER_CHARACTER + 8)
    out: Any = np.empty(room, np.uint8)
    arguments = (*(np.ascontiguousarray(array, np.int32) for array in arrays), int(depth), out)
    if compiled and encode.is_ready(*arguments):
        length = encode(*arguments)
    else:
        out = bytearray(room)
        started = time.thread_time()
        length = encode.interpreted(*(array.tolist() for array in arrays), int(depth), out)
        if compiled:  # The compiler and the keys need the interpreter too.
            time.sleep(3 * (time.thread_time() - started))
    return str(memoryview(out)[:length], "utf-8").split("\n")[:-1]


def put_skip(out: Any, at: int, characters: int) -> int:
    return put_byte(out, _number(out, _control(out, at), characters), _FORWARD) if characters else at


def put_colours(out: Any, at: int, ink: int, paper: int, old_ink: int, old_paper: int, depth: int) -> int:
    """Only those that have changed."""
    if ink != old_ink or paper != old_paper:
        at = _control(out, at)
        if ink != old_ink:
            at = _colour(out, at, ink, 30, depth)
        if paper != old_paper:
            at = _colour(out, at, paper, 40, depth)
        out[at - 1] = _END
    return at


def put_row_end(out: Any, at: int, has_colours: bool) -> int:
    return put_byte(out, put_byte(out, _control(out, at), _END) if has_colours else at, _NEWLINE)


def put_byte(out: Any, at: int, byte: int) -> int:
    out[at] = byte
    return at + 1


def _control(out: Any, at: int) -> int:
    out[at] = _ESCAPE
    out[at + 1] = _BRACKET
    return at + 2


def _number(out: Any, at: int, number: int) -> int:
    digits = 1 + (number > 9) + (number > 99) + (number > 999) + (number > 9999)
    for place in range(at + digits - 1, at - 1, -1):
        out[place] = _ZERO + number % 10
        number //= 10
    return at + digits


def _argument(out: Any, at: int, number: int) -> int:
    return put_byte(out, _number(out, at, number), _SEMICOLON)


def _colour(out: Any, at: int, code: int, base: int, depth: int) -> int:
    if depth == CONSOLE:  # Its codes for bright inks turn bold on, and nothing but 22 turns that off.
        at = _argument(out, at, 1 if code >= 8 else 22) if base == 30 else at
        return _argument(out, at, base + code % 8)
    if depth == BASIC:
        return _argument(out, at, base + code if code < 8 else base + 52 + code)
    at = _argument(out, at, base + 8)
    if depth == INDEXED:
        return _argument(out, _argument(out, at, 5), code)
    at = _argument(out, at, 2)
    return _argument(out, _argument(out, _argument(out, at, code >> 16), code >> 8 & 255), code & 255)
