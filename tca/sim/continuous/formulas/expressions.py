"""Parses the right-hand side of a statement into a graph, by recursive descent.

The operators and their order are Python's, and ^ is a power too. `ExpressionParser` has a method for each level, from
the one that binds most loosely to the one that binds most tightly:

    conditional   a if test else b
    or, and, not
    comparison    <  <=  >  >=  ==  !=     which may be chained
    sum           +  -
    product       *  /  //  %
    factor        a sign before it, or a power after it
    atom          a number, a name, a call or brackets, with any neighbours after it, as in u.ne
"""

import re
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import NamedTuple, Protocol

from tca.errors import RuleError, TcaError, excerpt
from tca.sim.continuous.formulas.functions import FUNCTIONS, power
from tca.sim.continuous.formulas.nodes import Node, Varies, apply, number, walk
from tca.sim.continuous.formulas.stencils import CallContext, past
from tca.sim.continuous.formulas.tokens import Token
from tca.sim.names import suggestion

MAX_DEPTH = 50
"""How deeply brackets, signs and conditionals may be nested. It keeps the parser within Python's stack."""
MAX_REACH = 16
"""How many cells a formula may see in any direction, without a ring."""
MAX_NUMBER = 1e18
"""The largest number that may be written. A world has blown up once a cell is much larger."""
COMPARISONS: dict[str, Callable[[Node, Node], Node]] = {
    "<": Node.__lt__,
    "<=": Node.__le__,
    ">": Node.__gt__,
    ">=": Node.__ge__,
    "==": partial(apply, "=="),
    "!=": partial(apply, "!="),
}
LINE_NEIGHBOURS = {"l": "w", "r": "e", "ll": "w2", "rr": "e2"}
"""The names of the neighbours in a row, and the same by the compass."""
COMPASS = re.compile(r"(?:(?P<ns>[ns])(?P<rows>[0-9]{1,2})?)?(?:(?P<ew>[ew])(?P<columns>[0-9]{1,2})?)?")
"""Matches a neighbour such as `n`, `se`, `e2` or `n2w`."""
COMPASS_SIGNS = {"n": -1, "s": 1, "w": -1, "e": 1, None: 0}
ADVICE_ON_STRAY_SIGNS = {
    "=": "; to compare, write ==, and to begin a statement, write ; before it",
    ",": "; a decimal point is .",
}


class Term(NamedTuple):
    """One of the things that a sum adds up, by its place in the text."""

    start: int
    end: int
    sign: Token | None
    """The + or - before the term. The first term of a sum has none."""
    varies: Varies


class Scope(CallContext, Protocol):
    """What the parser needs from the formula that an expression is in, and what it reports back."""

    terms: list[Term]
    """The parser adds each term that it meets."""
    has_wide_differences: bool
    """The parser sets this on meeting differences of differences, or a function of 5x5 cells."""

    def look_up(self, name: Token) -> Node:
        """Give the node that a name stands for, or raise."""

    def count_work(self, nodes: int, token: Token) -> None:
        """Note that so many nodes are about to be made, and raise at this token if the formula has grown too large."""


