"""Random numbers for rules. Each is a hash of the seed, the generation and the cell, so there is no state to save.

A cell's number is

    fraction_from_hash(hash_pair(cell_key(row_key(seed, generation, y), x, variable), draw))

where `draw` is a whole number that tells apart several random numbers for the same cell. These functions are run both
by numpy and by numba, which compiles them into the sweep of a rule in Python. formulas/sweep_writer.py repeats them in
machine code. All three must agree to the bit. numba widens integer arithmetic to 64 bits, hence the many casts.

The "generators" of this module are those of `random` and `numpy.random`, and not the cells that a sine drives.
"""

import random
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from tca.sim.jit.functions import callees, names_in, values_in

GOLDEN = np.uint32(0x9E3779B9)
"""2³² over the golden ratio. Multiplying by it spreads small numbers over all 32 bits."""
FIRST_MULTIPLIER = np.uint32(0x7FEB352D)
SECOND_MULTIPLIER = np.uint32(0x846CA68B)
"""The two multipliers of the hash lowbias32."""
OUTER_SHIFT = np.uint32(16)
INNER_SHIFT = np.uint32(15)
"""The shifts of that hash. They are 32-bit numbers, or numba would widen the results."""
SPARE_BITS = np.uint32(8)
"""A 32-bit float holds only 24 bits of a hash exactly, so this many are dropped."""
FRACTION_UNIT = np.float32(2**-24)
"""The gap between one random fraction and the next."""


def hash_pair(word: Any, other: Any) -> Any:
    """Hash two numbers, by Wellons's lowbias32. It keeps to 32 bits, so that loops stay vectorised."""
    word = np.uint32(np.uint32(word) + np.uint32(np.uint32(other) * GOLDEN))
    word = np.uint32(np.uint32(word ^ (word >> OUTER_SHIFT)) * FIRST_MULTIPLIER)
    word = np.uint32(np.uint32(word ^ (word >> INNER_SHIFT)) * SECOND_MULTIPLIER)
    return np.uint32(word ^ (word >> OUTER_SHIFT))


def row_key(seed: Any, generation: int, y: int) -> Any:
    """Hash all that is the same along a row. The seed and the generation go in as two halves of 32 bits each."""
    key = hash_pair(seed, 0)
    key = hash_pair(key, seed >> np.uint64(32))
    key = hash_pair(key, generation)
    key = hash_pair(key, generation >> 32)
    return hash_pair(key, y)


def cell_key(row: Any, x: int, variable: int) -> Any:
    """Set one variable of one cell apart, given its `row_key`. It is only a sum, and is hashed at each draw."""
    return np.uint32(row + np.uint32(x) + np.uint32(np.uint32(variable) * FIRST_MULTIPLIER))


def fraction_from_hash(word: Any) -> Any:
    """Turn a hash into a 32-bit float from 0 up to 1."""
    return np.float32(np.int32(word >> SPARE_BITS)) * FRACTION_UNIT


def seed_generators(word: Any) -> None:
    """Seed `random` and `numpy.random`. In compiled code this seeds the calling thread's, and leaves Python's alone."""
    random.seed(word)
    np.random.seed(hash_pair(word, word))


def uses_generators(function: FunctionType) -> bool:
    """Tell whether a rule, or any function that it calls, draws from `random` or `numpy.random` under any name."""
    for callee in callees(function):
        names = names_in(callee.__code__)
        if any(_is_generator(value, names) for value in values_in(callee)):
            return True
    return False


def _is_generator(value: object, names_in_code: list[str]) -> bool:
    if isinstance(value, ModuleType):
        return value in (random, np.random) or "random" in names_in_code  # The second is for `np.random`, by way of np.
    is_method_of_generator = isinstance(getattr(value, "__self__", None), random.Random | np.random.RandomState)
    return is_method_of_generator or str(getattr(value, "__module__", "")).startswith("numpy.random")
