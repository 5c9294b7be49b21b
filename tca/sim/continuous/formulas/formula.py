"""A whole formula: its variables, parameters, equations and starts. It is only ever parsed, and never executed."""

import math
from collections.abc import Collection, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import count
from typing import NamedTuple
from zlib import crc32

from tca.errors import excerpt
from tca.sim.continuous.formulas.cost import COSTS, MAX_COST, SLOW_COSTS, cost_of
from tca.sim.continuous.formulas.expressions import LINE_NEIGHBOURS, Parser, Term, number_in
from tca.sim.continuous.formulas.functions import FIRST_OWN_DRAW, FUNCTIONS, clamp, past
from tca.sim.continuous.formulas.nodes import Node, apply, leaf, number, walk
from tca.sim.continuous.formulas.tokens import FormulaError, Statement, Token, statements_of
from tca.sim.names import slug, suggestion

MOST_VARIABLES, MOST_PARAMETERS, MOST_RINGS = 32, 400, 48
MAX_NODES_PARSED = 30_000
"""This stops the parser early. The finished formula is then held to `MAX_COST`."""
TOO_LARGE = f"the formula is too large: a step or a start may take {MAX_COST:,} operations a cell"
EQUATIONS = ("next", "'", "''")
SETTINGS = (
    *("rule", "start", "formation", "bump", "edge", "auto-smooth"),
    *("grain", "steps-per-row", "generator", "generators"),
)
"""No parameter may have one of these names."""
GIVEN = {
    "x": leaf("column") / leaf("side", 1),
    "y": leaf("row") / leaf("side", 0),
    "column": leaf("column"),
    "row": leaf("row"),
    "width": leaf("side", 1),
    "height": leaf("side", 0),
    "time": leaf("time"),
    "pi": number(math.pi),
    "dt": leaf("parameter", "dt"),
    "dx": number(1),
    "max_intensity": leaf("parameter", "max_intensity"),
}
"""A formula's own names come before these."""
FORMS = "a statement is like u' = laplace(u), next u = u.n, rate = 0.5 or start u = random()"


class UnknownNameError(FormulaError):
    def __init__(self, token: Token, known: Collection[str]) -> None:
        others = {slug(name): name for name in known}
        near = next((name for key, name in others.items() if key == slug(token.text)), "")
        hint = f"did you mean {near}?" if near else suggestion(token.text, [*others, *[""] * 9]).replace("-", "_")
        hint = f"write it as {FUNCTIONS[token.text].example}" if token.text in FUNCTIONS else hint
        super().__init__(token.start, "; ".join(filter(None, [f"nothing is called {excerpt(token.text)}", hint])))
        self.name = token.text


class Definition(NamedTuple):
    kind: str
    """One of `EQUATIONS`, or `start`, `limit`, `parameter` or `part`."""
    name: Token
    equals: Token
    body: Sequence[Token]
    comment: str

    @property
    def number(self) -> float:
        """Of a parameter."""
        return number_in(self.body[-1]) * (-1 if self.body[0].text == "-" else 1)

    @property
    def span(self) -> tuple[int, int]:
        """Of its right-hand side in the text."""
        return self.body[0].start, self.body[-1].end


def _definitions(statement: Statement) -> list[Definition]:
    """`limit` may name several variables."""
    tokens = statement.tokens
    at = next((place for place, token in enumerate(tokens) if token.text == "="), None)
    if not at:
        raise tokens[0].error(FORMS)
    head, body = list(tokens[:at]), tokens[at + 1 :]
    if head[1:] and head[1].kind == "name" and head[0].text.lower() in ("next", "start", "limit"):
        kind = head.pop(0).text.lower()
    elif head[1:] and head[-1].text in EQUATIONS[1:]:
        kind = head.pop().text
    else:
        is_number = [token.kind if token.text not in "+-" else "" for token in body] in (["number"], ["", "number"])
        kind = "parameter" if is_number else "part"
    for place, token in enumerate(head):
        if (token.text != "," or kind != "limit" or token is head[-1]) if place % 2 else token.kind != "name":
            raise token.error(FORMS)
    return [Definition(kind, name, tokens[at], body, statement.comment) for name in head[::2]]


def _dimensions(statements: Sequence[Statement]) -> int:
    """A formula that does not say is 2D, unless it uses the neighbours of a row."""
    if marks := [each.tokens[0] for each in statements if each.tokens[0].kind == "dimensions" and not each.tokens[1:]]:
        if marks[1:]:
            raise marks[1].error("the dimensions are given twice")
        return int(marks[0].text[0])
    pairs = (pair for each in statements for pair in zip(each.tokens, each.tokens[1:], strict=False))
    return 1 if any(dot.text == "." and name.text.lower() in LINE_NEIGHBOURS for dot, name in pairs) else 2


