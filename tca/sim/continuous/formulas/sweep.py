"""Compiles a formula's equations to a sweep: a loop over blocks of cells, in vectors. `step_loop.py` calls it.

Every cell goes through the same operations in the same order, whatever the block or the thread.
"""

import math
from collections.abc import Sequence
from functools import cache, lru_cache, partial, reduce
from typing import NamedTuple

import numpy as np

from tca.sim.continuous.formulas.maths import EXPANSIONS
from tca.sim.continuous.formulas.nodes import Node, Varies, apply, walk
from tca.sim.continuous.randomness import FIRST, GOLDEN, SECOND, UNIT
from tca.sim.continuous.stepping.step_loop import SWEEP, job_at
from tca.sim.jit.assembly import Function, Value, vector_of
from tca.sim.jit.machine import MachineCode

ARITHMETIC = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv"}
PREDICATES = {"<": "olt", "<=": "ole", "==": "oeq", "!=": "une"}
INTRINSICS = {"min": "minnum", "max": "maxnum", "abs": "fabs", "round": "rint"}
"""Those whose names differ in LLVM."""
SUDDEN = ("sqrt", "floor", "ceil", "trunc", "round")
"""The operations for which the least error can make a great difference, as it can for a comparison with 0."""
MAX_OPTIMISED_LINES = 4000
"""Of assembly language. Optimising more takes seconds, and makes a step only two to four times as quick."""
ROOT_HALF = 0x3F3504F3
"""The bits of √½. A mantissa is taken from there up to √2."""


class Block(NamedTuple):
    lanes: int
    rows: int


class CompiledSweep(NamedTuple):
    code: MachineCode
    numbers: Sequence[Node]
    """What the job's `numbers` must hold."""


def is_uniform(node: Node) -> bool:
    return node.varies < Varies.BY_CELL


def expanded(roots: Sequence[Node]) -> list[Node]:
    """With plain arithmetic in place of exp, sin and the rest, where those differ from cell to cell.

    Arithmetic on the mean of a hard ring is done in 64 bits, so that a count that is worked out from it is exact.
    """
    new: dict[Node, Node] = {}
    widened: set[Node] = set()

    def narrowed(node: Node) -> Node:
        return apply("narrow", new[node]) if node in widened else new[node]

    for node in walk(roots, is_uniform):
        if not node.inputs or is_uniform(node):
            new[node] = node
        elif node.operation == "/" and node.inputs[1].operation == "ring size":
            new[node] = apply("widen", narrowed(node.inputs[0])) / node.inputs[1]
            widened.add(node)
        elif node.operation in (*ARITHMETIC, "negative", "choose") and widened.intersection(node.inputs[-2:]):
            new[node] = apply(node.operation, *(new[each] for each in node.inputs))
            widened.add(node)
        else:
            expand = EXPANSIONS.get(node.operation, partial(apply, node.operation))
            new[node] = expand(*map(narrowed, node.inputs))
    return list(map(narrowed, roots))


def _mixed(word: Value, other: Value) -> Value:
    """The same as `randomness.mixed`."""
    word = word + other * int(GOLDEN)
    word = word.apply("xor", word.apply("lshr", 16)) * int(FIRST)
    word = word.apply("xor", word.apply("lshr", 15)) * int(SECOND)
    return word.apply("xor", word.apply("lshr", 16))


def _is_sudden(node: Node) -> bool:
    return node.operation in SUDDEN or (node.is_truth and any(each.is_number(0) for each in node.inputs))


def tolerates_noise_in_rings(updates: Sequence[Node]) -> bool:
    """Whether every ring goes only into smooth curves such as bell and sigmoid, and never on to a sudden change."""
    is_a_check_for_nan = {node for node in walk(updates) if node.operation == "!=" and len(set(node.inputs)) == 1}
    sudden = (node for node in walk(updates) if node.is_truth or node.operation in (*SUDDEN, "%", "//", "log", "pow"))
    exposed = walk(set(sudden) - is_a_check_for_nan) + walk(updates, lambda node: node.operation == "exp")
    return not any(node.operation == "ring" for node in exposed)


