"""What kernels need of the processor and numba does not offer: vectors, atomic counters, and code made at run time.

The plain functions here have no bodies. They can be called only in a kernel, where each is an instruction or a few.
"""

import operator
from collections.abc import Callable
from functools import cache, reduce
from typing import Any

from tca.sim.arrays import Array

WORDS = 32
"""In a vector, each of 32 bits. Vectors have `+`, `&`, `|` and `^`, and can be shifted by a number."""


def load(words: Array, first: Any) -> Any:
    """A vector."""


def save(words: Array, first: Any, vector: Any) -> Any: ...


def word_at(vector: Any, index: Any) -> Any: ...


def merged(vector: Any) -> Any:
    """The `|` of all its words."""


def ones_in_all(vector: Any) -> Any: ...


def ones_in(bits: Any) -> Any: ...


def lowest_one(bits: Any) -> Any: ...


def highest_one(bits: Any) -> Any: ...


def eight_at(cells: Array, first: Any) -> Any:
    """Eight bytes as one number, with the first in its lowest bits."""


def save_eight(cells: Array, first: Any, eight: Any) -> Any: ...


def copy_bytes(target: Array, first: Any, address: Any, count: Any) -> Any: ...


def prefetch(words: Array, index: Any) -> Any:
    """Begin to fetch a word into the cache. The index counts through the whole array."""


def atomic_add(counters: Array, index: int, amount: Any) -> Any:
    """Gives what the counter was before."""


def atomic_count_on(counters: Array, index: int, expected: Any) -> Any:
    """Add one to a counter if it is still as expected, and give 1 if it was."""


def atomic_load(counters: Array, index: int) -> Any: ...


def call(address: Any, source: Array, target: Array, job: Array | int) -> Any:
    """Run some `MachineCode`. It is given the data of each array."""


def floats_at(address: Any) -> Any:
    """An array with no bounds, in memory that something else keeps alive."""


def doubles_at(address: Any) -> Any: ...


def integers_at(address: Any) -> Any: ...


def within(x: Any, limit: Any) -> Any:
    """A float32 between minus the limit and the limit. NaN gives the lower."""


@cache
def vector_bits() -> int:
    """How many this processor can work on in one instruction."""
    from llvmlite import binding

    features = binding.get_host_cpu_features()
    return 512 if features.get("avx512f") else 256 if features.get("avx2") else 128


class MachineCode:
    """One function, compiled from LLVM's assembly language. That takes milliseconds, where numba takes a second."""

    def __init__(self, source: str, name: str, optimises: bool = True) -> None:
        from llvmlite import binding

        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        host = {"cpu": binding.get_host_cpu_name(), "features": binding.get_host_cpu_features().flatten()}
        machine = binding.Target.from_default_triple().create_target_machine(
            **host, opt=2 if optimises else 0, jit=True
        )
        self._engine = binding.create_mcjit_compiler(binding.parse_assembly(source), machine)
        self._engine.finalize_object()
        self.address = int(self._engine.get_function_address(name))
        """Valid for as long as this object lives."""


