"""Limits the memory of a program that runs for hours and meets many rules."""

import ctypes

from tca.sim.jit.kernels import Kernel


def limit_compiler_memory() -> None:
    Kernel.most_seconds_here = 2


def return_freed_memory() -> None:
    """To the system. glibc would keep the gaps that discarded worlds leave between live ones."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
