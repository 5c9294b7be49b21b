"""Translates a Ready formula, which is a few statements of OpenCL C, into tca's notation. Nothing is executed.

    float4 growth = a*b*b;                          a' = D_a*laplace(a) - growth
    delta_a = D_a*laplacian_a - growth;     ->      b' = growth if b < 1 else 0
    if (b < 1) delta_b = growth;                    growth = a*b*b

tca's notation has no statements, so the translator steps through the C as an interpreter would. But where an
interpreter keeps a number for each variable, this keeps the text of an expression, a `Spelled`.

- An assignment gives its expression a name, as a part of the formula, and the variable then holds that name.
- An `int` variable is worked out as a number, so it must be the same for every cell. That lets loops be unrolled, and
  lets each element of an array be a variable of its own.
- Both branches of an `if` are translated, and each variable that then differs becomes a conditional expression.

The parser is recursive descent, and translates as it goes, with no syntax tree. A *chemical* is Ready's word for one of
the floats in a cell, and `delta_a` is the rate of change of the chemical `a`.
"""

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tca.errors import TcaError, excerpt
from tca.formats.ready.equations import ZERO, ChemicalUpdate, EquationWriter
from tca.formats.ready.functions import translate_call
from tca.formats.ready.opencl_tokens import OpenClTokens
from tca.formats.ready.spelling import MINUS, NOT, Spelled, spell_conditional, spell_number, spell_operation
from tca.formats.ready.stencils import translate_stencil
from tca.sim.continuous.formulas.tokens import MAX_FORMULA_CHARACTERS

MAX_STATEMENTS = 5000
"""The limit on statements run, counting each turn of a loop."""
MAX_VARIABLES = 1000
MAX_NESTING = 60
"""The limit on nested statements and expressions, which keeps within Python's limit on recursion."""
MAX_INT = 2**31 - 1
MAX_INT_DIGITS = 12
"""Only this many digits of an integer are converted, which is enough to show that it is too large."""

TYPE_NAME = re.compile(r"(?:float|double)\d*|int")
NUMBER_START = re.compile(r"\.?[0-9]")
NAME_OR_NUMBER = re.compile(r"-?[\w.]+(e[-+]\d+)?")
BINARY_OPERATORS = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "/", "%"))
"""C's binary operators, grouped by precedence from the loosest to the tightest."""
RENAMED_OPERATORS = {"||": "or", "&&": "and"}
ARITHMETIC_OPERATORS = ("+", "-", "*", "/")
INT_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    # C rounds a quotient toward zero, where Python rounds it down.
    "/": lambda dividend, divisor: int(dividend / divisor),
    "%": lambda dividend, divisor: dividend - divisor * int(dividend / divisor),
}
BUILT_IN_NAMES = {"x_pos": "x", "y_pos": "y_pos", "z_pos": "0", "dx": "dx", "M_PI": "pi", "M_PI_F": "pi"}
"""The names that Ready or OpenCL defines, in tca's notation. `reader.py` adds a line that defines `y_pos`."""


class ShadowedVariable(NamedTuple):
    """What a name meant before a block declared it again."""

    value: Spelled | None
    is_int: bool


