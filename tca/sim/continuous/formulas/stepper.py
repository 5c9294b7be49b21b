"""Steps a field under a formula, by a sweep that is compiled for that field's size and parameters."""

import platform
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from tca.sim.arrays import Array
from tca.sim.continuous.formulas.constants import constant_leaves, rings_in, with_places_inside
from tca.sim.continuous.formulas.formula import Formula
from tca.sim.continuous.formulas.functions import power
from tca.sim.continuous.formulas.nodes import Node, Varies, apply, evaluated, evaluator_of, number, rebuilt, walk
from tca.sim.continuous.formulas.sweep import Block, compiled, expanded, is_uniform, tolerates_noise_in_rings
from tca.sim.continuous.stepping.stepper import BLOCK_ROWS, Sweep, SweepingStepper
from tca.sim.continuous.world import Field
from tca.sim.geometry.edges import FORMULA_EDGE

LANES = 8 if platform.machine() == "x86_64" else 4
ROWS = ((160, BLOCK_ROWS), (400, 2))
"""For a formula of up to so many operations. The rows of a block share loads and sums, while the registers last."""
DECIDING_INPUTS = {"choose": 0, "pow": 1}
"""Operations that have a quicker form once one input is known, and the place of that input."""


def _with_choices_made(updates: Sequence[Node], field: Field) -> tuple[Node, ...]:
    """A choice that only the parameters decide is made now, and not for every cell. So is the form of a whole power."""
    nodes = [node for node in walk(updates, is_uniform) if node.inputs and not is_uniform(node)]
    deciders = {
        node: node.inputs[DECIDING_INPUTS[node.operation]] for node in nodes if node.operation in DECIDING_INPUTS
    }
    deciders = {node: decider for node, decider in deciders.items() if decider.varies is Varies.WITH_PARAMETERS}
    if not deciders:
        return tuple(updates)
    known = dict(zip(deciders, evaluated(deciders.values(), constant_leaves(field)), strict=True))
    new: dict[Node, Node] = {}
    for node in nodes:
        inputs = [new.get(each, each) for each in node.inputs]
        if node in known and node.operation == "choose":
            new[node] = inputs[1 if known[node] else 2]
        elif node in known and float(known[node]).is_integer():
            new[node] = power(inputs[0], number(known[node]))
        else:
            new[node] = apply(node.operation, *inputs)
    return tuple(new.get(node, node) for node in updates)


def sweep_of(formula: Formula, field: Field, calls_library: bool = False) -> Sweep:
    formula.check_cost(calls_library)
    mirrors = field.edge == "free" and formula.needs_mirror
    rings_in(formula.updates, field)  # Rings that are too large are refused before any is measured.
    updates = _with_choices_made(with_places_inside(formula.updates, field, mirrors), field)
    plain = tuple(expanded(updates))
    height, width = field.present.shape[1:]
    nodes = walk(plain, is_uniform)
    rows = next((rows for most, rows in ROWS if len(nodes) <= most and rows <= height), 1)
    lanes = LANES if height > 1 else 2 * LANES
    rings = rings_in(updates, field)
    block = Block(lanes if width >= lanes else 1, rows)
    code, numbers = compiled(plain, tuple(rings), block, formula.may_blow_up, calls_library)
    may_need_library = not calls_library and any(node.operation.startswith("library ") for node in nodes)
    return Sweep(
        code.address,
        code,
        _values_of(numbers, field),
        tuple(rings.values()),
        reads_past_neighbours=any(node.operation == "past" and any(node.offset) for node in formula.leaves),
        quick_rings_up_to=1 if rings and tolerates_noise_in_rings(updates) else 0,
        mirrors_edges=mirrors,
        fallback=partial(sweep_of, formula, calls_library=True) if may_need_library else None,
    )


def _values_of(numbers: Sequence[Node], field: Field) -> Array | Callable[[Array], Array]:
    """The numbers that a sweep reads. If any depends on the time, a function that gives them for each time."""
    fixed = _floats(evaluated(numbers, constant_leaves(field)))
    timed = {place: node for place, node in enumerate(numbers) if node.varies is Varies.WITH_TIME}
    if not timed:
        return fixed

    def is_timeless(node: Node) -> bool:
        return node.varies < Varies.WITH_TIME

    # With the parameters worked out, little is left to do at each call.
    timeless = list(filter(is_timeless, walk(timed.values(), is_timeless)))
    known = dict(zip(timeless, map(number, evaluated(timeless, constant_leaves(field))), strict=True))
    evaluate = evaluator_of(rebuilt(timed.values(), lambda node: known.get(node, node), is_timeless))

    def at_times(times: Array) -> Array:
        table = np.repeat(fixed[None], len(times), axis=0)
        for place, values in zip(timed, evaluate({"time": lambda node: times}), strict=True):
            table[:, place] = _floats(values)
        return table

    return at_times


def _floats(values: Any) -> Array:
    with np.errstate(over="ignore"):
        return np.array(values, np.float32)


class FormulaStepper(SweepingStepper):
    def __init__(self, formula: Formula, border: int = 1) -> None:
        offsets = [node.offset for node in formula.leaves if node.operation in ("now", "past")]
        columns, rows = (max(map(abs, axis)) for axis in zip((0, 0), *offsets, strict=True))
        super().__init__(formula.ndim, (rows, columns), border)
        self.parameters = {**self.parameters, "edge": FORMULA_EDGE}
        self.formula = formula

    def sweep_for(self, field: Field) -> Sweep:
        return sweep_of(self.formula, field)
