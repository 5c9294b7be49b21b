"""Limits the memory of a program that runs for hours and meets many rules."""

import ctypes

from tca.sim.jit import Kernel

M_ARENA_MAX = -8
"""From glibc's malloc.h."""


def limit_memory() -> None:
    """Call it before any thread starts."""
    Kernel.most_seconds_here = 2
    # glibc gives each thread a heap of its own, and what one frees is then of no use to the others.
    if set_malloc_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_malloc_option(M_ARENA_MAX, 1)