class FormulaTranslator:
    """Translates the source of one formula."""

    def __init__(
        self, source: str, chemicals: Sequence[str], parameters: Iterable[str], ndim: int, accuracy: str
    ) -> None:
        self._tokens = OpenClTokens(source)
        self._chemicals = chemicals
        self._ndim = ndim
        self._accuracy = accuracy
        self._writer = EquationWriter(chemicals)
        self.parameter_names = {
            name: "dt" if name == "timestep" else self._writer.claim_name(name) for name in parameters
        }
        """The name in tca of each of Ready's parameters."""
        self._variables = {chemical: Spelled(chemical) for chemical in chemicals}
        """The expression that each variable holds at this point in the source."""
        self._variables |= {f"delta_{chemical}": ZERO for chemical in chemicals}
        for name, name_in_tca in self.parameter_names.items():
            if name not in chemicals:
                self._variables[name] = Spelled(name_in_tca)
        self._int_variables: set[str] = set()
        self._open_blocks: list[dict[str, ShadowedVariable]] = []
        """The names that each open block has declared, with what to put back when it closes."""
        self._nesting = 0
        self._statement_count = 0

    def translate(self) -> list[str]:
        """Return the lines of the formula in tca's notation: the equations, and then the parts that they use."""
        try:
            while self._tokens.peek():
                self._run_statement()
        except TcaError as error:
            raise TcaError(f"line {self._tokens.line_number} of its formula: {error}") from None
        updates = {
            chemical: ChemicalUpdate(self._variables[chemical], self._variables[f"delta_{chemical}"])
            for chemical in self._chemicals
        }
        return self._writer.write_lines(updates)

    @contextmanager
    def _nested(self) -> Iterator[None]:
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise TcaError(f"it is nested more than {MAX_NESTING} deep")
        yield
        self._nesting -= 1

    # Variables

    @contextmanager
    def _block_scope(self) -> Iterator[None]:
        """Open a block, and when it closes, undo the declarations that were made in it."""
        self._open_blocks.append({})
        yield
        for name, shadowed in self._open_blocks.pop().items():
            self._set_type(name, shadowed.is_int)
            self._variables.pop(name, None)
            if shadowed.value:
                self._variables[name] = shadowed.value

    def _set_type(self, name: str, is_int: bool) -> None:
        if is_int:
            self._int_variables.add(name)
        else:
            self._int_variables.discard(name)

    def _declare(self, name: str, is_int: bool) -> None:
        if self._open_blocks:
            shadowed = ShadowedVariable(self._variables.get(name), name in self._int_variables)
            self._open_blocks[-1].setdefault(name, shadowed)
        self._set_type(name, is_int)
        self._variables[name] = _int_constant(0) if is_int else ZERO

    def _assign(self, name: str, value: Spelled) -> None:
        if name == "timestep":
            raise TcaError("tca cannot translate a change to timestep")
        is_int = name in self._int_variables
        if is_int and value.constant is None:
            raise TcaError("tca translates only whole numbers that are the same for every cell")
        if NAME_OR_NUMBER.fullmatch(value.text):  # That is too short to be worth a name of its own.
            self._variables[name] = value if is_int else value.as_float()
        else:
            self._variables[name] = self._writer.add_part(name, value)

    def _look_up(self, name: str) -> Spelled:
        if name in self._variables:
            return self._variables[name]
        if stencil := translate_stencil(name, self._chemicals, self._ndim, self._accuracy):
            return stencil
        if name == "y_pos" and self._ndim == 1:
            return ZERO
        if name in BUILT_IN_NAMES:
            return Spelled(BUILT_IN_NAMES[name])
        raise TcaError(f"nothing is called {excerpt(name)}")

    # Statements

    def _run_statement(self) -> None:
        self._statement_count += 1
        if self._statement_count > MAX_STATEMENTS:
            raise TcaError(f"it runs more than {MAX_STATEMENTS:,} statements")
        with self._nested():
            if self._tokens.accept("{"):
                with self._block_scope():
                    while not self._tokens.accept("}"):
                        self._run_statement()
            elif self._tokens.accept("for"):
                with self._block_scope():
                    self._unroll_loop()
            elif self._tokens.accept("if"):
                self._run_if()
            elif not self._tokens.accept(";"):
                self._run_assignments()
                self._tokens.expect(";")

    def _run_assignments(self) -> None:
        """Run a list of assignments or of declarations, such as `i++, j += 2` or `const float x = 1, y`."""
        self._tokens.accept("const")
        type_name = self._tokens.expect_name() if TYPE_NAME.fullmatch(self._tokens.peek()) else ""
        self._run_assignment(type_name)
        while self._tokens.accept(","):
            self._run_assignment(type_name)

    def _run_assignment(self, type_name: str) -> None:
        prefix_operator = self._tokens.accept("++", "--")
        name = self._parse_variable_name()
        if type_name:
            self._declare(name, is_int=type_name == "int")
        if len(self._variables) > MAX_VARIABLES:
            raise TcaError(f"it has more than {MAX_VARIABLES:,} variables")
        assignment = prefix_operator or self._tokens.accept("++", "--", "=", "+=", "-=", "*=", "/=")
        if not assignment:
            if not type_name:
                raise TcaError(f"tca cannot translate {excerpt(f'{name} {self._tokens.peek()}')}")
            return
        value = _int_constant(1) if assignment in ("++", "--") else self._parse_expression()
        if assignment != "=":
            value = _apply_operator(self._look_up(name), assignment[0], value)
        self._assign(name, value)

    def _unroll_loop(self) -> None:
        """Run `for (start; test; step) body`, by going back over its tokens for each turn."""
        self._tokens.expect("(")
        self._run_statement()
        test_position = self._tokens.position
        while True:
            self._tokens.position = test_position
            test = self._parse_expression()
            if test.constant is None:
                raise TcaError("a loop must run the same number of times for every cell")
            self._tokens.expect(";")
            # The step is written before the body but runs after it, so here it is read only to get past it.
            step_position = self._tokens.position
            with self._discarding_assignments():
                self._run_assignments()
                self._tokens.expect(")")
            if not test.constant:
                self._tokens.skip_statement()
                return
            self._run_statement()
            self._tokens.position = step_position
            self._run_assignments()

    @contextmanager
    def _discarding_assignments(self) -> Iterator[None]:
        variables_before = dict(self._variables)
        yield
        self._variables = variables_before

    def _run_if(self) -> None:
        self._tokens.expect("(")
        test = self._parse_expression()
        self._tokens.expect(")")
        if test.constant is None:
            self._run_both_branches(test)
        elif test.constant:
            self._run_statement()
            if self._tokens.accept("else"):
                self._tokens.skip_statement()
        else:
            # The first branch is read and not skipped, since only that tells whether an `else` is its own.
            with self._discarding_assignments():
                self._run_statement()
            if self._tokens.accept("else"):
                self._run_statement()

    def _run_both_branches(self, test: Spelled) -> None:
        """Run each branch of an `if` from the same variables, and make a conditional of each that then differs."""
        variables_before = dict(self._variables)
        self._run_statement()
        variables_if_true = self._variables
        self._variables = dict(variables_before)
        if self._tokens.accept("else"):
            self._run_statement()
        for name, if_true in variables_if_true.items():
            # The elements of an array are not declared one by one, so a branch may be the first to mention one.
            outlives_branch = name in variables_before or "[" in name
            if_false = self._variables.get(name, ZERO)
            if outlives_branch and if_true != if_false:
                self._assign(name, spell_conditional(test, if_true, if_false))

    # Expressions

    def _parse_expression(self) -> Spelled:
        with self._nested():
            value = self._parse_binary(0)
            if not self._tokens.accept("?"):
                return value
            if_true = self._parse_expression()
            self._tokens.expect(":")
            if_false = self._parse_expression()
            return spell_conditional(value, if_true, if_false)

    def _parse_binary(self, group: int) -> Spelled:
        """Parse a chain of the operators in this group of `BINARY_OPERATORS`, and of those that bind more tightly."""
        if group == len(BINARY_OPERATORS):
            return self._parse_unary()
        value = self._parse_binary(group + 1)
        while sign := self._tokens.accept(*BINARY_OPERATORS[group]):
            right = self._parse_binary(group + 1)
            value = _apply_operator(value, RENAMED_OPERATORS.get(sign, sign), right)
        return value

    def _parse_unary(self) -> Spelled:
        with self._nested():
            if sign := self._tokens.accept("-", "+", "!"):
                value = _apply_unary_operator(sign, self._parse_unary())
            elif self._tokens.peek() == "(" and TYPE_NAME.fullmatch(self._tokens.peek(1)):
                value = self._parse_cast()
            else:
                value = self._parse_primary()
        if self._tokens.peek() == ".":
            raise TcaError("tca cannot translate the lanes of a vector, such as .x")
        _check_length(value)
        return value

    def _parse_cast(self) -> Spelled:
        type_name = self._tokens.peek(1)
        self._tokens.position += 2  # Past the opening bracket and the type.
        self._tokens.expect(")")
        value = self._parse_unary()
        return _truncate(value) if type_name == "int" else value.as_float()

    def _parse_primary(self) -> Spelled:
        """Parse an expression in brackets, a number, a variable or a call."""
        if self._tokens.accept("("):
            value = self._parse_expression()
            self._tokens.expect(")")
            return value
        if NUMBER_START.match(self._tokens.peek()):
            literal = self._tokens.advance()
            if literal.isdigit():
                return _int_constant(int(literal[:MAX_INT_DIGITS]))
            return spell_number(float(literal.rstrip("fF")))
        name = self._parse_variable_name()
        if not self._tokens.accept("("):
            return self._look_up(name)
        arguments = [self._parse_expression()]
        while self._tokens.accept(","):
            arguments.append(self._parse_expression())
        self._tokens.expect(")")
        return translate_call(name, arguments)

    def _parse_variable_name(self) -> str:
        """Parse a name. An element of an array counts as a variable with a name such as `weights[2]`."""
        name = self._tokens.expect_name()
        if not self._tokens.accept("["):
            return name
        index = self._parse_expression().constant
        if index is None:
            raise TcaError("an array's index must be the same for every cell")
        self._tokens.expect("]")
        return f"{name}[{index}]"


