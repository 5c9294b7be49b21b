"""Parses the right-hand side of a statement. The operators and their order are Python's, with ^ for a power too."""

import re
from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple, Protocol

from tca.errors import RuleError, TcaError, excerpt
from tca.sim.continuous.formulas.functions import FUNCTIONS, Space, past, power
from tca.sim.continuous.formulas.nodes import Node, Varies, apply, number, walk
from tca.sim.continuous.formulas.tokens import Token
from tca.sim.names import suggestion

DEEPEST = 50
"""Brackets, signs and choices within each other."""
FARTHEST = 16
"""Cells that a formula may see in any direction, without a ring."""
LARGEST = 1e18
COMPARISONS: dict[str, Callable[[Node, Node], Node]] = {
    "<": Node.__lt__,
    "<=": Node.__le__,
    ">": Node.__gt__,
    ">=": Node.__ge__,
    "==": lambda a, b: apply("==", a, b),
    "!=": lambda a, b: apply("!=", a, b),
}
LINE_NEIGHBOURS = {"l": "w", "r": "e", "ll": "w2", "rr": "e2"}
COMPASS = re.compile(r"(?:([ns])([0-9]{1,2})?)?(?:([ew])([0-9]{1,2})?)?")


class Term(NamedTuple):
    """One of the things that a sum adds up, by its place in the text."""

    start: int
    end: int
    sign: Token | None
    """The + or - before it. The first term has none."""
    varies: Varies


class Scope(Space, Protocol):
    terms: list[Term]
    has_wide_differences: bool
    """Whether it takes differences of differences, or calls a function of 5x5 cells."""

    def named(self, token: Token) -> Node: ...

    def spend(self, operations: int, token: Token) -> None:
        """Raises once the formula has grown too large."""


