"""The errors that users see, and the helpers that make text from outside safe to put in them."""

from collections.abc import Iterator
from contextlib import contextmanager


class TcaError(Exception):
    """An error caused by bad input. Its message names the place and the cause, and is shown without a traceback."""


class RuleError(TcaError):
    """The error that a text gives when it is not a rule.

    Args:
        place: The index of the character at which the text goes wrong.
        cause: What is wrong there.
        readings: If the text is ambiguous, a clear way to write each thing that it might mean.
    """

    def __init__(self, place: int, cause: str, readings: tuple[str, ...] = ()) -> None:
        super().__init__(cause)
        self.place = place
        self.cause = cause
        self.readings = readings

    def about(self, text: str) -> "RuleError":
        """Put the rule's text, and the place in it, into the message. Return the same error, ready to be raised."""
        where = "" if self.readings else f", at character {self.place + 1}"
        self.args = (f"rule {excerpt(text, 100)}{where}: {self.cause}",)
        return self


class UnknownRuleError(RuleError):
    """The error for a text that is in no notation at all. It may be the name of a rule that is not installed."""


class UnsupportedError(TcaError):
    """The error for a valid file of a kind that tca cannot run. `facts` are what `tca info` can still say of it."""

    def __init__(self, cause: str, facts: dict[str, object]) -> None:
        super().__init__(cause)
        self.facts = facts | {"cannot_run": cause}


@contextmanager
def errors_located_at(place: object) -> Iterator[None]:
    """Put `place` before the message of any `TcaError` from the block. An `OSError` becomes a `TcaError` too."""
    try:
        yield
    except TcaError as error:
        error.args = (f"{place}: {error}",)
        raise
    except OSError as error:
        raise TcaError(f"{place}: {error.strerror or error}") from error


def printable(text: str) -> str:
    """Spell out control characters, so that text from outside cannot drive the terminal."""
    if text.isprintable():
        return text
    return "".join(_printable_character(character) for character in text)


def _printable_character(character: str) -> str:
    if character.isprintable():
        return character
    if "\ud800" <= character <= "\udfff":  # A surrogate stands for a byte that was not UTF-8.
        return "�"
    return ascii(character)[1:-1]  # Without the quotes.


def excerpt(text: object, limit: int = 60) -> str:
    """Quote text from outside for a message, cut to `limit` characters and made printable."""
    text = str(text)
    ellipsis = "…" if len(text) > limit else ""
    return f"'{printable(text[:limit])}{ellipsis}'"
