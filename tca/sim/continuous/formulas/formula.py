"""A whole formula, parsed: its variables, parameters, equations and starts."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from zlib import crc32

from tca.errors import excerpt
from tca.sim.continuous.formulas.cost import COSTS, MAX_COST, SLOW_COSTS, estimate_cost
from tca.sim.continuous.formulas.definitions import (
    EQUATION_KINDS,
    Definition,
    check_names,
    count_dimensions,
    is_dimensions,
    parse_definitions,
    parse_parameter,
)
from tca.sim.continuous.formulas.expressions import ExpressionParser, Term
from tca.sim.continuous.formulas.functions import FIRST_UNNAMED_DRAW, FUNCTIONS
from tca.sim.continuous.formulas.nodes import HEIGHT, WIDTH, Node, leaf, number, walk
from tca.sim.continuous.formulas.tokens import FormulaError, Token, split_statements
from tca.sim.continuous.formulas.updates import DT, Equation, build_updates
from tca.sim.names import slug, suggestion

MAX_RINGS = 48
"""The most different rings that a formula's equations may use. Each takes a Fourier transform at every step."""
MAX_NODES_PARSED = 30_000
"""The work after which the parser gives up. A formula that gets through is then held to `MAX_COST`."""
TOO_LARGE = f"the formula is too large: a step or a start may take {MAX_COST:,} operations a cell"
PREDEFINED_NAMES = {
    "x": leaf("column") / WIDTH,
    "y": leaf("row") / HEIGHT,
    "column": leaf("column"),
    "row": leaf("row"),
    "width": WIDTH,
    "height": HEIGHT,
    "time": leaf("time"),
    "pi": number(math.pi),
    "dt": DT,
    "dx": number(1),
    "max_intensity": leaf("parameter", "max_intensity"),
}
"""The names that every formula may use without defining them. A formula's own names hide these."""


class UnknownNameError(FormulaError):
    """A formula uses a name that nothing defines. The editor offers to make it a parameter."""

    def __init__(self, token: Token, known: Collection[str]) -> None:
        cause = f"nothing is called {excerpt(token.text)}"
        if hint := _hint_for(token.text, known):
            cause += f"; {hint}"
        super().__init__(token.start, cause)
        self.name = token.text


def _hint_for(unknown: str, known: Collection[str]) -> str:
    if unknown in FUNCTIONS:
        return f"write it as {FUNCTIONS[unknown].example}"
    names_by_slug = {slug(name): name for name in known}
    if slug(unknown) in names_by_slug:
        return f"did you mean {names_by_slug[slug(unknown)]}?"
    # `suggestion` lists all the choices when there are only a few, which would not help here. Empty
    # names make the list too long for that.
    padding = [""] * 9
    return suggestion(unknown, [*names_by_slug, *padding]).replace("-", "_")