@cache
def primitives() -> set[Any]:
    """Teach numba the functions above, and return them."""
    from llvmlite import ir
    from numba import extending, types
    from numba.core import cgutils

    int32, int64 = ir.IntType(32), ir.IntType(64)
    vector = ir.VectorType(int32, WORDS)
    vector_type = type("Vector", (types.Type,), {"__reduce__": _reduced})("vector")
    extending.register_model(type(vector_type))(lambda dmm, kind: extending.models.PrimitiveModel(dmm, kind, vector))

    def define(function: Any, result: Any, build: Callable[..., Any]) -> Any:
        """`build` is given each array as a pointer, and each integer in 64 bits."""

        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            def plain(kind: Any, value: Any) -> Any:
                if isinstance(kind, types.Array):
                    return context.make_array(kind)(context, builder, value).data
                return (
                    value if kind in (vector_type, types.float32) else context.cast(builder, value, kind, types.int64)
                )

            value = build(builder, *map(plain, signature.args, args))
            return context.get_dummy_value() if result == types.none else value

        first = type(vector_type) if function.__module__ == "_operator" else types.Any

        @extending.type_callable(function)  # type: ignore[untyped-decorator]
        def typer(context: Any) -> Any:
            return lambda a, b=None, c=None, d=None: result if first is types.Any or a == vector_type else None

        for count in range(4):
            extending.lower_builtin(function, first, *[types.Any] * count)(lower)
        return function

    def at(b: Any, words: Any, first: Any) -> Any:
        return b.bitcast(b.gep(words, [first]), vector.as_pointer())

    def spread(b: Any, number: Any) -> Any:
        one = b.insert_element(vector(ir.Undefined), b.trunc(number, int32), int32(0))
        return b.shuffle_vector(one, one, vector([0] * WORDS))

    def intrinsic(b: Any, name: str, result: Any, *args: Any) -> Any:
        kind = ir.FunctionType(result, [arg.type for arg in args])
        return b.call(cgutils.get_or_insert_function(b.module, kind, f"llvm.{name}"), args)

    def fetch(b: Any, words: Any, index: Any) -> Any:
        place = b.bitcast(b.gep(words, [index]), cgutils.voidptr_t)
        return intrinsic(b, "prefetch.p0i8", ir.VoidType(), place, int32(0), int32(3), int32(1))

    def count_on(b: Any, counters: Any, index: Any, expected: Any) -> Any:
        outcome = b.cmpxchg(b.gep(counters, [index]), expected, b.add(expected, int64(1)), "seq_cst")
        return b.zext(b.extract_value(outcome, 1), int64)

    def clamped(b: Any, x: Any, limit: Any) -> Any:
        return intrinsic(b, "minnum.f32", x.type, intrinsic(b, "maxnum.f32", x.type, x, b.fneg(limit)), limit)

    def all_ones(b: Any, x: Any) -> Any:
        """Processors count the ones of bytes best, and here eight such counts fit in a byte."""
        octets, sixteen = ir.VectorType(ir.IntType(8), 4 * WORDS), ir.VectorType(ir.IntType(16), 16)
        counts = intrinsic(b, f"ctpop.v{4 * WORDS}i8", octets, b.bitcast(x, octets))
        lanes = ir.VectorType(int32, 16)
        parts = (b.shuffle_vector(counts, counts, lanes([*range(at, at + 16)])) for at in range(0, 4 * WORDS, 16))
        total = b.zext(reduce(b.add, parts), sixteen)
        return b.zext(intrinsic(b, "vector.reduce.add.v16i16", sixteen.element, total), int64)

    def eights(b: Any, cells: Any, first: Any) -> Any:
        return b.bitcast(b.gep(cells, [first]), int64.as_pointer())

    def copy(b: Any, target: Any, first: Any, address: Any, count: Any) -> Any:
        return cgutils.raw_memcpy(b, b.gep(target, [first]), b.inttoptr(address, target.type), count, 1)

    def run(b: Any, address: Any, *args: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [arg.type for arg in args])
        return b.call(b.inttoptr(address, kind.as_pointer()), args)

    return {
        define(operator.add, vector_type, lambda b, x, y: b.add(x, y)),
        define(operator.and_, vector_type, lambda b, x, y: b.and_(x, y)),
        define(operator.or_, vector_type, lambda b, x, y: b.or_(x, y)),
        define(operator.xor, vector_type, lambda b, x, y: b.xor(x, y)),
        define(operator.lshift, vector_type, lambda b, x, by: b.shl(x, spread(b, by))),
        define(operator.rshift, vector_type, lambda b, x, by: b.lshr(x, spread(b, by))),
        define(load, vector_type, lambda b, words, first: b.load(at(b, words, first), align=4)),
        define(save, types.none, lambda b, words, first, x: b.store(x, at(b, words, first), align=4)),
        define(word_at, types.int64, lambda b, x, index: b.zext(b.extract_element(x, index), int64)),
        define(merged, types.int64, lambda b, x: b.zext(intrinsic(b, "vector.reduce.or.v32i32", int32, x), int64)),
        define(ones_in_all, types.int64, all_ones),
        define(ones_in, types.int64, lambda b, bits: b.ctpop(bits)),
        define(lowest_one, types.int64, lambda b, bits: b.cttz(bits, cgutils.true_bit)),
        define(highest_one, types.int64, lambda b, bits: b.sub(int64(63), b.ctlz(bits, cgutils.true_bit))),
        define(eight_at, types.int64, lambda b, cells, first: b.load(eights(b, cells, first), align=1)),
        define(save_eight, types.none, lambda b, cells, first, x: b.store(x, eights(b, cells, first), align=1)),
        define(copy_bytes, types.none, copy),
        define(atomic_add, types.int64, lambda b, at, index, x: b.atomic_rmw("add", b.gep(at, [index]), x, "seq_cst")),
        define(atomic_load, types.int64, lambda b, at, index: b.load_atomic(b.gep(at, [index]), "seq_cst", 8)),
        define(atomic_count_on, types.int64, count_on),
        define(prefetch, types.none, fetch),
        define(call, types.none, run),
        define(floats_at, types.CPointer(types.float32), lambda b, at: b.inttoptr(at, ir.FloatType().as_pointer())),
        define(doubles_at, types.CPointer(types.float64), lambda b, at: b.inttoptr(at, ir.DoubleType().as_pointer())),
        define(integers_at, types.CPointer(types.int64), lambda b, at: b.inttoptr(at, int64.as_pointer())),
        define(within, types.float32, clamped),
    }


def _reduced(kind: object) -> Any:
    """numba pickles the types of a kernel's variables into its cache, but never needs this one back."""
    return str, ("vector",)
