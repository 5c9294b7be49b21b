"""Finds the number under the cursor, and moves its last digit."""

from decimal import Decimal

from tca.sim.continuous.formulas.tokens import Token, tokenize

END_OF_STATEMENT = Token("end", "", 0)
"""Stands for the start or the end of the text. A new line or a semicolon is a token of the same kind."""


def number_at(text: str, cursor: int) -> Token | None:
    """Find the number that the cursor touches, with its minus sign.

    If the cursor touches the name of a parameter, find the number that gives that parameter its value.
    """
    tokens = _join_minus_signs(tokenize(text))
    for token in tokens:
        if not token.start <= cursor <= token.end:
            continue
        if token.kind == "number":
            return token
        if token.kind == "name" and (value := _value_of_parameter(token.text, tokens)):
            return value
    return None


def nudged(number: str, clicks: int) -> str:
    """Add `clicks` to the last digit of a number as written, so that 0.040 becomes 0.041 and 2e-3 becomes 3e-3."""
    mantissa, letter_e, exponent = number.lower().partition("e")
    decimal_places = len(mantissa.partition(".")[2])
    last_digit = Decimal(1).scaleb(-decimal_places)
    moved = Decimal(mantissa) + clicks * last_digit
    without_negative_zero = moved + 0
    return f"{without_negative_zero:f}{letter_e}{exponent}"


def _join_minus_signs(tokens: list[Token]) -> list[Token]:
    """Make each minus sign that negates a number, as opposed to subtracting it, a part of that number's token."""
    joined: list[Token] = []
    for token in tokens:
        if token.kind == "number" and _ends_in_negation(joined) and joined[-1].end == token.start:
            minus_sign = joined.pop()
            joined.append(Token("number", f"-{token.text}", minus_sign.start))
        else:
            joined.append(token)
    return joined


def _ends_in_negation(tokens: list[Token]) -> bool:
    """Say whether the last token is a minus sign that negates.

    It does so after any token of the kind "sign" but a closing bracket: an operator, a comma or a keyword, say.
    """
    if len(tokens) < 2:
        return False
    before, last = tokens[-2:]
    return last.text == "-" and before.kind == "sign" and before.text != ")"


def _value_of_parameter(name: str, tokens: list[Token]) -> Token | None:
    """Find the number in a statement that is nothing but `name = number`, perhaps with `from 0 to 2` after it."""
    padded = [END_OF_STATEMENT, *tokens, END_OF_STATEMENT]
    for index in range(len(padded) - 4):
        before, left_side, equals, value, after = padded[index : index + 5]
        is_last_or_before_range = after.kind in ("end", "comment") or after.text.lower() == "from"
        is_whole_statement = before.kind == "end" and is_last_or_before_range
        if is_whole_statement and left_side.text == name and equals.text == "=" and value.kind == "number":
            return value
    return None
