"""Adam P. Goucher's names for objects, such as xq4_153 for the glider.

Where there are more than two states, each state has a value. Each bit of the values has a layer of its own, and `_`
joins the layers.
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
LONGEST = 100_000
MOST_CELLS = 2**26
MOST_LAYERS = 10
WITHOUT_CELLS = {"yl": "a pattern that grows steadily", "zz": "a kind of growth", "ov": "an object too large to spell"}
_CHARACTERS = np.frombuffer(DIGITS.encode(), np.uint8)
_RUNS = {short: zeros for zeros, short in ZEROS.items()}


def values_of(generations: int) -> Array:
    """For each state. That is the state itself, unless the rule is a Generations rule of so many states."""
    states = np.arange(generations or 256, dtype=np.uint16)
    return np.where(states > 1, 4 * (generations - states) - 2, states) if generations else states


def states_of(values: Array, generations: int) -> Array:
    """A value that no state has gives 0."""
    states = np.zeros(2**MOST_LAYERS, np.uint8)
    states[values_of(generations)] = np.arange(generations or 256)
    return np.asarray(states[values])


def encode(cells: Array, generations: int = 0) -> str:
    """What follows the prefix, for cells with no empty margin."""
    height, width = cells.shape
    padded = np.zeros((height + -height % STRIP, width), np.uint16)
    padded[:height] = values_of(generations)[cells] if generations else cells
    layers = []
    for bit in range(int(padded.max(initial=1)).bit_length()):
        columns = np.packbits((padded >> bit & 1).reshape(-1, STRIP, width), axis=1, bitorder="little")
        strips = (row.tobytes().decode().rstrip("0") for row in _CHARACTERS[columns[:, 0]])
        layers.append("z".join(strips).rstrip("z") or "0")
    return re.sub("0{2,39}", lambda run: ZEROS[run[0]], "_".join(layers))


def decode(code: str) -> Array:
    """The values of a whole code's cells, indexed [y, x]."""
    if len(code) > LONGEST:
        raise TcaError(f"an apgcode has at most {LONGEST:,} characters")
    if code[:2] in WITHOUT_CELLS:
        raise TcaError(f"{excerpt(code)} is Catagolue's name for {WITHOUT_CELLS[code[:2]]}, and holds no cells")
    if not re.fullmatch(rf"x[spq][0-9]+(_(y[0-9a-z]|[0-9a-xz])+){{1,{MOST_LAYERS}}}", code):
        raise TcaError(f"{excerpt(code)} is not an apgcode such as xq4_153")
    expanded = re.sub("[wx]|y.", lambda run: _RUNS[run[0]], code.partition("_")[2])
    layers = [layer.split("z") for layer in expanded.split("_")]
    strips = max(map(len, layers))
    width = max(len(strip) for layer in layers for strip in layer)
    if STRIP * strips * width > MOST_CELLS:
        raise TcaError(f"the apgcode spans more than the limit of {MOST_CELLS:,} cells")
    cells = np.zeros((strips, STRIP, width), np.uint16)
    for bit, layer in enumerate(layers):
        for number, strip in enumerate(layer):
            columns = np.array([[DIGITS.index(digit) for digit in strip]], np.uint8)
            cells[number, :, : len(strip)] |= np.unpackbits(columns, 0, STRIP, "little").astype(np.uint16) << bit
    return cells.reshape(STRIP * strips, width)
