"""Steps a field under a formula, by a sweep that is compiled for that field's size and parameters."""

import platform
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from tca.sim.arrays import Array
from tca.sim.continuous.formulas.constants import constant_leaves, find_rings, keep_places_inside
from tca.sim.continuous.formulas.formula import Formula
from tca.sim.continuous.formulas.functions import power
from tca.sim.continuous.formulas.nodes import (
    Node,
    Varies,
    apply,
    evaluate,
    make_evaluator,
    number,
    replace_leaves,
    walk,
)
from tca.sim.continuous.formulas.sweep import (
    Block,
    compile_sweep_code,
    expand_functions,
    is_uniform,
    tolerates_noise_in_rings,
)
from tca.sim.continuous.formulas.updates import Updates
from tca.sim.continuous.stepping.stepper import BLOCK_ROWS, Sweep, SweepingStepper
from tca.sim.continuous.world import Field
from tca.sim.geometry.edges import FORMULA_EDGE

LANES = 8 if platform.machine() == "x86_64" else 4
"""How many 32-bit floats one of the processor's vectors holds."""
MAX_NODES_FOR_FULL_BLOCK = 160
"""The largest formula whose sweep works on `BLOCK_ROWS` rows at once without running out of registers."""
MAX_NODES_FOR_TWO_ROWS = 400
"""The largest formula whose sweep works on two rows at once without running out of registers."""
DECIDING_INPUTS = {"choose": 0, "pow": 1}
"""The operations that have a quicker form once one input is known, and the index of that input."""


class FormulaStepper(SweepingStepper):
    """Steps the fields of a `FormulaRule`."""

    def __init__(self, formula: Formula, updates: Updates, border: int = 1) -> None:
        offsets = [node.offset for node in formula.leaves if node.operation in ("now", "past")]
        ghost_columns = max((abs(right) for right, _ in offsets), default=0)
        ghost_rows = max((abs(down) for _, down in offsets), default=0)
        super().__init__(formula.ndim, (ghost_rows, ghost_columns), border)
        self.parameters = {**self.parameters, "edge": FORMULA_EDGE}
        self.formula = formula
        self.updates = updates

    def sweep_for(self, field: Field) -> Sweep:
        return compile_sweep(self.formula, self.updates, field)


def compile_sweep(formula: Formula, updates: Updates, field: Field, calls_library: bool = False) -> Sweep:
    """Fit a formula's updates to a field's size, edge and parameters, and compile them.

    The usual sweep never calls the C library. If it meets a value that needs that, such as the sine of a vast angle,
    the step is taken again by its `fallback`, which is compiled with `calls_library`.
    """
    formula.check_cost(calls_library)
    find_rings(updates.next_values, field)  # Rings that are too large are refused before any one's cells are counted.
    mirrors = field.edge == "free" and formula.needs_mirror
    next_values = _specialise(keep_places_inside(updates.next_values, field, mirrors), field)
    rings = find_rings(next_values, field)
    arithmetic = tuple(expand_functions(next_values))
    nodes = walk(arithmetic, is_uniform)
    block = _choose_block(len(nodes), field)
    code, numbers = compile_sweep_code(arithmetic, tuple(rings), block, updates.may_blow_up, calls_library)

    fallback = None
    if not calls_library and any(node.operation.startswith("library ") for node in nodes):
        fallback = partial(compile_sweep, formula, updates, calls_library=True)
    return Sweep(
        code.address,
        code,
        _evaluate_numbers(numbers, field),
        tuple(rings.values()),
        reads_past_neighbours=any(node.operation == "past" and node.distance for node in formula.leaves),
        quick_rings_up_to=1 if rings and tolerates_noise_in_rings(next_values) else 0,
        mirrors_edges=mirrors,
        fallback=fallback,
    )


def _choose_block(node_count: int, field: Field) -> Block:
    """Choose how many cells the sweep works on at once. The rows of a block share their loads and their sums."""
    height, width = field.present.shape[1:]
    if node_count <= MAX_NODES_FOR_FULL_BLOCK and height >= BLOCK_ROWS:
        rows = BLOCK_ROWS
    elif node_count <= MAX_NODES_FOR_TWO_ROWS and height >= 2:
        rows = 2
    else:
        rows = 1
    lanes = LANES if height > 1 else 2 * LANES  # A single row leaves registers to spare.
    return Block(lanes if width >= lanes else 1, rows)


def _specialise(expressions: Sequence[Node], field: Field) -> tuple[Node, ...]:
    """Simplify expressions by what the field's parameters are known to be.

    `a if rate > 0 else b` becomes plain `a` or `b`, so that the test is not made for every cell. Likewise `u^n` becomes
    a product if the parameter n is a small whole number. So a new value for such a parameter may need a new sweep.
    """
    operations = [node for node in walk(expressions, is_uniform) if node.inputs and not is_uniform(node)]
    deciders = {}
    for node in operations:
        if node.operation in DECIDING_INPUTS:
            decider = node.inputs[DECIDING_INPUTS[node.operation]]
            if decider.varies is Varies.WITH_PARAMETERS:
                deciders[node] = decider
    if not deciders:
        return tuple(expressions)
    decisions = dict(zip(deciders, evaluate(deciders.values(), constant_leaves(field)), strict=True))

    rebuilt: dict[Node, Node] = {}
    for node in operations:
        inputs = [rebuilt.get(operand, operand) for operand in node.inputs]
        if node in decisions and node.operation == "choose":
            _, yes, no = inputs
            rebuilt[node] = yes if decisions[node] else no
        elif node in decisions and float(decisions[node]).is_integer():
            base, _ = inputs
            rebuilt[node] = power(base, number(decisions[node]))
        else:
            rebuilt[node] = apply(node.operation, *inputs)
    return tuple(rebuilt.get(expression, expression) for expression in expressions)


def _evaluate_numbers(numbers: Sequence[Node], field: Field) -> Array | Callable[[Array], Array]:
    """Work out the numbers that a sweep reads, which are the same for every cell.

    If any depends on the time, this returns a function that takes an array of times and gives a row for each.
    """
    at_time_zero = _to_float32(evaluate(numbers, constant_leaves(field)))
    timed = {index: node for index, node in enumerate(numbers) if node.varies is Varies.WITH_TIME}
    if not timed:
        return at_time_zero

    def is_timeless(node: Node) -> bool:
        return node.varies < Varies.WITH_TIME

    # What depends only on the parameters is worked out now, so that little is left to do at each call.
    timeless = [node for node in walk(timed.values(), is_timeless) if is_timeless(node)]
    known = dict(zip(timeless, map(number, evaluate(timeless, constant_leaves(field))), strict=True))
    evaluator = make_evaluator(replace_leaves(timed.values(), lambda node: known.get(node, node), is_timeless))

    def at_times(times: Array) -> Array:
        table = np.repeat(at_time_zero[None], len(times), axis=0)
        for index, values in zip(timed, evaluator({"time": lambda node: times}), strict=True):
            table[:, index] = _to_float32(values)
        return table

    return at_times


def _to_float32(values: Any) -> Array:
    with np.errstate(over="ignore"):
        return np.array(values, np.float32)
