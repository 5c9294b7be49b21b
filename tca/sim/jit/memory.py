"""Limits the memory of a program that runs for hours and meets many rules."""

import ctypes

from tca.sim.jit.kernels import Kernel

MAX_SECONDS_COMPILING = 2
"""How long such a program compiles kernels itself. The compiler never gives back the memory that this takes."""


def limit_compiler_memory() -> None:
    """Leave all but the first few kernels to be compiled by short-lived processes."""
    Kernel.max_seconds_compiling_here = MAX_SECONDS_COMPILING


def return_freed_memory() -> None:
    """Hand freed memory back to the system. glibc would keep the gaps that discarded worlds leave between live ones."""
    if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        malloc_trim(0)
