"""Writes the machine code of a formula's sweep, which `sweep.py` explains.

A `Node` is a part of the formula's graph, and a `Value` is what the machine code will hold for it. Arithmetic on a
`Value` computes nothing now, but writes an instruction: see `jit/assembly.py`. Each *lane* of a vector is one cell.
"""

import math
import operator
from collections.abc import Callable, Container, Sequence
from functools import reduce

import numpy as np

from tca.sim.continuous.formulas.nodes import Node, Varies
from tca.sim.continuous.randomness import FIRST_MULTIPLIER, FRACTION_UNIT, GOLDEN, SECOND_MULTIPLIER
from tca.sim.continuous.stepping.job import DIVERSITY_PLANES, SweepArguments
from tca.sim.continuous.stepping.loop_writer import SWEEP_ARGUMENT_TYPES, load_job
from tca.sim.jit.assembly import FunctionWriter, Value
from tca.sim.jit.llvm_types import DOUBLE, FLOAT, INT32, INT64, VectorType

FUNCTION_NAME = "sweep"

# The layout of a 32-bit float.
MANTISSA_BITS = 23
MANTISSA_MASK = (1 << MANTISSA_BITS) - 1
EXPONENT_BIAS = 127
SIGN_BIT = 31
ROOT_HALF_BITS = 0x3F3504F3
"""The bits of √½. A float is split into a power of two and a mantissa that lies between √½ and √2."""
UNUSED_HASH_BITS = 8
"""The low bits that are dropped from a hash, to leave the 24 that a float can hold."""


def _bits_of(floats: Value) -> Value:
    return floats.reinterpret(floats.type_with(INT32))


def _exponent(x: Value) -> Value:
    """Give the n for which x = m·2ⁿ, with m from √½ up to √2. It is in the top bits of x's bits less those of √½."""
    return (_bits_of(x) - ROOT_HALF_BITS).shift_right_signed(MANTISSA_BITS).integer_to_float()


def _mantissa(x: Value) -> Value:
    return (((_bits_of(x) - ROOT_HALF_BITS) & MANTISSA_MASK) + ROOT_HALF_BITS).reinterpret(x.type)


def _power_of_two(exponent: Value) -> Value:
    """Give 2ⁿ from the float n + `maths.ROUNDER`, whose lowest bits hold n. They are shifted into the exponent."""
    return ((_bits_of(exponent) + EXPONENT_BIAS) << MANTISSA_BITS).reinterpret(exponent.type)


def _negative_if_odd(x: Value, count: Value) -> Value:
    """Change the sign of `x` wherever the lowest bit of the float `count` is set."""
    return (_bits_of(x) ^ (_bits_of(count) << SIGN_BIT)).reinterpret(x.type)


