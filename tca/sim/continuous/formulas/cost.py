"""Estimates the work in a formula without compiling it, so that one that would take too long is refused at once."""

from collections.abc import Iterable, Mapping

from tca.sim.continuous.formulas.nodes import Node, walk

MAX_COST = 15_000
"""The most plain operations for each cell that a step may take, and that the start may take.

So many compile in about a second. They are 15 times as many as are needed by the largest formula of Ready, the
reaction-diffusion program whose files tca reads.
"""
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
"""The cost of each operation that takes longer than a plain one, such as a sum, which costs 1."""
SLOW_COSTS = COSTS | {"//": 200, "%": 200}
"""The costs in the C library, and so in numpy. Its remainder takes a turn of a loop for each bit of a quotient."""
TRANSFORM_COST = 200
"""The cost of the Fourier transforms for one ring or one `clouds`, at however many cells it is read."""


def estimate_cost(roots: Iterable[Node], costs: Mapping[str, int] = COSTS) -> int:
    """Estimate how many plain operations these expressions take for each cell."""
    nodes = walk(roots)
    transforms = {node.value for node in nodes if node.operation in ("ring", "clouds")}
    return sum(costs.get(node.operation, 1) for node in nodes) + TRANSFORM_COST * len(transforms)
