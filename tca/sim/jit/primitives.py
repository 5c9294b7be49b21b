"""Teaches numba the primitives that `machine.py` declares. Importing this module does that, and loads numba.

Each primitive has a function here that adds its instructions to a kernel that numba is building. That function is
given numba's `llvmlite.ir.IRBuilder` and then the primitive's arguments, with each array as a pointer to its data and
each integer widened to 64 bits.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, TypeAlias

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from tca.sim.jit import machine

Emitter: TypeAlias = Callable[..., Any]

INT8 = ir.IntType(8)
INT16 = ir.IntType(16)
INT32 = ir.IntType(32)
INT64 = ir.IntType(64)
LLVM_VECTOR = ir.VectorType(INT32, machine.WORDS)
WORD_BYTES = 4
MAX_ARGUMENTS = 4
"""The most arguments that a primitive has."""
ATOMIC_ORDERING = "seq_cst"

PRIMITIVES: set[Any] = set()
"""The functions that numba has been taught, and whose empty bodies it must therefore not compile."""


class KernelVectorType(types.Type):  # type: ignore[misc]
    """numba's type for a vector in a kernel."""

    def __reduce__(self) -> Any:
        """Pickle as a plain string. numba puts the types of a kernel's variables in its cache, but never needs this."""
        return str, ("vector",)


VECTOR = KernelVectorType("vector")
extending.register_model(KernelVectorType)(
    lambda manager, numba_type: extending.models.PrimitiveModel(manager, numba_type, LLVM_VECTOR)
)


def _plain_argument(context: Any, builder: Any, numba_type: Any, value: Any) -> Any:
    if isinstance(numba_type, types.Array):
        return context.make_array(numba_type)(context, builder, value).data
    if numba_type in (VECTOR, types.float32):
        return value
    return context.cast(builder, value, numba_type, types.int64)


def _register(function: Any, result_type: Any, emit: Emitter, only_for_vectors: bool = False) -> None:
    """Tell numba the type of a function's result, and how to compile a call of it."""

    def type_of_call(first: Any, second: Any = None, third: Any = None, fourth: Any = None) -> Any:
        if only_for_vectors and first != VECTOR:
            return None  # numba then tries its own versions.
        return result_type

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments = [
            _plain_argument(context, builder, numba_type, value)
            for numba_type, value in zip(signature.args, values, strict=True)
        ]
        result = emit(builder, *arguments)
        return context.get_dummy_value() if result_type == types.none else result

    extending.type_callable(function)(lambda context: type_of_call)
    first_type = KernelVectorType if only_for_vectors else types.Any
    for further_arguments in range(MAX_ARGUMENTS):
        extending.lower_builtin(function, first_type, *[types.Any] * further_arguments)(lower)
    PRIMITIVES.add(function)


def _implements(function: Any, result_type: Any) -> Callable[[Emitter], Emitter]:
    def register(emit: Emitter) -> Emitter:
        _register(function, result_type, emit)
        return emit

    return register


def _call_intrinsic(builder: Any, name: str, result_type: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result_type, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}"), arguments)


def _pointer_into(builder: Any, array: Any, index: Any, pointee: Any) -> Any:
    """Point to an element of an array, as if something of another type began there."""
    return builder.bitcast(builder.gep(array, [index]), pointee.as_pointer())


# Vectors


def _broadcast(builder: Any, number: Any) -> Any:
    in_first_lane = builder.insert_element(LLVM_VECTOR(ir.Undefined), builder.trunc(number, INT32), INT32(0))
    return builder.shuffle_vector(in_first_lane, in_first_lane, LLVM_VECTOR([0] * machine.WORDS))


VECTOR_OPERATORS: dict[Any, Emitter] = {
    operator.add: ir.IRBuilder.add,
    operator.and_: ir.IRBuilder.and_,
    operator.or_: ir.IRBuilder.or_,
    operator.xor: ir.IRBuilder.xor,
    operator.lshift: lambda builder, vector, bits: builder.shl(vector, _broadcast(builder, bits)),
    operator.rshift: lambda builder, vector, bits: builder.lshr(vector, _broadcast(builder, bits)),
}
for _operator, _emit in VECTOR_OPERATORS.items():
    _register(_operator, VECTOR, _emit, only_for_vectors=True)


@_implements(machine.load_vector, VECTOR)
def _load_vector(builder: Any, words: Any, first: Any) -> Any:
    return builder.load(_pointer_into(builder, words, first, LLVM_VECTOR), align=WORD_BYTES)


@_implements(machine.store_vector, types.none)
def _store_vector(builder: Any, words: Any, first: Any, vector: Any) -> None:
    builder.store(vector, _pointer_into(builder, words, first, LLVM_VECTOR), align=WORD_BYTES)


@_implements(machine.word_at, types.int64)
def _extract_word(builder: Any, vector: Any, index: Any) -> Any:
    return builder.zext(builder.extract_element(vector, index), INT64)