class _Writer:
    def __init__(
        self, results: Sequence[Sequence[Node]], rings: Sequence[object], block: Block, calls_library: bool
    ) -> None:
        """`results` has each variable's next value, for each row of the block."""
        self.code = code = Function("sweep", *SWEEP)
        self._lanes = block.lanes
        self._floats, self._words = vector_of("float", block.lanes), vector_of("i32", block.lanes)
        self._nodes = walk((node for row in results for node in row), is_uniform)
        self._doubles = vector_of("double", block.lanes)
        self._unfused = set(walk(filter(_is_sudden, self._nodes), is_uniform))
        """Where a sign matters, terms that cancel must give 0. A fused product would leave its rounding behind."""
        self._rings = rings
        self._calls_library = calls_library
        self.unsure_lanes: list[Value] = []
        """If it does not call the library, where it should have."""
        self.job = job_at(code.arguments[0])
        self.numbers = [node for node in self._nodes if is_uniform(node) and node.varies is not Varies.NEVER]
        first = self.job.numbers.at(code.arguments[4] * self.job.numbers_stride)
        self._values = {node: first[place].spread(block.lanes) for place, node in enumerate(self.numbers)}
        self._truths: dict[Node, Value] = {}
        self._rows: dict[tuple[str, object, int], Value] = {}
        self._step_key = self._key_of_step()

    def _key_of_step(self) -> Value:
        seed, generation = self.job.seed, self.job.generation + self.code.arguments[4]
        parts = (seed, self.code.constant("i64", 0), seed.apply("lshr", 32), generation, generation.apply("ashr", 32))
        return reduce(_mixed, (part.cast("trunc", "i32") for part in parts))

    def begin_rows(self, y: Value) -> None:
        """Work out all that is the same along a row."""
        job, (_, now, past, *_) = self.job, self.code.arguments
        for node in self._nodes:
            kind, down = node.operation, node.offset[1]
            key = kind, node.value, down
            if node.inputs or is_uniform(node) or kind == "column" or key in self._rows:
                continue
            if kind in ("now", "past"):
                self._rows[key] = (now if kind == "now" else past).at(job.plane * node.value + (y + down) * job.stride)
            elif kind in ("ring", "diversity"):
                place = node.value if kind == "diversity" else 3 + self._rings.index(node.value)
                self._rows[key] = job.inputs[place].cast("inttoptr", "float*").at((y + down) * job.width)
            else:
                row = (((y + down) % job.height + job.height) % job.height).cast("trunc", "i32")
                word = row.cast("sitofp", "float") if kind == "row" else _mixed(self._step_key, row)
                self._rows[key] = word.spread(self._lanes)

    def work_out(self, x: Value) -> None:
        @cache
        def columns(right: int) -> Value:
            lanes = Value(self.code, self._words, f"<{', '.join(f'i32 {lane}' for lane in range(self._lanes))}>")
            if not right:
                return x.cast("trunc", "i32").spread(self._lanes) + lanes
            width = self.job.width.cast("trunc", "i32").spread(self._lanes)
            first = ((x + right) % self.job.width + self.job.width) % self.job.width
            each = first.cast("trunc", "i32").spread(self._lanes) + lanes
            return (each < width).choose(each, each - width)

        for node in self._nodes:
            if is_uniform(node):
                continue
            kind, (right, down) = node.operation, node.offset
            if node.is_truth:
                self._truths[node] = self._test(kind, *node.inputs)
            elif node.inputs:
                self._values[node] = self._fused(node) or self._operate(kind, *node.inputs)
            elif kind == "column":
                self._values[node] = columns(right).cast("sitofp", self._floats)
            elif kind == "row":
                self._values[node] = self._rows[kind, None, down]
            elif kind == "chance":
                variable, draw = node.value
                key = self._rows[kind, node.value, down] + columns(right) + variable * int(FIRST) % 2**32
                bits = _mixed(key, self.code.constant(self._words, draw)).apply("lshr", 8)
                self._values[node] = bits.cast("sitofp", self._floats).apply("fmul", float(UNIT))
            else:
                self._values[node] = self._rows[kind, node.value, down].at(x).at(right).load(self._lanes)

    def value(self, node: Node) -> Value:
        if node.varies is Varies.NEVER:
            with np.errstate(over="ignore"):
                return self.code.constant(self._floats, float(np.float32(node.value)))
        if node not in self._values:
            self._values[node] = self._truths[node].choose(*(self.code.constant(self._floats, n) for n in (1, 0)))
        return self._values[node]

    def _operands(self, nodes: Sequence[Node]) -> list[Value]:
        """Their values. If any has been widened to 64 bits, all are."""
        values = list(map(self.value, nodes))
        if all(value.type == self._floats for value in values):
            return values
        for place, (node, value) in enumerate(zip(nodes, values, strict=True)):
            if node.varies is Varies.NEVER:
                values[place] = self.code.constant(self._doubles, node.value)
            elif value.type == self._floats:
                values[place] = value.cast("fpext", self._doubles)
        return values

    def _truth(self, node: Node) -> Value:
        return self._truths.get(node) or self.value(node).compare("fcmp une", 0)

    def _test(self, operation: str, a: Node, *others: Node) -> Value:
        if operation in PREDICATES:
            left, right = self._operands([a, *others])
            return left.compare(f"fcmp {PREDICATES[operation]}", right)
        return self._truth(a).apply(operation, self._truth(others[0])) if others else self._truth(a).apply("xor", 1)

    def _negative(self, value: Value) -> Value:
        return self.code.emit(value.type, f"fneg {value}")

    def _operate(self, operation: str, *inputs: Node) -> Value:
        if operation == "choose":
            return self._truth(inputs[0]).choose(*self._operands(inputs[1:]))
        if operation.startswith("library "):
            return self._with_library(operation.removeprefix("library "), *inputs)
        a, *others = self._operands(inputs)
        if operation == "widen":
            return a.cast("fpext", self._doubles)
        if operation == "narrow":
            return a.cast("fptrunc", self._floats)
        if operation in ARITHMETIC:
            return a.apply(ARITHMETIC[operation], others[0])
        if operation == "negative":
            return self._negative(a)
        if operation not in ("power of two", "exponent", "mantissa", "negative if odd"):
            return self.code.maths(INTRINSICS.get(operation, operation), a, *others)
        bits = a.cast("bitcast", self._words)
        if operation == "exponent":
            return (bits - ROOT_HALF).apply("ashr", 23).cast("sitofp", self._floats)
        if operation == "mantissa":
            bits = (bits - ROOT_HALF).apply("and", 2**23 - 1) + ROOT_HALF
        elif operation == "power of two":
            bits = (bits + 127).apply("shl", 23)
        else:
            bits = bits.apply("xor", others[0].cast("bitcast", self._words).apply("shl", 31))
        return bits.cast("bitcast", self._floats)

    def _with_library(self, function: str, quick: Node, is_needed: Node, *arguments: Node) -> Value:
        """The quick value, but the C library's in the lanes that need it."""
        lanes = self._truth(is_needed)
        if not self._calls_library:
            self.unsure_lanes.append(lanes)
            return self.value(quick)
        a, *others = self._operands(arguments)
        slow = a.apply("frem", others[0]) if function == "fmod" else self.code.maths(function, a)
        return lanes.choose(slow, self.value(quick))

    def _fused(self, total: Node) -> Value | None:
        """A product and a sum in one instruction."""
        products = [node for node in total.inputs if node.operation == "*" and not is_uniform(node)]
        if not products or (operation := total.operation) not in ("+", "-") or total in self._unfused:
            return None
        is_product_last = products[-1] is total.inputs[1]
        first, second, term = self._operands([*products[-1].inputs, total.inputs[0 if is_product_last else 1]])
        if operation == "-" and is_product_last:
            first = self._negative(first)
        elif operation == "-":
            term = self._negative(term)
        return self.code.maths("fmuladd", first, second, term)


