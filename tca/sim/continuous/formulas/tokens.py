"""Cuts a formula's text into tokens, and groups those into statements."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tca.errors import RuleError, excerpt, printable

MAX_FORMULA_CHARACTERS = 20_000
"""The most characters that a formula may have."""
KEYWORDS = ("if", "else", "and", "or", "not")
"""The words that are operators, and so cannot be a formula's own names."""
LOOKALIKES = str.maketrans("’′−–×·\ufeff\r", "''--** \n")
"""Plain characters for those that a formula picks up from a web page or a word processor."""
TOKEN = re.compile(
    r"""
      (?P<comment>    \#.* )
    | (?P<end>        [\n;] )
    | (?P<dimensions> [12][dD]\b )
    | (?P<number>     (?:[0-9]+\.?[0-9]*|\.[0-9]+) (?:[eE][-+]?[0-9]+)? )
    | (?P<name>       [^\W\d²³][^\W²³]* )
    | (?P<sign>       \*\* | // | [<>=!]= | '+ | [-+*/%^<>=(),.] )
    | (?P<other>      \S )
    """,
    re.VERBOSE,
)
EQUATION_HEAD = re.compile(r"(?i)(?:^|[;\n\r])\W*(?:next\s+\w+|\w+\s*['’′]+)\s*=")
"""Matches the left side of an equation, such as `next u =` or `u' =`."""
ADVICE = {
    "&": "write and",
    "|": "write or",
    "!": "write not",
    "?": "write a if c else b",
    "²": "write ^2",
    "³": "write ^3",
    **dict.fromkeys("[]{}", "brackets are round"),
}
"""What to tell a user who types a character that means something in other notations."""
CHARACTERS_BEFORE_CARET = 60
CHARACTERS_FROM_CARET = 16
"""With the 60 before the caret and an indent, the line that an error quotes fits in 80 columns."""
MAX_BRACKETS_TRACKED = 100
"""Deeper brackets than this are not matched up, since the parser refuses far shallower ones."""


class FormulaError(RuleError):
    """A mistake at a known place in a formula's text."""

    def about(self, text: str) -> RuleError:
        """Rewrite this error's message to quote the line of `text`, with a caret under the place. Returns the error."""
        lines_before = text[: self.place].replace("\r\n", "\n").translate(LOOKALIKES).split("\n")
        rest_of_line = re.split("[\n\r]", text[self.place : self.place + CHARACTERS_FROM_CARET])[0]
        left = printable(lines_before[-1][-CHARACTERS_BEFORE_CARET:].expandtabs(1))
        right = printable(rest_of_line.expandtabs(1))
        where = f", line {len(lines_before)}" if "\n" in text.strip() else ""
        self.args = (f"the formula{where}: {self.cause}\n  {left}{right}\n  {' ' * len(left)}^",)
        return self


class Token(NamedTuple):
    """One name, number, sign or comment of a formula."""

    kind: str
    """The name of the group of `TOKEN` that matched. The `KEYWORDS` are of the kind `sign`."""
    text: str
    start: int
    """The index of the token's first character in the formula's text."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def error(self, cause: str) -> FormulaError:
        """Make an error that points at this token."""
        return FormulaError(self.start, cause)


class Statement(NamedTuple):
    """The tokens up to a new line or a semicolon, and the comment that follows them."""

    tokens: Sequence[Token]
    comment: str


def is_formula(text: str) -> bool:
    """Tell whether a text is meant as a formula, even if it has mistakes or is too long."""
    return bool(EQUATION_HEAD.search(text[: 2 * MAX_FORMULA_CHARACTERS]))


def tokenize(text: str) -> list[Token]:
    """Cut any text into tokens. A character that means nothing becomes a token of the kind `other`."""
    tokens = []
    for match in TOKEN.finditer(text.translate(LOOKALIKES)):
        if match[0].lower() in KEYWORDS:
            tokens.append(Token("sign", match[0].lower(), match.start()))
        else:
            tokens.append(Token(match.lastgroup or "", match[0], match.start()))
    return tokens


def split_statements(text: str) -> list[Statement]:
    """Split a formula into statements. A statement runs on past the end of a line while a bracket is open."""
    if len(text) > MAX_FORMULA_CHARACTERS:
        raise FormulaError(MAX_FORMULA_CHARACTERS, f"a formula has at most {MAX_FORMULA_CHARACTERS:,} characters")
    statements = []
    tokens: list[Token] = []
    open_brackets: list[Token] = []
    comment = ""
    for token in [*tokenize(text), Token("end", ";", len(text))]:
        if token.kind == "other":
            advice = f"; {ADVICE[token.text]}" if token.text in ADVICE else ""
            raise token.error(f"{excerpt(token.text)} means nothing here{advice}")
        _track_brackets(open_brackets, token, text)
        if token.kind == "comment":
            comment = token.text[1:].strip()
        elif token.kind != "end":
            tokens.append(token)
        elif not open_brackets:
            if tokens:
                statements.append(Statement(tokens, comment))
            tokens = []
            comment = ""
    return statements


def _track_brackets(open_brackets: list[Token], token: Token, text: str) -> None:
    """Update the list of open brackets for the next token, and raise if that token shows them to be unbalanced."""
    if token.text == "(":
        open_brackets.append(token)
        del open_brackets[:-MAX_BRACKETS_TRACKED]
    elif token.text == ")":
        if not open_brackets:
            raise token.error("this bracket was never opened")
        open_brackets.pop()
    elif open_brackets and token.text in (";", "="):
        bracket = open_brackets[-1]
        is_on_the_brackets_line = "\n" not in text[bracket.start : token.start]
        if token.text == "=" and is_on_the_brackets_line:
            raise token.error("to compare, write ==")
        raise bracket.error("this bracket is never closed")
