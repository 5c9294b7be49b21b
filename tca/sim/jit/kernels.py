"""Compiles kernels: on first use, free of the GIL, and cached on disk.

A kernel is plain Python that makes no arrays. It may call other plain functions, which are compiled along with it.
Nothing imports numba until a kernel is called, so commands that only read files start at once.
"""

import math
import sys
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from time import monotonic
from types import FunctionType
from typing import Any, ClassVar, Generic, ParamSpec, TypeVar, cast

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")

# Fused multiply-add only. Full fastmath would assume away the NaNs that clamping must catch.
# Counting references to arrays would halve HashLife's speed. Without it, a kernel cannot allocate.
OPTIONS = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract"}}

_compiling = threading.Lock()
_registered: set[FunctionType] = set()


class Kernel(Generic[P, R]):
    seconds_compiling = 0.0
    """For all kernels so far, so that a limit on time can leave it out."""
    most_seconds_here = math.inf
    """The compiler keeps about 10 MB for each kernel. After so much compiling, the rest is left to other processes,
    which takes a second longer for each."""

    on_compiling: ClassVar[Callable[[str], object] | None] = None
    """It is told the module of each kernel that is not in the cache."""
    may_be_interpreted = False
    """Whether a caller that can run a kernel as plain Python should do so, rather than wait for it."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.interpreted = function
        self._is_begun = False
        self._compiled: Callable[[tuple[Any, ...]], R] | None = None

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return (self._compiled or _off_the_main_thread(partial(self._compile_once, (args,))))(args)

    def is_ready(self, *args: Any) -> bool:
        """If it is not, it is compiled in the background, for arguments like these."""
        if self._compiled or not Kernel.may_be_interpreted:
            return True
        if not self._is_begun:
            self._is_begun = True
            threading.Thread(target=self._compile_once, args=((args,),), daemon=True).start()
        return False

    def address(self, count: int) -> int:
        """For machine code to call, with so many whole numbers. Such a kernel is not called from Python too."""
        compiled: Any = self._compiled or _off_the_main_thread(partial(self._compile_once, (0,) * count))
        (result,) = compiled.overloads.values()
        return int(result.library.get_pointer_to_function(result.fndesc.llvm_cfunc_wrapper_name))

    def _compile_once(self, args: tuple[Any, ...]) -> Callable[[tuple[Any, ...]], R]:
        with _compiling:
            started = monotonic()
            self._compiled = self._compiled or _compile(cast(FunctionType, self.interpreted), args)
            Kernel.seconds_compiling += monotonic() - started
        return self._compiled


def _off_the_main_thread(work: Callable[[], R]) -> R:
    """Ctrl-C is raised in the main thread, and would be lost if that were in one of the compiler's callbacks."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(1)
    result = pool.submit(work)
    pool.shutdown(wait=False)
    return result.result()


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    return Kernel(function)


def in_float32(function: FunctionType) -> FunctionType:
    """A copy whose literals compile as float32 and int16. One float64 `0.5` would halve a loop's vector width."""
    from tca.sim.jit.functions import copied

    return copied(function, lambda copy: vars(copy).update(narrows_literals=True))


def _narrowed(literal: object) -> object:
    if type(literal) is float:
        return np.float32(literal)
    return np.int16(literal) if type(literal) is int and abs(literal) < 2**15 else literal


@cache
def _narrowing_compiler() -> type:
    """It changes numba's own form of the code, because bytecode differs from one Python to the next."""
    from numba.core import compiler, compiler_machinery, ir, untyped_passes

    @compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
    class NarrowLiterals(compiler_machinery.FunctionPass):  # type: ignore[misc]
        _name = "narrow_literals"

        def __init__(self) -> None:
            super().__init__()

        def run_pass(self, state: Any) -> bool:
            for block in state.func_ir.blocks.values():
                for assignment in block.find_insts(ir.Assign):
                    if isinstance(assignment.value, ir.Const):
                        assignment.value.value = _narrowed(assignment.value.value)
            return True

    class Compiler(compiler.CompilerBase):  # type: ignore[misc]
        def define_pipelines(self) -> list[Any]:
            passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            passes.add_pass_after(NarrowLiterals, untyped_passes.GenericRewrites)
            passes.finalize()
            return [passes]

    return Compiler


def _entry(args: tuple[Any, ...]) -> Any:
    return target(*args)  # type: ignore[name-defined]  # noqa: F821


def _entry_of_seven(a: int, b: int, c: int, d: int, e: int, f: int, g: int) -> Any:
    return target(a, b, c, d, e, f, g)  # type: ignore[name-defined]  # noqa: F821


def _compile(function: FunctionType, args: tuple[Any, ...]) -> Any:
    import numba

    from tca.sim.jit.functions import fingerprint

    # numba's cache knows a named tuple by its class, and would not notice that its fields had changed places.
    fields = [getattr(kind, "_fields", ()) for kind in function.__annotations__.values()]
    name = f"{function.__name__}_{fingerprint(function)}{zlib.crc32(repr(fields).encode()):x}"
    return _compiled(function, name, tuple(map(numba.typeof, args)))


def _compile_apart(function: FunctionType, name: str, signature: Any) -> None:
    """Another process fills the cache. If it fails, compiling here will say why."""
    import pickle
    import subprocess

    from numba import cloudpickle

    program = f"import pickle, sys; sys.path[:] = {sys.path!r}; from {__name__} import _compiled"
    program += "; _compiled(*pickle.load(sys.stdin.buffer))"
    with suppress(OSError, pickle.PicklingError, TypeError):
        work = cloudpickle.dumps((function, name, signature))
        subprocess.run([sys.executable, "-P", "-c", program], input=work, capture_output=True, start_new_session=True)


def _compiled(function: FunctionType, name: str, signature: Any) -> Any:
    import numba
    from numba.extending import register_jitable

    from tca.sim.jit import machine
    from tca.sim.jit.functions import callees

    for callee in set(callees(function)) - _registered - machine.primitives():
        pipeline = {"pipeline_class": _narrowing_compiler()} if "narrows_literals" in vars(callee) else {}
        register_jitable(forceinline=True, **OPTIONS, **pipeline)(callee)
        _registered.add(callee)

    # numba keys its cache on a pickle of the closure, which differs from run to run, and ignores helpers and
    # globals. So enter through a function with no closure, named after everything that the kernel depends on.
    entry = FunctionType(
        (_entry_of_seven if signature[1:] else _entry).__code__, {"target": function, "__name__": __name__}
    )
    entry.__qualname__ = name

    jit = numba.njit(nogil=True, no_cfunc_wrapper=False, **OPTIONS)
    with suppress(RuntimeError, OSError):  # There is nowhere to write, or no room.
        cached = jit(entry)
        cached.enable_caching()
        if not any(Path(cached.stats.cache_path).glob(f"*.{name}-*")):
            if Kernel.on_compiling:
                Kernel.on_compiling(function.__module__)
            if Kernel.seconds_compiling > Kernel.most_seconds_here:
                _compile_apart(function, name, signature)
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