OPERATIONS: dict[str, Callable[..., Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "negative": operator.neg,
    "widen": Value.float_to_double,
    "narrow": Value.double_to_float,
    "exponent": _exponent,
    "mantissa": _mantissa,
    "power of two": _power_of_two,
    "negative if odd": _negative_if_odd,
}
"""How to write each operation on floats. One that is not listed is a call of LLVM's intrinsic of the same name."""
INTRINSIC_NAMES = {"min": "minnum", "max": "maxnum", "abs": "fabs", "round": "rint"}
"""LLVM's names for the operations that it calls something else."""
COMPARISONS: dict[str, Callable[..., Value]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": Value.equals,
    "!=": Value.differs_from,
}
LOGIC: dict[str, Callable[..., Value]] = {"and": operator.and_, "or": operator.or_, "not": operator.invert}


def _hash_together(word: Value, other: Value) -> Value:
    """Write the hash of two 32-bit words. It must match the one in `randomness.py`, which rules in Python use."""
    word = word + other * int(GOLDEN)
    word = (word ^ (word >> 16)) * int(FIRST_MULTIPLIER)
    word = (word ^ (word >> 15)) * int(SECOND_MULTIPLIER)
    return word ^ (word >> 16)


def _wrap(coordinate: Value, side: Value) -> Value:
    """Wrap a coordinate into the world. The machine's remainder of a negative number is negative."""
    return (coordinate % side + side) % side


class SweepWriter:
    """Writes one sweep. Each node becomes a vector, which holds its values for some cells in a row."""

    def __init__(
        self,
        uniform_nodes: Sequence[Node],
        cell_nodes: Sequence[Node],
        unfused: Container[Node],
        rings: Sequence[object],
        lanes: int,
        calls_library: bool,
    ) -> None:
        """Begin the function, with the code that runs before its loops.

        Args:
            uniform_nodes: The nodes that are the same for every cell, and that the other nodes use.
            cell_nodes: The nodes that differ from cell to cell, each after its inputs.
            unfused: The sums that must not be fused with a product.
            rings: The values of the "ring" leaves, in the order in which the job gives their means.
            lanes: The length of a vector.
            calls_library: Whether the sweep may call the C library.
        """
        self._cell_nodes = cell_nodes
        self._unfused = unfused
        self._rings = rings
        self._lanes = lanes
        self._calls_library = calls_library
        self._floats = VectorType(FLOAT, lanes)
        self._doubles = VectorType(DOUBLE, lanes)
        self._words = VectorType(INT32, lanes)

        self._code = FunctionWriter(FUNCTION_NAME, *SWEEP_ARGUMENT_TYPES)
        self._arguments = SweepArguments(*self._code.arguments)
        self._job = load_job(self._arguments.job)

        self._values: dict[Node, Value] = {}
        self._truths: dict[Node, Value] = {}
        """The results of comparisons and logic, which become floats only if arithmetic needs them."""
        self._row_values: dict[tuple[str, object, int], Value] = {}
        """What leaves need that is the same along a row, by the leaf's kind, its value and its offset downward."""
        self._column_numbers: dict[int, Value] = {}
        """The x of each lane's cell, by an offset to the right."""
        self._lanes_needing_library: list[Value] = []
        """The lanes in which a sweep that may not call the C library should have done so."""

        self.numbers = [node for node in uniform_nodes if node.varies is not Varies.NEVER]
        """The nodes whose values the sweep reads from its job's `numbers`, in order."""
        numbers_of_step = self._job.numbers.at(self._arguments.step * self._job.numbers_stride)
        for index, node in enumerate(self.numbers):
            self._values[node] = numbers_of_step[index].broadcast(lanes)
        self._step_key = self._hash_seed_and_generation()

    def write(self, results: Sequence[Sequence[Node]], checked: Container[int]) -> str:
        """Write the loops over blocks, and return the whole sweep in LLVM's assembly language.

        `results` has the next values, indexed [row of the block, variable]. `checked` has the variables that could
        blow up.
        """
        code, job, arguments = self._code, self._job, self._arguments
        block_rows = len(results)
        blow_up_flags = code.variable(code.constant(self._floats, 0))
        for top in code.range(arguments.first_row, arguments.end_row, block_rows):
            y = top.at_most(job.height - block_rows)
            self._begin_rows(y)
            targets = [
                (variable, node, arguments.new.at(job.plane * variable + (y + row) * job.stride))
                for row, nodes in enumerate(results)
                for variable, node in enumerate(nodes)
            ]
            for left in code.range(0, job.width, self._lanes):
                x = left.at_most(job.width - self._lanes)
                self._work_out_block(x)
                for _, node, row_start in targets:
                    row_start[x] = self._value(node)
                checked_values = [self._value(node) for variable, node, _ in targets if variable in checked]
                self._flag_blow_ups(blow_up_flags, checked_values)
        has_blown_up = blow_up_flags.load().is_nan().any()
        return code.finish(has_blown_up.zero_extend(INT64))

    def _flag_blow_ups(self, flags: Value, values: Sequence[Value]) -> None:
        """Turn a lane of the flags to NaN if the squares of its values overflow, or if it needed the C library."""
        if not values and not self._lanes_needing_library:
            return
        code = self._code
        zeros = code.constant(self._floats, 0)
        squares = zeros
        for value in values:
            squares = code.maths("fmuladd", value, value, squares)
        for needs_library in self._lanes_needing_library:
            squares = needs_library.choose(code.constant(self._floats, math.inf), squares)
        # This needs no branch: a finite number times 0 is 0, but infinity times 0 is NaN, which then stays.
        flags.store(code.maths("fmuladd", squares, zeros, flags.load()))

    # Leaves

    def _hash_seed_and_generation(self) -> Value:
        """Write all of `randomness.row_key` but its last hash, of the row, which `_row_value` adds."""
        seed = self._job.seed
        generation = self._job.generation + self._arguments.step
        parts = (seed, self._code.as_int64(0), seed >> 32, generation, generation.shift_right_signed(32))
        return reduce(_hash_together, [part.truncate(INT32) for part in parts])

    def _begin_rows(self, y: Value) -> None:
        """Work out all that stays the same while the inner loop goes along the rows from `y` down."""
        for node in self._cell_nodes:
            if node.inputs or node.operation == "column":
                continue
            _, down = node.offset
            key = node.operation, node.value, down
            if key not in self._row_values:
                self._row_values[key] = self._row_value(node, y + down)

    def _row_value(self, leaf: Node, y: Value) -> Value:
        """Return a pointer to the row that a leaf reads, or a vector of the row's number or of its random key."""
        job, kind = self._job, leaf.operation
        if kind in ("now", "past"):
            level = self._arguments.now if kind == "now" else self._arguments.past
            return level.at(job.plane * leaf.value + y * job.stride)
        if kind in ("ring", "diversity"):
            plane = leaf.value if kind == "diversity" else DIVERSITY_PLANES + self._rings.index(leaf.value)
            return job.inputs[plane].as_pointer_to(FLOAT).at(y * job.width)
        row = _wrap(y, job.height).truncate(INT32)
        if kind == "row":
            return row.integer_to_float().broadcast(self._lanes)
        return _hash_together(self._step_key, row).broadcast(self._lanes)

    def _read_leaf(self, leaf: Node, x: Value) -> Value:
        kind = leaf.operation
        right, down = leaf.offset
        if kind == "column":
            return self._columns(x, right).integer_to_float()
        row_value = self._row_values[kind, leaf.value, down]
        if kind == "row":
            return row_value
        if kind == "chance":
            variable, draw = leaf.value
            cell_key = row_value + self._columns(x, right) + (variable * int(FIRST_MULTIPLIER)) % 2**32
            random_bits = _hash_together(cell_key, self._code.constant(self._words, draw)) >> UNUSED_HASH_BITS
            return random_bits.integer_to_float() * float(FRACTION_UNIT)
        return row_value.at(x).at(right).load(self._lanes)

    def _columns(self, x: Value, right: int) -> Value:
        """Return the x of the cell that is so far to the right of each lane's, wrapped round the world."""
        if right not in self._column_numbers:
            first = _wrap(x + right, self._job.width) if right else x
            columns = first.truncate(INT32).broadcast(self._lanes) + self._code.vector(INT32, range(self._lanes))
            if right:
                width = self._job.width.truncate(INT32).broadcast(self._lanes)
                columns = (columns < width).choose(columns, columns - width)
            self._column_numbers[right] = columns
        return self._column_numbers[right]

    # Operations

    def _work_out_block(self, x: Value) -> None:
        for node in self._cell_nodes:
            if not node.inputs:
                self._values[node] = self._read_leaf(node, x)
            elif node.is_truth:
                self._truths[node] = self._test(node)
            else:
                self._values[node] = self._fused_multiply_add(node) or self._operate(node)

    def _value(self, node: Node) -> Value:
        """Return the floats of a node that has been worked out. A truth value gives 1 or 0."""
        if node not in self._values:
            if node.varies is Varies.NEVER:
                with np.errstate(over="ignore"):
                    self._values[node] = self._code.constant(self._floats, float(np.float32(node.value)))
            else:
                ones, zeros = self._code.constant(self._floats, 1), self._code.constant(self._floats, 0)
                self._values[node] = self._truths[node].choose(ones, zeros)
        return self._values[node]

    def _truth(self, node: Node) -> Value:
        """Return the truth values of a node that has been worked out. Any number but 0 is true."""
        if node in self._truths:
            return self._truths[node]
        return self._value(node).differs_from(0)

    def _operands(self, nodes: Sequence[Node]) -> list[Value]:
        """Return the values of some nodes, all of one type. If any has been widened to 64 bits, all are."""
        values = [self._value(node) for node in nodes]
        if all(value.type == self._floats for value in values):
            return values
        for index, node in enumerate(nodes):
            if node.varies is Varies.NEVER:
                values[index] = self._code.constant(self._doubles, node.value)
            elif values[index].type == self._floats:
                values[index] = values[index].float_to_double()
        return values

    def _test(self, node: Node) -> Value:
        if node.operation in COMPARISONS:
            return COMPARISONS[node.operation](*self._operands(node.inputs))
        return LOGIC[node.operation](*map(self._truth, node.inputs))

    def _operate(self, node: Node) -> Value:
        operation = node.operation
        if operation in OPERATIONS:
            return OPERATIONS[operation](*self._operands(node.inputs))
        if operation == "choose":
            condition, *choices = node.inputs
            return self._truth(condition).choose(*self._operands(choices))
        if operation.startswith("library "):
            return self._call_library_where_needed(operation.removeprefix("library "), *node.inputs)
        return self._code.maths(INTRINSIC_NAMES.get(operation, operation), *self._operands(node.inputs))

    def _call_library_where_needed(self, function: str, quick: Node, is_needed: Node, *arguments: Node) -> Value:
        """Return the quick approximation of a function, but the C library's value in the lanes that need that."""
        needs_library = self._truth(is_needed)
        if not self._calls_library:
            self._lanes_needing_library.append(needs_library)
            return self._value(quick)
        operands = self._operands(arguments)
        exact = operands[0] % operands[1] if function == "fmod" else self._code.maths(function, operands[0])
        return needs_library.choose(exact, self._value(quick))

    def _fused_multiply_add(self, total: Node) -> Value | None:
        """Write a sum or difference with a product in it as one instruction. Any other node gives None."""
        if total.operation not in ("+", "-") or total in self._unfused:
            return None
        left, right = total.inputs
        if _is_fusable_product(right):
            factor, other_factor, term = self._operands([*right.inputs, left])
            if total.operation == "-":
                factor = -factor
        elif _is_fusable_product(left):
            factor, other_factor, term = self._operands([*left.inputs, right])
            if total.operation == "-":
                term = -term
        else:
            return None
        return self._code.maths("fmuladd", factor, other_factor, term)


def _is_fusable_product(node: Node) -> bool:
    """Say whether a node is a product that the sweep works out itself. numpy has already done the uniform ones."""
    return node.operation == "*" and node.varies is Varies.BY_CELL
