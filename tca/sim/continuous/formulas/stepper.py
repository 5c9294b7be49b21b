"""Runs a formula on a field: its start by numpy, and its steps by a compiled sweep."""

import platform
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array, random_from
from tca.sim.continuous.convolution import Ring
from tca.sim.continuous.formulas.formula import Formula
from tca.sim.continuous.formulas.functions import WEIGHTS, WideMean, clamp
from tca.sim.continuous.formulas.nodes import Node, Varies, apply, evaluated, leaf, number, rebuilt, walk
from tca.sim.continuous.formulas.sweep import Block, compiled, expanded, is_uniform
from tca.sim.continuous.randomness import cell_key, fraction, mixed, row_key
from tca.sim.continuous.ring_shapes import KernelShape
from tca.sim.continuous.stepping import BLOCK_ROWS, Sweep, SweepingStepper, ring_means
from tca.sim.continuous.world import Field

LARGEST_RADIUS = 2000
BEFORE_THE_START: Any = np.int64(-1)
"""The generation whose random numbers a start draws."""
LANES = 8 if platform.machine() == "x86_64" else 4
ROWS = ((160, BLOCK_ROWS), (400, 2))
"""For a formula of up to so many operations. The rows of a block share loads and sums, while the registers last."""


def _constants(field: Field, time: Any = 0.0) -> dict[str, Callable[[Node], Any]]:
    return {
        "parameter": lambda node: float(field.constants.get(node.value, 1)),
        "side": lambda node: float(field.present.shape[1 + node.value]),
        "time": lambda node: time,
    }


def _ring(mean: WideMean, field: Field) -> tuple[Ring, float]:
    inner, outer, *heights = evaluated([mean.inner, mean.outer, *mean.heights], _constants(field))
    if not 0 <= inner < outer <= LARGEST_RADIUS:
        raise TcaError(f"a ring from {inner:g} to {outer:g}: its radii must grow from 0 to at most {LARGEST_RADIUS:,}")
    weight = KernelShape(tuple(heights), WEIGHTS[mean.core]) if mean.core else None
    return Ring(outer, inner / outer, 1, weight, mean.variable), outer


def _rings_in(nodes: Iterable[Node], field: Field) -> tuple[tuple[WideMean, ...], tuple[Ring, ...], tuple[float, ...]]:
    means = tuple(dict.fromkeys(node.value for node in walk(nodes) if node.operation == "ring"))
    pairs = [_ring(mean, field) for mean in means]
    return means, tuple(ring for ring, _ in pairs), tuple(radius for _, radius in pairs)


def _within_edges(nodes: Sequence[Node], field: Field) -> Sequence[Node]:
    """Past an edge that does not wrap, a cell's place is that of the nearest cell, as its value is."""

    def nearest(node: Node) -> Node:
        if node.operation not in ("column", "row"):
            return node
        shift, last = node.offset[node.operation == "row"], leaf("side", int(node.operation == "column")) - 1
        return clamp(leaf(node.operation) + shift, number(0), last) if shift else leaf(node.operation)

    return nodes if field.recipe.values.get("edge", "wrap") == "wrap" else rebuilt(nodes, nearest)


def _with_choices_made(updates: Iterable[Node], field: Field) -> tuple[Node, ...]:
    """A choice that only the parameters decide is made now, and not for every cell."""
    choices = (node for node in walk(updates, is_uniform) if node.operation == "choose" and not is_uniform(node))
    tests = {node.inputs[0] for node in choices if node.inputs[0].varies is Varies.WITH_PARAMETERS}
    truths = dict(zip(tests, evaluated(tests, _constants(field)), strict=True))
    new: dict[Node, Node] = {}
    for node in walk(updates, is_uniform) if tests else ():
        if node.operation == "choose" and not is_uniform(node) and node.inputs[0] in truths:
            new[node] = new[node.inputs[1 if truths[node.inputs[0]] else 2]]
        else:
            new[node] = (
                apply(node.operation, *(new[each] for each in node.inputs))
                if node.inputs and not is_uniform(node)
                else node
            )
    return tuple(new.get(node, node) for node in updates)


