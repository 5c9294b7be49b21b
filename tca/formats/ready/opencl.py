"""Translates the few statements of OpenCL C that a Ready formula is. Nothing is executed.

Each assignment becomes a named part, loops are unrolled, and an `if` becomes a choice between two parts.
"""

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tca.errors import TcaError, excerpt
from tca.formats.ready.spelling import NEGATION, SIGN, Spelled, choice, filled, operation, spelled
from tca.formats.ready.stencils import FUNCTIONS, stencil
from tca.sim.continuous.formulas.formula import GIVEN, SETTINGS
from tca.sim.continuous.formulas.tokens import KEYWORDS, LONGEST
from tca.sim.names import slug

LONGEST_SOURCE, MOST_STATEMENTS, DEEPEST = 100_000, 5000, 60
MAX_TOKENS_READ = 100_000
"""Counting each turn of a loop. What is read must fit in a formula, which has a fifth as many characters."""
MAX_VARIABLES = 1000
TOKEN = re.compile(
    r"/\*.*?(?:\*/|\Z)|//[^\n]*|((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?[fF]?|\w+|\+\+|--|&&|\|\||[-+*/<>=!]=|\S)",
    re.DOTALL | re.ASCII,
)
TYPE = re.compile(r"(?:float|double)\d*|int")
BINARY = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "/", "%"))
"""From the loosest to the tightest."""
WHOLE: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "/": lambda a, b: int(a / b),
    "%": lambda a, b: a - b * int(a / b),
}
TAKEN = (*KEYWORDS, *(name for name in GIVEN if name != "dx"), "variance", "max_velocity", "y_pos")
"""Names that mean something else in tca."""
ZERO = Spelled("0")


def _whole(number: int) -> Spelled:
    if abs(number) >= 2**31:
        raise TcaError("a whole number is too large")
    return spelled(number)._replace(text=str(int(number)), whole=int(number), is_int=True)


class Token(NamedTuple):
    text: str
    line: int