@_implements(machine.or_of_words, types.int64)
def _or_all_words(builder: Any, vector: Any) -> Any:
    return builder.zext(_call_intrinsic(builder, f"vector.reduce.or.v{machine.WORDS}i32", INT32, vector), INT64)


@_implements(machine.count_vector_bits, types.int64)
def _count_vector_bits(builder: Any, vector: Any) -> Any:
    """Count the ones of each byte, which processors do best, and add up those counts in registers of 16 bytes.

    There are eight registers, so each byte of their sum is at most 64, and cannot overflow.
    """
    byte_count = WORD_BYTES * machine.WORDS
    bytes_type = ir.VectorType(INT8, byte_count)
    counts = _call_intrinsic(builder, f"ctpop.v{byte_count}i8", bytes_type, builder.bitcast(vector, bytes_type))
    register_lanes = ir.VectorType(INT32, 16)
    registers = [
        builder.shuffle_vector(counts, counts, register_lanes(list(range(first, first + 16))))
        for first in range(0, byte_count, 16)
    ]
    sums = builder.zext(reduce(builder.add, registers), ir.VectorType(INT16, 16))
    return builder.zext(_call_intrinsic(builder, "vector.reduce.add.v16i16", INT16, sums), INT64)


# Bits and bytes


@_implements(machine.count_bits, types.int64)
def _count_bits(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@_implements(machine.lowest_set_bit, types.int64)
def _find_lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.true_bit)  # The flag leaves the result for 0 undefined, which is quicker.


@_implements(machine.highest_set_bit, types.int64)
def _find_highest_bit(builder: Any, bits: Any) -> Any:
    return builder.sub(INT64(63), builder.ctlz(bits, cgutils.true_bit))


@_implements(machine.load_eight_bytes, types.int64)
def _load_eight_bytes(builder: Any, cells: Any, first: Any) -> Any:
    return builder.load(_pointer_into(builder, cells, first, INT64), align=1)


@_implements(machine.store_eight_bytes, types.none)
def _store_eight_bytes(builder: Any, cells: Any, first: Any, eight: Any) -> None:
    builder.store(eight, _pointer_into(builder, cells, first, INT64), align=1)


@_implements(machine.copy_bytes, types.none)
def _copy_bytes(builder: Any, target: Any, first: Any, address: Any, count: Any) -> None:
    cgutils.raw_memcpy(builder, builder.gep(target, [first]), builder.inttoptr(address, target.type), count, 1)


@_implements(machine.prefetch, types.none)
def _prefetch(builder: Any, words: Any, index: Any) -> None:
    for_reading, into_nearest_cache, as_data = INT32(0), INT32(3), INT32(1)
    pointer = _pointer_into(builder, words, index, INT8)
    _call_intrinsic(builder, "prefetch.p0i8", ir.VoidType(), pointer, for_reading, into_nearest_cache, as_data)


# Counters that threads share


@_implements(machine.atomic_add, types.int64)
def _atomic_add(builder: Any, counters: Any, index: Any, amount: Any) -> Any:
    return builder.atomic_rmw("add", builder.gep(counters, [index]), amount, ATOMIC_ORDERING)


@_implements(machine.atomic_load, types.int64)
def _atomic_load(builder: Any, counters: Any, index: Any) -> Any:
    return builder.load_atomic(builder.gep(counters, [index]), ATOMIC_ORDERING, align=8)


@_implements(machine.atomic_increment_from, types.int64)
def _atomic_increment_from(builder: Any, counters: Any, index: Any, expected: Any) -> Any:
    incremented = builder.add(expected, INT64(1))
    old_value_and_success = builder.cmpxchg(builder.gep(counters, [index]), expected, incremented, ATOMIC_ORDERING)
    return builder.zext(builder.extract_value(old_value_and_success, 1), INT64)


# Addresses


@_implements(machine.call_machine_code, types.none)
def _call_address(builder: Any, address: Any, *arguments: Any) -> None:
    signature = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    builder.call(builder.inttoptr(address, signature.as_pointer()), arguments)


@_implements(machine.floats_at, types.CPointer(types.float32))
def _point_to_floats(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, ir.FloatType().as_pointer())


@_implements(machine.doubles_at, types.CPointer(types.float64))
def _point_to_doubles(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, ir.DoubleType().as_pointer())


@_implements(machine.integers_at, types.CPointer(types.int64))
def _point_to_integers(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, INT64.as_pointer())


# Floats


@_implements(machine.clamp_to_limit, types.float32)
def _clamp(builder: Any, x: Any, limit: Any) -> Any:
    at_least_lower_limit = _call_intrinsic(builder, "maxnum.f32", x.type, x, builder.fneg(limit))
    return _call_intrinsic(builder, "minnum.f32", x.type, at_least_lower_limit, limit)