class Formula:
    def __init__(self, text: str, declared: Collection[str] = ()) -> None:
        """`declared` are parameters that the text uses without giving them values."""
        self.text = text
        self.statements = statements = statements_of(text)
        self.ndim = _dimensions(statements)
        self.definitions = [
            definition
            for each in statements
            if each.tokens[1:] or each.tokens[0].kind != "dimensions"
            for definition in _definitions(each)
        ]
        self.terms: list[Term] = []
        self._draws: dict[str, Iterator[int]] = {}
        self._statement = ""
        self._spent = 0
        self.has_wide_differences = False
        self._check_names()
        self.variables = tuple(each.name.text for each in self.of_kind(*EQUATIONS))
        self.parameters = {each.name.text: each for each in self.of_kind("parameter")}
        self._names = {name: leaf("parameter", name) for name in (*declared, *self.parameters)}
        self._names |= {name: leaf("now", place) for place, name in enumerate(self.variables)}
        self._is_typed = not declared
        if any(token.text == "dx" for each in self.definitions for token in each.body):
            self._names.setdefault("dx", leaf("parameter", "dx"))
        for part in self._parts_in_order():
            (self._names[part.name.text],) = self._parsed(part)
        self.limits = {each.name.text: self._parsed(each, most=2) for each in self.of_kind("limit")}
        self.updates = tuple(map(self._update, self.of_kind(*EQUATIONS)))
        """The next value of each variable."""
        self.needs_mirror = self.has_wide_differences or self._has_wide_stencil()
        """Whether a free edge must mirror the world, as it must if nothing is to flow out under wide differences."""
        self.starts = [(self.variables.index(s.name.text), self._parsed(s)[0]) for s in self.of_kind("start")]
        self.leaves = [node for node in walk(self.updates) if not node.inputs]
        if any(node.operation == "clouds" for node in self.leaves):
            raise FormulaError(max(0, text.find("clouds")), "clouds is only for a start")
        if len({node.value for node in self.leaves if node.operation == "ring"}) > MOST_RINGS:
            raise FormulaError(0, f"a formula has at most {MOST_RINGS} rings")

    def _has_wide_stencil(self) -> bool:
        """Whether a rate reads far neighbours on opposite sides, as a difference that is spelled out does."""
        rates = [new for new, each in zip(self.updates, self.of_kind(*EQUATIONS), strict=True) if each.kind != "next"]
        reads = {(node.value, *node.offset) for node in walk(rates) if node.operation == "now"}
        return any(max(abs(x), abs(y)) > 1 and (variable, -x, -y) in reads for variable, x, y in reads)

    def check_cost(self, calls_library: bool = False) -> None:
        """Raise if a step or the start would take too long."""
        if cost_of(self.updates, SLOW_COSTS if calls_library else COSTS) > MAX_COST:
            raise self.of_kind(*EQUATIONS)[0].name.error(TOO_LARGE)
        cost = 0
        for definition, (_, node) in zip(self.of_kind("start"), self.starts, strict=True):
            cost += cost_of([node], SLOW_COSTS)
            if cost > MAX_COST:
                raise definition.name.error(TOO_LARGE)

    def is_same_everywhere(self, variable: int) -> bool:
        """Whether a variable changes, and it and all that it depends on treat every place alike."""
        u = leaf("now", variable)
        if self.updates[variable] in (u, u + GIVEN["dt"] * 0):
            return False
        sources = [variable]
        for source in sources:
            for node in walk([self.updates[source]]):
                if node.operation in ("column", "row", "diversity"):
                    return False
                read = node.value.variable if node.operation == "ring" else node.value
                if node.operation in ("now", "past", "ring") and read not in sources:
                    sources.append(read)
        return True

    def of_kind(self, *kinds: str) -> list[Definition]:
        return [each for each in self.definitions if each.kind in kinds]

    def _check_names(self) -> None:
        equations, parameters = self.of_kind(*EQUATIONS), self.of_kind("parameter")
        if not equations:
            raise FormulaError(len(self.text.rstrip()), "it needs an equation, such as u' = 0.2*laplace(u)")
        for found, most, what in (
            (equations, MOST_VARIABLES, "variables"),
            (parameters, MOST_PARAMETERS, "parameters"),
        ):
            if found[most:]:
                raise found[most].name.error(f"a formula has at most {most} {what}")
        variables = {each.name.text for each in equations}
        seen = set()
        for kind, name, *_ in self.definitions:
            if kind in ("start", "limit") and name.text not in variables:
                raise name.error(f"{excerpt(name.text)} has no equation, so it has no {kind}")
            if kind != "start" and (key := (kind == "limit", name.text)) in seen:
                advice = f"; for its first value, write start {name.text} =" if name.text in variables else ""
                raise name.error(f"{excerpt(name.text)} is given twice{'' if kind == 'limit' else advice}")
            seen |= set() if kind == "start" else {key}
            if kind == "parameter" and slug(name.text) in SETTINGS:
                raise name.error(f"{name.text} is one of tca's settings, so call the parameter something else")
            if name.text in ("dt", "max_intensity") and kind != "parameter":
                raise name.error(f"{name.text} is a parameter, so give it a plain number")
        for each in parameters:
            if each.name.text in ("dt", "dx", "max_intensity") and not each.number >= 1e-12:
                raise each.body[0].error(f"{each.name.text} must be above 0")

    def _parts_in_order(self) -> list[Definition]:
        """Each after those that it uses. Any that calls a function may use dx."""
        parts = {each.name.text: each for each in self.of_kind("part")}

        def used_by(part: Definition) -> set[str]:
            triples = zip([part.equals, *part.body], part.body, [*part.body[1:], part.equals], strict=False)
            names = {token.text for before, token, after in triples if before.text != "." and after.text != "("}
            has_stencil = any(FUNCTIONS[t.text].needs_space for t in part.body if t.text in FUNCTIONS.keys() - names)
            return (names | ({"dx"} if has_stencil else set())) & parts.keys()

        try:
            order = TopologicalSorter({name: sorted(used_by(part)) for name, part in parts.items()}).static_order()
            return [parts[name] for name in order]
        except CycleError as error:
            name = parts[error.args[1][0]].name
            raise name.error(
                f"{excerpt(name.text)} depends on itself; for a variable, write next {name.text} ="
            ) from None

    def _parsed(self, definition: Definition, most: int = 1) -> list[Node]:
        self._statement = f"{definition.kind == 'start'} {definition.name.text}"
        self.spend(len(definition.body), definition.name)  # One `limit` is parsed again for each of its variables.
        return Parser(definition.body, definition.equals, self).all(most)

    def _update(self, equation: Definition) -> Node:
        (right,) = self._parsed(equation)
        u, dt = self._names[equation.name.text], GIVEN["dt"] if self._is_typed or "dt" in self._names else number(1)
        new = (
            right
            if equation.kind == "next"
            else u + dt * right
            if equation.kind == "'"
            else 2 * u - past(u) + dt * dt * right
        )
        if not (limits := self.limits.get(equation.name.text)):
            return new
        kept = clamp(new, *limits) if limits[1:] else clamp(new, -limits[0], limits[0])
        # What is not a number passes through, to be noticed. The built-in rules never make one.
        return apply("!=", new, new).choose(new, kept) if self._is_typed else kept

    @property
    def may_blow_up(self) -> tuple[int, ...]:
        """The places of those variables."""
        return tuple(place for place, name in enumerate(self.variables) if self._is_typed or name not in self.limits)

    @property
    def dx(self) -> Node:
        return self._names.get("dx", GIVEN["dx"])

    def next_draw(self) -> int:
        """Each statement numbers its own, so that an edit of one leaves the random numbers of the others alone."""
        first = FIRST_OWN_DRAW + crc32(self._statement.encode()) % 2**30
        return next(self._draws.setdefault(self._statement, count(first)))

    def named(self, token: Token) -> Node:
        if node := self._names.get(token.text) or GIVEN.get(token.text):
            return node
        raise UnknownNameError(token, [*GIVEN, *self._names, *(each.name.text for each in self.definitions)])

    def spend(self, operations: int, token: Token) -> None:
        self._spent += operations
        if self._spent > MAX_NODES_PARSED:
            raise token.error(TOO_LARGE)

    def spelled(self, definition: Definition) -> str:
        """An equation or a part, as it was typed."""
        return "next " * (definition.kind == "next") + self.text[definition.name.start : definition.span[1]]

    @property
    def one_line(self) -> str:
        """Without its comments."""

        def spelled(tokens: Sequence[Token]) -> str:
            pairs = zip([tokens[0], *tokens], tokens, strict=False)
            return "".join(f" {token.text}" if token.start > before.end else token.text for before, token in pairs)

        return "; ".join(spelled(each.tokens) for each in self.statements)

    @property
    def structure(self) -> list[object]:
        """The same for two formulas that differ only in their layout and the values of their parameters."""
        return [
            self.ndim,
            *(
                (kind, name.text, kind == "parameter" or [t.text for t in body])
                for kind, name, _, body, _ in self.definitions
            ),
        ]
