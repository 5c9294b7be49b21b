"""Looks inside Python functions: what they refer to, and whether two of them compute the same thing.

A *helper* is a plain Python function that a kernel or a rule calls, and that must be compiled along with it.
"""

import dis
import hashlib
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeGuard

import numpy as np

LIBRARIES = frozenset({"numpy", *sys.stdlib_module_names})
"""The packages whose functions are not helpers, because numba has its own versions of them."""
FINGERPRINT_DIGITS = 16


def _nested_code(code: CodeType) -> list[CodeType]:
    """List the code of the functions, lambdas and comprehensions that are defined directly inside some code."""
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def names_in(code: CodeType) -> list[str]:
    """List the globals and attributes that some code names, with those of the functions defined inside it."""
    names = list(code.co_names)
    for nested in _nested_code(code):
        names += names_in(nested)
    return names


@lru_cache(maxsize=1024)
def _global_names(code: CodeType) -> list[str]:
    """List only the globals that some code reads. `p.speed` has nothing to do with a global called `speed`."""
    names = [instruction.argval for instruction in dis.get_instructions(code) if instruction.opname == "LOAD_GLOBAL"]
    for nested in _nested_code(code):
        names += _global_names(nested)
    return names


def _globals_of(function: FunctionType) -> dict[str, Any]:
    scope = function.__globals__
    return {name: scope[name] for name in _global_names(function.__code__) if name in scope}


def values_in(function: FunctionType) -> list[Any]:
    """List every value that a function takes from outside: its globals, its closure and its default arguments."""
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    return [*_globals_of(function).values(), *enclosed, *(function.__defaults__ or ())]


def _is_helper(value: object) -> TypeGuard[FunctionType]:
    if not isinstance(value, FunctionType):
        return False
    package = (value.__module__ or "").partition(".")[0]
    return package not in LIBRARIES


def callees(function: FunctionType) -> list[FunctionType]:
    """List a function, and then every helper that it reaches, however indirectly."""
    reached = [function]
    for caller in reached:  # The list grows as the loop goes through it.
        for value in values_in(caller):
            if _is_helper(value) and value not in reached:
                reached.append(value)
    return reached


def copy_with_helpers(function: FunctionType, prepare: Callable[[FunctionType], object]) -> FunctionType:
    """Make a copy of a function that calls copies of its helpers. `prepare` is called on each copy."""
    # The copies are made empty, and filled in afterwards, because they may refer to each other.
    copies = {}
    for original in callees(function):
        empty_closure = tuple(CellType() for _ in original.__closure__ or ())
        copies[original] = FunctionType(
            original.__code__, {"__name__": __name__}, argdefs=original.__defaults__, closure=empty_closure
        )

    def counterpart(value: Any) -> Any:
        return copies[value] if _is_helper(value) else value

    for original, copy in copies.items():
        copy.__globals__.update({name: counterpart(value) for name, value in _globals_of(original).items()})
        for cell, original_cell in zip(copy.__closure__ or (), original.__closure__ or (), strict=True):
            cell.cell_contents = counterpart(original_cell.cell_contents)
        prepare(copy)
    return copies[function]


def fingerprint(function: FunctionType) -> str:
    """Hash a function's code and every value that it reaches, in a way that is the same in every process."""
    description = list(_describe(function, attribute_names=[], seen_helpers=[]))
    return hashlib.sha256(repr(description).encode()).hexdigest()[:FINGERPRINT_DIGITS]


def _describe(value: Any, attribute_names: list[str], seen_helpers: list[object]) -> Iterator[object]:
    """Yield plain facts about a value, whose reprs hold no addresses.

    Args:
        value: Something that a function uses.
        attribute_names: The attributes that the function might read from it, if it is a module or a class.
        seen_helpers: The helpers that have been described so far. One that is met again is given by its number.
    """
    value = getattr(value, "py_func", value)  # A helper that its author compiled with numba.
    if _is_helper(value) and value in seen_helpers:
        yield seen_helpers.index(value)
    elif _is_helper(value):
        seen_helpers.append(value)
        yield vars(value)
        yield from _describe((value.__code__, *values_in(value)), names_in(value.__code__), seen_helpers)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames, value.co_argcount
        yield from _describe(value.co_consts, attribute_names, seen_helpers)
    elif isinstance(value, ModuleType | type):
        yield value.__name__, getattr(value, "_fields", ())
        for name in attribute_names:
            if name in vars(value):
                other_names = [other for other in attribute_names if other != name]  # Modules can import each other.
                yield from _describe(vars(value)[name], other_names, seen_helpers)
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", ())
        for item in value:
            yield from _describe(item, attribute_names, seen_helpers)
    elif isinstance(value, np.ndarray):
        yield value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    elif hasattr(value, "__qualname__"):  # A library's function, whose repr holds its address.
        yield value.__qualname__
    else:
        yield repr(value)
