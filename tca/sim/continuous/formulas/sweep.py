"""Compiles a formula's equations to a sweep: the machine code that works out the next value of every cell.

A formula arrives as a graph of `Node`s, with one root for the next value of each variable. A node is *uniform* if it
is the same for every cell, as `feed + kill` is. numpy works those out, and the sweep reads them from its job's
`numbers`, so that changing a parameter seldom needs new code. The other nodes become instructions, in two passes:

1. Functions such as exp and sin are expanded into plain arithmetic, which works on vectors.
2. `sweep_writer.py` writes two nested loops, which go over the world in *blocks*. A block is one vector wide and a
   few rows tall. The graph is repeated for each of its rows, and equal parts of it are one node, so the rows share
   their loads and partial sums.

       <- lanes ->
       +---------+---------+----+----+----+
       | block 1 | block 2 |  3 |3, 4|  4 |  a few rows
       +---------+---------+----+----+----+
       | block 5 | ...

   The last block of a row, or of the world, is moved back to overlap the one before. Writing a cell twice does no
   harm, and so there is no second loop for the cells that are left over.

Every cell goes through the same operations in the same order, whatever the block or the thread, so a world always
replays exactly. The step loop calls the sweep: see `stepping/step_loop.py`.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from tca.sim.continuous.formulas.maths import EXPANSIONS
from tca.sim.continuous.formulas.nodes import Node, Varies, apply, walk
from tca.sim.continuous.formulas.sweep_writer import FUNCTION_NAME, SweepWriter
from tca.sim.jit.machine import MachineCode

WIDENING_OPERATIONS = ("+", "-", "*", "/", "negative", "choose")
"""The operations that are done in 64 bits if one of their operands is."""
SUDDEN_OPERATIONS = ("sqrt", "floor", "ceil", "trunc", "round")
"""The operations for which the least error can make a great difference, as it can for a comparison with 0."""
NOISE_SENSITIVE_OPERATIONS = (*SUDDEN_OPERATIONS, "%", "//", "log", "pow")
"""The operations that must not be given the noisy mean of a ring. Nor must any comparison."""
MAX_OPTIMISED_LINES = 4000
"""Optimising more lines of assembly language takes seconds, and makes a step only two to four times as quick."""


class Block(NamedTuple):
    """The size of the rectangle of cells that one turn of a sweep's inner loop works out."""

    lanes: int
    rows: int


class CompiledSweep(NamedTuple):
    """A sweep's machine code, and the uniform nodes whose values its job's `numbers` must hold, in order."""

    code: MachineCode
    numbers: Sequence[Node]


def is_uniform(node: Node) -> bool:
    """Say whether a node has the same value for every cell."""
    return node.varies < Varies.BY_CELL


def expand_functions(roots: Sequence[Node]) -> list[Node]:
    """Put plain arithmetic in place of exp, sin and the rest, wherever those differ from cell to cell.

    Arithmetic on the mean of a hard ring is done in 64 bits, so that a count that is worked out from it is exact.
    """
    replacements: dict[Node, Node] = {}
    widened: set[Node] = set()

    def in_32_bits(node: Node) -> Node:
        return apply("narrow", replacements[node]) if node in widened else replacements[node]

    for node in walk(roots, is_uniform):
        operands = node.inputs[-2:]  # This leaves out the condition of a "choose".
        if not node.inputs or is_uniform(node):
            replacements[node] = node
        elif node.operation == "/" and node.inputs[1].operation == "ring size":
            total, ring_size = node.inputs
            replacements[node] = apply("widen", in_32_bits(total)) / ring_size
            widened.add(node)
        elif node.operation in WIDENING_OPERATIONS and not widened.isdisjoint(operands):
            replacements[node] = apply(node.operation, *(replacements[child] for child in node.inputs))
            widened.add(node)
        else:
            expand = EXPANSIONS.get(node.operation, partial(apply, node.operation))
            replacements[node] = expand(*map(in_32_bits, node.inputs))
    return [in_32_bits(root) for root in roots]


def tolerates_noise_in_rings(updates: Sequence[Node]) -> bool:
    """Say whether every ring goes only into smooth curves such as bell and sigmoid, and never on to a sudden change."""

    def is_sensitive(node: Node) -> bool:
        is_check_for_nan = node.operation == "!=" and node.inputs[0] is node.inputs[1]
        return (node.is_truth and not is_check_for_nan) or node.operation in NOISE_SENSITIVE_OPERATIONS

    feeding_sensitive_nodes = walk(filter(is_sensitive, walk(updates)))
    # bell and sigmoid are built on exp. A ring that is reached without going through an exp is outside any such curve.
    outside_smooth_curves = walk(updates, lambda node: node.operation == "exp")
    return not any(node.operation == "ring" for node in feeding_sensitive_nodes + outside_smooth_curves)


def _is_sudden(node: Node) -> bool:
    is_comparison_with_zero = node.is_truth and any(operand.is_number(0) for operand in node.inputs)
    return is_comparison_with_zero or node.operation in SUDDEN_OPERATIONS


@lru_cache(maxsize=12)  # Each holds a megabyte of the compiler's memory. A running field keeps its own.
def compile_sweep_code(
    plain: tuple[Node, ...], rings: tuple[object, ...], block: Block, checked: tuple[int, ...], calls_library: bool
) -> CompiledSweep:
    """Compile a sweep, for any world that is at least as large as the block.

    Args:
        plain: The next value of each variable, with functions already expanded into arithmetic.
        rings: The values of the "ring" leaves, in the order in which the job gives their means.
        block: How many cells to work out at once.
        checked: The variables that could blow up. One has done so once its square overflows.
        calls_library: Whether the sweep may call the C library, as it must for the sine of a vast angle. If a sweep
            needs the library and may not call it, it reports a blow-up. The stepper then takes that step again, with
            a sweep that may.
    """
    results = [[node.at(0, row) for node in plain] for row in range(block.rows)]
    nodes = walk((node for row in results for node in row), is_uniform)
    # A fused multiply-add does not round its product. So `a*b - c` is not quite 0 even where c is the rounded `a*b`,
    # and a sqrt or a floor of it could go wrong. Nothing that leads to such a sudden operation is fused.
    unfused = set(walk(filter(_is_sudden, nodes), is_uniform))
    writer = SweepWriter(
        uniform_nodes=[node for node in nodes if is_uniform(node)],
        cell_nodes=[node for node in nodes if not is_uniform(node)],
        unfused=unfused,
        rings=rings,
        lanes=block.lanes,
        calls_library=calls_library,
    )
    source = writer.write(results, checked)
    optimises = source.count("\n") <= MAX_OPTIMISED_LINES
    return CompiledSweep(MachineCode(source, FUNCTION_NAME, optimises), writer.numbers)
