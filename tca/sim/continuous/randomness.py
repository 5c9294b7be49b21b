"""Chance for rules. It is a hash of the seed, the generation and the cell, so it has no state to save."""

import random
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from tca.sim.jit.functions import callees, names_in, values_in

GOLDEN, FIRST, SECOND = np.uint32(0x9E3779B9), np.uint32(0x7FEB352D), np.uint32(0x846CA68B)
EIGHT, FIFTEEN, SIXTEEN = np.uint32(8), np.uint32(15), np.uint32(16)
UNIT = np.float32(2**-24)


def mixed(word: Any, other: Any) -> Any:
    """A hash of two numbers, by Wellons's lowbias32. It keeps to 32 bits, so that loops stay vectorised."""
    word = np.uint32(np.uint32(word) + np.uint32(np.uint32(other) * GOLDEN))
    word = np.uint32(np.uint32(word ^ word >> SIXTEEN) * FIRST)
    word = np.uint32(np.uint32(word ^ word >> FIFTEEN) * SECOND)
    return np.uint32(word ^ word >> SIXTEEN)


def cell_key(row: Any, x: int, variable: int) -> Any:
    """What sets a cell apart from the rest. It is hashed only if the rule draws from it."""
    return np.uint32(row + np.uint32(x) + np.uint32(np.uint32(variable) * FIRST))


def fraction(word: Any) -> Any:
    """From 0 up to 1."""
    return np.float32(np.int32(word >> EIGHT)) * UNIT


def row_key(seed: Any, generation: int, y: int) -> Any:
    return mixed(mixed(mixed(mixed(mixed(seed, 0), seed >> np.uint64(32)), generation), generation >> 32), y)


def seed_generators(word: Any) -> None:
    """In compiled code these seed the generators of the calling thread, and leave Python's alone."""
    random.seed(word)
    np.random.seed(mixed(word, word))


def uses_generators(function: FunctionType) -> bool:
    """Whether a rule draws from `random` or `numpy.random`, under whatever name."""

    def is_generator(value: object, names: list[str]) -> bool:
        if isinstance(value, ModuleType):
            return value in (random, np.random) or "random" in names
        is_method = isinstance(getattr(value, "__self__", None), random.Random | np.random.RandomState)
        return is_method or str(getattr(value, "__module__", "")).startswith("numpy.random")

    return any(is_generator(value, names_in(f.__code__)) for f in callees(function) for value in values_in(f))