class Formula:
    """A formula's text, and the graphs that it stands for. Making one raises a `FormulaError` at any mistake."""

    def __init__(self, text: str, other_parameters: Collection[str] = ()) -> None:
        """Parse a formula. `other_parameters` are names that it may use, whose values are given outside its text."""
        self.text = text
        self.statements = split_statements(text)
        self.ndim = count_dimensions(self.statements)
        self.definitions: list[Definition] = []
        for statement in self.statements:
            if not is_dimensions(statement):
                self.definitions += parse_definitions(statement)
        if not self.definitions_of_kind(*EQUATION_KINDS):
            raise FormulaError(len(text.rstrip()), "it needs an equation, such as u' = 0.2*laplace(u)")
        check_names(self.definitions)
        self.variables = tuple(equation.name.text for equation in self.definitions_of_kind(*EQUATION_KINDS))
        self.parameters = {line.name.text: parse_parameter(line) for line in self.definitions_of_kind("parameter")}

        scope = _FormulaScope(self, other_parameters)
        for part in _order_parts(self.definitions_of_kind("part")):
            scope.define(part)
        self.limits = {limit.name.text: scope.parse_limits(limit) for limit in self.definitions_of_kind("limit")}
        """The lowest and highest values of each variable that has a `limit` line."""
        self.equations = [
            Equation(equation.kind, scope.parse(equation), self.limits.get(equation.name.text))
            for equation in self.definitions_of_kind(*EQUATION_KINDS)
        ]
        self.updates = build_updates(self.equations).next_values
        """The expression for the next value of each variable. This is the `next_values` of an `Updates`."""
        self.needs_mirror = scope.has_wide_differences or self._has_wide_stencil()
        """True if the cells past a free edge must be a mirror image of the world, and not copies of its border.

        With copies, a difference that reaches two or more cells, such as `laplace(laplace(u))`, would let u leak out.
        """
        self.starts = [
            (self.variables.index(start.name.text), scope.parse(start)) for start in self.definitions_of_kind("start")
        ]
        """The index of the variable and the expression of each `start` line, in order."""
        self.terms = scope.terms
        """Every term of every sum, for mutation to choose from."""
        self.leaves = [node for node in walk(self.updates) if not node.inputs]
        """All that the equations read: cells, parameters, rings and so on."""
        self._check_leaves()

    def definitions_of_kind(self, *kinds: str) -> list[Definition]:
        """List the definitions of these kinds, in the order of the text."""
        return [definition for definition in self.definitions if definition.kind in kinds]

    def mentions(self, name: str) -> bool:
        """Tell whether a name is written on the right-hand side of any statement."""
        return any(token.text == name for definition in self.definitions for token in definition.body)

    def _check_leaves(self) -> None:
        if any(node.operation == "clouds" for node in self.leaves):
            raise FormulaError(max(0, self.text.find("clouds")), "clouds is only for a start")
        rings = {node.value for node in self.leaves if node.operation == "ring"}
        if len(rings) > MAX_RINGS:
            raise FormulaError(0, f"a formula has at most {MAX_RINGS} rings")

    def _has_wide_stencil(self) -> bool:
        """Tell whether a `'` or `''` equation reads opposite cells more than one away, as `u.w2 - 2*u + u.e2` does."""
        pairs = zip(self.equations, self.updates, strict=True)
        from_rates = [update for equation, update in pairs if equation.kind != "next"]
        reads = {(node.value, *node.offset) for node in walk(from_rates) if node.operation == "now"}
        return any(max(abs(x), abs(y)) > 1 and (variable, -x, -y) in reads for variable, x, y in reads)

    def check_cost(self, calls_library: bool = False) -> None:
        """Raise if a step or the start would take too long. `calls_library` is for a sweep that uses the C library."""
        if estimate_cost(self.updates, SLOW_COSTS if calls_library else COSTS) > MAX_COST:
            raise self.definitions_of_kind(*EQUATION_KINDS)[0].name.error(TOO_LARGE)
        cost_of_starts = 0
        for definition, (_, expression) in zip(self.definitions_of_kind("start"), self.starts, strict=True):
            cost_of_starts += estimate_cost([expression], SLOW_COSTS)
            if cost_of_starts > MAX_COST:
                raise definition.name.error(TOO_LARGE)

    def can_level_out(self, variable: int) -> bool:
        """Tell whether a variable might come to have one value everywhere.

        It cannot if it never changes, or if it depends on the cell's place or diversity, even through other variables.
        """
        unchanged = leaf("now", variable)
        if self.updates[variable] in (unchanged, unchanged + DT * 0):
            return False
        sources = [variable]
        for source in sources:  # The list grows as the loop finds further variables.
            for node in walk([self.updates[source]]):
                if node.operation in ("column", "row", "diversity"):
                    return False
                if node.operation in ("now", "past", "ring"):
                    read = node.value.variable if node.operation == "ring" else node.value
                    if read not in sources:
                        sources.append(read)
        return True

    def text_of(self, definition: Definition) -> str:
        """Give the text of an equation or a part, as it was typed."""
        _, end = definition.span
        from_name = self.text[definition.name.start : end]
        return f"next {from_name}" if definition.kind == "next" else from_name

    @property
    def one_line(self) -> str:
        """The formula on one line, without its comments. This is the name of a typed rule."""
        return "; ".join(_join_tokens(statement.tokens) for statement in self.statements)

    @property
    def structure(self) -> list[object]:
        """A value that is equal for two formulas that differ only in their layout and their parameters' values."""
        structure: list[object] = [self.ndim]
        for kind, name, _, body, _ in self.definitions:
            if kind == "parameter":
                structure.append((kind, name.text, self.parameters[name.text].bounds))
            else:
                structure.append((kind, name.text, [token.text for token in body]))
        return structure


