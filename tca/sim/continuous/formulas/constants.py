"""The parts of a formula that are the same for every cell of one field: parameters, sizes and rings."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from tca.errors import TcaError
from tca.sim.continuous.formulas.functions import WEIGHTS, WideMean, clamp
from tca.sim.continuous.formulas.nodes import Node, evaluated, leaf, number, rebuilt, walk
from tca.sim.continuous.ring_shapes import KernelShape
from tca.sim.continuous.stepping.convolution import MAX_RADIUS, Neighbourhood, Ring, check_sizes, total_weight
from tca.sim.continuous.world import Field


def constant_leaves(field: Field) -> dict[str, Callable[[Node], Any]]:
    """How to evaluate each kind of leaf that does not vary by cell. The time is taken as 0."""
    return {
        "parameter": lambda node: float(field.constants.get(node.value, 1)),
        "side": lambda node: float(field.present.shape[1 + node.value]),
        "ring size": lambda node: total_weight(_neighbourhood(node.value, field)),
        "time": lambda node: 0.0,
    }


def _neighbourhood(mean: WideMean, field: Field) -> Neighbourhood:
    inner, outer, *heights = evaluated([mean.inner, mean.outer, *mean.heights], constant_leaves(field))
    if not 0 <= inner < outer <= MAX_RADIUS:
        raise TcaError(f"a ring from {inner:g} to {outer:g}: its radii must grow from 0 to at most {MAX_RADIUS:,}")
    weight = KernelShape(tuple(heights), WEIGHTS[mean.core]) if mean.core else None
    ring = Ring(outer, inner / outer, 1, weight, mean.variable)
    return Neighbourhood(ring, outer, field.rule.ndim, is_summed=mean.core == "hard")


def rings_in(nodes: Iterable[Node], field: Field) -> dict[WideMean, Neighbourhood]:
    rings = {node.value: _neighbourhood(node.value, field) for node in walk(nodes) if node.operation == "ring"}
    check_sizes(list(rings.values()))
    return rings


def with_places_inside(nodes: Sequence[Node], field: Field, mirrors: bool = False) -> Sequence[Node]:
    """Past an edge that does not wrap, a cell's place is that of the cell whose value it has."""

    def inside(node: Node) -> Node:
        if node.operation not in ("column", "row"):
            return node
        shift = node.offset[0] if node.operation == "column" else node.offset[1]
        if not shift:
            return leaf(node.operation)
        place = leaf(node.operation) + shift
        last = leaf("side", 1 if node.operation == "column" else 0) - 1
        if mirrors:
            place = (place < 0).choose(-1 - place, (place > last).choose(2 * last + 1 - place, place))
        return clamp(place, number(0), last)

    return nodes if field.edge == "wrap" else rebuilt(nodes, inside)