class Translation:
    def __init__(self, chemicals: Sequence[str], parameters: Iterable[str], ndim: int, accuracy: str) -> None:
        self._chemicals = chemicals
        self._ndim = ndim
        self._accuracy = accuracy
        self._used = set(chemicals)
        self._repeats: Counter[str] = Counter()
        self.names = {name: "dt" if name == "timestep" else self._new_name(name) for name in parameters}
        """What each parameter is called in tca."""
        self._values = {name: Spelled(name) for name in chemicals} | {f"delta_{name}": ZERO for name in chemicals}
        self._values |= {name: Spelled(own) for name, own in self.names.items() if name not in chemicals}
        self._wholes: set[str] = set()
        self._hidden: list[dict[str, tuple[Spelled | None, bool]]] = []
        """For each open block, what the names that it has declared meant before, and whether they were whole."""
        self._parts: dict[str, Spelled] = {}
        self._tokens: list[Token] = []
        self._at = self._depth = self._statements = self._tokens_read = self._part_characters = 0

    def _new_name(self, wanted: str) -> str:
        base = re.sub(r"\W+", "_", wanted, flags=re.ASCII).strip("_")[:60] or "part"
        base = (
            f"{base}_" if base.lower() in TAKEN or slug(base) in SETTINGS else f"_{base}" if base[0].isdigit() else base
        )
        name = base
        while name in self._used:
            self._repeats[base] += 1
            name = f"{base}_{self._repeats[base] + 1}"
        self._used.add(name)
        return name

    def lines(self, source: str) -> list[str]:
        """The equations, and then the parts that they use."""
        if len(source) > LONGEST_SOURCE:
            raise TcaError(f"the formula is past the limit of {LONGEST_SOURCE:,} characters")
        line = last = 0
        for found in TOKEN.finditer(source := source.strip()):
            line, last = line + source.count("\n", last, found.start()), found.start()
            self._tokens += [Token(found[1], line + 1)] if found[1] else []
        self._tokens.append(Token("", line + 1))
        try:
            while self._next:
                self._statement()
        except TcaError as error:
            raise TcaError(f"line {self._tokens[self._at].line} of its formula: {error}") from None
        return self._equations()

    def _equations(self) -> list[str]:
        def uses(texts: Iterable[str]) -> Counter[str]:
            return Counter(re.findall(r"(?<![\w.])[A-Za-z_]\w*(?![\w(])", " ".join(texts)))

        finals = {name: (self._values[name], self._values[f"delta_{name}"]) for name in self._chemicals}
        needed = uses(each.text for pair in finals.values() for each in pair)
        parts = {}
        for name, part in reversed(self._parts.items()):
            if name in needed:
                parts[name] = part
                needed.update(uses([part.text]))

        def unnamed(value: Spelled) -> Spelled:
            return parts.pop(value.text) if value.text in parts and needed[value.text] == 1 else value

        lines = []
        for name, pair in finals.items():
            value, rate = map(unnamed, pair)
            new = value if rate == ZERO else operation(value, "+", operation(Spelled("dt"), "*", rate))
            lines.append(f"{name}' = {rate.text}" if value.text == name else f"next {name} = {new.text}")
        return [*lines, *(f"{name} = {part.text}" for name, part in reversed(parts.items()))]

    @property
    def _next(self) -> str:
        return self._tokens[self._at].text

    def _take(self, *texts: str) -> str:
        taken = self._next if self._next in texts else ""
        if taken:
            self._move_on()
        return taken

    def _move_on(self) -> None:
        self._tokens_read += 1
        if self._tokens_read > MAX_TOKENS_READ:
            raise TcaError(f"it runs through more than {MAX_TOKENS_READ:,} words and signs")
        self._at += 1

    def _expect(self, text: str) -> None:
        if not self._take(text):
            raise TcaError(f"{text} is missing before {excerpt(self._next) if self._next else 'the end'}")

    def _name(self) -> str:
        if not (name := self._next).isidentifier():
            raise TcaError(f"tca cannot translate {excerpt(name)}" if name else "it ends too soon")
        self._move_on()
        return name

    def _place(self) -> str:
        """A name, or one element of an array."""
        name = self._name()
        if self._take("["):
            if (index := self._expression().whole) is None:
                raise TcaError("an array's index must be the same for every cell")
            self._expect("]")
            return f"{name}[{index}]"
        return name

    def _deeper(self, by: int) -> None:
        self._depth += by
        if self._depth > DEEPEST:
            raise TcaError(f"it is nested more than {DEEPEST} deep")

    def _statement(self) -> None:
        self._statements += 1
        if self._statements > MOST_STATEMENTS:
            raise TcaError(f"it runs more than {MOST_STATEMENTS:,} statements")
        self._deeper(1)
        if self._take("{"):
            with self._block():
                while not self._take("}"):
                    self._statement()
        elif self._take("for"):
            with self._block():
                self._loop()
        elif self._take("if"):
            self._branches()
        elif not self._take(";"):
            self._assignments()
            self._expect(";")
        self._deeper(-1)

    @contextmanager
    def _block(self) -> Iterator[None]:
        self._hidden.append({})
        yield
        for name, (value, was_whole) in self._hidden.pop().items():
            self._wholes = self._wholes | {name} if was_whole else self._wholes - {name}
            self._values.pop(name, None)
            self._values |= {name: value} if value else {}

    def _assignments(self) -> None:
        self._take("const")
        kind = self._name() if TYPE.fullmatch(self._next) else ""
        while True:
            sign = self._take("++", "--")
            name = self._place()
            if kind:
                for hidden in self._hidden[-1:]:
                    hidden.setdefault(name, (self._values.get(name), name in self._wholes))
                self._wholes = self._wholes | {name} if kind == "int" else self._wholes - {name}
                self._values[name] = _whole(0) if kind == "int" else ZERO
            if len(self._values) > MAX_VARIABLES:
                raise TcaError(f"it has more than {MAX_VARIABLES:,} variables")
            if sign := sign or self._take("++", "--", "=", "+=", "-=", "*=", "/="):
                value = _whole(1) if sign in ("++", "--") else self._expression()
                self._assign(name, value if sign == "=" else self._operation(self._value_of(name), sign[0], value))
            elif not kind:
                raise TcaError(f"tca cannot translate {excerpt(f'{name} {self._next}')}")
            if not self._take(","):
                return

    def _assign(self, name: str, value: Spelled) -> None:
        if name == "timestep":
            raise TcaError("tca cannot translate a change to timestep")
        if name in self._wholes and value.whole is None:
            raise TcaError("tca translates only whole numbers that are the same for every cell")
        if re.fullmatch(r"-?[\w.]+(e[-+]\d+)?", value.text):
            self._values[name] = value if name in self._wholes else Spelled(value.text, value.level)
        else:
            self._part_characters += len(value.text)
            if self._part_characters > 10 * LONGEST:  # Parts that nothing uses are dropped later.
                raise TcaError("its translation is too long")
            self._parts[own := self._new_name(name)] = value
            self._values[name] = Spelled(own)

    def _loop(self) -> None:
        self._expect("(")
        self._statement()
        test = self._at
        while True:
            self._at = test
            if (goes_on := self._expression().whole) is None:
                raise TcaError("a loop must run the same number of times for every cell")
            self._expect(";")
            step, before = self._at, dict(self._values)
            self._assignments()
            self._expect(")")
            self._values = dict(before)
            if not goes_on:
                return self._pass_over()
            self._statement()
            self._at = step
            self._assignments()

    def _pass_over(self) -> None:
        """A statement that is not run."""
        depth = 0
        while self._next:
            text = self._next
            self._move_on()
            depth += (text in "({") - (text in ")}")
            if not depth and text in ";}" and self._next != "else":
                return

    def _branches(self) -> None:
        self._expect("(")
        test = self._expression()
        self._expect(")")
        before = dict(self._values)
        self._pass_over_branch() if test.whole == 0 else self._statement()
        yes, self._values = self._values, dict(before)
        if self._take("else"):
            self._pass_over() if test.whole else self._statement()
        if test.whole is not None:
            self._values = yes if test.whole else self._values
            return
        for name in [name for name in yes if name in before or "[" in name]:
            if yes[name] != (no := self._values.get(name, ZERO)):
                self._assign(name, choice(test, yes[name], no))

    def _pass_over_branch(self) -> None:
        """It is read all the same, since only that tells which `else` is its own."""
        before = dict(self._values)
        self._statement()
        self._values = before

    def _expression(self) -> Spelled:
        self._deeper(1)
        value = self._binary(0)
        if self._take("?"):
            yes = self._expression()
            self._expect(":")
            value = choice(value, yes, self._expression())
        self._deeper(-1)
        return value

    def _binary(self, level: int) -> Spelled:
        if level == len(BINARY):
            return self._unary()
        value = self._binary(level + 1)
        while sign := self._take(*BINARY[level]):
            value = self._operation(value, {"||": "or", "&&": "and"}.get(sign, sign), self._binary(level + 1))
        return value

    def _operation(self, a: Spelled, sign: str, b: Spelled) -> Spelled:
        if a.whole is not None and b.whole is not None and sign in WHOLE and (b.whole or sign not in "/%"):
            return _whole(WHOLE[sign](a.whole, b.whole))
        if sign == "%":
            raise TcaError("% is only for whole numbers")
        value = b if a == ZERO and sign == "+" else operation(a, sign, b)
        if len(value.text) > LONGEST:
            raise TcaError("an expression is too long")
        is_int = sign not in "+-*/" or (a.is_int and b.is_int)
        return (
            Spelled(f"trunc({value.text})", is_int=True)
            if is_int and sign == "/"
            else Spelled(*value[:2], None, is_int)
        )

    def _unary(self) -> Spelled:
        self._deeper(1)
        if sign := self._take("-", "+", "!"):
            value = self._unary()
            if sign == "!":
                value = Spelled(f"not {value.within(NEGATION)}", NEGATION)
            elif sign == "-":
                value = (
                    Spelled(f"-{value.within(SIGN + 1)}", SIGN, None, value.is_int)
                    if value.whole is None
                    else _whole(-value.whole)
                )
        elif self._next == "(" and TYPE.fullmatch(kind := self._tokens[self._at + 1].text):
            self._at += 2
            self._expect(")")
            value = self._unary()
            value = Spelled(f"trunc({value.text})", is_int=True) if kind == "int" else Spelled(*value[:2])
        else:
            value = self._primary()
        self._deeper(-1)
        if self._next == ".":
            raise TcaError("tca cannot translate the lanes of a vector, such as .x")
        if len(value.text) > LONGEST:
            raise TcaError("an expression is too long")
        return value

    def _primary(self) -> Spelled:
        if self._take("("):
            value = self._expression()
            self._expect(")")
            return value
        if re.match(r"\.?[0-9]", text := self._next):
            self._move_on()
            return _whole(int(text[:12])) if text.isdigit() else spelled(float(text.rstrip("fF")))
        name = self._place()
        if not self._take("("):
            return self._value_of(name)
        arguments = [self._expression()]
        while self._take(","):
            arguments.append(self._expression())
        self._expect(")")
        if not (known := FUNCTIONS.get((re.sub("^(native|half)_", "", name), len(arguments)))):
            raise TcaError(f"tca cannot translate the function {excerpt(name)}")
        return filled(*known, *arguments)._replace(
            is_int=name in ("min", "max", "clamp") and all(each.is_int for each in arguments)
        )

    def _value_of(self, name: str) -> Spelled:
        places = {"x_pos": "x", "y_pos": "y_pos" if self._ndim == 2 else "0", "z_pos": "0", "dx": "dx"}
        places |= dict.fromkeys(("M_PI", "M_PI_F"), "pi")
        value = self._values.get(name) or stencil(name, self._chemicals, self._ndim, self._accuracy)
        if not value and name not in places:
            raise TcaError(f"nothing is called {excerpt(name)}")
        return value or Spelled(places[name])