@lru_cache(maxsize=12)  # Each holds a megabyte of the compiler's. A running field keeps its own.
def compiled(
    plain: tuple[Node, ...], rings: tuple[object, ...], block: Block, checked: tuple[int, ...], calls_library: bool
) -> CompiledSweep:
    """Compile the `expanded` next values of the variables, for a world that is at least as large as the block.

    The world has blown up once the square of a `checked` variable overflows. A sweep that may not call the C library
    says the same if it needed to, as for the sine of a vast angle. The step is then taken again by one that may.
    """
    results = [[node.at(0, row) for node in plain] for row in range(block.rows)]
    writer = _Writer(results, rings, block, calls_library)
    code, job = writer.code, writer.job
    *_, new, _, first, last = code.arguments
    zeros = code.constant(vector_of("float", block.lanes), 0)
    overflow = code.variable(zeros)
    # The last block of a row, or of the world, overlaps the one before. Writing a cell twice does no harm.
    for top in code.range(first, last, block.rows):
        y = top.at_most(job.height - block.rows)
        writer.begin_rows(y)
        targets = [
            [new.at(job.plane * k + (y + row) * job.stride) for k in range(len(plain))] for row in range(block.rows)
        ]
        for left in code.range(0, job.width, block.lanes):
            writer.work_out(x := left.at_most(job.width - block.lanes))
            squares = zeros
            for nodes, pointers in zip(results, targets, strict=True):
                for k, (node, pointer) in enumerate(zip(nodes, pointers, strict=True)):
                    pointer.at(x).store(value := writer.value(node))
                    squares = code.maths("fmuladd", value, value, squares) if k in checked else squares
            for lanes in writer.unsure_lanes:
                squares = lanes.choose(code.constant(zeros.type, math.inf), squares)
            if squares is not zeros:  # Infinity times 0 is NaN, which stays.
                overflow.store(code.maths("fmuladd", squares, zeros, overflow.load()))
    is_blown = overflow.load().compare("fcmp uno", 0).any()
    source = str(code.finish(is_blown.cast("zext", "i64")))
    return CompiledSweep(MachineCode(source, "sweep", source.count("\n") <= MAX_OPTIMISED_LINES), writer.numbers)
