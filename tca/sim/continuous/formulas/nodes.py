"""The graph of operations that a formula stands for. Equal parts are one node, so each is worked out only once.

A node is either an operation on other nodes or a leaf. These are the kinds of leaf, and what `value` holds in each:

| Kind          | Stands for                           | `value`                             |
|---------------|--------------------------------------|-------------------------------------|
| `number`      | A number                             | The float                           |
| `parameter`   | A parameter of the rule              | The name                            |
| `side`        | The world's height or width in cells | 0 for the height, 1 for the width   |
| `ring size`   | The number of cells in a hard ring   | A `RingSpec`                        |
| `time`        | The time so far                      |                                     |
| `now`, `past` | A variable, now or one step ago      | The variable's index                |
| `diversity`   | One of a cell's fixed random factors | The factor's index                  |
| `ring`        | A mean over a ring (a sum, if hard)  | A `RingSpec`                        |
| `column`      | The cell's place from the left       |                                     |
| `row`         | The cell's place from the top        |                                     |
| `chance`      | A random number from 0 up to 1       | A variable's index, and the draw    |
| `clouds`      | Smooth noise, for a start            | The node of its size, and the draw  |

A draw is a whole number that tells one source of random numbers from another.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import numpy as np

Operand: TypeAlias = "Node | float"
LeafValues: TypeAlias = Mapping[str, Callable[["Node"], Any]]
"""A function for each kind of leaf, which gives such a leaf's value as a number or an array."""


class Varies(IntEnum):
    """What a node's value depends on. An operation varies as much as the input that varies most."""

    NEVER = 0
    WITH_PARAMETERS = 1
    WITH_TIME = 2
    BY_CELL = 3


LEAF_KINDS = {
    "number": Varies.NEVER,
    "parameter": Varies.WITH_PARAMETERS,
    "side": Varies.WITH_PARAMETERS,
    "ring size": Varies.WITH_PARAMETERS,
    "time": Varies.WITH_TIME,
    **dict.fromkeys(("now", "past", "diversity", "ring", "column", "row", "chance", "clouds"), Varies.BY_CELL),
}
COMPARISONS = {"<": np.less, "<=": np.less_equal, "==": np.equal, "!=": np.not_equal}
LOGIC = {"and": np.logical_and, "or": np.logical_or, "not": np.logical_not}
MAX_QUOTIENT = 2.0**280
"""No two 32-bit floats have a larger quotient than this."""


def _divide_if_possible(division: np.ufunc, dividend: Any, divisor: Any) -> Any:
    """Take a floor quotient or a remainder, but give NaN for a quotient so large that no cells could have it.

    numpy takes a turn of a loop for each bit of a quotient, so those would be very slow.
    """
    is_possible = np.abs(np.divide(dividend, divisor, dtype=np.float64)) < MAX_QUOTIENT
    results = np.full(is_possible.shape, np.nan, np.result_type(dividend, divisor))
    division(dividend, divisor, where=is_possible, out=results)
    return results if results.ndim else float(results)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "//": partial(_divide_if_possible, np.floor_divide),
    "%": partial(_divide_if_possible, np.mod),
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
    **COMPARISONS,
    **LOGIC,
}
"""Each operation that a node may have, and the numpy function that does it."""
_existing_nodes: WeakValueDictionary[object, "Node"] = WeakValueDictionary()
"""Every node that is in use, by its contents, so that an equal node is never made twice."""


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """One operation or leaf of a formula's graph.

    Make one with `leaf`, `number` or `apply`, or by Python's arithmetic and ordering operators on other nodes. Equal
    nodes are the same object, so `==` compares identity. For a formula's own test of equality, use `apply("==", …)`.
    """

    operation: str
    """A name in `OPERATIONS`, the kind of a leaf, or one of the sweep's own operations that `maths.py` lists."""
    inputs: tuple["Node", ...]
    """The operands. A leaf has none."""
    value: Any
    """What a leaf holds, such as its number or its parameter's name. See the table at the top of this file."""
    offset: tuple[int, int]
    """The cell at which a leaf is read, as steps to the right and down from the cell that is being worked out."""
    varies: Varies

    @property
    def is_truth(self) -> bool:
        """True if the node is a comparison or a logical operation, whose value is 0 or 1."""
        return self.operation in COMPARISONS or self.operation in LOGIC

    @property
    def distance(self) -> int:
        """How many cells away a leaf is read, in a king's moves."""
        right, down = self.offset
        return max(abs(right), abs(down))

    def is_number(self, number: float) -> bool:
        return self.operation == "number" and self.value == number

    def at(self, right: int, down: int) -> "Node":
        """Build this expression's value at another cell."""

        def shift(node: Node) -> Node:
            if node.varies is not Varies.BY_CELL:
                return node
            x, y = node.offset
            return leaf(node.operation, node.value, (x + right, y + down))

        return replace_leaves([self], shift)[0] if right or down else self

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
        """Build `yes if self else no`."""
        return apply("choose", self, yes, no)


def _intern(operation: str, inputs: tuple[Node, ...], value: Any, offset: tuple[int, int], varies: Varies) -> Node:
    """Give the one node that has these contents, making it if need be."""
    # In hexadecimal, 0 and -0 are different keys, and NaN equals itself.
    key = (operation, inputs, value.hex() if operation == "number" else value, offset)
    node = _existing_nodes.get(key)
    if node is None:
        node = _existing_nodes[key] = Node(operation, inputs, value, offset, varies)
    return node


