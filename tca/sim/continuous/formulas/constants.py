"""Works out the parts of a formula that are fixed by the field that it runs on: parameters, sizes, rings and edges."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from tca.errors import TcaError
from tca.sim.arrays import Array
from tca.sim.continuous.formulas.functions import RingSpec, clamp
from tca.sim.continuous.formulas.nodes import HEIGHT, WIDTH, Node, evaluate, leaf, number, replace_leaves, walk
from tca.sim.continuous.ring_shapes import CORES, KernelShape
from tca.sim.continuous.stepping.convolution import MAX_RADIUS, Ring, SizedRing, check_ring_sizes, total_weight
from tca.sim.continuous.world import Field

RING_PROFILES: dict[str, Callable[[Array], Array]] = {**CORES, "hard": np.ones_like}
"""The weight across a ring, for each `RingSpec.core`."""


def constant_leaves(field: Field) -> dict[str, Callable[[Node], Any]]:
    """Say how to evaluate each kind of leaf that does not vary by cell. The time is taken as 0."""
    height_and_width = field.present.shape[1:]
    return {
        "parameter": lambda node: float(field.constants.get(node.value, 1)),  # Only dt or dx can be missing.
        "side": lambda node: float(height_and_width[node.value]),
        "ring size": lambda node: total_weight(_measure_ring(node.value, field)),
        "time": lambda node: 0.0,
    }


def _measure_ring(spec: RingSpec, field: Field) -> SizedRing:
    """Work out a ring's sizes from the field's parameters."""
    inner, outer, *heights = evaluate([spec.inner, spec.outer, *spec.heights], constant_leaves(field))
    if not 0 <= inner < outer <= MAX_RADIUS:
        raise TcaError(f"a ring from {inner:g} to {outer:g}: its radii must grow from 0 to at most {MAX_RADIUS:,}")
    weight = KernelShape(tuple(heights), RING_PROFILES[spec.core]) if spec.core else None
    ring = Ring(outer, inner / outer, 1, weight, spec.variable)
    return SizedRing(ring, outer, field.rule.ndim, is_summed=spec.core == "hard")


def find_rings(expressions: Iterable[Node], field: Field) -> dict[RingSpec, SizedRing]:
    """Find and measure the rings that some expressions read. Raises if they are too large."""
    specs = [node.value for node in walk(expressions) if node.operation == "ring"]
    rings = {spec: _measure_ring(spec, field) for spec in specs}
    check_ring_sizes(list(rings.values()))
    return rings


def keep_places_inside(expressions: Sequence[Node], field: Field, mirrors: bool = False) -> Sequence[Node]:
    """Rewrite each neighbour's `column` and `row` so that they stay within a world whose edges do not wrap.

    A cell past such an edge has the value of a cell inside: the one at the border or, with `mirrors`, its mirror image.
    It must have that cell's place too.
    """
    if field.edge == "wrap":
        return expressions

    def keep_inside(node: Node) -> Node:
        if node.operation not in ("column", "row"):
            return node
        right, down = node.offset
        shift, side = (right, WIDTH) if node.operation == "column" else (down, HEIGHT)
        if not shift:
            return leaf(node.operation)
        place = leaf(node.operation) + shift
        last = side - 1
        if mirrors:
            mirrored_at_the_end = (place > last).choose(2 * last + 1 - place, place)
            place = (place < 0).choose(-1 - place, mirrored_at_the_end)
        return clamp(place, number(0), last)

    return replace_leaves(expressions, keep_inside)