class ExpressionParser:
    """Parses the tokens of one right-hand side."""

    def __init__(self, tokens: Sequence[Token], equals: Token, scope: Scope) -> None:
        last = tokens[-1] if tokens else equals
        self._tokens = [*tokens, Token("end", "", last.end)]
        self._scope = scope
        self._position = 0
        self._depth = 0

    def parse_list(self, max_count: int) -> list[Node]:
        """Parse all the tokens, as up to so many expressions with commas between them."""
        nodes = [self._parse_conditional()]
        while len(nodes) < max_count and self._accept(","):
            nodes.append(self._parse_conditional())
        if self._next.kind != "end":
            raise self._unexpected_token()
        return nodes

    @property
    def _next(self) -> Token:
        return self._tokens[self._position]

    def _accept(self, *signs: str) -> Token | None:
        """Take the next token if it is one of these signs. Otherwise leave it, and return None."""
        token = self._next
        if token.kind != "sign" or token.text not in signs:
            return None
        self._position += 1
        return token

    def _expect_closing_bracket(self) -> None:
        if not self._accept(")"):
            raise self._unexpected_token()

    def _unexpected_token(self) -> RuleError:
        token = self._next
        if token.kind in ("name", "number", "dimensions") or token.text == "(":
            return token.error("an operator is missing before this; to multiply, write *")
        return token.error(f"{excerpt(token.text)} does not belong here{ADVICE_ON_STRAY_SIGNS.get(token.text, '')}")

    def _parse_nested(self, parse: Callable[[], Node]) -> Node:
        """Call a method that may recurse, within the limit on depth."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._next.error(f"this is nested more than {MAX_DEPTH} deep; give a part of it a name")
        node = parse()
        self._depth -= 1
        return node

    def _parse_conditional(self) -> Node:
        node = self._parse_or()
        keyword = self._accept("if")
        if not keyword:
            return node
        test = self._parse_or()
        if not self._accept("else"):
            raise keyword.error("this if has no else")
        return test.choose(node, self._parse_nested(self._parse_conditional))

    def _parse_or(self) -> Node:
        """Parse `a or b`, which as in Python is a if that is true, and otherwise b."""
        node = self._parse_and()
        while self._accept("or"):
            other = self._parse_and()
            node = apply("or", node, other) if node.is_truth and other.is_truth else node.choose(node, other)
        return node

    def _parse_and(self) -> Node:
        """Parse `a and b`, which as in Python is b if a is true, and otherwise 0."""
        node = self._parse_not()
        while self._accept("and"):
            other = self._parse_not()
            node = apply("and", node, other) if other.is_truth else node.choose(other, 0)
        return node

    def _parse_not(self) -> Node:
        if self._accept("not"):
            return apply("not", self._parse_nested(self._parse_not))
        return self._parse_comparison()

    def _parse_comparison(self) -> Node:
        left = self._parse_sum()
        tests = []
        while sign := self._accept(*COMPARISONS):
            right = self._parse_sum()
            tests.append(COMPARISONS[sign.text](left, right))
            left = right
        return reduce(partial(apply, "and"), tests) if tests else left

    def _parse_sum(self) -> Node:
        node = self._parse_product(sign_before=None)
        while sign := self._accept("+", "-"):
            node = apply(sign.text, node, self._parse_product(sign))
        return node

    def _parse_product(self, sign_before: Token | None) -> Node:
        start = self._next.start
        node = self._parse_factor()
        while sign := self._accept("*", "/", "//", "%"):
            node = apply(sign.text, node, self._parse_factor())
        end = self._tokens[self._position - 1].end
        self._scope.terms.append(Term(start, end, sign_before, node.varies))
        return node

    def _parse_factor(self) -> Node:
        if sign := self._accept("+", "-"):
            node = self._parse_nested(self._parse_factor)
            return -node if sign.text == "-" else node
        node = self._parse_atom()
        while dot := self._accept("."):
            node = self._parse_attribute(node, dot)
        if self._accept("^", "**"):
            return power(node, self._parse_nested(self._parse_factor))
        return node

    def _parse_atom(self) -> Node:
        token = self._next
        if self._accept("("):
            node = self._parse_nested(self._parse_conditional)
            self._expect_closing_bracket()
            return node
        if token.kind not in ("number", "name"):
            where = "at the end" if token.kind == "end" else f"before {excerpt(token.text)}"
            raise token.error(f"a number or a name is missing {where}")
        self._position += 1
        if token.kind == "number":
            return number(parse_number(token))
        if self._accept("("):
            return self._parse_call(token)
        if prime := self._accept("'", "''"):
            raise prime.error(f"a rate cannot be used in another equation; for the last change, use {token.text}.past")
        return self._scope.look_up(token)

    def _parse_call(self, name: Token) -> Node:
        """Parse the arguments after a function's opening bracket, and build the function's result."""
        function = FUNCTIONS.get(name.text.casefold())
        if not function:
            hint = suggestion(name.text, FUNCTIONS).replace("-", "_") or "to multiply, write *"
            raise name.error(f"no function is called {excerpt(name.text)}; {hint}")
        arguments = []
        if self._next.text != ")":
            arguments.append(self._parse_nested(self._parse_conditional))
        while self._accept(","):
            arguments.append(self._parse_nested(self._parse_conditional))
        self._expect_closing_bracket()
        if len(arguments) not in function.argument_counts:
            raise name.error(f"write it as {function.example}")

        is_stencil = function.cells_read > 1
        if is_stencil:
            self._scope.count_work(function.cells_read * len(walk(arguments)), name)
        try:
            node = function.call(self._scope, arguments)
        except TcaError as error:
            raise name.error(f"{function.name}: {error}") from None
        if is_stencil and _reach_of(node) > max(1, _reach_of(arguments[0])):
            self._scope.has_wide_differences = True
        if is_stencil or node.operation == "diversity":
            self._check_cells_read(node, name)
        return node

    def _parse_attribute(self, node: Node, dot: Token) -> Node:
        """Parse what follows a dot: a neighbour, `c` for the cell itself, or `past`."""
        token = self._next
        name = LINE_NEIGHBOURS.get(token.text.lower(), token.text.lower())
        compass = COMPASS.fullmatch(name)
        if token.kind != "name" or not (compass or name in ("c", "past")):
            raise dot.error("after a dot comes a neighbour such as n, se or e2, or past")
        self._position += 1
        self._scope.count_work(len(walk([node])), token)
        if name == "past":
            try:
                return past(node)
            except TcaError as error:
                raise token.error(str(error)) from None
        if not compass:
            return node

        if node.inputs and _reach_of(node):
            self._scope.has_wide_differences = True
        down = COMPASS_SIGNS[compass["ns"]] * int(compass["rows"] or 1)
        right = COMPASS_SIGNS[compass["ew"]] * int(compass["columns"] or 1)
        neighbour = node.at(right, down)
        self._check_cells_read(neighbour, token)
        return neighbour

    def _check_cells_read(self, expression: Node, token: Token) -> None:
        """Raise at this token if an expression reads anything at a cell where it cannot be read."""
        for node in walk([expression]):
            _, down = node.offset
            if node.distance > MAX_REACH:
                raise token.error(f"this sees further than {MAX_REACH} cells; for more, use ring")
            if down and self._scope.ndim == 1:
                raise token.error("a 1D formula has no cells above or below")
            if node.operation == "diversity" and self._scope.ndim == 2:
                raise token.error("diversity is for 1D formulas")
            if node.operation in ("ring", "diversity") and node.distance:
                raise token.error(f"a {node.operation} is known only at the cell itself; give it a variable of its own")


def _reach_of(expression: Node) -> int:
    """Find how many cells away an expression reads a variable."""
    return max((node.distance for node in walk([expression]) if node.operation in ("now", "past")), default=0)


def parse_number(token: Token) -> float:
    value = float(token.text)
    if value > MAX_NUMBER:
        raise token.error(f"a number is at most {MAX_NUMBER:g}")
    return value
