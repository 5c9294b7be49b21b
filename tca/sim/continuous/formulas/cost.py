"""Estimates the work in a formula without compiling it, so that one that would take too long is refused at once."""

from collections.abc import Iterable, Mapping

from tca.sim.continuous.formulas.nodes import Node, walk

MAX_COST = 15_000
"""For a step, and again for the start. That compiles in about a second, and is 15 times the largest of Ready's."""
COSTS = {
    "chance": 12,
    "hypot": 8,
    "exp": 25,
    "log": 35,
    "sin": 30,
    "cos": 30,
    "atan2": 45,
    "tanh": 45,
    "pow": 90,
    "//": 20,
    "%": 20,
}
"""In plain operations, such as a sum."""
SLOW_COSTS = COSTS | {"//": 200, "%": 200}
"""The C library, which numpy uses too, takes a turn of a loop for each bit of a quotient."""
TRANSFORM_COST = 200
"""Of each ring and each `clouds`, at however many cells it is read."""


def cost_of(roots: Iterable[Node], costs: Mapping[str, int] = COSTS) -> int:
    nodes = walk(roots)
    transforms = {node.value for node in nodes if node.operation in ("ring", "clouds")}
    return sum(costs.get(node.operation, 1) for node in nodes) + TRANSFORM_COST * len(transforms)