def sweep_of(formula: Formula, field: Field) -> Sweep:
    updates = _with_choices_made(_within_edges(formula.updates, field), field)
    height, width = field.present.shape[1:]
    size = len(walk(expanded(updates), is_uniform))
    rows = next((rows for most, rows in ROWS if size <= most and rows <= height), 1)
    lanes = LANES if height > 1 else 2 * LANES
    block = Block(lanes if width >= lanes else 1, rows)
    means, rings, radii = _rings_in(updates, field)
    code, numbers = compiled(updates, means, block, formula.may_blow_up)
    fixed = _floats(evaluated(numbers, _constants(field)))
    timed = {place: node for place, node in enumerate(numbers) if node.varies is Varies.WITH_TIME}
    reads_past_neighbours = any(node.operation == "past" and any(node.offset) for node in formula.leaves)
    sweep = Sweep(code.address, code, fixed, rings, radii, reads_past_neighbours=reads_past_neighbours)
    if not timed:
        return sweep
    constants = _constants(field)
    # With the parameters worked out, little is left to do at each call.
    nodes = rebuilt(
        timed.values(),
        lambda node: node if node.varies > 1 else number(evaluated([node], constants)[0]),
        lambda node: node.varies < Varies.WITH_TIME,
    )

    def at_times(times: Array) -> Array:
        table = np.repeat(fixed[None], len(times), axis=0)
        table[:, list(timed)] = _floats(evaluated(nodes, {"time": lambda node: times})).T
        return table

    return sweep._replace(numbers=at_times)


def _floats(values: Any) -> Array:
    with np.errstate(over="ignore"):
        return np.array(values, np.float32)


def start_cells(formula: Formula, field: Field, first_variable: int) -> None:
    """Follow the `start` lines in order, for the variables from this one on. Each sees what those before it made."""
    height, width = field.present.shape[1:]
    rows, columns = np.arange(height)[:, None], np.arange(width)
    mode: Any = "wrap" if field.recipe.values["edge"] == "wrap" else "clip"

    def cells(node: Node) -> Any:
        right, down = node.offset
        return field.present[node.value].take(rows[:, 0] + down, 0, mode=mode).take(columns + right, 1, mode=mode)

    def chance(node: Node) -> Any:
        (variable, draw), (right, down) = node.value, node.offset
        key = row_key(np.uint64(field.recipe.seed % 2**64), BEFORE_THE_START, (rows + down) % height)
        return fraction(mixed(cell_key(key, (columns + right) % width, variable), draw))

    def clouds(node: Node) -> Any:
        (size,), draw = evaluated([node.value[0]], _constants(field)), node.value[1]
        spectrum = np.fft.rfft2(random_from(field.recipe.seed, draw).standard_normal((height, width), np.float32))
        spectrum *= np.exp(-((2 * size) ** 2) * (np.fft.fftfreq(height)[:, None] ** 2 + np.fft.rfftfreq(width) ** 2))
        spectrum[0, 0] = 0
        smooth = np.roll(np.fft.irfft2(spectrum, (height, width)), (-node.offset[1], -node.offset[0]), (0, 1))
        return smooth / (smooth.std() or 1)

    leaves = _constants(field) | {
        "clouds": clouds,
        "now": cells,
        "past": cells,
        "chance": chance,
        "column": lambda node: (columns + node.offset[0]) % width * 1.0,
        "row": lambda node: (rows + node.offset[1]) % height * 1.0,
        "diversity": lambda node: field.diversity[node.value],
        "ring": lambda node: ring_means(field, *_rings_in([node], field)[1:])[0].copy(),
    }
    for variable, node in formula.starts:
        if variable >= first_variable:
            (values,) = evaluated(_within_edges([node], field), leaves)
            if not (np.abs(values) <= 1e18).all():
                raise TcaError(f"the start of {formula.variables[variable]} is not a finite number in every cell")
            field.present[variable] = values


class FormulaStepper(SweepingStepper):
    def __init__(self, formula: Formula, border: int = 1) -> None:
        offsets = [node.offset for node in formula.leaves if node.operation in ("now", "past")]
        columns, rows = (max(map(abs, axis)) for axis in zip((0, 0), *offsets, strict=True))
        super().__init__(formula.ndim, (rows, columns), border)
        self.formula = formula

    def sweep_for(self, field: Field) -> Sweep:
        return sweep_of(self.formula, field)