def leaf(kind: str, value: Any = None, offset: tuple[int, int] = (0, 0)) -> Node:
    """Make a leaf of one of the kinds in the table at the top of this file."""
    return _intern(kind, (), value, offset, LEAF_KINDS[kind])


HEIGHT = leaf("side", 0)
WIDTH = leaf("side", 1)


def number(value: Operand) -> Node:
    """Make a float into a leaf. A node is returned as it is."""
    return value if isinstance(value, Node) else leaf("number", float(value))


def apply(operation: str, *operands: Operand) -> Node:
    """Build the result of an operation. One on plain numbers is done at once, and others may be simplified."""
    inputs = tuple(map(number, operands))
    if operation not in OPERATIONS:  # It is one of those in `maths.py`, which only a sweep can do.
        return _intern(operation, inputs, None, (0, 0), Varies.BY_CELL)
    varies = max(node.varies for node in inputs)
    if varies is Varies.NEVER:
        with np.errstate(all="ignore"):
            return number(float(OPERATIONS[operation](*(node.value for node in inputs))))
    return _simplify(operation, inputs) or _intern(operation, inputs, None, (0, 0), varies)


def _simplify(operation: str, inputs: Sequence[Node]) -> Node | None:
    """Find a cheaper node that gives an operation's result, if there is one."""
    if operation == "choose" and inputs[0].varies is Varies.NEVER:
        test, yes, no = inputs
        return yes if test.value else no
    if operation not in ("+", "-", "*", "/"):
        return None
    left, right = inputs
    neutral = 0 if operation in ("+", "-") else 1
    if right.is_number(neutral):
        return left
    if operation in ("+", "*") and left.is_number(neutral):
        return right
    if operation == "/" and right.varies is Varies.NEVER and is_power_of_two(abs(right.value)):
        return apply("*", left, 1 / right.value)  # The reciprocal is exact, and multiplying is quicker.
    return _regroup_product(left, right) if operation == "*" else None


def _regroup_product(left: Node, right: Node) -> Node | None:
    """Gather on the left the factors that are the same for every cell, so that they are multiplied only once.

    For example, `dt*(u*rate)` becomes `(dt*rate)*u`. The result is None if there is nothing to regroup.
    """
    if left.varies is Varies.BY_CELL:
        return right * left if right.varies < Varies.BY_CELL else None
    if right.operation == "/" and right.inputs[1].operation == "ring size":
        total, ring_size = right.inputs
        return left * total / ring_size  # Dividing last turns a mean of whole cells back into an exact count.
    if right.operation == "*" and right.varies is Varies.BY_CELL and right.inputs[0].varies < Varies.BY_CELL:
        factor, rest = right.inputs
        return left * factor * rest
    return None


def is_power_of_two(value: float) -> bool:
    mantissa, _ = math.frexp(value)
    return mantissa == 0.5


def walk(roots: Iterable[Node], stops: Callable[[Node], bool] = lambda node: False) -> list[Node]:
    """List the roots and all that they depend on, once each, with every node after its inputs.

    A node for which `stops` is true is treated as a leaf. This does not recurse, since a graph may be very deep.
    """
    listed: dict[Node, None] = {}  # A set that keeps its order.
    stack = [(root, False) for root in roots][::-1]
    while stack:
        node, are_inputs_listed = stack.pop()
        if are_inputs_listed or not node.inputs or stops(node):
            listed[node] = None
        elif node not in listed:
            stack.append((node, True))
            stack.extend((operand, False) for operand in reversed(node.inputs))
    return list(listed)


def replace_leaves(
    roots: Iterable[Node], replacement: Callable[[Node], Node], stops: Callable[[Node], bool] = lambda node: False
) -> list[Node]:
    """Rebuild expressions with a replacement for each leaf. A node for which `stops` is true is treated as a leaf."""
    roots = list(roots)
    rebuilt: dict[Node, Node] = {}
    for node in walk(roots, stops):
        if not node.inputs or stops(node):
            rebuilt[node] = replacement(node)
        else:
            rebuilt[node] = apply(node.operation, *(rebuilt[operand] for operand in node.inputs))
    return [rebuilt[root] for root in roots]


def evaluate(roots: Iterable[Node], leaves: LeafValues) -> list[Any]:
    """Work out the values of some expressions by numpy."""
    return make_evaluator(list(roots))(leaves)


def make_evaluator(roots: Sequence[Node]) -> Callable[[LeafValues], list[Any]]:
    """Make a function that does what `evaluate` does, for expressions that will be worked out many times."""
    nodes = walk(roots)
    # A value may be a large array, so it is dropped as soon as the last node that uses it is done.
    last_users = {operand: node for node in nodes for operand in node.inputs}
    for root in roots:
        last_users.pop(root, None)

    def evaluator(leaves: LeafValues) -> list[Any]:
        values: dict[Node, Any] = {}
        with np.errstate(all="ignore"):
            for node in nodes:
                if not node.inputs:
                    values[node] = node.value if node.operation == "number" else leaves[node.operation](node)
                    continue
                value = OPERATIONS[node.operation](*[values[operand] for operand in node.inputs])
                values[node] = 1.0 * value if node.is_truth else value  # numpy's booleans cannot be subtracted.
                for operand in node.inputs:
                    if last_users.get(operand) is node:
                        values.pop(operand, None)
        return [values[root] for root in roots]

    return evaluator