def _join_tokens(tokens: Sequence[Token]) -> str:
    """Join tokens, with one space wherever the text had any gap."""
    pieces = [tokens[0].text]
    for previous, token in pairwise(tokens):
        pieces.append(f" {token.text}" if token.start > previous.end else token.text)
    return "".join(pieces)


def _order_parts(parts: Sequence[Definition]) -> list[Definition]:
    """Sort the named parts so that each comes after those that it uses."""
    by_name = {part.name.text: part for part in parts}
    dependencies = {name: sorted(_names_used_by(part) & by_name.keys()) for name, part in by_name.items()}
    try:
        return [by_name[name] for name in TopologicalSorter(dependencies).static_order()]
    except CycleError as error:
        cycle = error.args[1]
        name = by_name[cycle[0]].name
        raise name.error(f"{excerpt(name.text)} depends on itself; for a variable, write next {name.text} =") from None


def _names_used_by(part: Definition) -> set[str]:
    """Find the names whose values a part uses. A neighbour after a dot, or a function that is called, is not one."""
    texts = ["", *(token.text for token in part.body), ""]
    names = set()
    for previous, text, following in zip(texts, texts[1:], texts[2:], strict=False):
        if previous != "." and following != "(":
            names.add(text)
    called = (set(texts) - names) & FUNCTIONS.keys()
    if any(FUNCTIONS[name].needs_context for name in called):
        names.add("dx")  # Such a function may read dx, which a formula may define as a part.
    return names


class _FormulaScope:
    """What the names of one formula stand for while it is parsed. It implements `expressions.Scope`."""

    def __init__(self, formula: Formula, other_parameters: Collection[str]) -> None:
        self.ndim = formula.ndim
        self.terms: list[Term] = []
        self.has_wide_differences = False
        self._definitions = formula.definitions
        self._nodes = {name: leaf("parameter", name) for name in (*other_parameters, *formula.parameters)}
        self._nodes |= {name: leaf("now", index) for index, name in enumerate(formula.variables)}
        if formula.mentions("dx"):
            self._nodes.setdefault("dx", leaf("parameter", "dx"))
        self._statement_key = ""
        """A name for the statement that is being parsed, such as "True u" for `start u`.

        Its hash numbers the statement's random draws, so a change to its spelling would change what saved seeds give.
        """
        self._draws_made: Counter[str] = Counter()
        self._work_done = 0

    def define(self, part: Definition) -> None:
        self._nodes[part.name.text] = self.parse(part)

    def parse(self, definition: Definition) -> Node:
        (node,) = self._parse_list(definition, max_count=1)
        return node

    def parse_limits(self, definition: Definition) -> tuple[Node, Node]:
        """Parse the lowest and highest values of a `limit` line. One value means plus and minus that."""
        nodes = self._parse_list(definition, max_count=2)
        if len(nodes) == 1:
            return -nodes[0], nodes[0]
        return nodes[0], nodes[1]

    def _parse_list(self, definition: Definition, max_count: int) -> list[Node]:
        self._statement_key = f"{definition.kind == 'start'} {definition.name.text}"
        # The length of the text does not bound this work, since a `limit` is parsed again for each of its variables.
        self.count_work(len(definition.body), definition.name)
        return ExpressionParser(definition.body, definition.equals, self).parse_list(max_count)

    @property
    def dx(self) -> Node:
        return self._nodes.get("dx", PREDEFINED_NAMES["dx"])

    def next_draw(self) -> int:
        """Number a new random draw. Each statement has its own series, so editing one leaves the others' alone."""
        first = FIRST_UNNAMED_DRAW + crc32(self._statement_key.encode()) % 2**30
        draw = first + self._draws_made[self._statement_key]
        self._draws_made[self._statement_key] += 1
        return draw

    def look_up(self, name: Token) -> Node:
        if node := self._nodes.get(name.text) or PREDEFINED_NAMES.get(name.text):
            return node
        defined = [definition.name.text for definition in self._definitions]
        raise UnknownNameError(name, [*PREDEFINED_NAMES, *self._nodes, *defined])

    def count_work(self, nodes: int, token: Token) -> None:
        self._work_done += nodes
        if self._work_done > MAX_NODES_PARSED:
            raise token.error(TOO_LARGE)
