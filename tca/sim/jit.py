"""Compiles kernels: on first use, free of the GIL, and cached on disk.

A kernel is plain Python that makes no arrays. It may call other plain functions, which are compiled along with it.
Nothing imports numba until a kernel is called, so commands that only read files start at once.
"""

import sys
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")

# Fused multiply-add only. Full fastmath would assume away the NaNs that clamping must catch.
# Counting references to arrays would halve HashLife's speed. Without it, a kernel cannot allocate.
OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract"}}

_compiling = threading.Lock()
_registered: set[FunctionType] = set()


class Kernel(Generic[P, R]):
    def __init__(self, function: Callable[P, R], variant: str = "") -> None:
        """`variant` tells apart kernels that close over different values."""
        self.interpreted = function
        self._variant = variant
        self._compiled: Callable[[tuple[Any, ...]], R] | None = None

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if self._compiled is None:
            with _compiling:
                function = cast(FunctionType, self.interpreted)
                self._compiled = self._compiled or _compile(function, self._variant, args)
        return self._compiled(args)


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    return Kernel(function)


def callees(function: FunctionType) -> list[FunctionType]:
    """`function` and every plain function that it reaches."""
    found = [function]
    for caller in found:
        named = [caller.__globals__.get(name) for name in caller.__code__.co_names]
        enclosed = [cell.cell_contents for cell in caller.__closure__ or ()]
        for value in named + enclosed:
            if isinstance(value, FunctionType) and value not in found and not _is_library(value):
                found.append(value)
    return found


def _is_library(function: FunctionType) -> bool:
    return function.__module__.partition(".")[0] in {"numpy", *sys.stdlib_module_names}


def narrow_literals(function: FunctionType) -> None:
    """Keep arithmetic in float32. One `0.5` or `2` would widen it all, and halve the vector width."""

    def narrow(value: object) -> object:
        if type(value) is float:
            return np.float32(value)
        return np.int16(value) if type(value) is int and abs(value) < 2**15 else value

    for callee in callees(function):
        code = callee.__code__
        callee.__code__ = code.replace(co_consts=tuple(map(narrow, code.co_consts)))


def _entry(args: tuple[Any, ...]) -> Any:
    return target(*args)  # type: ignore[name-defined]  # noqa: F821


def _compile(function: FunctionType, variant: str, args: tuple[Any, ...]) -> Any:
    import numba
    from numba.extending import register_jitable

    functions = callees(function)
    for callee in set(functions) - _registered:
        register_jitable(forceinline=True, **OPTIONS)(callee)
        _registered.add(callee)

    # numba keys its cache on a pickle of the closure, which differs from run to run, and notices
    # edits to one file only. So enter through a function with no closure, named after all the sources.
    entry = FunctionType(_entry.__code__, {"target": function, "__name__": __name__})
    sources = b"".join(Path(path).read_bytes() for path in sorted({f.__code__.co_filename for f in functions}))
    entry.__qualname__ = f"{function.__name__}_{zlib.crc32(sources + variant.encode()):08x}"

    jit = numba.njit(nogil=True, **OPTIONS)
    signature = (numba.typeof(args),)
    with suppress(RuntimeError, OSError):  # There is nowhere to write, or no room.
        cached = jit(entry)
        cached.enable_caching()
        try:
            cached.compile(signature)
        except numba.NumbaError:
            raise
        except Exception:  # A damaged cache file fails in any way that unpickling can.
            cached.recompile()
            cached.compile(signature)
        return cached
    return jit(entry)