class Parser:
    def __init__(self, tokens: Sequence[Token], before: Token, scope: Scope) -> None:
        """`before` is the = sign."""
        self._tokens = [*tokens, Token("end", "", (tokens[-1] if tokens else before).end)]
        self._scope = scope
        self._at = 0
        self._depth = 0

    @property
    def _next(self) -> Token:
        return self._tokens[self._at]

    def _take(self, *signs: str) -> Token | None:
        token = self._next
        if token.kind != "sign" or token.text not in signs:
            return None
        self._at += 1
        return token

    def all(self, most: int = 1) -> list[Node]:
        """Up to so many expressions, with commas between them."""
        nodes = [self._choice()]
        while len(nodes) < most and self._take(","):
            nodes.append(self._choice())
        if self._next.kind != "end":
            raise self._unexpected()
        return nodes

    def _unexpected(self) -> RuleError:
        token = self._next
        if token.kind in ("name", "number", "dimensions") or token.text == "(":
            return token.error("an operator is missing before this; to multiply, write *")
        advice = {
            "=": "; to compare, write ==, and to begin a statement, write ; before it",
            ",": "; a decimal point is .",
        }
        return token.error(f"{excerpt(token.text)} does not belong here{advice.get(token.text, '')}")

    def _nested(self, parse: Callable[[], Node]) -> Node:
        self._depth += 1
        if self._depth > DEEPEST:
            raise self._next.error(f"this is nested more than {DEEPEST} deep; give a part of it a name")
        node = parse()
        self._depth -= 1
        return node

    def _choice(self) -> Node:
        node = self._either()
        if not (token := self._take("if")):
            return node
        test = self._either()
        if not self._take("else"):
            raise token.error("this if has no else")
        return test.choose(node, self._nested(self._choice))

    def _either(self) -> Node:
        node = self._both()
        while self._take("or"):
            other = self._both()
            node = apply("or", node, other) if node.is_truth and other.is_truth else node.choose(node, other)
        return node

    def _both(self) -> Node:
        node = self._negation()
        while self._take("and"):
            other = self._negation()
            node = apply("and", node, other) if other.is_truth else node.choose(other, 0)
        return node

    def _negation(self) -> Node:
        return apply("not", self._nested(self._negation)) if self._take("not") else self._comparison()

    def _comparison(self) -> Node:
        node, tests = self._sum(), []
        while sign := self._take(*COMPARISONS):
            left, node = node, self._sum()
            tests.append(COMPARISONS[sign.text](left, node))
        return reduce(lambda a, b: apply("and", a, b), tests) if tests else node

    def _sum(self) -> Node:
        node = self._term(None)
        while sign := self._take("+", "-"):
            node = apply(sign.text, node, self._term(sign))
        return node

    def _term(self, before: Token | None) -> Node:
        start = self._next.start
        node = self._signed()
        while sign := self._take("*", "/", "//", "%"):
            node = apply(sign.text, node, self._signed())
        self._scope.terms.append(Term(start, self._tokens[self._at - 1].end, before, node.varies))
        return node

    def _signed(self) -> Node:
        if sign := self._take("+", "-"):
            node = self._nested(self._signed)
            return -node if sign.text == "-" else node
        node = self._with_attributes(self._atom())
        return power(node, self._nested(self._signed)) if self._take("^", "**") else node

    def _atom(self) -> Node:
        token = self._next
        if self._take("("):
            return self._closed([self._nested(self._choice)])[0]
        if token.kind not in ("number", "name"):
            where = "at the end" if token.kind == "end" else f"before {excerpt(token.text)}"
            raise token.error(f"a number or a name is missing {where}")
        self._at += 1
        if token.kind == "number":
            return number(number_in(token))
        if self._take("("):
            return self._call(token)
        if prime := self._take("'", "''"):
            raise prime.error(f"a rate cannot be used in another equation; for the last change, use {token.text}.past")
        return self._scope.named(token)

    def _closed(self, nodes: list[Node]) -> list[Node]:
        if not self._take(")"):
            raise self._unexpected()
        return nodes

    def _call(self, name: Token) -> Node:
        if not (function := FUNCTIONS.get(name.text.casefold())):
            hint = suggestion(name.text, FUNCTIONS).replace("-", "_") or "to multiply, write *"
            raise name.error(f"no function is called {excerpt(name.text)}; {hint}")
        arguments = [] if self._next.text == ")" else [self._nested(self._choice)]
        while self._take(","):
            arguments.append(self._nested(self._choice))
        if len(self._closed(arguments)) not in function.counts:
            raise name.error(f"write it as {function.example}")
        if function.taps > 1:
            self._scope.spend(function.taps * len(walk(arguments)), name)
        try:
            node = function.make(*([self._scope] if function.needs_space else []), *arguments)
        except TcaError as error:
            raise name.error(f"{function.name}: {error}") from None
        if function.taps > 1 and _reach_of(node) > max(1, _reach_of(arguments[0])):
            self._scope.has_wide_differences = True
        return self._within_reach(node, name) if function.taps > 1 or node.operation == "diversity" else node

    def _with_attributes(self, node: Node) -> Node:
        while dot := self._take("."):
            token = self._next
            name = LINE_NEIGHBOURS.get(token.text.lower(), token.text.lower())
            compass = COMPASS.fullmatch(name)
            if token.kind != "name" or not (compass or name in ("c", "past")):
                raise dot.error("after a dot comes a neighbour such as n, se or e2, or past")
            self._at += 1
            self._scope.spend(len(walk([node])), token)
            if compass:
                if node.inputs and _reach_of(node):
                    self._scope.has_wide_differences = True
                down = {"n": -1, "s": 1, None: 0}[compass[1]] * int(compass[2] or 1)
                right = {"w": -1, "e": 1, None: 0}[compass[3]] * int(compass[4] or 1)
                node = self._within_reach(node.at(right, down), token)
            elif name == "past":
                try:
                    node = past(node)
                except TcaError as error:
                    raise token.error(str(error)) from None
        return node

    def _within_reach(self, node: Node, token: Token) -> Node:
        for each in walk([node]):
            if max(map(abs, each.offset)) > FARTHEST:
                raise token.error(f"this sees further than {FARTHEST} cells; for more, use ring")
            if each.offset[1] and self._scope.ndim == 1:
                raise token.error("a 1D formula has no cells above or below")
            if each.operation == "diversity" and self._scope.ndim == 2:
                raise token.error("diversity is for 1D formulas")
            if each.operation in ("ring", "diversity") and any(each.offset):
                raise token.error(f"a {each.operation} is known only at the cell itself; give it a variable of its own")
        return node


def _reach_of(node: Node) -> int:
    """How many cells away it reads a variable."""
    return max((max(map(abs, each.offset)) for each in walk([node]) if each.operation in ("now", "past")), default=0)


def number_in(token: Token) -> float:
    if (value := float(token.text)) > LARGEST:
        raise token.error(f"a number is at most {LARGEST:g}")
    return value
