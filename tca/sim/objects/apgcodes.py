"""Adam P. Goucher's names for objects, such as xq4_153 for the glider.

Where there are more than two states, each bit of the state has a layer of its own, and `_` joins the layers.
"""

import re
import string

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Array

DIGITS = string.digits + string.ascii_lowercase
STRIP = 5
"""Rows."""
ZEROS = {"0" * 2: "w", "0" * 3: "x", **{"0" * (4 + count): f"y{digit}" for count, digit in enumerate(DIGITS)}}
LONGEST, MOST_CELLS = 100_000, 2**26
_CHARACTERS = np.frombuffer(DIGITS.encode(), np.uint8)
_RUNS = {short: zeros for zeros, short in ZEROS.items()}


def encode(cells: Array) -> str:
    """What follows the prefix, for cells with no empty margin."""
    height, width = cells.shape
    padded = np.zeros((height + -height % STRIP, width), np.uint8)
    padded[:height] = cells
    layers = []
    for bit in range(int(cells.max(initial=1)).bit_length()):
        columns = np.packbits((padded >> bit & 1).reshape(-1, STRIP, width), axis=1, bitorder="little")
        strips = (row.tobytes().decode().rstrip("0") for row in _CHARACTERS[columns[:, 0]])
        layers.append("z".join(strips).rstrip("z") or "0")
    return re.sub("0{2,39}", lambda run: ZEROS[run[0]], "_".join(layers))


def decode(code: str) -> Array:
    """The cells of a whole code, indexed [y, x]."""
    if len(code) > LONGEST:
        raise TcaError(f"an apgcode has at most {LONGEST:,} characters")
    if not re.fullmatch(r"x[spq][0-9]+(_(y[0-9a-z]|[0-9a-xz])+){1,8}", code):
        raise TcaError(f"{excerpt(code)} is not an apgcode such as xq4_153")
    expanded = re.sub("[wx]|y.", lambda run: _RUNS[run[0]], code.partition("_")[2])
    layers = [layer.split("z") for layer in expanded.split("_")]
    strips, width = max(map(len, layers)), max(len(strip) for layer in layers for strip in layer)
    if STRIP * strips * width > MOST_CELLS:
        raise TcaError(f"the apgcode spans more than the limit of {MOST_CELLS:,} cells")
    cells = np.zeros((strips, STRIP, width), np.uint8)
    for bit, layer in enumerate(layers):
        for number, strip in enumerate(layer):
            columns = np.array([[DIGITS.index(digit) for digit in strip]], np.uint8)
            cells[number, :, : len(strip)] |= np.unpackbits(columns, 0, STRIP, "little") << bit
    return cells.reshape(STRIP * strips, width)
