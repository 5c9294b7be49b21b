"""Expressions in tca's notation, as text with no more brackets than they need."""

from typing import NamedTuple

CHOICE, EITHER, BOTH, NEGATION, COMPARISON, SUM, PRODUCT, SIGN, POWER, ATOM = range(10)
LEVELS = {
    "or": EITHER,
    "and": BOTH,
    "+": SUM,
    "-": SUM,
    "*": PRODUCT,
    "/": PRODUCT,
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!="), COMPARISON),
}


class Spelled(NamedTuple):
    text: str
    level: int = ATOM
    """How tightly it holds together."""
    whole: int | None = None
    """Its value, if it is one of C's whole numbers, and the same for every cell."""
    is_int: bool = False
    """Whether its type in C is `int`, so that a quotient is truncated."""

    def within(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def spelled(number: float) -> Spelled:
    return Spelled(f"{number:.9g}", SIGN if number < 0 else ATOM)


def operation(a: Spelled, sign: str, b: Spelled) -> Spelled:
    level = LEVELS[sign]
    gap = "" if level == PRODUCT else " "
    return Spelled(f"{a.within(level + (level == COMPARISON))}{gap}{sign}{gap}{b.within(level + 1)}", level)


def choice(test: Spelled, yes: Spelled, no: Spelled) -> Spelled:
    return Spelled(
        f"{yes.within(EITHER)} if {test.within(EITHER)} else {no.text}", CHOICE, None, yes.is_int and no.is_int
    )


def filled(template: str, level: int, *parts: Spelled) -> Spelled:
    """Each part is bracketed unless it is a plain name or number. With a level of `ATOM`, it is a call, and none is."""
    return Spelled(template.format(*(part.text if level == ATOM else part.within(ATOM) for part in parts)), level)
