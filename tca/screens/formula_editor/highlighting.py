"""Colours the text of a formula. It looks only at neighbouring tokens, so it works on a text that has mistakes."""

from itertools import pairwise, zip_longest

from rich.style import Style
from rich.text import Text

from tca.errors import printable
from tca.screens.theme import ACCENT, DIM, PLAIN, WRONG
from tca.sim.continuous.formulas.tokens import KEYWORDS, Token, tokenize

STYLE_BY_ROLE = {
    "number": Style(color="#7ee0a3"),
    "function": Style(color="#8cb8ff"),
    "keyword": Style(color="#c9a6ff"),
    "variable": Style(color=ACCENT),
    "comment": DIM + Style(italic=True),
    "sign": DIM,
    "other": WRONG,
}
STATEMENT_WORDS = ("next", "start", "limit")
"""The words that are keywords only in front of a name."""
RANGE_WORDS = ("from", "to")
"""The words that are keywords only after a number, as in `k = 1 from 0 to 2`."""


def highlighted(formula: str) -> Text:
    """Colour a formula. The result has one character for each of the formula's, so the two share their indices."""
    text = Text("".join(map(_safe_character, formula)), PLAIN, end="")
    tokens = tokenize(formula)
    variables = _variable_names(tokens)
    role = ""
    for token, next_token in zip_longest(tokens, tokens[1:]):
        follows_a_number = role == "number"
        role = "keyword" if follows_a_number and token.text in RANGE_WORDS else _role_of(token, next_token, variables)
        text.stylize(STYLE_BY_ROLE.get(role, PLAIN), token.start, token.end)
    return text


def _safe_character(character: str) -> str:
    """Turn a character that the terminal might obey into a space."""
    return character if character == "\n" or printable(character) == character else " "


def _variable_names(tokens: list[Token]) -> set[str]:
    """Find the names that have equations, as `u` does in `u' = ...` and in `next u = ...`."""
    names = set()
    for token, next_token in pairwise(tokens):
        if next_token.text.startswith("'"):
            names.add(token.text)
        if token.text == "next":
            names.add(next_token.text)
    return names


def _role_of(token: Token, next_token: Token | None, variables: set[str]) -> str:
    if token.kind == "name" and next_token and next_token.text == "(":
        return "function"
    if token.text in variables or token.text.startswith("'"):
        return "variable"
    if token.text in KEYWORDS or token.kind == "dimensions":
        return "keyword"
    if token.text in STATEMENT_WORDS and next_token and next_token.kind == "name":
        return "keyword"
    return token.kind
