"""Reads and writes apgcodes, Adam P. Goucher's names for objects, such as xq4_153 for the glider.

The prefix says what the object is: `xs` and its population for a still life, or `xp` or `xq` and its period for an
oscillator or a spaceship. The rest spells its cells. They are cut into *strips* of five rows, which `z` separates. Each
column of a strip is one digit in base 32, with the top cell as its lowest bit. Runs of zeros are shortened, and those
that end a strip are left out.

    o o o
    . . o      is 153
    . o .

Where there are more than two states, each state has a *value*. Each bit of the values has a *layer* of its own, spelled
in that way, and `_` joins the layers.
"""

import re
import string

import numpy as np

from tca.errors import TcaError, excerpt
from tca.sim.arrays import Array

DIGITS = string.digits + string.ascii_lowercase
STRIP_HEIGHT = 5
SHORT_FORM_OF_ZEROS = {"00": "w", "000": "x"} | {"0" * (4 + extra): f"y{digit}" for extra, digit in enumerate(DIGITS)}
"""How each run of 2 to 39 zeros is written."""

MAX_CODE_LENGTH = 100_000
MAX_CELLS = 2**26
"""A limit on the box of a code that is read, since a short code can spell a vast empty box."""
MAX_LAYERS = 10
"""The bits of the highest value, which is that of the first fading state of a Generations rule with 256 states."""
MAX_STATES = 256
PREFIXES_WITHOUT_CELLS = {
    "yl": "a pattern that grows steadily",
    "zz": "a kind of growth",
    "ov": "an object too large to spell",
}
"""The prefixes of Catagolue's other names, which spell no cells, and what each stands for."""

_DIGIT_BYTES = np.frombuffer(DIGITS.encode(), np.uint8)
_ZEROS_OF_SHORT_FORM = {short: zeros for zeros, short in SHORT_FORM_OF_ZEROS.items()}


def values_of(generations: int) -> Array:
    """Return the value of each state. `generations` is the number of states of a Generations rule, or else 0.

    A state's value is the state itself, except that the fading states of a Generations rule count down in fours to 2.
    With five states, for example, states 0 to 4 have the values 0, 1, 10, 6 and 2.
    """
    if not generations:
        return np.arange(MAX_STATES, dtype=np.uint16)
    states = np.arange(generations, dtype=np.uint16)
    return np.where(states > 1, 4 * (generations - states) - 2, states)


def states_from_values(values: Array, generations: int) -> Array:
    """Turn values back into states, which undoes `values_of`. A value that no state has gives 0."""
    state_of_value = np.zeros(2**MAX_LAYERS, np.uint8)
    state_of_value[values_of(generations)] = np.arange(generations or MAX_STATES)
    return np.asarray(state_of_value[values])


def encode(cells: Array, generations: int = 0) -> str:
    """Spell cells that have no empty margin, as the part of a code that follows its prefix and `_`."""
    height, width = cells.shape
    values = np.zeros((height + -height % STRIP_HEIGHT, width), np.uint16)
    values[:height] = values_of(generations)[cells] if generations else cells
    layer_count = int(values.max(initial=1)).bit_length()
    layers = [_encode_layer((values >> bit) & 1) for bit in range(layer_count)]
    return re.sub("0{2,39}", lambda zeros: SHORT_FORM_OF_ZEROS[zeros[0]], "_".join(layers))


def _encode_layer(bits: Array) -> str:
    strips = bits.reshape(-1, STRIP_HEIGHT, bits.shape[1])
    columns = np.packbits(strips, axis=1, bitorder="little")[:, 0]
    spelled_strips = [digits.tobytes().decode().rstrip("0") for digits in _DIGIT_BYTES[columns]]
    return "z".join(spelled_strips).rstrip("z") or "0"


def decode(code: str) -> Array:
    """Return the values of the cells that a whole code spells, indexed [y, x]."""
    _check_form(code)
    _, _, spelling = code.partition("_")
    expanded = re.sub("[wx]|y.", lambda short: _ZEROS_OF_SHORT_FORM[short[0]], spelling)
    layers = [layer.split("z") for layer in expanded.split("_")]
    strip_count = max(map(len, layers))
    width = max(len(strip) for layer in layers for strip in layer)
    if STRIP_HEIGHT * strip_count * width > MAX_CELLS:
        raise TcaError(f"the apgcode spans more than the limit of {MAX_CELLS:,} cells")

    values = np.zeros((strip_count, STRIP_HEIGHT, width), np.uint16)
    for bit, layer in enumerate(layers):
        for strip_number, strip in enumerate(layer):
            columns = np.array([[DIGITS.index(digit) for digit in strip]], np.uint8)
            bits = np.unpackbits(columns, axis=0, count=STRIP_HEIGHT, bitorder="little")
            values[strip_number, :, : len(strip)] |= bits.astype(np.uint16) << bit
    return values.reshape(STRIP_HEIGHT * strip_count, width)


def _check_form(code: str) -> None:
    if len(code) > MAX_CODE_LENGTH:
        raise TcaError(f"an apgcode has at most {MAX_CODE_LENGTH:,} characters")
    prefix = code[:2]
    if prefix in PREFIXES_WITHOUT_CELLS:
        raise TcaError(f"{excerpt(code)} is Catagolue's name for {PREFIXES_WITHOUT_CELLS[prefix]}, and holds no cells")
    layer = "_(y[0-9a-z]|[0-9a-xz])+"
    if not re.fullmatch(rf"x[spq][0-9]+({layer}){{1,{MAX_LAYERS}}}", code):
        raise TcaError(f"{excerpt(code)} is not an apgcode such as xq4_153")
