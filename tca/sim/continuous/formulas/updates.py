"""Turns a formula's equations and limits into the next value of each variable."""

from collections.abc import Sequence
from typing import NamedTuple

from tca.sim.continuous.formulas.functions import clamp
from tca.sim.continuous.formulas.nodes import Node, apply, leaf, number
from tca.sim.continuous.formulas.stencils import coast

DT = leaf("parameter", "dt")


class Equation(NamedTuple):
    """What a formula says about how one variable changes."""

    kind: str
    """`next` for the next value, `'` for a rate of change, or `''` for an acceleration."""
    right_side: Node
    limits: tuple[Node, Node] | None
    """The lowest and highest values, if the variable has a `limit` line."""


class Updates(NamedTuple):
    """What a sweep works out for each cell, and which of its results it must check."""

    next_values: tuple[Node, ...]
    """The next value of each variable."""
    may_blow_up: tuple[int, ...]
    """The indices of the variables that must be checked for values that are vast or are not numbers."""


def build_updates(equations: Sequence[Equation], has_dt: bool = True, is_never_nan: bool = False) -> Updates:
    """Build each variable's next value. The two options leave out work that a rule has no need of.

    Without `has_dt`, the time step is always 1, so nothing is multiplied by it.

    A limit would hide a value that is not a number, so such a value is let through, for the sweep to notice.
    `is_never_nan` promises that there will be none. A variable with limits then needs no checks at all.
    """
    dt = DT if has_dt else number(1)
    next_values = []
    may_blow_up = []
    for variable, equation in enumerate(equations):
        value = _unlimited_next_value(leaf("now", variable), equation, dt)
        if equation.limits and is_never_nan:
            next_values.append(clamp(value, *equation.limits))
            continue
        if equation.limits:
            is_nan = apply("!=", value, value)
            value = is_nan.choose(value, clamp(value, *equation.limits))
        next_values.append(value)
        may_blow_up.append(variable)
    return Updates(tuple(next_values), tuple(may_blow_up))


def _unlimited_next_value(u: Node, equation: Equation, dt: Node) -> Node:
    if equation.kind == "'":
        return u + dt * equation.right_side  # Euler's method.
    if equation.kind == "''":
        return coast(u) + dt * dt * equation.right_side  # Verlet's method.
    return equation.right_side
