"""The errors that users see."""

from collections.abc import Iterator
from contextlib import contextmanager


class TcaError(Exception):
    """Bad input. The message names the place and the cause, and is shown without a traceback."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` before the message of any error from the block, the system's own included."""
    try:
        yield
    except TcaError as error:
        error.args = (f"{place}: {error}",)
        raise
    except OSError as error:
        raise TcaError(f"{place}: {error.strerror or error}") from error


def printable(text: str) -> str:
    """Spell out control characters, so that outside text cannot drive the terminal."""
    if text.isprintable():
        return text
    # A surrogate stands for a byte that was not UTF-8.
    return "".join(
        char if char.isprintable() else "�" if "\ud800" <= char <= "\udfff" else ascii(char)[1:-1] for char in text
    )


def excerpt(text: object, limit: int = 60) -> str:
    """Outside text, quoted and cut to fit a message."""
    text = str(text)
    return f"'{printable(text[:limit])}{'…' if len(text) > limit else ''}'"


class RuleError(TcaError):
    """The one error that any text gives if it is not a rule."""

    def __init__(self, place: int, cause: str, readings: tuple[str, ...] = ()) -> None:
        """`place` counts characters from 0. `readings` are the ways to write what an ambiguous text might mean."""
        super().__init__(cause)
        self.place = place
        self.cause = cause
        self.readings = readings

    def about(self, text: str) -> "RuleError":
        where = "" if self.readings else f", at character {self.place + 1}"
        self.args = (f"rule {excerpt(text, 100)}{where}: {self.cause}",)
        return self


class UnknownRuleError(RuleError):
    """The text is in no notation at all. It may be the name of a rule that is not here."""


class UnsupportedError(TcaError):
    """A sound file of a kind that tca does not open. `facts` are what `tca info` can still say of it."""

    def __init__(self, cause: str, facts: dict[str, object]) -> None:
        super().__init__(cause)
        self.facts = facts | {"cannot_run": cause}
