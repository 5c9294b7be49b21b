"""Finds the number under the cursor, and moves its last digit."""

from decimal import Decimal

from tca.sim.continuous.formulas.tokens import Token, tokens_of


def number_at(text: str, cursor: int) -> Token | None:
    """With its minus sign. On the name of a parameter, it is the number that gives that its value."""
    tokens: list[Token] = []
    for token in tokens_of(text):
        is_negative = token.kind == "number" and [each.kind for each in tokens[-2:]] == ["sign", "sign"]
        if is_negative and tokens[-1].text == "-" and tokens[-2].text != ")" and tokens[-1].end == token.start:
            token = Token("number", f"-{token.text}", tokens.pop().start)
        tokens.append(token)
    for token in tokens:
        if token.start <= cursor <= token.end and token.kind == "number":
            return token
        if token.start <= cursor <= token.end and token.kind == "name":
            padded = [end := Token("end", "", 0), *tokens, end, end]
            for before, name, equals, value, after in zip(*(padded[n:] for n in range(5)), strict=False):
                is_whole = before.kind == "end" and after.kind in ("end", "comment")
                if is_whole and (name.text, equals.text, value.kind) == (token.text, "=", "number"):
                    return Token(*value)
    return None


def nudged(number: str, clicks: int) -> str:
    digits, e, exponent = number.lower().partition("e")
    value = Decimal(digits)
    moved = value + clicks * Decimal(1).scaleb(-len(digits.partition(".")[2]))
    return f"{moved + 0:f}{e}{exponent}"