def _int_constant(number: int) -> Spelled:
    if abs(number) > MAX_INT:
        raise TcaError("a whole number is too large")
    number = int(number)  # A comparison gives a bool.
    return spell_number(number)._replace(text=str(number), constant=number, is_int=True)


def _truncate(value: Spelled) -> Spelled:
    return Spelled(f"trunc({value.text})", is_int=True)


def _check_length(value: Spelled) -> None:
    if len(value.text) > MAX_FORMULA_CHARACTERS:
        raise TcaError("an expression is too long")


def _apply_unary_operator(sign: str, operand: Spelled) -> Spelled:
    if sign == "+":
        return operand
    if sign == "!":
        return Spelled(f"not {operand.as_operand(NOT)}", NOT)
    if operand.constant is not None:
        return _int_constant(-operand.constant)
    return Spelled(f"-{operand.as_operand(MINUS + 1)}", MINUS, is_int=operand.is_int)


def _apply_operator(left: Spelled, sign: str, right: Spelled) -> Spelled:
    """Work out an operation on two constant integers, or else spell it, with C's rules for the type of the result."""
    divides_by_zero = sign in ("/", "%") and right.constant == 0
    if left.constant is not None and right.constant is not None and sign in INT_OPERATIONS and not divides_by_zero:
        return _int_constant(INT_OPERATIONS[sign](left.constant, right.constant))
    if sign == "%":
        raise TcaError("% is only for whole numbers")
    # Each `delta_` begins as 0, so this keeps `delta_a += x` from being spelled `0 + x`.
    starts_a_sum = left == ZERO and sign == "+"
    result = right if starts_a_sum else spell_operation(left, sign, right)
    _check_length(result)
    is_int = sign not in ARITHMETIC_OPERATORS or (left.is_int and right.is_int)
    if is_int and sign == "/":
        return _truncate(result)
    return Spelled(result.text, result.precedence, is_int=is_int)
