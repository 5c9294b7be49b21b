"""Builds the text of expressions in tca's notation, with no more brackets than they need.

Each piece of text carries the precedence of its outermost operator. So `a + b` is bracketed when it becomes an operand
of `*`, and `a*b` is not when it becomes an operand of `+`.
"""

from typing import NamedTuple

# The precedences, from the loosest to the tightest.
CONDITIONAL = 0
OR = 1
AND = 2
NOT = 3
COMPARISON = 4
SUM = 5
PRODUCT = 6
MINUS = 7
POWER = 8
ATOM = 9
"""The precedence of a name, a number or a call, none of which ever needs brackets."""

OPERATOR_PRECEDENCE = {
    "or": OR,
    "and": AND,
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!="), COMPARISON),
    "+": SUM,
    "-": SUM,
    "*": PRODUCT,
    "/": PRODUCT,
}


class Spelled(NamedTuple):
    """The text of an expression in tca's notation, and what is known of the C that it came from."""

    text: str
    precedence: int = ATOM
    constant: int | None = None
    """The expression's value, if it is an `int` in C and is the same for every cell."""
    is_int: bool = False
    """Whether the expression's type in C is `int`, so that a quotient is truncated."""

    def as_operand(self, min_precedence: int) -> str:
        """Return the text, in brackets if it binds less tightly than this."""
        return self.text if self.precedence >= min_precedence else f"({self.text})"

    def as_float(self) -> "Spelled":
        return Spelled(self.text, self.precedence)


class Template(NamedTuple):
    """An expression in tca's notation with a `{}` for each of its arguments."""

    text: str
    precedence: int = ATOM

    def fill(self, *arguments: Spelled) -> Spelled:
        if self.precedence == ATOM:  # The template is a call, which has brackets of its own.
            texts = [argument.text for argument in arguments]
        else:
            texts = [argument.as_operand(ATOM) for argument in arguments]
        return Spelled(self.text.format(*texts), self.precedence)


def spell_number(number: float) -> Spelled:
    """Spell a number with nine digits, which is enough to tell any two 32-bit floats apart."""
    return Spelled(f"{number:.9g}", MINUS if number < 0 else ATOM)


def spell_operation(left: Spelled, operator: str, right: Spelled) -> Spelled:
    precedence = OPERATOR_PRECEDENCE[operator]
    # Operators group to the left. Comparisons do not, since `a < b < c` is a chain in tca's notation and not in C.
    left_text = left.as_operand(precedence + 1 if precedence == COMPARISON else precedence)
    right_text = right.as_operand(precedence + 1)
    gap = "" if precedence == PRODUCT else " "
    return Spelled(f"{left_text}{gap}{operator}{gap}{right_text}", precedence)


def spell_conditional(test: Spelled, if_true: Spelled, if_false: Spelled) -> Spelled:
    text = f"{if_true.as_operand(OR)} if {test.as_operand(OR)} else {if_false.text}"
    return Spelled(text, CONDITIONAL, is_int=if_true.is_int and if_false.is_int)
