"""Works out what each statement of a formula defines, and checks the names that are defined."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tca.errors import excerpt
from tca.sim.continuous.formulas.expressions import LINE_NEIGHBOURS, parse_number
from tca.sim.continuous.formulas.tokens import Statement, Token
from tca.sim.names import slug

MAX_VARIABLES = 32
MAX_PARAMETERS = 400
PRIMES = ("'", "''")
"""The marks of a rate of change and of an acceleration."""
EQUATION_KINDS = ("next", *PRIMES)
"""The kinds of definition that make a variable."""
RESERVED_SETTINGS = (
    "rule",
    "start",
    "formation",
    "bump",
    "edge",
    "auto-smooth",
    "grain",
    "steps-per-row",
    "generator",
    "generators",
)
"""The names of tca's settings, which no parameter may have."""
SCALES = {
    "dt": "The time that one step stands for. If the world blows up, lower it",
    "dx": "The distance between cells",
    "max_intensity": "The size of starts, dings and generators",
}
"""The parameters that tca gives a meaning to, with their help. Each is 1 unless the formula gives it."""
MIN_SCALE = 1e-12
"""The least value of each of the `SCALES`, since things are divided by them."""
STATEMENT_HELP = "a statement is like u' = laplace(u), next u = u.n, rate = 0.5 or start u = random()"
RANGE_HELP = "a parameter with a range is like rate = 0.5 from 0 to 1"


class NumberInText(NamedTuple):
    """A number that is written in a formula, perhaps with a sign, and the characters that it takes up."""

    value: float
    start: int
    end: int


class Definition(NamedTuple):
    """What one statement says about one name."""

    kind: str
    """One of `EQUATION_KINDS`, or `start`, `limit`, `parameter` or `part`. A part is a name for an expression."""
    name: Token
    equals: Token
    body: Sequence[Token]
    """The tokens after the = sign."""
    comment: str

    @property
    def span(self) -> tuple[int, int]:
        """The indices in the text at which the right-hand side starts and ends."""
        return self.body[0].start, self.body[-1].end


class ParameterLine(NamedTuple):
    """A statement such as `rate = 0.5`, or `rate = 0.5 from 0 to 1  # How fast it spreads`."""

    number: NumberInText
    bounds: tuple[float, float] | None
    """The lowest and highest values allowed, if the statement gives them."""
    end: int
    """The index in the text at which the statement ends, after any range and before any comment."""
    comment: str


def is_dimensions(statement: Statement) -> bool:
    """Tell whether a statement is just `1D` or `2D`."""
    return len(statement.tokens) == 1 and statement.tokens[0].kind == "dimensions"


def count_dimensions(statements: Sequence[Statement]) -> int:
    """Give a formula's dimensions. One that does not say is 2D, unless it uses a row's neighbours, such as `u.l`."""
    marks = [statement.tokens[0] for statement in statements if is_dimensions(statement)]
    if len(marks) > 1:
        raise marks[1].error("the dimensions are given twice")
    if marks:
        return int(marks[0].text[0])
    for statement in statements:
        for token, following in pairwise(statement.tokens):
            if token.text == "." and following.text.lower() in LINE_NEIGHBOURS:
                return 1
    return 2


def parse_definitions(statement: Statement) -> list[Definition]:
    """Give a definition for each name that a statement defines. Only `limit` may name several."""
    tokens = statement.tokens
    texts = [token.text for token in tokens]
    if "=" not in texts or texts[0] == "=":
        raise tokens[0].error(STATEMENT_HELP)
    equals_at = texts.index("=")
    head, body = tokens[:equals_at], tokens[equals_at + 1 :]

    if len(head) > 1 and head[1].kind == "name" and head[0].text.lower() in ("next", "start", "limit"):
        kind = head[0].text.lower()
        head = head[1:]
    elif len(head) > 1 and head[-1].text in PRIMES:
        kind = head[-1].text
        head = head[:-1]
    else:
        kind = "parameter" if _gives_a_parameter(body) else "part"
    names = _parse_names(head, may_be_several=kind == "limit")
    return [Definition(kind, name, tokens[equals_at], body, statement.comment) for name in names]


