"""The functions of a formula that read nearby cells, or the step before. functions.py gives them their names.

Sums are grouped with care, since another order would round differently and change a saved world's future.
"""

from typing import Protocol

from tca.errors import TcaError
from tca.sim.continuous.formulas.nodes import Node, Varies, leaf, replace_leaves


class CallContext(Protocol):
    """What some functions need to know about the formula that calls them."""

    ndim: int

    @property
    def dx(self) -> Node:
        """The distance between cells."""

    def next_draw(self) -> int:
        """Give a number that sets a new source of random numbers apart from the formula's others."""


def past(u: Node) -> Node:
    """Build the value that an expression had one step ago."""

    def step_back(node: Node) -> Node:
        if node.operation == "now":
            return leaf("past", node.value, node.offset)
        is_timeless = node.varies <= Varies.WITH_PARAMETERS or node.operation in ("column", "row", "diversity")
        if not is_timeless:
            raise TcaError("only the variables have a past, and only of one step")
        return node

    return replace_leaves([u], step_back)[0]


def coast(u: Node) -> Node:
    """Build the value that u reaches if it goes on changing as it did in the last step."""
    return 2 * u - past(u)


def _left_and_right(u: Node, distance: int = 1) -> Node:
    """Add two opposite cells. These are always added first, so that a mirrored world stays mirrored to the last bit."""
    return u.at(-distance, 0) + u.at(distance, 0)


def _above_and_below(u: Node, distance: int = 1) -> Node:
    return u.at(0, -distance) + u.at(0, distance)


def sides(context: CallContext, u: Node) -> Node:
    if context.ndim == 1:
        return _left_and_right(u)
    return _left_and_right(u) + _above_and_below(u)


def corners(u: Node) -> Node:
    return _above_and_below(_left_and_right(u))


def ddx(context: CallContext, u: Node) -> Node:
    return 0.5 / context.dx * (u.at(1, 0) - u.at(-1, 0))


def ddy(context: CallContext, u: Node) -> Node:
    return 0.5 / context.dx * (u.at(0, 1) - u.at(0, -1))


def laplace(context: CallContext, u: Node) -> Node:
    """Build the Laplacian. In 2D it is (4*sides + corners - 20*u)/(6*dx²), which hardly favours any direction."""
    dx = context.dx
    if context.ndim == 1:
        return 1 / (dx * dx) * (_left_and_right(u) - 2 * u)
    # The weights 1 4 1 across, and then 1 4 1 down, give the middle cell 16, so 36 is taken off to leave -20. Each sum
    # across is one node, which also serves the cells above and below it.
    row = _left_and_right(u) + 4 * u
    return 1 / (6 * dx * dx) * (_above_and_below(row) + 4 * row - 36 * u)


def laplace5(u: Node) -> Node:
    return _left_and_right(u) + _above_and_below(u) - 4 * u


def laplace9(u: Node) -> Node:
    return _left_and_right(u) + _above_and_below(u + 0.75 * _left_and_right(u)) - 7 * u


def _symmetric_sum(u: Node, *weights: tuple[float, float, float]) -> Node:
    """Build a weighted sum of up to 5x5 cells. `weights[down][right]` are those of one quarter, from the middle out."""
    rows = []
    for middle, near, far in weights:
        row = middle * u + near * _left_and_right(u)
        if far:
            row += far * _left_and_right(u, 2)
        rows.append(row)
    total = rows[0]
    for distance in range(1, len(rows)):
        total += _above_and_below(rows[distance], distance)
    return total


def bilaplace(context: CallContext, u: Node) -> Node:
    dx_squared = context.dx * context.dx
    scale = 1 / (dx_squared * dx_squared)
    if context.ndim == 1:
        return scale * _symmetric_sum(u, (6, -4, 1))
    return scale / 3 * _symmetric_sum(u, (36, -10, 1), (-10, -2, 1), (1, 1, 0))


def blur(context: CallContext, u: Node) -> Node:
    """Build a Gaussian mean. Each divisor is the sum of all the weights."""
    if context.ndim == 1:
        return _symmetric_sum(u, (6, 4, 1)) / 16
    return 1 / 273 * _symmetric_sum(u, (41, 26, 7), (26, 16, 4), (7, 4, 1))
