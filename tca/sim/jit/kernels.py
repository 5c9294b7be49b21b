"""Kernels: Python functions that numba compiles on their first call, that run without the GIL, and are kept on disk.

To make one, put `@kernel` above a function. It may call other plain functions, its *helpers*, which are compiled into
it and need no decorator. Neither it nor they may make arrays, so the caller passes in any room that they need. A
kernel is compiled for the types of its first call's arguments. Nothing imports numba until then, so commands that only
read files start at once.

numba has a disk cache, but it notices a change only in the file of the cached function, and not in helpers or
constants elsewhere. So numba is never given the kernel itself. It gets a tiny *entry* function, which calls the kernel,
and whose name holds a fingerprint of everything that the kernel depends on:

    Kernel.__call__  ->  entry, named "advance_3fa9…"  ->  advance  ->  its helpers
                         \\________________ one file in the cache _______________/

Any edit gives a new name, and so a new file. The first call of a kernel then goes one of three ways:

1. The file exists, and is loaded.
2. The kernel is compiled in this process, and the file is written.
3. This process has used up its allowance for compiling (see `memory.py`), so another one writes the file.
"""

import math
import sys
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic
from types import FunctionType
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R")

NUMBA_OPTIONS = {
    # Counting references to arrays would halve HashLife's speed. Without that, a kernel cannot allocate.
    "_nrt": False,
    # Division by zero gives what it does in numpy, and raises nothing.
    "error_model": "numpy",
    # Allow only fused multiply-add. Full fastmath would assume away the NaNs that clamping must catch.
    "fastmath": {"contract"},
}

_compiling = threading.Lock()
_registered_helpers: set[FunctionType] = set()


class Kernel(Generic[P, R]):
    """A function that is compiled on its first call. It takes its arguments by position only."""

    seconds_compiling = 0.0
    """The time spent on compiling or loading all kernels so far, so that a limit on time can leave that out."""
    max_seconds_compiling_here = math.inf
    """The time after which further kernels are compiled by other processes.

    That takes a second longer for each, but the compiler would keep about 10 MB for each one that it compiled here.
    """
    on_compiling: ClassVar[Callable[[str], object] | None] = None
    """A function to call with the name of a kernel's module, whenever that kernel is not in the cache."""
    may_be_interpreted = False
    """Whether a caller that can run a kernel as plain Python should do so, rather than wait for it to compile."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.interpreted = function
        """The plain Python function. Another kernel can call this as a helper."""
        self._is_compiling_in_background = False
        self._compiled: Any = None
        """numba's dispatcher for the entry function, once that is compiled."""

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if self._compiled is None:
            _run_off_main_thread(partial(self._compile_once, (args,)))
        result: R = self._compiled(args)
        return result

    def is_ready(self, *args: Any) -> bool:
        """Say whether the caller should call the kernel, and not its `interpreted` function.

        If not, the kernel is compiled in the background, for arguments like these.
        """
        if self._compiled is not None or not Kernel.may_be_interpreted:
            return True
        if not self._is_compiling_in_background:
            self._is_compiling_in_background = True
            threading.Thread(target=partial(self._compile_once, (args,)), daemon=True).start()
        return False

    def address_as_sweep(self) -> int:
        """Compile the kernel for machine code to call with seven integers, and return the address to call.

        A sweep is a continuous rule's code for some rows, and the integers are its `SweepArguments`. Such a kernel must
        not be called from Python too, since it has only one entry, and that of a sweep takes no tuple.
        """
        if self._compiled is None:
            _run_off_main_thread(partial(self._compile_once, (0,) * _sweep_entry.__code__.co_argcount))
        (overload,) = self._compiled.overloads.values()
        return int(overload.library.get_pointer_to_function(overload.fndesc.llvm_cfunc_wrapper_name))

    def _compile_once(self, entry_arguments: tuple[Any, ...]) -> None:
        with _compiling:
            if self._compiled is None:
                started = monotonic()
                self._compiled = _compile(cast(FunctionType, self.interpreted), entry_arguments)
                Kernel.seconds_compiling += monotonic() - started


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """Decorate a function so that it is compiled on its first call. The top of this module gives the rules."""
    return Kernel(function)


