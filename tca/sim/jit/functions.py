"""Looks inside Python functions: what they refer to, and whether two of them compute the same thing."""

import dis
import hashlib
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeGuard

import numpy as np


def names_in(code: CodeType) -> list[str]:
    """The globals and attributes that some code names, with those of the functions defined inside it."""
    inner = [name for constant in code.co_consts if isinstance(constant, CodeType) for name in names_in(constant)]
    return [*code.co_names, *inner]


@lru_cache(maxsize=1024)
def _global_names(code: CodeType) -> list[str]:
    """Not its attributes: `p.speed` has nothing to do with a global called `speed`."""
    inner = [name for constant in code.co_consts if isinstance(constant, CodeType) for name in _global_names(constant)]
    return [*(each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL"), *inner]


def _globals_of(function: FunctionType) -> dict[str, Any]:
    scope = function.__globals__
    return {name: scope[name] for name in _global_names(function.__code__) if name in scope}


def values_in(function: FunctionType) -> list[Any]:
    """Every value that a function takes from outside: globals, its closure and its default arguments."""
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    return [*_globals_of(function).values(), *enclosed, *(function.__defaults__ or ())]


def _is_helper(value: object) -> TypeGuard[FunctionType]:
    """numba has its own versions of the functions of numpy and of the standard library."""
    libraries = {"numpy", *sys.stdlib_module_names}
    return isinstance(value, FunctionType) and (value.__module__ or "").partition(".")[0] not in libraries


def callees(function: FunctionType) -> list[FunctionType]:
    """`function` and every helper that it reaches."""
    found = [function]
    for caller in found:
        for value in values_in(caller):
            if _is_helper(value) and value not in found:
                found.append(value)
    return found


def copied(function: FunctionType, prepare: Callable[[FunctionType], object]) -> FunctionType:
    """A copy of `function` that calls copies of its helpers. `prepare` is given each copy."""
    copies = {}
    for original in callees(function):
        closure = tuple(CellType() for _ in original.__closure__ or ())
        copies[original] = FunctionType(original.__code__, {"__name__": __name__}, None, original.__defaults__, closure)

    def counterpart(value: Any) -> Any:
        return copies[value] if _is_helper(value) else value

    for original, copy in copies.items():
        copy.__globals__.update({name: counterpart(value) for name, value in _globals_of(original).items()})
        for cell, source in zip(copy.__closure__ or (), original.__closure__ or (), strict=True):
            cell.cell_contents = counterpart(source.cell_contents)
        prepare(copy)
    return copies[function]


def fingerprint(function: FunctionType) -> str:
    """The same in every process, until the function's code or any value that it reaches is different."""
    return hashlib.sha256(repr(list(_described(function, [], []))).encode()).hexdigest()[:16]


def _described(value: Any, names: list[str], seen: list[object]) -> Iterator[object]:
    """`names` are the attributes that may be read from a module or a class."""
    value = getattr(value, "py_func", value)  # A helper that its author compiled with numba.
    if _is_helper(value) and value in seen:
        yield seen.index(value)
    elif _is_helper(value):
        seen.append(value)
        yield vars(value)
        yield from _described((value.__code__, *values_in(value)), names_in(value.__code__), seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames, value.co_argcount
        yield from _described(value.co_consts, names, seen)
    elif isinstance(value, ModuleType | type):
        yield value.__name__, getattr(value, "_fields", ())
        for name in names:
            if name in vars(value):
                yield from _described(vars(value)[name], [other for other in names if other != name], seen)
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", ())
        for item in value:
            yield from _described(item, names, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    else:  # The repr of a library's function holds its address.
        yield value.__qualname__ if hasattr(value, "__qualname__") else repr(value)
