"""Cuts OpenCL C into tokens, and hands them to the translator in `opencl.py` one at a time."""

import re
from typing import NamedTuple

from tca.errors import TcaError, excerpt

MAX_SOURCE_CHARACTERS = 100_000
MAX_TOKENS_READ = 100_000
"""The limit on tokens read, counting each turn of a loop.

What is read must fit in a formula, which has a fifth as many characters.
"""
TOKEN_OR_COMMENT = re.compile(
    r"""
    /\* .*? (?: \*/ | \Z )      # a comment, which may never be closed
    | // [^\n]*
    | (?P<token>
        (?: \d+ \.? \d* | \.\d+ ) (?: [eE] [-+]? \d+ )? [fF]?   # a number
        | \w+                                                   # a name or a keyword
        | \+\+ | -- | && | \|\| | [-+*/<>=!]=                   # an operator of two characters
        | \S
    )
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)


class OpenClToken(NamedTuple):
    """A word, a number or a sign. The token after the last has no text."""

    text: str
    line_number: int


class OpenClTokens:
    """The tokens of a formula, and a position in them."""

    def __init__(self, source: str) -> None:
        if len(source) > MAX_SOURCE_CHARACTERS:
            raise TcaError(f"the formula is past the limit of {MAX_SOURCE_CHARACTERS:,} characters")
        self._tokens = _tokenise(source.strip())
        self._read_count = 0
        self.position = 0
        """The index of the next token. The translator moves it back to unroll a loop."""

    @property
    def line_number(self) -> int:
        return self._tokens[self.position].line_number

    def peek(self, ahead: int = 0) -> str:
        """Return the text of a coming token without moving on. At the end of the formula it is empty."""
        return self._tokens[self.position + ahead].text

    def advance(self) -> str:
        """Move past the next token, and return its text."""
        self._read_count += 1
        if self._read_count > MAX_TOKENS_READ:
            raise TcaError(f"it runs through more than {MAX_TOKENS_READ:,} words and signs")
        self.position += 1
        return self._tokens[self.position - 1].text

    def accept(self, *texts: str) -> str:
        """Move past the next token and return it, if it is one of these. Otherwise return an empty string."""
        return self.advance() if self.peek() in texts else ""

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise TcaError(f"{text} is missing before {excerpt(self.peek()) if self.peek() else 'the end'}")

    def expect_name(self) -> str:
        if not self.peek():
            raise TcaError("it ends too soon")
        if not self.peek().isidentifier():
            raise TcaError(f"tca cannot translate {excerpt(self.peek())}")
        return self.advance()

    def skip_statement(self) -> None:
        """Move past a statement that is not run, with any `else` that follows it."""
        open_brackets = 0
        while self.peek():
            text = self.advance()
            if text in ("(", "{"):
                open_brackets += 1
            elif text in (")", "}"):
                open_brackets -= 1
            if open_brackets == 0 and text in (";", "}") and self.peek() != "else":
                return


def _tokenise(source: str) -> list[OpenClToken]:
    tokens = []
    line_number = 1
    counted_up_to = 0
    for match in TOKEN_OR_COMMENT.finditer(source):
        line_number += source.count("\n", counted_up_to, match.start())
        counted_up_to = match.start()
        if match["token"]:
            tokens.append(OpenClToken(match["token"], line_number))
    tokens.append(OpenClToken("", line_number))
    return tokens
