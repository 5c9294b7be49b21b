"""Cuts a formula into tokens, and those into statements."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tca.errors import RuleError, excerpt, printable

LONGEST = 20_000
"""Characters."""
KEYWORDS = ("if", "else", "and", "or", "not")
LOOKALIKES = str.maketrans("’′−–×·\ufeff\r", "''--** \n")
"""As a formula may come from a web page or a word processor."""
TOKEN = re.compile(
    r"""(?P<comment>\#.*) | (?P<end>[\n;]) | (?P<dimensions>[12][dD]\b)
    | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?) | (?P<name>[^\W\d²³][^\W²³]*)
    | (?P<sign>\*\*|//|[<>=!]=|'+|[-+*/%^<>=(),.]) | (?P<other>\S)""",
    re.VERBOSE,
)
EQUATION = re.compile(r"(?i)(?:^|[;\n\r])\W*(?:next\s+\w+|\w+\s*['’′]+)\s*=")
ADVICE = {
    "&": "write and",
    "|": "write or",
    "!": "write not",
    "?": "write a if c else b",
    "²": "write ^2",
    "³": "write ^3",
}


class FormulaError(RuleError):
    def about(self, text: str) -> RuleError:
        """With the line, and a caret under the place."""
        before = text[: self.place].replace("\r\n", "\n").translate(LOOKALIKES).split("\n")
        left = printable(before[-1][-60:].expandtabs(1))
        right = printable(re.split("[\n\r]", text[self.place : self.place + 16])[0].expandtabs(1))
        line = f", line {len(before)}" if "\n" in text.strip() else ""
        self.args = (f"the formula{line}: {self.cause}\n  {left}{right}\n  {' ' * len(left)}^",)
        return self


class Token(NamedTuple):
    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def error(self, cause: str) -> FormulaError:
        return FormulaError(self.start, cause)


def is_formula(text: str) -> bool:
    """Whether it is meant as one, though it may have mistakes."""
    return bool(EQUATION.search(text[: 2 * LONGEST]))


def tokens_of(text: str) -> list[Token]:
    """Any text has tokens. A character that means nothing is of the kind `other`."""
    found = (Token(each.lastgroup or "", each[0], each.start()) for each in TOKEN.finditer(text.translate(LOOKALIKES)))
    return [
        token._replace(kind="sign", text=token.text.lower()) if token.text.lower() in KEYWORDS else token
        for token in found
    ]


class Statement(NamedTuple):
    tokens: Sequence[Token]
    comment: str


def statements_of(text: str) -> list[Statement]:
    """A statement runs on past the end of a line while a bracket is open."""
    if len(text) > LONGEST:
        raise FormulaError(LONGEST, f"a formula has at most {LONGEST:,} characters")
    statements, tokens, opened, comment = [], list[Token](), list[Token](), ""
    for token in [*tokens_of(text), Token("end", ";", len(text))]:
        if token.kind == "other":
            raise token.error("; ".join([f"{excerpt(token.text)} means nothing here", *_advice(token.text)]))
        if token.text == ")" and not opened:
            raise token.error("this bracket was never opened")
        if opened and token.text in (";", "="):
            is_a_test = token.text == "=" and "\n" not in text[opened[-1].start : token.start]
            raise token.error("to compare, write ==") if is_a_test else opened[-1].error("this bracket is never closed")
        opened = [*opened[-99:], token] if token.text == "(" else opened[:-1] if token.text == ")" else opened
        if token.kind == "comment":
            comment = token.text[1:].strip()
        elif token.kind != "end":
            tokens.append(token)
        elif not opened:
            statements += [Statement(tokens, comment)] if tokens else []
            tokens, comment = [], ""
    return statements


def _advice(character: str) -> list[str]:
    return [ADVICE[character]] if character in ADVICE else ["brackets are round"] if character in "[]{}" else []