def _parse_names(head: Sequence[Token], may_be_several: bool) -> Sequence[Token]:
    """Check that the left side of a statement is a name, or names with commas between them, and give those."""
    for index, token in enumerate(head):
        if index % 2 == 0:
            is_right = token.kind == "name"
        else:
            is_right = may_be_several and token.text == "," and token is not head[-1]
        if not is_right:
            raise token.error(STATEMENT_HELP)
    return head[::2]


def _length_of_number(tokens: Sequence[Token]) -> int:
    """Count the tokens of the number that these begin with: 2 with a sign, 1 without, and 0 if there is none."""
    length = 2 if tokens and tokens[0].text in ("+", "-") else 1
    return length if len(tokens) >= length and tokens[length - 1].kind == "number" else 0


def _gives_a_parameter(body: Sequence[Token]) -> bool:
    """Tell whether a right-hand side is a number, alone or followed by `from`.

    In an expression, no name can come straight after a number. So `from` and `to` need not be reserved words.
    """
    length = _length_of_number(body)
    return length > 0 and (len(body) == length or body[length].text.lower() == "from")


def parse_parameter(definition: Definition) -> ParameterLine:
    """Read the value of a definition of the kind `parameter`, and its range if it has one."""
    tokens = list(definition.body)
    is_ranged = len(tokens) > _length_of_number(tokens)

    def take_number() -> NumberInText:
        length = _length_of_number(tokens)
        if not length:
            raise (tokens[0] if tokens else definition.body[-1]).error(RANGE_HELP)
        first, digits = tokens[0], tokens[length - 1]
        del tokens[:length]
        size = parse_number(digits)
        if digits.text.isdigit() and is_ranged:
            size = int(size)  # So that it is listed and saved as it was written, without a point.
        return NumberInText(-size if first.text == "-" else size, first.start, digits.end)

    def take_word(word: str) -> Token:
        if not tokens or tokens[0].text.lower() != word:
            raise (tokens[0] if tokens else definition.body[-1]).error(RANGE_HELP)
        return tokens.pop(0)

    name = definition.name.text
    number = take_number()
    if name in SCALES and number.value < MIN_SCALE:
        raise definition.body[0].error(f"{name} must be above 0")
    if not is_ranged:
        return ParameterLine(number, None, number.end, definition.comment)

    range_start = take_word("from")
    low = take_number()
    take_word("to")
    high = take_number()
    if tokens:
        raise tokens[0].error(RANGE_HELP)
    if low.value >= high.value:
        raise range_start.error("a range goes from a lower number to a higher one")
    if name in SCALES and low.value < MIN_SCALE:
        raise range_start.error(f"{name} must be above 0, and so must its range")
    if not low.value <= number.value <= high.value:
        raise definition.body[0].error(f"{number.value:g} is outside {low.value:g} to {high.value:g}")
    return ParameterLine(number, (low.value, high.value), high.end, definition.comment)


def check_names(definitions: Sequence[Definition]) -> None:
    """Raise if there are too many names, or if one is defined twice or cannot be used as it is."""
    equations = [definition for definition in definitions if definition.kind in EQUATION_KINDS]
    parameters = [definition for definition in definitions if definition.kind == "parameter"]
    if len(equations) > MAX_VARIABLES:
        raise equations[MAX_VARIABLES].name.error(f"a formula has at most {MAX_VARIABLES} variables")
    if len(parameters) > MAX_PARAMETERS:
        raise parameters[MAX_PARAMETERS].name.error(f"a formula has at most {MAX_PARAMETERS} parameters")

    variables = {equation.name.text for equation in equations}
    defined: set[str] = set()
    limited: set[str] = set()
    for definition in definitions:
        kind, token, name = definition.kind, definition.name, definition.name.text
        if kind in ("start", "limit") and name not in variables:
            raise token.error(f"{excerpt(name)} has no equation, so it has no {kind}")
        if kind == "limit":
            if name in limited:
                raise token.error(f"{excerpt(name)} is given twice")
            limited.add(name)
        elif kind != "start":  # A variable may have several starts, each of which builds on the last.
            if name in defined:
                advice = f"; for its first value, write start {name} =" if name in variables else ""
                raise token.error(f"{excerpt(name)} is given twice{advice}")
            defined.add(name)
        if kind == "parameter" and slug(name) in RESERVED_SETTINGS:
            raise token.error(f"{name} is one of tca's settings, so call the parameter something else")
        if name in ("dt", "max_intensity") and kind != "parameter":
            raise token.error(f"{name} is a parameter, so give it a plain number")
