"""The graph of operations that a formula stands for. Equal parts are one node, so each is worked out once."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import numpy as np

Operand: TypeAlias = "Node | float"


class Varies(IntEnum):
    NEVER = 0
    WITH_PARAMETERS = 1
    WITH_TIME = 2
    BY_CELL = 3


LEAVES = {
    "number": Varies.NEVER,
    "parameter": Varies.WITH_PARAMETERS,
    "side": Varies.WITH_PARAMETERS,
    "ring size": Varies.WITH_PARAMETERS,
    "time": Varies.WITH_TIME,
    **dict.fromkeys(("now", "past", "diversity", "ring", "column", "row", "chance", "clouds"), Varies.BY_CELL),
}
TESTS = {"<": np.less, "<=": np.less_equal, "==": np.equal, "!=": np.not_equal}
LOGIC = {"and": np.logical_and, "or": np.logical_or, "not": np.logical_not}
"""These give 0 or 1, as the tests do."""
MAX_QUOTIENT = 2.0**280
"""No two 32-bit floats have a larger one."""


def _divided(operation: np.ufunc, a: Any, b: Any) -> Any:
    """numpy takes a turn of a loop for each bit of a quotient, so one that no cells could have is not a number."""
    is_possible = np.abs(np.divide(a, b, dtype=np.float64)) < MAX_QUOTIENT
    results = operation(a, b, where=is_possible, out=np.full(is_possible.shape, np.nan, np.result_type(a, b)))
    return results if results.ndim else float(results)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "//": partial(_divided, np.floor_divide),
    "%": partial(_divided, np.mod),
    "negative": np.negative,
    "choose": np.where,
    "min": np.fmin,
    "max": np.fmax,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "hypot": np.hypot,
    "copysign": np.copysign,
    "pow": np.power,
    "floor": np.floor,
    "ceil": np.ceil,
    "trunc": np.trunc,
    "round": np.rint,
    "exp": np.exp,
    "log": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "tanh": np.tanh,
    "atan2": np.arctan2,
    **TESTS,
    **LOGIC,
}
_made: WeakValueDictionary[object, "Node"] = WeakValueDictionary()


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """Make one with `leaf` or `apply`. The operators do that too."""

    operation: str
    inputs: tuple["Node", ...]
    value: Any
    """Of a leaf: its number, its parameter's name, its variable's place, and so on."""
    offset: tuple[int, int]
    """The cell that a leaf is read at, as steps right and down."""
    varies: Varies

    @property
    def is_truth(self) -> bool:
        return self.operation in TESTS or self.operation in LOGIC

    def is_number(self, number: float) -> bool:
        return self.operation == "number" and self.value == number

    def at(self, right: int, down: int) -> "Node":
        """Its value at another cell."""

        def moved(node: Node) -> Node:
            x, y = node.offset
            return leaf(node.operation, node.value, (x + right, y + down)) if node.varies is Varies.BY_CELL else node

        return rebuilt([self], moved)[0] if right or down else self

    def __add__(self, other: Operand) -> "Node":
        return apply("+", self, other)

    def __radd__(self, other: float) -> "Node":
        return apply("+", other, self)

    def __sub__(self, other: Operand) -> "Node":
        return apply("-", self, other)

    def __rsub__(self, other: float) -> "Node":
        return apply("-", other, self)

    def __mul__(self, other: Operand) -> "Node":
        return apply("*", self, other)

    def __rmul__(self, other: float) -> "Node":
        return apply("*", other, self)

    def __truediv__(self, other: Operand) -> "Node":
        return apply("/", self, other)

    def __rtruediv__(self, other: float) -> "Node":
        return apply("/", other, self)

    def __neg__(self) -> "Node":
        return apply("negative", self)

    def __abs__(self) -> "Node":
        return apply("abs", self)

    def __lt__(self, other: Operand) -> "Node":
        return apply("<", self, other)

    def __le__(self, other: Operand) -> "Node":
        return apply("<=", self, other)

    def __gt__(self, other: Operand) -> "Node":
        return apply("<", other, self)

    def __ge__(self, other: Operand) -> "Node":
        return apply("<=", other, self)

    def choose(self, yes: Operand, no: Operand) -> "Node":
        return apply("choose", self, yes, no)


def _node(operation: str, inputs: tuple[Node, ...], value: Any, offset: tuple[int, int], varies: Varies) -> Node:
    key = (operation, inputs, value.hex() if operation == "number" else value, offset)
    if (node := _made.get(key)) is None:
        node = _made[key] = Node(operation, inputs, value, offset, varies)
    return node


def leaf(kind: str, value: Any = None, offset: tuple[int, int] = (0, 0)) -> Node:
    return _node(kind, (), value, offset, LEAVES[kind])


def number(value: Operand) -> Node:
    return value if isinstance(value, Node) else leaf("number", float(value))


def apply(operation: str, *operands: Operand) -> Node:
    inputs = tuple(map(number, operands))
    if operation not in OPERATIONS:  # It is one of those in `maths.py`, which only a sweep can do.
        return _node(operation, inputs, None, (0, 0), Varies.BY_CELL)
    varies = max(each.varies for each in inputs)
    if varies is Varies.NEVER:
        with np.errstate(all="ignore"):
            return number(float(OPERATIONS[operation](*(each.value for each in inputs))))
    return _simpler(operation, *inputs) or _node(operation, inputs, None, (0, 0), varies)


def _simpler(operation: str, a: Node, b: Node | None = None, c: Node | None = None) -> Node | None:
    if b is None:
        return None
    if operation == "choose" and a.varies is Varies.NEVER:
        return b if a.value else c
    if (operation in ("+", "-") and b.is_number(0)) or (operation in ("*", "/") and b.is_number(1)):
        return a
    if (operation == "+" and a.is_number(0)) or (operation == "*" and a.is_number(1)):
        return b
    if operation == "/" and b.varies is Varies.NEVER and abs(math.frexp(b.value)[0]) == 0.5:
        return apply("*", a, 1 / b.value)  # A power of two, so this is exact.
    if operation == "*" and a.varies is Varies.BY_CELL and b.varies < Varies.BY_CELL:
        return b * a
    if operation == "*" and b.operation == "/" and b.inputs[1].operation == "ring size" and a.varies < Varies.BY_CELL:
        return a * b.inputs[0] / b.inputs[1]  # Dividing last turns a mean of whole cells back into an exact count.
    if operation == "*" and b.operation == "*" and max(a.varies, b.inputs[0].varies) < Varies.BY_CELL == b.varies:
        return a * b.inputs[0] * b.inputs[1]  # Factors that are the same for every cell are multiplied only once.
    return None


def walk(roots: Iterable[Node], stops: Callable[[Node], bool] = lambda node: False) -> list[Node]:
    """Each node after its inputs. Those of a node where it `stops` are left out."""
    found: dict[Node, None] = {}
    waiting = [(root, False) for root in roots][::-1]
    while waiting:
        node, is_ready = waiting.pop()
        if is_ready or not node.inputs or stops(node):
            found[node] = None
        elif node not in found:
            waiting += [(node, True), *((each, False) for each in reversed(node.inputs))]
    return list(found)


def rebuilt(
    roots: Iterable[Node], change: Callable[[Node], Node], stops: Callable[[Node], bool] = lambda node: False
) -> list[Node]:
    """With each leaf changed, and each node where it `stops`."""
    new: dict[Node, Node] = {}
    for node in walk(roots := list(roots), stops):
        is_end = not node.inputs or stops(node)
        new[node] = change(node) if is_end else apply(node.operation, *(new[each] for each in node.inputs))
    return [new[root] for root in roots]


def evaluated(roots: Iterable[Node], leaves: Mapping[str, Callable[[Node], Any]]) -> list[Any]:
    """Work out some nodes by numpy. `leaves` gives the value of each kind of leaf."""
    return evaluator_of(list(roots))(leaves)


def evaluator_of(roots: Sequence[Node]) -> Callable[[Mapping[str, Callable[[Node], Any]]], list[Any]]:
    """A function that does what `evaluated` does, for nodes that will be worked out many times."""
    nodes = walk(roots)
    last_users = {each: node for node in nodes for each in node.inputs}
    for root in roots:
        last_users.pop(root, None)

    def evaluate(leaves: Mapping[str, Callable[[Node], Any]]) -> list[Any]:
        values: dict[Node, Any] = {}
        with np.errstate(all="ignore"):
            for node in nodes:
                if not node.inputs:
                    values[node] = node.value if node.operation == "number" else leaves[node.operation](node)
                    continue
                value = OPERATIONS[node.operation](*[values[each] for each in node.inputs])
                values[node] = 1.0 * value if node.is_truth else value
                for each in node.inputs:
                    if last_users.get(each) is node:
                        values.pop(each, None)
        return [values[root] for root in roots]

    return evaluate