def _run_off_main_thread(work: Callable[[], None]) -> None:
    """Do some compiling on any thread but the main one, and wait for it.

    Ctrl-C is raised in the main thread, and would be lost if that were in one of the compiler's callbacks.
    """
    if threading.current_thread() is not threading.main_thread():
        work()
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    future.result()


# The templates for entry functions. Each entry is a copy of one, with its kernel as the global `target`.


def _python_entry(args: tuple[Any, ...]) -> Any:
    return target(*args)  # type: ignore[name-defined]  # noqa: F821


def _sweep_entry(job: int, now: int, past: int, new: int, step: int, first_row: int, end_row: int) -> Any:
    return target(job, now, past, new, step, first_row, end_row)  # type: ignore[name-defined]  # noqa: F821


def _make_entry(function: FunctionType, name: str, signature: tuple[Any, ...]) -> FunctionType:
    # The kernel is a global, because numba would key its cache on a pickle of a closure, which differs in each run.
    template = _python_entry if len(signature) == 1 else _sweep_entry  # Python passes all its arguments as one tuple.
    entry = FunctionType(template.__code__, {"target": function, "__name__": __name__})
    entry.__qualname__ = name
    return entry


def _entry_name(function: FunctionType) -> str:
    from tca.sim.jit.functions import fingerprint

    # numba's cache knows a named tuple by its class, and would not notice that its fields had changed places.
    argument_fields = [getattr(annotation, "_fields", ()) for annotation in function.__annotations__.values()]
    fields_checksum = zlib.crc32(repr(argument_fields).encode())
    return f"{function.__name__}_{fingerprint(function)}{fields_checksum:x}"


def _compile(function: FunctionType, entry_arguments: tuple[Any, ...]) -> Any:
    """Return numba's dispatcher for a kernel's entry function, compiled for arguments like these."""
    import numba

    return _load_or_compile(function, _entry_name(function), tuple(map(numba.typeof, entry_arguments)))


def _load_or_compile(function: FunctionType, name: str, signature: tuple[Any, ...]) -> Any:
    import numba

    _register_helpers(function)
    entry = _make_entry(function, name, signature)
    jit = numba.njit(nogil=True, no_cfunc_wrapper=False, **NUMBA_OPTIONS)

    with suppress(RuntimeError, OSError):  # There is nowhere to write the cache, or no room.
        cached = jit(entry)
        cached.enable_caching()
        is_in_cache = any(Path(cached.stats.cache_path).glob(f"*.{name}-*"))
        if not is_in_cache:
            if Kernel.on_compiling:
                Kernel.on_compiling(function.__module__)
            if Kernel.seconds_compiling > Kernel.max_seconds_compiling_here:
                _compile_in_another_process(function, name, signature)
        try:
            cached.compile(signature)
        except numba.NumbaError:
            raise
        except Exception:  # A damaged cache file fails in any way that unpickling can.
            cached.recompile()
            cached.compile(signature)
        return cached

    uncached = jit(entry)
    uncached.compile(signature)
    return uncached


def _register_helpers(function: FunctionType) -> None:
    """Let numba compile a function, and all that it calls, inline wherever they are called."""
    from numba.extending import register_jitable

    from tca.sim.jit.functions import callees
    from tca.sim.jit.narrowing import compiler_options_for
    from tca.sim.jit.primitives import PRIMITIVES

    for helper in set(callees(function)) - _registered_helpers - PRIMITIVES:
        register_jitable(forceinline=True, **NUMBA_OPTIONS, **compiler_options_for(helper))(helper)
        _registered_helpers.add(helper)


def _compile_in_another_process(function: FunctionType, name: str, signature: tuple[Any, ...]) -> None:
    """Have a short-lived process put a kernel in the cache. If that fails, compiling it here will say why."""
    import pickle
    import subprocess

    from numba import cloudpickle

    program = (
        f"import pickle, sys; sys.path[:] = {sys.path!r}; "
        f"from {__name__} import _load_or_compile; _load_or_compile(*pickle.load(sys.stdin.buffer))"
    )
    with suppress(OSError, pickle.PicklingError, TypeError):
        work = cloudpickle.dumps((function, name, signature))
        subprocess.run([sys.executable, "-P", "-c", program], input=work, capture_output=True, start_new_session=True)
